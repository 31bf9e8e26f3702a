"""Two rolls side by side."""

from fractions import Fraction
from itertools import accumulate, compress
from typing import NamedTuple

from solver.probability.odds import Distribution, distribution_of
from solver.probability.query import Question, Roll


class Build(NamedTuple):
    roll: Roll
    odds: Distribution
    #: The chance that it makes more than the other build.
    higher: Fraction


class Contest(NamedTuple):
    builds: tuple[Build, Build]
    tie: Fraction
    #: False if both rolls are endless. The three chances then leave out the case that both pass
    #: the totals that were counted. That is under a trillionth of either chance of being higher.
    exact: bool


def compare_builds(question: Question, up_to: int | None) -> Contest:
    """`up_to` is from the question's plan. A roll that passes it beats one that does not."""
    first, second = question.rolls
    a, b = distribution_of(first, up_to), distribution_of(second, up_to)
    higher, tied = _higher_and_tied(a, b)
    a_counted, b_counted = sum(a.weights), sum(b.weights)
    lower = a_counted * b_counted - higher - tied
    higher += (a.outcomes - a_counted) * b_counted
    lower += (b.outcomes - b_counted) * a_counted
    pairs = a.outcomes * b.outcomes
    builds = Build(first, a, Fraction(higher, pairs)), Build(second, b, Fraction(lower, pairs))
    return Contest(builds, Fraction(tied, pairs), exact=not (first.endless and second.endless))


def _higher_and_tied(a: Distribution, b: Distribution) -> tuple[int, int]:
    """Among the counted totals, the ways for `a` to be higher than `b`, and to equal it."""
    below = list(accumulate(b.weights, initial=0))
    higher = tied = 0
    for total, weight in compress(zip(a.totals, a.weights, strict=True), a.weights):
        beaten = min(len(range(b.totals.start, total, b.totals.step)), len(b.weights))
        higher += weight * below[beaten]
        if total in b.totals:
            tied += weight * b.weights[beaten]
    return higher, tied
