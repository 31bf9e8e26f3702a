"""Rolls whose totals are far apart, such as `d6*1000000`.

Counting keeps a weight for every whole number from the lowest total to the highest. So a large
common factor is taken out before counting, and put back afterwards.
"""

from math import gcd
from typing import NamedTuple

from solver.probability.query import Product, Roll, Signed, Term

#: Closer totals are cheap to count as they are, and their `Distribution.totals` stay consecutive.
_LEAST_STEP = 10_000


class Spacing(NamedTuple):
    """A roll's total is `offset` + `step` × the total of `small`."""

    small: Roll
    step: int
    offset: int

    def small_limit(self, up_to: int | None) -> int | None:
        """How far to count `small`, for the roll to be counted as far as `up_to`."""
        return None if up_to is None else (up_to - self.offset) // self.step


def spacing_of(roll: Roll) -> Spacing:
    if roll.terms and isinstance(roll.terms[0].term, Product):
        small, step = _factored(Roll(roll.terms))
        if step >= _LEAST_STEP:
            return Spacing(small, step, roll.constant)
    return Spacing(roll, 1, 0)


def _factored(roll: Roll) -> tuple[Roll, int]:
    """A roll and a positive number, whose product is `roll`."""
    parts = [_factored_term(term) for term, _ in roll.terms]
    common = gcd(roll.constant, *(factor for _, factor in parts)) or 1
    terms = []
    for (term, factor), (_, subtracted) in zip(parts, roll.terms, strict=True):
        if factor > common:
            term = Product((Roll.of(term), Roll((), factor // common)))
        terms.append(Signed(term, subtracted))
    return Roll(tuple(terms), roll.constant // common), common


def _factored_term(term: Term) -> tuple[Term, int]:
    if not isinstance(term, Product):
        return term, 1
    (left, left_factor), (right, right_factor) = map(_factored, term.operands)
    return Product((left, right)), left_factor * right_factor
