"""Finding every way to make a value, by working backward over tables of sub-hands.

A table holds only the values that a part of the hand can make. Forms are built just for the values
that lead to the target, and each is built once because only steps that are in order are taken.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from solver.expression import Number, Operator
from solver.form import Form, die, in_order, join

Hand: TypeAlias = tuple[int, ...]  # in ascending order
_Ending: TypeAlias = tuple[Hand, Number, Operator, Hand, Number]


def can_make(hand: Hand, target: Number, fractions: bool) -> bool:
    """Whether a hand of two or more can make the target. No form is built."""
    return any(_endings(hand, target, fractions))


def forms(hand: Hand, target: Number, fractions: bool) -> list[Form]:
    """Every form that makes the target from the whole hand, once each."""
    if len(hand) == 1:
        return [die(hand[0])] if hand[0] == target else []
    return [
        join(left, operator, right, target)
        for left_hand, a, operator, right_hand, b in _endings(hand, target, fractions)
        for right in _part_forms(right_hand, b, fractions)
        for left in _part_forms(left_hand, a, fractions)
        if in_order(left, operator, right)
    ]


_part_forms = lru_cache(maxsize=16_384)(forms)


def _endings(hand: Hand, target: Number, fractions: bool) -> Iterator[_Ending]:
    """The last steps that reach the target, each value with the dice that make it."""
    for few, many in _splits(hand):
        others = _values(many, fractions)
        for a in _values(few, fractions):
            for b_first, operator, b in _partners(a, target, others, fractions):
                if b_first:
                    yield many, b, operator, few, a
                elif few != many:
                    yield few, a, operator, many, b


def _partners(
    a: Number, target: Number, others: set[Number], fractions: bool
) -> Iterator[tuple[bool, Operator, Number]]:
    if (b := target - a) in others:
        yield True, "+", b
        yield False, "+", b
    if (b := target + a) in others:
        yield True, "−", b
    if (b := a - target) in others:
        yield False, "−", b
    if a:
        if (q := _quotient(target, a, fractions)) in others:
            yield True, "×", q
            yield False, "×", q
        if (b := target * a) in others:
            yield True, "÷", b
        if target and (q := _quotient(a, target, fractions)) in others:
            yield False, "÷", q
    elif not target:
        for b in others:
            yield True, "×", b
            yield False, "×", b
            if b:
                yield False, "÷", b


def _quotient(a: Number, b: Number, fractions: bool) -> Number:
    return a // b if a % b == 0 else Fraction(a, b) if fractions else -1


@lru_cache(maxsize=1_024)
def _values(hand: Hand, fractions: bool) -> set[Number]:
    """Everything that the hand can make without going below zero."""
    if len(hand) == 1:
        return {hand[0]}
    made: set[Number] = set()
    for few, many in _splits(hand):
        for a in _values(few, fractions):
            for b in _values(many, fractions):
                made.update((a + b, abs(a - b), a * b))
                if a and b:
                    made.update((_quotient(a, b, fractions), _quotient(b, a, fractions)))
    made.discard(-1)
    return made


@lru_cache(maxsize=1_024)
def _splits(hand: Hand) -> list[tuple[Hand, Hand]]:
    """The different ways to cut the hand in two, the smaller part first."""
    cuts: list[tuple[Hand, Hand]] = [((), ())]
    for n in hand:
        cuts = [c for a, b in cuts for c in (((*a, n), b), (a, (*b, n)))]
    return [(a, b) for a, b in dict.fromkeys(cuts) if a and (len(a), a) <= (len(b), b)]
