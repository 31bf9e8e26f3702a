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
from bot.game.classwork import MAX_PUZZLES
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
    _print(what, usual, costs)


def _print(what, usual, costs):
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
        results = await _answer(channel, group, solutions_to(puzzle.content))
        assert all("✅" in result.content for result in results), results[0].content
    return rig.bot.cpu_seconds() - before


async def report(url, quick):
    """The teacher opens the report, and downloads its file. The small class's is asked for more."""
    puzzles = 5 if quick else MAX_PUZZLES
    async with rig(JAMAICA, 2, url) as real:
        small, large = [
            await _homework(real, channel, pupils, puzzles)
            for channel, pupils in zip(real.channels, (20, 20 * TIMES), strict=True)
        ]
        costs = [
            (await _reports(real, small, 5 * TIMES) / 5, await _reports(real, large, 5) / 5)
            for _ in range(5)
        ]
    _print(f"a report of {{:,}} pupils by {puzzles} puzzles", 20, costs)


async def _homework(rig, channel, count, puzzles):
    """The card of a set that the whole class has done. One pupil in five errs on each puzzle."""
    await reply(rig.teacher.command(channel, "jamaica homework", puzzles=puzzles))
    (card,) = await until(channel.posts)
    pupils = rig.pupils(count)
    for group in (pupils[start:][:20] for start in range(0, count, 20)):
        for _ in range(puzzles):
            puzzle, *_ = await replies([pupil.press(card, "Start") for pupil in group])
            solutions = solutions_to(puzzle.content)
            await _answer(channel, group[::5], [f"{solutions[0]} + 1"])
            await _answer(channel, group, solutions)
    return card


async def _answer(channel, pupils, texts):
    pairs = zip(pupils, cycle(texts))
    return await replies([e.command(channel, "jamaica answer", expression=x) for e, x in pairs])


async def _reports(rig, card, times):
    before = rig.bot.cpu_seconds()
    for _ in range(times):
        page = await reply(rig.teacher.press(card, "Report"))
        sheet = await reply(rig.teacher.press(page, "CSV file"))
        assert sheet.files, sheet.content
    return rig.bot.cpu_seconds() - before


if __name__ == "__main__":
    run(__doc__, [party, card, report])
