"""The audit at the end of a run, of a bot that is up again and has had time to catch up."""

import asyncio
import time
from collections import Counter
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime

from bot.store.drivers.connect import open_database
from tests.support.kills import points, posts, reports
from tests.support.loopback.server import Discord

#: Seconds that the bot has to deliver what it owes. Its longest pause between two tries is 30.
CATCHING_UP = 60
_RUNNING = "SELECT place_id FROM games WHERE ended IS NULL AND owner = 0"


@dataclass
class Tally:
    #: How the bot was ended, and how often.
    endings: Counter = field(default_factory=Counter)
    #: For each subject, how many of those endings interrupted it.
    interrupted: Counter = field(default_factory=Counter)
    #: What the audit found to be right.
    checked: Counter = field(default_factory=Counter)

    def __add__(self, other):
        return Tally(*(getattr(self, name) + getattr(other, name) for name in vars(self)))


@asynccontextmanager
async def recorded_discord(directory):
    """After a failure, `directory` has each channel's messages and moves, beside the bot's log."""
    async with Discord() as discord:
        try:
            yield discord
        except Exception:
            text = "\n".join(_transcript(discord.world))
            (directory / "channels.txt").write_text(text, encoding="utf-8")
            raise


def _transcript(world):
    for channel in world.channels.values():
        yield f"Channel {channel.id}"
        said = {message.id: message for message in (*channel.messages.values(), *channel.as_posted)}
        lines = [
            (m.id, m, f"{m.author.name}{' in private' * m.private}: {m.content!r} {[*m.reactions]}")
            for m in said.values()
        ]
        moves = (move for move in world.interactions.values() if move.channel is channel)
        lines += [(move.id, move, f"{move.user.name} used {move.data}") for move in moves]
        for id_, what, line in sorted(lines):
            yield f"  {datetime.fromtimestamp(what.sent_at, UTC):%H:%M:%S.%f} {id_} {line}"


async def audit(url, rooms):
    """Raises `AssertionError` at the first fault. Returns what it has checked."""
    db = await open_database(url)
    try:
        checked = await _eventually(_stop_and_check_games, db, rooms)
        checked["days' cards"] = await _eventually(posts.check_cards, db, rooms)
        checked["right answers"] = await _eventually(points.check_answers, db, rooms)
        checked += await reports.check(db, rooms)
        await points.check_books(db, rooms)
    finally:
        await db.close()
    return checked


async def _eventually(check, *arguments):
    give_up_at = time.monotonic() + CATCHING_UP
    while True:
        try:
            return await check(*arguments)
        except AssertionError:
            if time.monotonic() > give_up_at:
                raise
        await asyncio.sleep(0.1)


async def _stop_and_check_games(db, rooms):
    """Where play was broken off, a game can still begin after the first stop."""
    running = {place for (place,) in await db.fetch(_RUNNING)}
    await asyncio.gather(*(r.ask("jamaica stop") for r in rooms if r.channel.id in running))
    assert not running, f"a game cannot be stopped in {running}"
    for table in ("outbox", "failed_posts", "damaged_games"):
        rows = await db.fetch(f"SELECT * FROM {table}")
        assert not rows, f"{table} has {len(rows)} rows, such as {rows[0]}"
    return await posts.check_games(db, rooms)
