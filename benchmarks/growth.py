"""Whether cost grows faster than the work: ten of the usual size, against one ten times as big.

    python -m benchmarks.growth
    python -m benchmarks.growth party --postgres

Both sides do the same amount of work, so a ratio of 1 means that cost grows in step with it. Linux
only.
"""

import asyncio
import statistics
from itertools import cycle

from benchmarks.lesson import start_party
from benchmarks.rig import replies, reply, rig, run
from tests.support.loopback.process import JAMAICA
from tests.support.loopback.waiting import until
from tests.support.puzzles import solutions_to

TIMES = 10


async def _compare_sizes(url, turns, what, usual, cost):
    """`cost` takes the rig, a server's channel and a size, and returns the CPU seconds spent."""
    async with rig(JAMAICA, 1 + turns * (TIMES + 1), url) as real:
        channels, costs = iter(real.channels), []
        await cost(real, next(channels), usual)  # To warm up.
        for _ in range(turns):
            small = sum([await cost(real, next(channels), usual) for _ in range(TIMES)])
            costs.append((small, await cost(real, next(channels), TIMES * usual)))
    small, large = (statistics.median(side) for side in zip(*costs, strict=True))
    print(
        f"CPU for {what.format(usual)}, {TIMES} times: {small:.2f} s;"
        f" for {what.format(TIMES * usual)}: {large:.2f} s: {large / small:.2f} ×"
    )


async def party(url, quick):
    await _compare_sizes(url, 1 if quick else 5, "a party's round of {:,} answers", 30, _round)


async def _round(rig, channel, answers):
    """Each pupil gives a wrong answer and a right one, so that the largest party has room for all.

    The answers come one by one, which is dearest: no two can share a write.
    """
    pupils = rig.pupils(answers // 2)
    roll = await start_party(channel, pupils, rounds=1)
    before = rig.bot.cpu_seconds()
    for pupil, right in zip(pupils, cycle(solutions_to(roll.content))):
        for text, mark in ((f"{right} + 1", "❌"), (right, "✅")):
            verdict = await reply(pupil.command(channel, "jamaica answer", expression=text))
            assert verdict.content.startswith(mark), verdict.content
    await until(lambda: channel.posts(f"{len(pupils)} of {len(pupils)} solved"))
    await asyncio.sleep(0.05)
    return rig.bot.cpu_seconds() - before


async def card(url, quick):
    await _compare_sizes(url, 1, "a day's card of {:,} solves", 50 if quick else 200, _day)


async def _day(rig, channel, solves):
    """Everybody opens the day's puzzle and solves it, ten at a time, and is shown their result."""
    pupils, before = rig.pupils(solves), rig.bot.cpu_seconds()
    for start in range(0, solves, 10):
        group = pupils[start:][:10]
        puzzle, *_ = await replies([pupil.command(channel, "jamaica daily") for pupil in group])
        right = solutions_to(puzzle.content)[0]
        results = await replies(
            [pupil.command(channel, "jamaica answer", expression=right) for pupil in group]
        )
        assert all("✅" in result.content for result in results), results[0].content
    return rig.bot.cpu_seconds() - before


if __name__ == "__main__":
    run(__doc__, [party, card])
