"""Time `solve` beside a plain brute force, on the same random rolls, from cold caches.

    python benchmarks/solve.py [--rolls 40] [--seed 1] [--processes 9]

Each measurement of `solve` is a fresh process, so nothing is remembered from an earlier one.
The look-up that dealing uses instead of `solve` is timed in the same way.
"""

import argparse
import multiprocessing
import random
import time
from statistics import median

from solver import Puzzle, Rules, solve
from solver.lookup import look_up
from solver.puzzle import FACES, TARGETS


def brute_force(numbers: list[int], target: int) -> int:
    """Count the ways to the target: every ordered pair and operator, recursively.

    It is given every advantage: whole steps only, none below zero, and nothing is written down.
    """
    if len(numbers) == 1:
        return numbers[0] == target
    ways = 0
    for i, a in enumerate(numbers):
        for j, b in enumerate(numbers):
            if i == j:
                continue
            rest = [n for k, n in enumerate(numbers) if k != i and k != j]
            results = [a + b, a * b]
            if a >= b:
                results.append(a - b)
            if b and a % b == 0:
                results.append(a // b)
            for result in results:
                ways += brute_force([*rest, result], target)
    return ways


def time_brute_force(puzzles: list[Puzzle]) -> tuple[float, list[bool]]:
    """The CPU seconds taken, and which puzzles were solvable."""
    start = time.process_time()
    solvable = [brute_force(list(puzzle.dice), puzzle.target) > 0 for puzzle in puzzles]
    return time.process_time() - start, solvable


def time_solve(puzzles: list[Puzzle]) -> tuple[float, list[bool]]:
    """The same for `solve`, which also merges, writes out and orders the solutions."""
    start = time.process_time()
    solvable = [bool(solve(puzzle)) for puzzle in puzzles]
    return time.process_time() - start, solvable


def time_look_up(puzzles: list[Puzzle]) -> float:
    """The CPU seconds taken to read each puzzle's number of solutions and level from the table."""
    rules, start = Rules(), time.process_time()
    for puzzle in puzzles:
        look_up(puzzle.dice, puzzle.target, rules)
    return time.process_time() - start


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time solve beside a plain brute force.")
    parser.add_argument("--rolls", type=positive, default=40)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--processes", type=positive, default=9, help="measurements of solve")
    args = parser.parse_args()

    dice = random.Random(args.seed)
    puzzles = [
        Puzzle(tuple(dice.choices(FACES, k=5)), dice.choice(TARGETS)) for _ in range(args.rolls)
    ]
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as fresh:
        runs = [fresh.apply(time_solve, (puzzles,)) for _ in range(args.processes)]
        looked_up = median(fresh.apply(time_look_up, (puzzles,)) for _ in range(args.processes))
    slow, solvable = time_brute_force(puzzles)
    if any(found != solvable for _, found in runs):
        raise SystemExit("solve and the brute force disagree on which rolls can be solved")

    times = [seconds for seconds, _ in runs]
    fast = median(times)
    print(f"{args.rolls} rolls, {sum(solvable)} solvable; CPU time a roll")
    print(f"brute force {1000 * slow / args.rolls:8.2f} ms")
    print(f"solve       {1000 * fast / args.rolls:8.2f} ms")
    print(f"{slow / fast:.0f} times faster ({slow / max(times):.0f} to {slow / min(times):.0f})")
    if looked_up:  # A coarse clock may not tick at all in so short a time.
        each = 1_000_000 * looked_up / args.rolls
        print(f"look_up     {each:8.2f} µs, {fast / looked_up:.0f} times faster than solve")


if __name__ == "__main__":
    main()
