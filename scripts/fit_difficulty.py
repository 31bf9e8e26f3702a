"""Fit the weights in solver/effort.py to people's times on the 24 game.

    python scripts/fit_difficulty.py game24_times.csv

The CSV has the columns `numbers` ("1 1 4 6") and `seconds`. The shipped weights come from the times
of players of 4nums.com, as published in princeton-nlp/tree-of-thought-llm (MIT licence), where
`seconds` is the column `AMT (s)`. That data is not part of this repository.
"""

import argparse
import csv
import random
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from math import exp, fsum, log
from operator import mul
from pathlib import Path
from statistics import NormalDist, correlation, mean
from typing import NamedTuple

from solver import Level, Puzzle, Rules, all_puzzles, difficulty, solve
from solver.effort import WEIGHTS, Weights, combined, effort
from solver.keys.canonical import idea, signed_form
from solver.lookup import ways_to_roll
from solver.puzzle import TARGETS
from solver.solution import is_solvable

RULES = Rules(fractions=True)
FOLDS, SHUFFLES, ITERATIONS = 5, 5, 15
FEWEST_HANDS = 50
RIDGE = 0.05  # pulls toward zero a weight that the data says little about

Vector = Sequence[float]


class Hand(NamedTuple):
    solutions: list[Vector]  # for each solution, how often each weight applies
    seconds: float


def read_hands(path: Path) -> list[Hand]:
    with path.open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file, restval=""))
    if len(rows) < FEWEST_HANDS or not {"numbers", "seconds"} <= rows[0].keys():
        raise ValueError(f"needs the columns numbers and seconds, and {FEWEST_HANDS} rows or more")
    return [
        Hand(counts(Puzzle(tuple(map(int, row["numbers"].split())), 24)), float(row["seconds"]))
        for row in rows
    ]


def counts(puzzle: Puzzle) -> list[Vector]:
    """For each solution, how often each weight applies to it.

    Effort is linear in the weights, so the effort with one weight at 1 and the rest at 0 is the
    count for that weight.
    """
    cores = [idea(signed_form(solution.expression)[1]) for solution in solve(puzzle, RULES)]
    if not cores:
        raise ValueError(f"{puzzle} has no solution")
    units = [Weights(*(float(a == b) for b in Weights._fields)) for a in Weights._fields]
    return [[effort(form, puzzle.dice, unit) for unit in units] for form in cores]


def dot(a: Iterable[float], b: Iterable[float]) -> float:
    return fsum(map(mul, a, b))


def score(hand: Hand, weights: Vector) -> float:
    return combined(dot(weights, solution) for solution in hand.solutions)


def slopes(hand: Hand, weights: Vector) -> list[float]:
    """How the score changes with each weight: the counts, averaged by each solution's chance."""
    total = score(hand, weights)
    chances = [exp(total - dot(weights, solution)) for solution in hand.solutions]
    return [dot(chances, column) for column in zip(*hand.solutions, strict=True)]


def fit(hands: list[Hand]) -> Vector:
    """Least squares, by Gauss-Newton, of `offset + scale × score` against the ranks of the times.

    Ranks are put on a bell curve, so that a few very slow hands do not decide everything. The
    last weight, `plain_sum`, is held at its shipped value, and the others are fitted around it.
    """
    order = ranks([hand.seconds for hand in hands])
    goals = [NormalDist().inv_cdf((rank + 0.5) / len(hands)) for rank in order]
    offset, scale, weights = 0.0, 0.5, [0.0] * (len(Weights._fields) - 1)
    for _ in range(ITERATIONS):
        every = [*weights, WEIGHTS.plain_sum]
        scores = [score(hand, every) for hand in hands]
        errors = [goal - offset - scale * s for goal, s in zip(goals, scores, strict=True)]
        by_weight = zip(*(slopes(hand, every)[:-1] for hand in hands), strict=True)
        columns = [[1.0] * len(hands), scores, *([scale * s for s in c] for c in by_weight)]
        # The normal equations, with the right-hand side as the last column. The first two unknowns
        # are the offset and the scale, which the ridge penalty leaves alone.
        equations = [[dot(a, b) for b in (*columns, errors)] for a in columns]
        for i, weight in enumerate(weights, start=2):
            equations[i][i] += RIDGE
            equations[i][-1] -= RIDGE * weight
        # Take half of each step: the starting guess is far off, and whole steps overshoot.
        offset, scale, *weights = (
            old + change / 2
            for old, change in zip((offset, scale, *weights), solve_linear(equations), strict=True)
        )
    return [*weights, WEIGHTS.plain_sum]


