"""Time exact dice probabilities, in process CPU time.

    python benchmarks/probability.py icepool   # beside icepool, on the same queries
    python benchmarks/probability.py release   # beside the last release, from git's history
    python benchmarks/probability.py limits    # each kind of query, grown until it is refused
    python benchmarks/probability.py random    # random large queries, and the slowest of them

`chance` reads its text every time and remembers nothing. icepool is handed Python objects, and
a new die each time, because a die remembers its sums. It also remembers pools across dice:
"ratio" is with that memory cleared, and "asked again" with the answer already in it.
"""

import argparse
import io
import random
import resource
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable
from fractions import Fraction
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import icepool

from bot.present.chance.prob import explaining_refusals, prob_reply, read_query
from bot.present.language import language
from bot.present.reply import Problem
from solver.probability import chance
from solver.probability.dice_errors import MAX_LENGTH

ENGLISH = language("en")
#: The commit of release 1.0.0.
LAST_RELEASE = "aebe29563f11de326c47ea1bfe684585f37f6176"


def d(sides: int) -> icepool.Die:
    return icepool.Die(range(1, sides + 1))


PEERS: dict[str, Callable[[], Fraction]] = {
    "d20>=11": lambda: d(20).probability(">=", 11),
    "d20+5>=15": lambda: (d(20) + 5).probability(">=", 15),
    "2d6=7": lambda: (2 @ d(6)).probability(7),
    "3d6=8": lambda: (3 @ d(6)).probability(8),
    "2d20kh1>=15": lambda: d(20).highest(2, 1).probability(">=", 15),
    "4d6kh3>=15": lambda: d(6).highest(4, 3).probability(">=", 15),
    "3d6>2d8": lambda: (3 @ d(6) > 2 @ d(8)).probability(True),
    "2d6!>=15": lambda: (2 @ d(6).explode(depth=2)).probability(">=", 15),
    "100d6=350": lambda: (100 @ d(6)).probability(350),
    "20d20kh10>=150": lambda: d(20).highest(20, 10).probability(">=", 150),
    "8d6/2>=15": lambda: (8 @ d(6) // 2).probability(">=", 15),
    "max(d8!,d6!)>=8": lambda: icepool.highest(
        d(8).explode(depth=1), d(6).explode(depth=1)
    ).probability(">=", 8),
}

PROMISED = [
    "1000d6=3500",
    "100d100=5050",
    "20d4+20d6+20d8+20d12+20d20=550",
    "+".join(f"d{sides}" for sides in range(2, 102)) + "=2600",
    "100d100kh50=3750",
    "20d6!>=100",
    "10d10!!kh5>=40",
    "30d10ie10t8f1>=9",
    "attack(d20+9 adv, 18, 20d6+5)",
]
#: Each kind of query, and a size `n` that must be answered.
FAMILIES = {
    "{n}d2>=9": 29006,
    "{n}d6>=9": 8049,
    "{n}d100>=9": 1070,
    "d{n}>=9": 1409378,
    "2d{n}>=9": 304864,
    "100d{n}>=9": 3457,
    "{n}d6+{n}d8+{n}d20>=9": 1362,
    "{n}d6ro<=2>=9": 5521,
    "{n}d10t7>=9": 13677,
    "{n}d6!>=9": 3788,
    "d6!>={n}": 29086,
    "d100!+d20!>={n}": 28627,
    "3d6!!t{n}>=1": 106475,
    "{n}d6kh1>=6": 65527,
    "{n}d6dl1>=9": 436,
    "{n}d100kh50>=9": 1958,
    "100d{n}kh50>=9": 520,
    "2d{n}kh1>=9": 210455,
    "{n}d20ro<=7dl1>=9": 91,
    "{n}d10dl1t7>=9": 571,
    "{n}d20dl1>{n}d20dh1": 122,
    "{n}d6dh1dl1>=9": 60,
    "3d{n}dh1dl1>=9": 600,
    "{n}d6/2>=9": 7242,
    "d{n}*d{n}>=9": 934,
    "{n}d6*{n}d6>=9": 131,
    "d6*{n}>=9": 166666666,
    "{n}d20/{n}d4>=9": 143,
    "max({n}d6,{n}d8)>=9": 1288,
    "max(d{n}!,d6!)>=9": 2165,
    "{n}d6!/2>=9": 4406,
    "{n}d6!*d6>=9": 429,
    "{n}d10!!kh3>=9": 76,
    "{n}d10!!dl1>=9": 13,
    "{n}d6!!dh1>=9": 6,
    "3d{n}!!kh2>=9": 9517,
    "3d6!!kh2>={n}": 1080,
    "4d6!!kl3>={n}": 457,
    "{n}d10ie10t8f1>=9": 3505,
    "3d{n}ie9>=9": 68,
    "{n}d{{0,0,1,3,7,20}}>=9": 2627,
    "{n}d{{0,0,1,3,7,20}}dl1>=9": 74,
    "{n}d20rr=7mi3ma18dl1>=9": 98,
    "attack(d20,9,{n}d6)": 975,
    "({n}d6>{n}d6)+d6": 4591,
    "{n}d6 vs {n}d8": 1417,
    "d{n} vs d6!": 24644,
    "{n}d6! vs {n}d8!": 775,
    "d{n}! vs d6!": 4540,
    "{n}d6*1000000>=9": 166,
    "{n}d6!!min3>=9": 16,
    "3d6!!min{n}>=9": 1294,
    "d6!!max{n}>=9": 8975,
    "3d6!!max{n}>=9": 389,
    "{n}d6!!max20>=9": 53,
    "{n}d6!!max20dh1>=9": 54,
    "{n}d6ie6max4>=9": 3827,
    "{n}d6ie6kh3>=9": 47638,
    "{n}d6ie6kh{n}>=9": 94,
    "{n}d10ie10kh{n}t8>=9": 137,
    "9d{n}iekh5>=9": 12191,
}
LONGEST = [
    "+".join(["9d99ro<=9k8t9"] * 70 + ["9999d9999"]),
    "-(" * 12 + "d9+" * 316 + "9999d9999" + ")" * 12,
    "max(" * 11 + "d9!+" * 228 + "9999d9999" + ",1)" * 11,
    "2d9!k+" * 165 + "9999d9999",
    "d9/(2*d9-9)+" * 6 + "d9!+" * 228 + "9999d9999",
    "d9*d9+" * 30 + "d9+" * 270 + "9999d9999",
    "attack(d20,9," + "d9!+" * 58 + "d9)+" + "d9!+" * 185 + "9999d9999",
]


def seconds(work: Callable[..., object], *args: object, at_least: float = 0) -> float:
    """The mean time of `work`, repeated until `at_least` seconds have gone into it."""
    start, runs = time.process_time(), 0
    while not runs or time.process_time() - start < at_least:
        work(*args)
        runs += 1
    return (time.process_time() - start) / runs


def afresh(peer: Callable[[], Fraction]) -> Fraction:
    vars(icepool.evaluator.sum_evaluator).pop("_cache", None)
    return peer()


def microseconds(work: Callable[..., object], *args: object) -> float:
    return 1e6 * min(seconds(work, *args, at_least=0.05) for _ in range(5))


def beside_icepool() -> None:
    print(f"{'query':<16}{'chance, µs':>12}{'icepool, µs':>13}{'ratio':>8}{'asked again':>13}")
    for query, peer in PEERS.items():
        assert chance(query) == peer(), query
        ours = microseconds(chance, query)
        first, again = microseconds(afresh, peer), microseconds(peer)
        print(f"{query:<16}{ours:>12,.0f}{first:>13,.0f}{first / ours:>8.1f}{again / ours:>13.1f}")


def released_chance() -> Callable[[str], Fraction]:
    """The last release's `chance`, imported beside today's."""
    archive = subprocess.check_output(
        ["git", "archive", LAST_RELEASE, "solver"], cwd=Path(__file__).parents[1]
    )
    with tempfile.TemporaryDirectory() as folder, patch.dict(sys.modules):
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        for name in [name for name in sys.modules if name.partition(".")[0] == "solver"]:
            del sys.modules[name]
        with patch.object(sys, "path", [folder, *sys.path]):
            return import_module("solver.probability").chance


def beside_release() -> None:
    """The two take many short turns, so that both meet the machine in the same mood."""
    released = released_chance()
    assert released is not chance
    print(f"{'query':<16}{'today, µs':>12}{'release, µs':>13}{'ratio':>8}")
    for query in PEERS:
        assert chance(query) == released(query), query
        turns = [
            [1e6 * seconds(each, query, at_least=0.01) for each in (chance, released)]
            for _ in range(51)
        ]
        ours, theirs = map(statistics.median, zip(*turns, strict=True))
        ratio = statistics.median(today / then for today, then in turns)
        print(f"{query:<16}{ours:>12,.0f}{theirs:>13,.0f}{ratio:>8.2f}")


def attempt(query: str) -> tuple[bool, float]:
    """Whether the query is answered, and the time for the whole reply or for the refusal."""
    # In a box of its own, a comparison is about the total. A count would be a second reading.
    dice, relation, number = query.partition(">=")
    total = relation + number or None
    start = time.process_time()
    try:
        with explaining_refusals(ENGLISH):
            prob_reply(ENGLISH, read_query(ENGLISH, dice, total))
    except Problem:
        return False, time.process_time() - start
    return True, time.process_time() - start


def must_answer(query: str) -> float:
    answered, taken = attempt(query)
    assert answered, f"{query} was refused"
    return taken


def print_peak_memory() -> None:
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MiB (Linux)")


def limits() -> None:
    """Each family grows by half at a time, from its promised size until it is refused."""
    attempt("3d6")  # Loads the font.
    print(f"{'query':<34}{'reply':>8}{'slowest reply':>16}{'refused at n':>14}{'refusal':>10}")
    for query in PROMISED:
        print(f"{query[:32]:<34}{must_answer(query):>6.2f} s")
    for family, n in FAMILIES.items():
        query = family.format(n=n)
        slowest = taken = promised = must_answer(query)
        answered = True
        while answered:
            slowest, n = max(slowest, taken), n * 3 // 2
            answered, taken = attempt(family.format(n=n))
        print(f"{query:<34}{promised:>6.2f} s{slowest:>14.2f} s{n:>14}{taken:>8.2f} s")
    for longest in LONGEST:
        answered, taken = attempt(longest)
        assert not answered and len(longest) <= MAX_LENGTH, longest
        print(f"Refusing {len(longest)} characters, {longest[:24]}…: {taken * 1e3:.0f} ms")
    print_peak_memory()


def random_term(rng: random.Random) -> str:
    def size(digits: float) -> int:
        return int(10 ** rng.uniform(0, digits))

    count, sides = size(rng.choice((2, 5))), size(rng.choice((1.5, 5))) + 1
    keep = f"{rng.choice(('kh', 'kl'))}{rng.choice((min(count, size(3)), max(1, count - 1)))}"
    reroll = rng.choice(("", "", f"ro{rng.randint(1, sides)}"))
    success = rng.choice(("", "", "", f"t{rng.randint(1, sides)}", f"t{size(5)}"))
    more = rng.choice(("", "!", keep, f"!{keep}", f"ie{rng.randint(2, sides)}", f"min2{keep}"))
    if rng.random() < 0.2:
        more = rng.choice((f"ie{keep}", f"!min{size(3)}", f"!max{size(3)}", f"!max{size(2)}{keep}"))
    return f"{count}d{sides}{reroll}{more}{success}"


def random_part(rng: random.Random) -> str:
    shapes = ("{}", "{}", "{}", "{}*{}", "{}/3", "{}*7", "max({},{})", "min({},{})", "({}>{})")
    return rng.choice(shapes).format(random_term(rng), random_term(rng))


def random_queries(wanted: int = 100) -> None:
    rng, timed = random.Random(1), []
    attempt("3d6")
    while len(timed) < wanted:
        terms = [rng.choice("++-") + random_part(rng) for _ in range(rng.choice((1, 1, 2, 3, 5)))]
        query = f"{''.join(terms)}>={int(10 ** rng.uniform(0, 5))}"
        answered, taken = attempt(query)
        if taken > 0.2:
            timed.append((taken, "answered" if answered else "refused", query))
    print(f"The slowest of {wanted} queries that took over 0.2 s:")
    for taken, result, query in sorted(timed)[-8:]:
        print(f"{taken:.2f} s, {result}: {query}")
    print_peak_memory()


if __name__ == "__main__":
    parts = {
        "icepool": beside_icepool,
        "release": beside_release,
        "limits": limits,
        "random": random_queries,
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parts[parser.parse_args().part]()
