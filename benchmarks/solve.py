"""Time `solve` beside a plain brute force, on the same random rolls, from cold caches.

    python benchmarks/solve.py [--rolls 40] [--seeds 1 2 3] [--processes 9] [--against REVISION]

Each measurement of `solve` is a fresh process, so nothing is remembered from an earlier one, and a
seed's figure is their median. With `--against`, the solver of that git revision is timed in the
same way, turn and turn about. The brute force does a few rolls between turns, so that a machine
whose speed varies treats all three alike. Every time is CPU time.
"""

import argparse
import multiprocessing
import random
import subprocess
import sys
import tarfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypeAlias, TypeVar

# `solver` is imported inside functions, so that each fresh process can choose which one it gets.
ROOT = Path(__file__).resolve().parents[1]

Roll: TypeAlias = tuple[tuple[int, ...], int]
T = TypeVar("T")


class Run(NamedTuple):
    seconds: float
    solvable: list[bool]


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


def time_brute_force(rolls: list[Roll]) -> Run:
    start = time.process_time()
    solvable = [brute_force(list(dice), target) > 0 for dice, target in rolls]
    return Run(time.process_time() - start, solvable)


def time_solve(rolls: list[Roll], folder: Path) -> Run:
    """`solve` also merges, writes out and orders the solutions. `folder` holds its package."""
    sys.path.insert(0, str(folder))
    import solver

    assert Path(solver.__file__).is_relative_to(folder)
    puzzles = [solver.Puzzle(*roll) for roll in rolls]
    start = time.process_time()
    solvable = [bool(solver.solve(puzzle)) for puzzle in puzzles]
    return Run(time.process_time() - start, solvable)


def time_look_up(rolls: list[Roll]) -> float:
    """The seconds taken to read each roll's number of solutions and level, as dealing does."""
    from solver import Rules
    from solver.lookup import look_up

    rules, start = Rules(), time.process_time()
    for dice, target in rolls:
        look_up(dice, target, rules)
    return time.process_time() - start


def in_fresh_process(function: Callable[..., T], *arguments: object) -> T:
    with multiprocessing.get_context("spawn").Pool(1) as fresh:
        return fresh.apply(function, arguments)


def random_rolls(seed: int, count: int) -> list[Roll]:
    from solver.puzzle import FACES, TARGETS

    dice = random.Random(seed)
    return [(tuple(sorted(dice.choices(FACES, k=5))), dice.choice(TARGETS)) for _ in range(count)]


def compare(rolls: list[Roll], solvers: dict[str, Path], turns: int) -> tuple[float, list[float]]:
    """The seconds that the brute force takes on the rolls, and the median for each solver."""
    slow, solvable = 0.0, []
    runs: dict[str, list[Run]] = {name: [] for name in solvers}
    for turn in range(turns):
        for name, folder in solvers.items():
            runs[name].append(in_fresh_process(time_solve, rolls, folder))
        few = time_brute_force(rolls[turn * len(rolls) // turns : (turn + 1) * len(rolls) // turns])
        slow += few.seconds
        solvable += few.solvable
    for name in solvers:
        if any(run.solvable != solvable for run in runs[name]):
            raise SystemExit(f"{name} and the brute force disagree on which rolls can be solved")
    return slow, [median(run.seconds for run in runs[name]) for name in solvers]


def check_out_solver(revision: str, folder: Path) -> Path:
    archive = folder / "solver.tar"
    if subprocess.run(["git", "archive", "-o", archive, revision, "solver"], cwd=ROOT).returncode:
        raise SystemExit(f"git cannot give the solver of {revision}")
    with tarfile.open(archive) as files:
        files.extractall(folder, filter="data")
    return folder


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time solve beside a plain brute force.")
    parser.add_argument("--rolls", type=positive, default=40)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--processes", type=positive, default=9, help="measurements of solve")
    parser.add_argument("--against", metavar="REVISION", help="also time this revision's solve")
    args = parser.parse_args()

    def a_roll(seconds: float) -> str:
        return f"{1000 * seconds / args.rolls:.2f} ms"

    results = []
    with TemporaryDirectory() as folder:
        solvers = {"solve": ROOT}
        if args.against:
            solvers[args.against[:12]] = check_out_solver(args.against, Path(folder))
        print(f"CPU time a roll, on {args.rolls} rolls for each seed")
        for seed in args.seeds:
            slow, times = compare(random_rolls(seed, args.rolls), solvers, args.processes)
            results.append((slow, times))
            each = (
                f"{name} {a_roll(fast)} ({slow / fast:.0f}×)"
                for name, fast in zip(solvers, times, strict=True)
            )
            print(f"seed {seed}: brute force {a_roll(slow)}", *each, sep=", ")

    faster = median(slow / times[0] for slow, times in results)
    print(f"solve is {faster:.0f} times faster than the brute force, as the median of the seeds")
    if args.against:
        share = median(ours / theirs for _, (ours, theirs) in results)
        print(f"solve takes {share:.2f} of the time that it took at {args.against[:12]}")
    rolls = random_rolls(args.seeds[0], args.rolls)
    looked_up = median(in_fresh_process(time_look_up, rolls) for _ in range(args.processes))
    print(f"look_up takes {1_000_000 * looked_up / args.rolls:.1f} µs")


if __name__ == "__main__":
    main()
