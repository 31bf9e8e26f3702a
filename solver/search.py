"""Finding every way to make a value, by working backward from the last step.

The last step joins two parts of the hand. The smaller has one or two dice, and so only a few forms
(see `solver.keys.form`). For the larger, a table holds just the values that it can make, which is
far cheaper than holding expressions, and forms are built only for the values that lead to the
target. A step is taken only if it keeps its sum or product in the fixed order, so no form is built
twice.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from typing import TypeAlias

from solver.expression import Number, Operator
from solver.keys.form import RUN, Form, can_follow, die, join

Hand: TypeAlias = tuple[int, ...]  # in ascending order
_Values: TypeAlias = set[Number]
#: A hand in two parts: every form of the smaller, the dice and values of the larger, and
#: whether their dice differ. If not, trying them one way round is enough.
_Cut: TypeAlias = tuple[list[Form], Hand, _Values, bool]
#: A last step: the smaller part, the operator, the larger part's dice and value, and whether the
#: smaller part is on the left.
_LastStep: TypeAlias = tuple[Form, Operator, Hand, Number, bool]


def can_make(hand: Hand, target: Number, fractions: bool) -> bool:
    """Whether a hand of two or more can make the target. Its forms are not built."""
    return any(_endings(hand, target, fractions))


def useful_forms(hand: Hand, target: int, fractions: bool) -> list[Form]:
    """Enough forms to hold every solution, and its easiest spelling with all four operators.

    In whole numbers, a form that divides by 1 is left out, which is one in five. Multiplying by
    that 1 instead is the same solution, unless the product is itself 1. Even then the 1 can
    multiply the whole answer, unless the target is 1 too.
    """
    return forms(hand, target, fractions, divide_by_one=fractions or target == 1)


def forms(hand: Hand, target: Number, fractions: bool, divide_by_one: bool = True) -> list[Form]:
    """Every form that makes the target from the whole hand, once each."""
    if len(hand) == 1:
        return [die(hand[0])] if hand[0] == target else []
    found = []
    for small, operator, many, value, small_is_left in _endings(hand, target, fractions):
        if operator == "÷" and not divide_by_one and small.value == 1 and value == target != 1:
            continue
        for large in _part_forms(many, value, fractions, divide_by_one):
            if not small_is_left:
                if can_follow(large, operator, small):
                    found.append(join(large, operator, small, target))
            elif large.run != RUN[operator] and can_follow(small, operator, large):
                found.append(join(small, operator, large, target))
    return found


_part_forms = lru_cache(maxsize=1_024)(forms)


def _endings(hand: Hand, target: Number, fractions: bool) -> Iterator[_LastStep]:
    """The last steps that make the target, but for some that could not keep the fixed order.

    Given the value `a` of the smaller part and an operator, the value `b` that the larger part
    (`many`) must make can be calculated. So the larger table needs one look-up, not a loop.
    """
    for smalls, many, values, swap in _cuts(hand, fractions):
        # A sum's shortest term is last, so `many` can end one only if the parts are halves.
        many_ends_sum = swap and 2 * len(many) == len(hand)
        for small in smalls:
            a, run = small.value, small.run
            # The right of + or − is never a sum, and the right of × or ÷ is never a product.
            if run != "+":
                if target - a in values:
                    yield small, "+", many, target - a, False
                    if many_ends_sum:
                        yield small, "+", many, target - a, True
                if target + a in values:
                    yield small, "−", many, target + a, False
            if a >= target and swap and a - target in values:
                yield small, "−", many, a - target, True
            if not a:
                if not target:
                    yield from _zero_products(small, many, values, swap)
                continue
            if (fractions or not target % a) and (b := _quotient(target, a)) in values:
                # A product's dice come first, in ascending order, and then its sums.
                if run == "+" or (not run and a >= many[-1]):
                    yield small, "×", many, b, False
                if swap:
                    yield small, "×", many, b, True
            if run != "×" and target * a in values:
                yield small, "÷", many, target * a, False
            divides = fractions or (a >= target > 0 and not a % target)
            if divides and swap and target and (b := _quotient(a, target)) in values:
                yield small, "÷", many, b, True


def _zero_products(zero: Form, many: Hand, values: _Values, swap: bool) -> Iterator[_LastStep]:
    """When the smaller part makes zero, any value of the larger part keeps it zero."""
    for b in values:
        yield zero, "×", many, b, False
        if swap:
            yield zero, "×", many, b, True
            if b:
                yield zero, "÷", many, b, True


def _quotient(a: Number, b: Number) -> Number:
    return Fraction(a, b) if a % b else a // b


@lru_cache(maxsize=1_024)
def _cuts(hand: Hand, fractions: bool) -> list[_Cut]:
    """The different ways to cut the hand in two."""
    cuts: dict[Hand, Hand] = {}
    for size in range(1, len(hand) // 2 + 1):
        # In reverse order, these are the dice left over by each combination of `size` dice.
        rests = list(combinations(hand, len(hand) - size))
        for few, many in zip(combinations(hand, size), reversed(rests), strict=True):
            # Two halves of equal size come up twice, once each way round.
            if many not in cuts:
                cuts[few] = many
    return [(_every_form(a, fractions), b, _values(b, fractions), a != b) for a, b in cuts.items()]


@lru_cache(maxsize=256)
def _every_form(few: Hand, fractions: bool) -> list[Form]:
    return [form for value in _values(few, fractions) for form in forms(few, value, fractions)]


@lru_cache(maxsize=512)
def _values(hand: Hand, fractions: bool) -> _Values:
    """Everything that the hand can make without going below zero."""
    if len(hand) == 1:
        return {hand[0]}
    made: _Values = set()
    for smalls, _, values, _ in _cuts(hand, fractions):
        for a in {small.value for small in smalls}:
            for b in values:
                made.add(a + b)
                made.add(a * b)
                made.add(a - b if a > b else b - a)
                if not a or not b:
                    continue  # Dividing zero gives the zero that multiplying by it has given.
                if fractions:
                    made.update((_quotient(a, b), _quotient(b, a)))
                elif not a % b:
                    made.add(a // b)
                elif not b % a:
                    made.add(b // a)
    return made
