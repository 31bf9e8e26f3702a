"""The real bot under load from many servers, in one run beside the floor bot. Linux only.

python -m benchmarks.load                 # all but the long run of rounds
python -m benchmarks.load rounds          # memory over 30,000 rounds
python -m benchmarks.load answers --postgres
"""

import asyncio
import statistics
import time
from itertools import cycle
from typing import NamedTuple

from benchmarks.floor_bot import MISTAKE, SAME_REQUESTS
from benchmarks.rig import compare, replies, rig, run
from tests.support.loopback.process import FLOOR, JAMAICA
from tests.support.loopback.waiting import until
from tests.support.puzzles import ROLL, solutions_to

OPEN_ROUNDS, RATE, CHAT, GUILDS = 1_000, 200, 20_000, 2_500
SMALL_TALK = [
    "anyone up for another one?",
    "lol",
    "brb, 10 minutes",
    "that last one was really hard, I was nowhere near",
    "おはよう！もう一回やろう",
    "see you at 7:30 then",
    "https://example.com/watch?v=dQw4w9",
    "gg 🎉",
]
HEAVY = [
    ("d7", {"check": True}),
    ("prob", {"dice": "100d100kh50", "sum": ">=3700"}),
    ("prob", {"dice": "436d6dl1", "sum": ">=1500"}),
    ("prob", {"dice": "1000d6", "sum": "3500"}),
    ("jamaica odds", {}),
]
MIB = 2**20
#: Seconds that a raced roll stays open: enough to start and answer them all, and for the grace
#: period after each win to end first.
RACE_LASTS, QUICK_RACE_LASTS = 35, 20

_KEYBOARD = str.maketrans("×÷−", "*/-")


async def start_games(rig, command, channels, **options):
    """The solutions in each channel, typed as on a keyboard. The floor bot gets stand-ins."""
    if not rig.plays:
        return {channel: ["4 * (6 - 2) + 2 + 5"] * 5 for channel in channels}
    solutions = {}
    for start in range(0, len(channels), 25):
        asked = [rig.players[0].command(c, command, **options) for c in channels[start:][:25]]
        for each, reply in zip(asked, await replies(asked), strict=True):
            assert ROLL.search(reply.content), reply.content
            found = solutions_to(reply.content)
            solutions[each.channel] = [text.translate(_KEYBOARD) for text in found]
    return solutions


async def at_rate(sayings):
    """Send (player, channel, text) at `RATE` a second, and wait for each right answer's mark."""
    sent, began = [], time.monotonic()
    for number, (player, channel, text) in enumerate(sayings):
        await asyncio.sleep(began + number / RATE - time.monotonic())
        sent.append(player.say(channel, text))
    right = [message for message in sent if not message.content.endswith(MISTAKE)]
    await until(lambda: all(message.reactions for message in reversed(right)), 60)
    return sent


async def chat(url, quick):
    """The two bots take turns, so that both meet the machine in the same mood."""
    async with (
        rig(FLOOR, OPEN_ROUNDS, channels=2) as floor,
        rig(JAMAICA, OPEN_ROUNDS, url, channels=2) as real,
    ):
        await start_games(real, "jamaica roll", real.channels, seconds=3600)
        for index, where in enumerate(("with an open round", "with no game")):
            turns = range(1 if quick else 5)
            costs = [[await _chat_cost(each, index) for each in (floor, real)] for _ in turns]
            least, ours = map(statistics.median, zip(*costs, strict=True))
            compare(f"CPU per chat message, in a channel {where}", ours * 1e6, least * 1e6, "µs")


async def _chat_cost(rig, index):
    before = rig.bot.cpu_seconds()
    sayings = zip(cycle(rig.players), cycle(rig.guilds), cycle(SMALL_TALK), range(CHAT))
    for player, guild, text, number in sayings:
        player.say(guild.channels[index], text)
        if number % 100 == 99:
            await rig.ping()
    rig.discord.forget()
    return (rig.bot.cpu_seconds() - before) / CHAT


