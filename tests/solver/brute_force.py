"""A second opinion on solutions: try every tree, and apply the written definition literally.

It shares nothing with the solver but the expression tree.
"""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import prod

from solver.expression import Step


def answers(puzzle, rules):
    """Every correct answer, in every order and with every bracketing."""

    def combine(dice, wanted=None):
        made = defaultdict(list)
        for first, second in ordered_cuts(dice):
            for a, lefts in trees(first).items():
                for b, rights in trees(second).items():
                    for operator, result in _steps(a, b, rules):
                        if wanted in (None, result):
                            made[result] += [Step(x, operator, y) for x in lefts for y in rights]
        return made

    @cache
    def trees(dice):
        return {dice[0]: [dice[0]]} if len(dice) == 1 else combine(dice)

    return combine(puzzle.dice, puzzle.target)[puzzle.target]


def ordered_cuts(dice):
    places = range(len(dice))
    return {
        (tuple(dice[i] for i in chosen), tuple(dice[i] for i in places if i not in chosen))
        for size in range(1, len(dice))
        for chosen in combinations(places, size)
    }


def _steps(a, b, rules):
    yield "+", a + b
    yield "×", a * b
    if rules.negatives or a >= b:
        yield "−", a - b
    if b and a % b == 0:
        yield "÷", a // b
    elif b and rules.fractions:
        yield "÷", Fraction(a, b)


# A bag is (kind, ((sign, part), ...)): sign −1 marks a subtracted term or a divisor.
def idea(expression):
    """Something equal for two answers exactly when they are the same solution."""
    return _ones_by_dice(_core(_turned_round(_bag(expression))))


def _bag(expression):
    if isinstance(expression, int):
        return expression
    left, operator, right = expression
    members = [(1, _bag(left)), (-1 if operator in "−÷" else 1, _bag(right))]
    return _flat("sum" if operator in "+−" else "product", members)


def _flat(kind, members):
    opened = []
    for sign, part in members:
        if isinstance(part, tuple) and part[0] == kind:
            opened += [(sign * inner, piece) for inner, piece in part[1]]
        else:
            opened.append((sign, part))
    return opened[0][1] if len(opened) == 1 else (kind, tuple(sorted(opened, key=repr)))


@cache
def _worth(bag):
    if isinstance(bag, int):
        return Fraction(bag)
    kind, members = bag
    if kind == "sum":
        return sum(sign * _worth(part) for sign, part in members)
    return prod(_worth(part) ** sign for sign, part in members)


def _faces(bag):
    return [bag] if isinstance(bag, int) else [n for _, part in bag[1] for n in _faces(part)]


def _ones_by_dice(bag):
    if isinstance(bag, int):
        return bag
    kind, members = bag
    if kind == "product" and _worth(bag) == 1 and any(sign == -1 for sign, _ in members):
        return "one", tuple(sorted(_faces(bag)))
    return _flat(kind, [(sign, _ones_by_dice(part)) for sign, part in members])


def _dice(bag):
    return 1 if isinstance(bag, int) else sum(_dice(part) for _, part in bag[1])


@cache
def _turned_round(bag):
    """The bag for the absolute value, with no negative bracket in it."""
    if isinstance(bag, int):
        return bag
    kind, members = bag
    if kind == "sum":
        flip = -1 if _worth(bag) < 0 else 1
        members = [(flip * s * (-1 if _worth(part) < 0 else 1), part) for s, part in members]
    return _flat(kind, [(sign, _turned_round(part)) for sign, part in members])


@cache
def _core(bag):
    if isinstance(bag, int):
        return bag
    kind, members = _flat(bag[0], [(sign, _core(part)) for sign, part in bag[1]])
    remainders = [
        _flat(kind, kept)
        for size in range(1, len(members) + 1)
        for kept in combinations(members, size)
        if any(sign == 1 for sign, _ in kept)
    ]
    return min((rest for rest in remainders if _worth(rest) == _worth(bag)), key=_dice)