def solve_linear(rows: list[list[float]]) -> list[float]:
    """Gauss-Jordan elimination. Normal equations are positive definite, so need no row swaps."""
    for i in range(len(rows)):
        pivot = [x / rows[i][i] for x in rows[i]]
        rows = [[x - row[i] * p for x, p in zip(row, pivot, strict=True)] for row in rows]
        rows[i] = pivot
    return [row[-1] for row in rows]


def ranks(values: Vector) -> list[float]:
    """Ranks from 0. Equal values all get the average of the ranks that they cover."""
    ordered = sorted(values)
    return [(bisect_left(ordered, each) + bisect_right(ordered, each) - 1) / 2 for each in values]


def spearman(hands: list[Hand], scores: Vector) -> float:
    return correlation(ranks([hand.seconds for hand in hands]), ranks(scores))


def cross_validate(hands: list[Hand], seed: int) -> float:
    """The mean correlation on hands that the weights were not fitted to."""
    shuffled = random.Random(seed).sample(hands, len(hands))
    results = []
    for fold in range(FOLDS):
        weights = fit([hand for i, hand in enumerate(shuffled) if i % FOLDS != fold])
        unseen = shuffled[fold::FOLDS]
        results.append(spearman(unseen, [score(hand, weights) for hand in unseen]))
    return mean(results)


def level_shares(rules: Rules) -> str:
    """How the shipped weights and thresholds divide the solvable Jamaica rolls."""
    rolls = ways_to_roll()
    levels: Counter[Level] = Counter()
    for dice, target in product(rolls, TARGETS):
        if is_solvable(puzzle := Puzzle(dice, target), rules):
            levels[difficulty(puzzle, rules).level] += rolls[dice]
    return ", ".join(f"{level} {levels[level] / levels.total():.1%}" for level in Level)


def target_size() -> str:
    """How closely scores follow the target, and how much of that the data cannot speak for.

    Every hand in the data makes 24, so the weight of size is fitted only on the sums and products
    inside a solution. Applying it to the target too is an extrapolation, which can be taken out.
    """
    puzzles = [puzzle for puzzle in all_puzzles() if is_solvable(puzzle, Rules())]
    targets = ranks([puzzle.target for puzzle in puzzles])
    scores = [difficulty(puzzle).score for puzzle in puzzles]
    without = [s - WEIGHTS.size * log(1 + p.target) for s, p in zip(scores, puzzles, strict=True)]
    with_it, without_it = (correlation(targets, ranks(each)) for each in (scores, without))
    return f"{with_it:.2f}, or {without_it:.2f} if the target's own size is not counted"


def without_size(hands: list[Hand]) -> list[Hand]:
    """The same hands, for a model that cannot see how large any sum or product is."""
    assert Weights._fields[0] == "size"
    return [Hand([[0.0, *each[1:]] for each in hand.solutions], hand.seconds) for hand in hands]


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the difficulty weights to people's times.")
    parser.add_argument("csv", type=Path, help="a file with the columns numbers and seconds")
    path = parser.parse_args().csv
    try:
        hands = read_hands(path)
    except (OSError, ValueError) as error:
        parser.error(f"{path}: {error}")

    print(Weights(*(round(weight, 2) for weight in fit(hands))))
    held_out = [cross_validate(hands, seed) for seed in range(SHUFFLES)]
    print(f"Spearman correlation with time, on {len(hands)} hands:")
    print(f"  cross-validated     {mean(held_out):.3f} ({FOLDS} folds, {SHUFFLES} shuffles)")
    blind = mean(cross_validate(without_size(hands), seed) for seed in range(SHUFFLES))
    print(f"  the same, no size   {blind:.3f}")
    print(f"  shipped weights     {spearman(hands, [score(h, WEIGHTS) for h in hands]):.3f}")
    print(f"  counting solutions  {spearman(hands, [-len(h.solutions) for h in hands]):.3f}")
    print("Levels, whole numbers:", level_shares(Rules()))
    print("Levels, with fractions:", level_shares(RULES))
    print("Spearman correlation of score with target:", target_size())


if __name__ == "__main__":
    main()
