"""`kill -9` of a bot on SQLite, again and again during busy play.

| Part | In |
| --- | --- |
| the same for two processes that hand over on PostgreSQL | handovers.py |
| the players, and what they play | busy_room.py, plays.py |
| what must be true afterwards | audit.py, with points.py, posts.py, reports.py and backups.py |
"""

import asyncio
from contextlib import suppress

from tests.support.kills.audit import Tally, audit, recorded_discord
from tests.support.kills.backups import Backups
from tests.support.kills.plays import open_rooms, playing
from tests.support.loopback.process import JAMAICA
from tests.support.loopback.waiting import until

#: The bot, without the pauses that the audit would have to wait out.
_HASTY = (
    "-c",
    """import sys
from bot.chat.commands.daily import CardEdit
from bot.chat.scheduled import timers
from bot.cli import main
CardEdit.pause, timers.KEEP_HOUSE_EVERY = 0, 0.3
sys.exit(main(["run"]))""",
)


async def survive_kills(directory, kills, rng, *, hasty=False):
    """Raises if the audit fails. Every tenth kill is followed by another, during start-up.

    If `hasty`, the games are stopped after the last kill, and not played to their end.
    """
    tally = Tally()
    async with recorded_discord(directory) as discord:
        rooms = open_rooms(discord, rng)
        backups = Backups(discord, directory, rooms)
        program = _HASTY if hasty else JAMAICA
        bot = await discord.bot(directory, program, DISCORD_REQUESTS_PER_SECOND="1000").start()
        async with playing(rooms, finish_games=not hasty):
            await asyncio.sleep(0.5)
            for number in range(kills):
                # Some lives must be long, or on a busy machine the timer never gets to a next roll.
                await asyncio.sleep(rng.uniform(0, 3 if number % 10 == 8 else 0.7))
                if number % 10 == 4:
                    await _kill_during_backup(bot, backups, rooms, tally, rng)
                else:
                    await aim(rooms, tally, rng)
                    await _kill(bot, rooms, tally)
                # As after a long outage: only the bot's own search can now prevent a second copy.
                discord.forget_nonces()
                if number % 10 == 9:
                    await _kill_during_start(bot, backups, tally, rng)
                await bot.start()
        tally.checked = await audit(f"sqlite:///{directory / 'jamaica.db'}", rooms)
        assert await bot.stop() == 0
        assert "Traceback" not in bot.log and "ERROR" not in bot.log, "the bot logged an error"
    tally.checked["backups"] = await backups.check()
    return tally


def under_way(rooms):
    return set().union(*(room.under_way() for room in rooms))


async def aim(rooms, tally, rng):
    """Wait a little for a move in one of the idle rooms that have been interrupted least."""
    least = sorted((room.name for room in rooms), key=tally.interrupted.__getitem__)[:3]
    idle = set(least) - under_way(rooms)
    await _watch_for(lambda: not idle or idle & under_way(rooms), 0.3)
    await asyncio.sleep(rng.uniform(0, 0.02))


async def _watch_for(condition, longest):
    """It looks often enough to catch a backup. It is no fault if the moment never comes."""
    with suppress(TimeoutError):
        await until(condition, longest, every=0.001)


async def _kill(bot, rooms, tally):
    assert bot.running, "the bot ended by itself"
    tally.endings["kills in play"] += 1
    tally.interrupted.update(under_way(rooms))
    await bot.kill()


async def _kill_during_backup(bot, backups, rooms, tally, rng):
    """`jamaica backup` runs beside the bot. It must outlive the bot's kill, unless it shares it."""
    process, is_copying = backups.begin_by_hand()
    await _watch_for(lambda: is_copying() or not process.running, 10)
    await asyncio.sleep(rng.uniform(0, 0.01))
    tally.interrupted["backup by hand"] += is_copying()
    if rng.random() < 0.5:
        await asyncio.gather(_kill(bot, rooms, tally), process.kill())
    else:
        await _kill(bot, rooms, tally)
        assert await process.exited() == 0, process.log


async def _kill_during_start(bot, backups, tally, rng):
    """At any moment of it, or while it makes the daily backup."""
    backups.make_daily_one_due()
    earlier = backups.daily_drafts()
    bot.launch()
    if rng.random() < 0.7:
        await _watch_for(lambda: backups.daily_drafts() - earlier, 3)
        await asyncio.sleep(rng.uniform(0, 0.03))
    else:
        await asyncio.sleep(rng.uniform(0, 0.5))
    assert bot.running, "the bot ended by itself"
    await bot.kill()
    tally.endings["kills during start-up"] += 1
    tally.interrupted["daily backup"] += bool(backups.daily_drafts() - earlier)
