"""Time the judge on small talk, on plain answers, and on the slowest messages that can be found.

    python -m benchmarks.judge [--random 1500] [--seed 1]

Each time is the least CPU time of several runs. Fails if any message takes 20 ms.
"""

import argparse
import random
import sys
import time
from collections.abc import Callable, Iterator

from benchmarks.load import SMALL_TALK
from solver.judge import MAX_LENGTH, judge
from solver.puzzle import Puzzle, Rules
from solver.reading.screening import has_too_few_dice
from tests.support.verdicts import PIECES

LIMIT = 0.020
PUZZLES = [Puzzle((2, 2, 4, 5, 6), 23), Puzzle((1, 1, 1, 1, 1), 1), Puzzle((1, 1, 2, 2, 4), 4)]
#: Repeated to the longest length allowed, these give the most steps, readings or brackets.
AWKWARD = [
    "1*1,", "1*1=", "1/1=1,", "2+2,2*2,4*1,", "1/2,1*1/2,-1+2,", "2 ", "2+", "-(", "(2)", "2,",
    "*2", "2=", "2a", "1-1 ", "一", "二十", "a 2: ", "2+2+4+5+6 ", "1*1*1*1*1,", "-1*-1,",
    "1.0*1,", "2+2=4 (",
]  # fmt: skip


def seconds(run: Callable[..., object], *arguments: object, calls: int, runs: int) -> float:
    def once() -> float:
        start = time.process_time()
        for _ in range(calls):
            run(*arguments)
        return (time.process_time() - start) / calls

    return min(once() for _ in range(runs))


def long_messages(count: int, rng: random.Random) -> Iterator[str]:
    units = [*AWKWARD]
    units += ["".join(rng.choices(PIECES + AWKWARD, k=rng.randint(1, 5))) for _ in range(count)]
    for unit in units:
        yield (unit * MAX_LENGTH)[: MAX_LENGTH - 20] + ",1*1/2,-1+2+4*5/2,6"
    yield "(" * 145 + "2+2+4+5+6" + ")" * 145


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--random", type=int, default=1_500)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    puzzle, rules = PUZZLES[0], Rules(fractions=True, negatives=True)

    talk = [seconds(has_too_few_dice, text, puzzle, calls=5_000, runs=5) for text in SMALL_TALK]
    print(f"small talk: {sum(talk) / len(talk) * 1e6:.1f} µs")
    for text in ("4*(6-2)+2+5", "2+2+4+5+6", "6-2=4, 4*4=16, 16+2+5=23"):
        print(f"{text}: {seconds(judge, text, puzzle, calls=100, runs=5) * 1e6:.0f} µs")

    texts = list(long_messages(args.random, random.Random(args.seed)))
    cases = [(text, each, rules) for text in texts for each in PUZZLES]
    cases.sort(key=lambda case: seconds(judge, *case, calls=1, runs=1))
    slowest, text, roll = max(
        (seconds(judge, *case, calls=1, runs=7), case[0], str(case[1])) for case in cases[-30:]
    )
    print(f"slowest of {len(cases):,}: {slowest * 1e3:.1f} ms, for {roll}: {text[:40]!r}…")
    sys.exit(slowest >= LIMIT)


if __name__ == "__main__":
    main()
