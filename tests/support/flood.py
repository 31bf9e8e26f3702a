"""Thirty pupils send wrong answers, under Discord's rate limits, and one finds the right one."""

import asyncio
from typing import NamedTuple

from tests.support.classroom import Classroom
from tests.support.loopback.server import Discord
from tests.support.loopback.waiting import until

WRONG_ANSWERS = 200


class Seen(NamedTuple):
    #: Seconds from the right answer to its ✅, and to the announcement.
    tick: float
    announcement: float
    #: The ❌ marks, and the messages with reasons, that went out before those.
    crosses_first: int
    notes_first: int
    #: The ❌ marks by the end, and the requests that got a 429.
    crosses: int
    refused: int


async def flood(directory, *, seconds, after=WRONG_ANSWERS, linger=0):
    """The wrong answers are spread over `seconds`, and the right one comes `after` that many."""
    async with Discord(rate_limits=True) as discord:
        room = Classroom(discord)
        pupils = [discord.player(f"Pupil {n}") for n in range(30)]
        await discord.bot(directory).start()
        solution, *_ = await room.roll()
        wrong = []
        for n in range(1, WRONG_ANSWERS + 1):
            wrong.append(room.say(pupils[n % len(pupils)], f"{solution} + {n}"))
            if n == after:
                right = room.say(room.ben, solution)
            await asyncio.sleep(seconds / WRONG_ANSWERS)
        ticked = await until(lambda: right.reactions.get("✅"))
        (win,) = await until(room.wins)
        await asyncio.sleep(linger)
        crossed = [answer.reactions["❌"] for answer in wrong if answer.reactions]
        return Seen(
            tick=ticked - right.sent_at,
            announcement=win.sent_at - right.sent_at,
            crosses_first=sum(at < ticked for at in crossed),
            notes_first=sum(note.sent_at < win.sent_at for note in room.channel.posts("❌")),
            crosses=len(crossed),
            refused=len(discord.calls(status=429)),
        )
