"""Several processes on one PostgreSQL. The nth server is on shard n % SHARD_COUNT."""

import asyncio
from random import Random

import pytest

from bot.store.engine.connect import open_database
from tests.support import postgres
from tests.support.busy_play import audit, lay_tables, playing
from tests.support.classroom import Classroom, marks
from tests.support.loopback.waiting import until


@pytest.fixture
def pair(discord, tmp_path):
    """Starts a process for each of two shards, together."""

    async def start(url):
        settings = {"DATABASE_URL": url, "SHARD_COUNT": "2"}
        bots = [discord.bot(tmp_path, SHARD_IDS=shard, **settings) for shard in "01"]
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


async def test_processes_that_overlap_score_each_answer_once(discord, room, postgres_url, tmp_path):
    first = await discord.bot(tmp_path, DATABASE_URL=postgres_url).start()
    solutions = await room.roll()
    second = await discord.bot(tmp_path, DATABASE_URL=postgres_url).start()
    players = (room.ben, room.cat, room.ann)
    answers = [room.say(*answer) for answer in zip(players, solutions, strict=False)]
    await until(lambda: len(discord.calls("add_reaction")) > len(answers))
    assert await marks(*answers) == "✅" * 3
    await asyncio.gather(first.stop(), second.stop())
    ledger = postgres.execute(postgres_url, "SELECT source, points FROM ledger ORDER BY source")
    assert ledger == list(zip([answer.id for answer in answers], [2, 1, 1], strict=True))
    assert len(room.wins()) == 1


async def test_a_crash_of_postgres_in_busy_play_loses_no_acknowledged_point(
    discord, pair, postgres_server
):
    url = postgres.create_database(postgres_server.url)
    tables = lay_tables(discord, 6, Random(1))

    def ticks():
        return sum(len(table.ticked()) for table in tables)

    await pair(url)
    async with playing(tables):
        await until(lambda: ticks() > 20)
        await asyncio.to_thread(postgres_server.restart, crash=True)
        before = ticks()
        await until(lambda: ticks() > before + 20)
    db = await open_database(url)
    try:
        assert await audit(db, tables) > 40
    finally:
        await db.close()


async def test_one_process_takes_as_many_shards_as_discord_asks_for(discord, tmp_path):
    discord.gateway.recommended_shards = 2
    rooms = [Classroom(discord), Classroom(discord)]
    await discord.bot(tmp_path).start()
    for room in rooms:
        first, *_ = await room.roll()
        assert await marks(room.say(room.ben, first)) == "✅"
