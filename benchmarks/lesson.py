"""A full class of 200 in one party, in one run beside the floor bot. Linux only.

python -m benchmarks.lesson           # all three measures
python -m benchmarks.lesson sealed --postgres
"""

import asyncio
import statistics
import time
from contextlib import asynccontextmanager, suppress
from itertools import cycle, islice
from random import Random

from benchmarks.rig import compare, replies, reply, rig, run
from bot.game.openings import MAX_MEMBERS
from tests.support.loopback.process import FLOOR, JAMAICA
from tests.support.loopback.rest import FIRST_RESPONSE
from tests.support.loopback.waiting import until
from tests.support.puzzles import solutions_to

TAPS_A_SECOND = 2
#: Somebody who is searching: three steps, one of them taken back, and then a fresh start. A number
#: stands for a position in the top row. It never uses all five dice, so the roll stays open.
SEARCH = (0, "+", 1, "×", 1, "Undo", 2, "+", 0, "+", 1, "Start over")


async def start_party(channel, pupils, **options):
    """The first pupil starts it once all have joined. Returns its first roll."""
    first, *others = pupils
    lobby = await reply(first.command(channel, "jamaica party", **options))
    for start in range(0, len(others), 25):
        await replies([pupil.press(lobby, "Join") for pupil in others[start:][:25]])
    return await reply(first.press(lobby, "Start"))


@asynccontextmanager
async def _both(url):
    async with rig(FLOOR, 1) as floor, rig(JAMAICA, 1, url) as real:
        floor.discord.world.commands = real.discord.world.commands
        yield floor, real


async def _keypads(floor, real):
    """For each bot, every pupil with their open keypad. The floor's are copies of the real ones."""
    pupils = real.pupils(MAX_MEMBERS)
    roll = await start_party(real.channels[0], pupils, seconds=3600, difficulty="hard")
    opened = [await reply(pupil.press(roll, "Keypad")) for pupil in pupils]
    world = floor.discord.world
    copies = [
        world.add_message(
            floor.channels[0], world.bot, content=e.content, components=e.components, private=True
        )
        for e in opened
    ]
    return (
        list(zip(floor.pupils(MAX_MEMBERS), copies, strict=True)),
        list(zip(pupils, opened, strict=True)),
    )


async def _tap_away(keypads, seconds):
    """Each pupil taps on the beat, whether or not the tap before has shown. Returns the taps."""
    rng, began, taps = Random(1), time.monotonic(), []

    async def search(pupil, keypad, offset):
        for beat, key in enumerate(islice(cycle(SEARCH), seconds * TAPS_A_SECOND)):
            await asyncio.sleep(began + (beat + offset) / TAPS_A_SECOND - time.monotonic())
            numbers = [button["custom_id"] for button in keypad.components[0]["components"]]
            pressed = numbers[key % len(numbers)] if isinstance(key, int) else keypad.buttons[key]
            taps.append(pupil.press_id(keypad, pressed))

    await asyncio.gather(*(search(*each, rng.random()) for each in keypads))
    await _settle(taps)
    return taps


async def _settle(interactions):
    """Wait until each has had its response, or can no longer have one."""
    with suppress(TimeoutError):
        await until(lambda: all(e.acknowledged_at for e in reversed(interactions)), FIRST_RESPONSE)


def _waits(interactions):
    return [each.acknowledged_at - each.sent_at for each in interactions if each.acknowledged_at]


async def taps(url, quick):
    """The CPU for a tap, as the median of five turns each, after one to warm up."""
    async with _both(url) as bots:
        sides = list(zip(bots, await _keypads(*bots), strict=True))
        _, *turns = [[await _tap_cost(*side) for side in sides] for _ in range(3 if quick else 6)]
    least, ours = map(statistics.median, zip(*turns, strict=True))
    compare("CPU per tap on a keypad", ours * 1e3, least * 1e3, "ms")
    print("  turn by turn:", *(f"{real / floor:.2f}" for floor, real in turns))


async def _tap_cost(rig, keypads):
    before = rig.bot.cpu_seconds()
    made = await _tap_away(keypads, len(SEARCH) // TAPS_A_SECOND)
    rig.discord.forget()
    return (rig.bot.cpu_seconds() - before) / len(made)


async def tapping(url, quick):
    seconds = 12 if quick else 60
    print(f"{MAX_MEMBERS} pupils tap {TAPS_A_SECOND} times a second for {seconds} s:")
    async with _both(url) as bots:
        for name, keypads in zip(("floor", "Jamaica"), await _keypads(*bots), strict=True):
            made = await _tap_away(keypads, seconds)
            waits = _waits(made)
            # A tap that was refused would get a message of its own, and leave its keypad as it was.
            lost = sum(tap.original is not tap.source for tap in made)
            print(
                f"  {name:<8} median {statistics.median(waits) * 1e3:.0f} ms,"
                f" slowest {max(waits) * 1e3:.0f} ms; {lost} of {len(made):,} lost"
            )


async def sealed(url, quick):
    """Everybody answers at one instant, in each round of a party with teams."""
    rounds, lasts = 3 if quick else 5, []
    async with _both(url) as (floor, real):
        channel, pupils, stand_ins = real.channels[0], *map(_full_class, (real, floor))
        await start_party(channel, pupils, rounds=rounds, teams=4)
        for number in range(1, rounds + 1):
            (roll,) = await until(lambda: channel.posts(f"round {number} of"), 30)  # noqa: B023
            solutions = solutions_to(roll.content)
            least = await _last_reply(floor.channels[0], stand_ins, solutions)
            lasts.append((least, await _last_reply(channel, pupils, solutions)))
    least, ours = map(statistics.median, zip(*lasts, strict=True))
    compare(f"The last reply to {MAX_MEMBERS} sealed answers at one instant", ours, least, "s")
    print("  round by round:", *(f"{real:.2f} s" for _, real in lasts))


def _full_class(rig):
    return rig.pupils(MAX_MEMBERS)


async def _last_reply(channel, pupils, solutions):
    """Seconds from the first answer to the last verdict. "Thinking" is not a verdict."""
    answers = [
        pupil.command(channel, "jamaica answer", expression=solution)
        for pupil, solution in zip(pupils, cycle(solutions))
    ]
    verdicts = await replies(answers)
    assert all(each.content.startswith("✅") for each in verdicts)
    return max(each.edited_at or each.sent_at for each in verdicts) - answers[0].sent_at


if __name__ == "__main__":
    run(__doc__, [taps, tapping, sealed])