class Raced(NamedTuple):
    #: CPU seconds, and requests to Discord, for each answer.
    cost: float
    requests: float
    #: Seconds from each right answer to its ✅, in the order of sending.
    waits: list[float]
    #: Likewise from each wrong answer to its ❌, which a busy bot puts off or even drops.
    wrong_waits: list[float]


async def answers(url, quick):
    """Five turns each, after one to warm up."""
    servers, count, lasts = (200, 3, QUICK_RACE_LASTS) if quick else (OPEN_ROUNDS, 6, RACE_LASTS)
    async with (
        rig(FLOOR, servers) as floor,
        rig((*FLOOR, SAME_REQUESTS), servers) as requests_only,
        rig(JAMAICA, servers, url) as real,
    ):
        rigs = floor, requests_only, real
        _, *turns = [await _turn(number, rigs, lasts) for number in range(count)]
        of_floor, of_requests, ours = zip(*turns, strict=True)
        for what, races in (("a judged answer", ours), ("its requests alone", of_requests)):
            cost, least = (statistics.median(r.cost for r in side) for side in (races, of_floor))
            requests = statistics.median(race.requests for race in races)
            compare(f"CPU for {what}, at {requests:.1f} requests", cost * 1e3, least * 1e3, "ms")
        print(f"Time to ✅ at {RATE} answers/s over {servers:,} open rounds:")
        for name, side in (("floor", of_floor), ("half win", ours)):
            _print_waits(name, [wait for race in side for wait in race.waits])
        wrong_waits = [wait for race in ours for wait in race.wrong_waits]
        _print_waits("their ❌", wrong_waits)
        print(f"  {servers * len(ours) - len(wrong_waits)} ❌ were dropped")
        solutions = await start_games(real, "jamaica hunt", real.channels)
        finds = [(real.players[n], c, solutions[c][n]) for n in range(5) for c in real.channels]
        _print_waits("all score", _waits(await at_rate(finds)))


def _print_waits(name, waits):
    centiles, last = statistics.quantiles(waits, n=100), statistics.median(waits[-100:])
    print(
        f"  {name:<10} median {centiles[49] * 1e3:.0f} ms, p99 {centiles[98] * 1e3:.0f} ms;"
        f" median of the last hundred {last * 1e3:.0f} ms",
        flush=True,
    )


async def _turn(number, rigs, lasts):
    least, _, ours = races = [await _race(each, lasts) for each in rigs]
    slowest = statistics.quantiles(ours.waits, n=100)[98]
    print(
        f"Turn {number}: CPU {ours.cost / least.cost:.1f} ×, p99 {slowest * 1e3:.0f} ms", flush=True
    )
    return races


async def _race(rig, lasts):
    """A wrong answer and a win in each channel, with all that follows, up to the roll's close."""
    solutions = await start_games(rig, "jamaica roll", rig.channels, seconds=lasts)
    loser, winner, *_ = rig.players
    sayings = [
        saying
        for channel, (right, *_) in solutions.items()
        for saying in ((loser, channel, right + MISTAKE), (winner, channel, right))
    ]
    before, began = rig.bot.cpu_seconds(), time.time()
    sent = await at_rate(sayings)
    if rig.plays:
        await until(lambda: all(map(_has_closed, reversed(rig.channels))), 2 * lasts)
    await asyncio.sleep(1)
    cost = rig.bot.cpu_seconds() - before
    requests = sum(call.at >= began for call in rig.discord.calls())
    rig.discord.forget()
    marked = [message for message in sent[::2] if "❌" in message.reactions]
    return Raced(cost / len(sent), requests / len(sent), _waits(sent[1::2]), _waits(marked, "❌"))


def _has_closed(channel):
    """Whether the roll and its win are both there, and neither calls the roll open."""
    return bool(channel.posts("wins in")) and not (
        channel.posts("still open") or channel.posts("Still open")
    )


def _waits(messages, mark="✅"):
    return [message.reactions[mark] - message.sent_at for message in messages]


