"""Several processes on one PostgreSQL. The nth server is on shard n % SHARD_COUNT."""

import asyncio
import os
import signal
from random import Random

import aiohttp
import pytest

from bot.store.drivers.connect import open_database
from tests.support import postgres
from tests.support.classroom import Classroom, marks
from tests.support.kills.plays import open_rooms, playing
from tests.support.kills.points import check_books
from tests.support.loopback.waiting import until

#: The bot, with a lease that counts as abandoned after about a second.
HASTY = (
    "-c",
    """import sys
from bot.cli import main
from bot.store.drivers.postgres import lease
lease.RENEW_EVERY, lease.OVERDUE_AFTER, lease.LOOK_EVERY = 0.1, 0.5, 0.05
sys.exit(main(["run"]))""",
)


async def waiting(bot):
    await until(lambda: "Waiting for another process" in bot.log)


async def health(port):
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}/health") as response:
        return response.status, await response.json()


@pytest.fixture
def pair(discord, tmp_path):
    """Starts a process for each of two shards, together."""

    async def start(url):
        settings = {"DATABASE_URL": url, "SHARD_COUNT": "2"}
        bots = [discord.bot(tmp_path, HASTY, SHARD_IDS=shard, **settings) for shard in "01"]
        return await asyncio.gather(*(bot.start() for bot in bots))

    return start


async def test_one_process_plays_on_when_the_other_is_killed(discord, pair, postgres_url):
    even, odd = Classroom(discord), Classroom(discord)
    first, second = await pair(postgres_url)
    assert len(discord.calls("sync")) == 1
    even_solutions, odd_solutions = await even.roll(), await odd.roll()

    await second.kill()
    unheard = odd.say(odd.ben, odd_solutions[0])
    assert await marks(even.say(even.ben, even_solutions[0])) == "✅"
    assert not unheard.reactions

    await second.start()
    assert await marks(unheard) == "✅"
    assert {call.channel_id for call in discord.calls("history")} == {odd.channel.id}
    assert await even.points() == await odd.points() == {"Ben": 2}
    assert "Traceback" not in first.log + second.log


async def test_open_rounds_move_with_their_servers_when_the_count_changes(
    discord, pair, postgres_url, tmp_path
):
    rooms = [Classroom(discord) for _ in range(4)]
    only = await discord.bot(tmp_path, DATABASE_URL=postgres_url).start()
    solutions = [await room.roll() for room in rooms]
    await only.stop()
    answers = [room.say(room.ben, each[0]) for room, each in zip(rooms, solutions, strict=True)]

    bots = await pair(postgres_url)
    assert await marks(*answers) == "✅" * 4
    assert [await room.points() for room in rooms] == [{"Ben": 2}] * 4
    await asyncio.gather(*(bot.stop() for bot in bots))
    assert len(discord.calls("history")) == 4
    assert [len(room.wins()) for room in rooms] == [1] * 4


async def test_a_second_process_waits_and_then_takes_over(discord, room, pgbouncer_url, tmp_path):
    port, url = postgres.free_port(), pgbouncer_url
    old = await discord.bot(tmp_path, DATABASE_URL=url).start()
    settings = {"DATABASE_URL": url, "SHARD_COUNT": "2", "SHARD_IDS": "0"}
    new = discord.bot(tmp_path, HEALTH_PORT=str(port), **settings)
    spare = discord.bot(tmp_path, **settings)
    new.launch()
    spare.launch()
    await asyncio.gather(waiting(new), waiting(spare))
    assert await health(port) == (200, {"healthy": True, "waiting": True})
    assert await spare.stop() == 0
    solutions = await room.roll()
    assert len(discord.gateway.connected()) == 1

    # Held still, so that the answer is sure to come when neither is connected.
    os.kill(new.pid, signal.SIGSTOP)
    assert await old.stop() == 0
    answer = room.say(room.ben, solutions[0])
    os.kill(new.pid, signal.SIGCONT)
    assert await marks(answer) == "✅"
    assert await room.points() == {"Ben": 2}
    assert "waiting" not in (await health(port))[1]
    assert "Traceback" not in old.log + new.log + spare.log


async def test_an_owner_that_froze_steps_back_and_is_there_when_the_other_dies(
    discord, room, postgres_url, tmp_path
):
    first = await discord.bot(tmp_path, HASTY, DATABASE_URL=postgres_url).start()
    solutions = await room.roll()
    os.kill(first.pid, signal.SIGSTOP)
    second = await discord.bot(tmp_path, HASTY, DATABASE_URL=postgres_url).start()
    os.kill(first.pid, signal.SIGCONT)
    await waiting(first)
    await until(lambda: len(discord.gateway.connected()) == 1)
    assert "lost its lease" in first.log

    await second.kill()
    assert await marks(room.say(room.ben, solutions[0])) == "✅"
    assert await room.points() == {"Ben": 2}
    assert "Traceback" not in first.log + second.log


async def test_it_waits_for_a_database_that_is_not_up_yet(discord, postgres_server, tmp_path):
    port, url = postgres.free_port(), postgres.create_database(postgres_server.url)
    bot = discord.bot(tmp_path, DATABASE_URL=url, HEALTH_PORT=str(port))
    postgres_server.stop()
    try:
        bot.launch()
        await until(lambda: "will keep trying" in bot.log)
        assert await health(port) == (503, {"healthy": False, "waiting": False})
    finally:
        postgres_server.start()
    await until(discord.gateway.connected)


async def test_a_crash_of_postgres_in_busy_play_loses_no_acknowledged_point(
    discord, pair, postgres_server
):
    url = postgres.create_database(postgres_server.url)
    rooms = open_rooms(discord, Random(1))[:6]

    def ticks():
        return sum(len(room.ticked()) for room in rooms)

    bots = await pair(url)
    async with playing(rooms):
        await until(lambda: ticks() > 20)
        await asyncio.to_thread(postgres_server.restart, crash=True)
        before = ticks()
        await until(lambda: ticks() > before + 20)
    assert not any("lost its lease" in bot.log for bot in bots)
    db = await open_database(url)
    try:
        await check_books(db, rooms)
    finally:
        await db.close()


async def test_one_process_takes_as_many_shards_as_discord_asks_for(discord, tmp_path):
    discord.gateway.recommended_shards = 2
    rooms = [Classroom(discord), Classroom(discord)]
    await discord.bot(tmp_path).start()
    for room in rooms:
        first, *_ = await room.roll()
        assert await marks(room.say(room.ben, first)) == "✅"
