"""Starting and stopping the real process."""

import asyncio
import re
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.classroom import marks
from tests.support.loopback.waiting import until
from tests.support.loopback.world import EVERYONE, Permission


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT], ids=lambda how: how.name)
async def test_a_signal_closes_cleanly_and_the_round_carries_on(how, discord, room, tmp_path):
    bot = discord.bot(tmp_path)
    bot.fork_server = None  # From the first import to the exit, just as a host runs it.
    await bot.start()
    solutions = await room.roll()
    assert await bot.stop(how) == 0
    assert not (tmp_path / "jamaica.db-wal").exists()

    await bot.start()
    assert await marks(room.say(room.ben, solutions[0])) == "✅"
    assert len(discord.calls("sync")) == 1
    assert "Traceback" not in bot.log


async def test_while_closing_no_command_overtakes_an_answer_in_chat(discord, room, bot):
    first, *_ = await room.roll()
    held = discord.spoil("callback", delay=0.7)  # A reply in hand, which closing waits for.
    room.ann.command(room.channel, "jamaica help")
    await until(lambda: not held.times)
    stopping = asyncio.create_task(bot.stop())
    await asyncio.sleep(0.2)
    answer = room.say(room.ben, first)
    room.ann.command(room.channel, "jamaica stop")
    await stopping
    await bot.start()
    assert await marks(answer) == "✅"
    assert not room.channel.posts("The easiest of")


async def test_a_signal_is_obeyed_in_the_middle_of_reconnecting(discord, room, bot):
    await room.use("jamaica help")
    discord.gateway.invalidate()
    await until(lambda: "invalidated" in bot.log)
    await asyncio.sleep(0.5)
    assert await bot.stop() == 0


async def test_a_host_clock_that_is_fast_ends_no_round_early(discord, room, bot, tmp_path):
    first, *_ = await room.roll()
    await bot.stop()
    skewed = (
        "import datetime, discord, bot.cli; now = discord.utils.utcnow;"
        "discord.utils.utcnow = lambda: now() + datetime.timedelta(hours=1); bot.cli.main(['run'])"
    )
    await discord.bot(tmp_path, ("-c", skewed)).start()
    await asyncio.sleep(1.5)
    assert await marks(room.say(room.ben, first)) == "✅"
    assert not room.channel.posts("Time's up")


async def test_the_log_has_the_invite_link_but_never_the_token_or_chat(discord, room, tmp_path):
    bot = await discord.bot(tmp_path, LOG_LEVEL="DEBUG").start()
    solutions = await room.roll()
    room.say(room.ben, "my secret is 1 2 3 4 5 6")
    await marks(room.say(room.ben, solutions[0]))
    await bot.stop()
    link = re.search(rf"authorize\?client_id={discord.world.bot.id}\S*permissions=(\d+)", bot.log)
    assert Permission(int(link[1])) == EVERYONE & ~Permission.EMBED_LINKS
    assert discord.world.token not in bot.log
    assert "my secret" not in bot.log
    assert b"my secret" not in (tmp_path / "jamaica.db").read_bytes()


async def test_a_rejected_token_ends_it_with_advice(discord, tmp_path):
    bot = discord.bot(tmp_path, DISCORD_TOKEN="some.other.token")
    bot.launch()
    assert await bot.exited() == 2
    assert "Reset Token" in bot.log.splitlines()[-1]
    assert "some.other.token" not in bot.log


async def test_a_discord_that_is_down_at_the_start_is_waited_for(discord, room, tmp_path):
    discord.spoil("me", status=503, times=2)
    bot = await discord.bot(tmp_path).start()
    first, second, third, *_ = (call.at for call in discord.calls("me"))
    assert second - first >= 1 and third - second >= 2
    assert "Could not reach Discord" in bot.log and "Traceback" not in bot.log
    assert await room.roll()


async def test_with_message_content_off_it_starts_and_takes_mentions(discord, room, tmp_path):
    discord.world.message_content = False
    bot = await discord.bot(tmp_path).start()
    solutions = await room.roll()
    assert "@mention me" in room.channel.posts()[-1].content
    assert await marks(room.say(room.ben, f"<@{discord.world.bot.id}> {solutions[0]}")) == "✅"
    assert "Privileged Gateway Intents" in bot.log
    assert "Traceback" not in bot.log


async def test_the_gateway_setting_wins_over_the_address_that_discord_gives(
    discord, room, tmp_path
):
    bot = discord.bot(tmp_path)
    # The server fails the test if anything asks it for this path.
    discord.gateway.url = discord.gateway.url.replace("/gateway", "/not-the-proxy")
    await bot.start()
    assert "How to play" in (await room.use("jamaica help")).content


async def test_a_second_bot_is_refused_but_play_and_backup_work(discord, room, bot, tmp_path):
    solutions = await room.roll()
    await marks(room.say(room.ben, solutions[0]))
    second, play, backup = (
        discord.bot(tmp_path, ("-m", "bot", *arguments))
        for arguments in (["run"], ["play"], ["backup", "copy.db"])
    )
    for process in (second, play, backup):
        process.launch()
    assert [await process.exited() for process in (second, play, backup)] == [2, 0, 0]
    assert "already" in second.log
    assert "→" in play.log
    with closing(sqlite3.connect(tmp_path / "copy.db")) as copy:
        assert copy.execute("SELECT points FROM ledger").fetchall() == [(2,)]
    # On a new roll, since the first one's grace period may or may not have run out by now.
    await room.use("jamaica stop")
    await room.roll()
    assert await room.win() == "✅"


async def test_one_d7_check_runs_at_a_time_and_play_goes_on_beside_it(room, bot):
    checking = room.ben.command(room.channel, "d7", check=True)
    await until(lambda: checking.acknowledged_at)
    assert "one at a time" in (await room.use("d7", check=True)).content
    first, *_ = await room.roll()
    assert await marks(room.say(room.cat, first)) == "✅"


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="reads Linux's /proc")
async def test_heavy_odds_run_in_workers_that_end_with_a_killed_bot(room, bot):
    assert "%" in (await room.use("prob", dice="100d100kh50", sum=">=3700")).content
    workers = await asyncio.to_thread(children_of, bot.pid)
    assert workers
    await bot.kill()
    await until(lambda: not any(map(is_alive, workers)))


def children_of(pid):
    return [stat for stat in Path("/proc").glob("[0-9]*/stat") if status(stat)[1:2] == [str(pid)]]


def is_alive(stat):
    return status(stat)[:1] not in ([], ["Z"])


def status(stat):
    try:
        return stat.read_text().rpartition(")")[2].split()
    except OSError:
        return []