async def limits(url, quick):
    """With Discord's rate limits on, ten tables play as fast as the bot tells them everything.

    The count begins once rolls are closing as fast as they open, since a close takes requests too.
    """
    lasts = QUICK_RACE_LASTS
    settling, seconds = lasts + 10, lasts * (1 if quick else 2)
    async with rig(JAMAICA, OPEN_ROUNDS, url, rate_limits=True) as real:
        free, done = iter(real.channels), []
        began = time.time() + settling

        async def play():
            while time.time() < began + seconds:
                await _play_a_roll(real, next(free), lasts)
                done.append(time.time())

        await asyncio.gather(*(play() for _ in range(10)))
        # Replies to commands carry a token of their own, and do not count toward the limit.
        calls = [call for call in real.discord.calls() if "token" not in call.params]
    answered = 2 * sum(began <= at < began + seconds for at in done)
    requests = sum(began <= call.at < began + seconds for call in calls)
    print(
        f"Under Discord's limits, half of them wins: {answered / seconds:.1f} answers/s,"
        f" at {requests / answered:.1f} requests each;"
        f" {sum(call.status == 429 for call in calls)} of {len(calls):,} requests refused"
    )


async def _play_a_roll(rig, channel, lasts):
    """A wrong answer until it has its mark and reason, then a win until it is announced."""
    right, *_ = (await start_games(rig, "jamaica roll", [channel], seconds=lasts))[channel]
    wrong = rig.players[0].say(channel, right + MISTAKE)
    await until(lambda: wrong.reactions and channel.posts("❌"))
    win = rig.players[1].say(channel, right)
    await until(lambda: win.reactions and channel.posts("wins in"))


async def memory(url, quick):
    used = []
    for program in (FLOOR, JAMAICA):
        async with rig(program, GUILDS, url, channels=20, roles=15, emoji=20) as each:
            idle = each.bot.memory_bytes() / MIB
            solutions = await start_games(each, "jamaica roll", each.channels[:OPEN_ROUNDS])
            await at_rate((each.players[1], c, found[0]) for c, found in solutions.items())
            used.append((idle, each.bot.memory_bytes() / MIB))
    for when, least, ours in zip(("idle", f"{OPEN_ROUNDS:,} rounds won"), *used, strict=True):
        compare(f"Memory with {GUILDS:,} servers, {when}", ours, least, "MiB")
    async with rig(JAMAICA, 1, url) as alone:
        print(f"Memory with one server, idle: {alone.bot.memory_bytes() / MIB:.0f} MiB")


async def rounds(url, quick):
    """Each channel in turn has a roll, a wrong answer and a win."""
    count = 5_000 if quick else 30_000
    async with rig(JAMAICA, GUILDS, url, channels=20, roles=15, emoji=20) as real:
        player, began = real.players[0], time.monotonic()
        for done in range(100, count + 1, 100):
            channels = real.channels[done % GUILDS :][:100]
            solutions = await start_games(real, "jamaica roll", channels)
            for channel, (right, *_) in solutions.items():
                player.say(channel, right + MISTAKE)
            wins = [player.say(channel, right) for channel, (right, *_) in solutions.items()]
            await until(lambda: all("✅" in win.reactions for win in wins))  # noqa: B023
            real.discord.forget()
            if done % (count // 10) == 0:
                used, minutes = real.bot.memory_bytes() / MIB, (time.monotonic() - began) / 60
                print(f"{done:>7,} rounds: {used:.1f} MiB, after {minutes:.1f} min", flush=True)


async def stalls(url, quick):
    """The slowest reply to a websocket ping: at least as long as any stall of the loop."""
    async with rig(JAMAICA, 1, url) as real:
        for player, (command, options) in zip(real.players, HEAVY, strict=False):
            asked, longest = player.command(real.channels[0], command, **options), 0
            while not asked.reply:
                began = time.perf_counter()
                await real.ping()
                longest = max(longest, time.perf_counter() - began)
                await asyncio.sleep(0.001)
            assert asked.reply.files, asked.reply.content
            print(f"Longest stall during /{command} {options}: {longest * 1e3:.0f} ms")


if __name__ == "__main__":
    run(__doc__, [chat, answers, limits, memory, stalls], only_by_name=[rounds])
