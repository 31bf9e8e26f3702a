"""Two rolls side by side."""

from fractions import Fraction
from typing import NamedTuple

from solver.probability.odds import Distribution, distribution_of
from solver.probability.query import Question, Roll


class Build(NamedTuple):
    roll: Roll
    odds: Distribution
    #: The chance that it makes more than the other build.
    higher: Fraction


def compare_builds(question: Question, up_to: int | None) -> tuple[Build, Build]:
    """`up_to` is from the question's plan, and takes an endless roll past the other's highest."""
    first, second = question.rolls
    a, b = distribution_of(first, up_to), distribution_of(second, up_to)
    if first.endless:
        lower, higher = _higher_and_lower(b, a)
    else:
        higher, lower = _higher_and_lower(a, b)
    return Build(first, a, higher), Build(second, b, lower)


def _higher_and_lower(bounded: Distribution, other: Distribution) -> tuple[Fraction, Fraction]:
    ways = other.ways
    below = ways.outcomes - ways.at_least(bounded.totals.start)
    higher = tied = 0
    for total, weight in zip(bounded.totals, bounded.weights, strict=True):
        higher += weight * below
        tied += weight * ways.at(total)
        below += ways.at(total)
    pairs = bounded.outcomes * other.outcomes
    return Fraction(higher, pairs), Fraction(pairs - higher - tied, pairs)
