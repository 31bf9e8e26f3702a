"""Solving with only some of the four operators, for somebody who has not learned the rest.

Filtering the list from `solve` would not do. It has one spelling of each idea, and that spelling
may use `× 1` or `3 ÷ 3` where another uses only + and −. So the filter comes first, and then the
easiest spelling is chosen in the same way.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import combinations, product
from typing import TypeAlias, TypeVar

from solver.expression import Expression, Number, Operator, Step, value
from solver.keys.canonical import idea
from solver.keys.form import INVERSE, Form, Parts, parts
from solver.puzzle import TARGETS, Puzzle, Rules
from solver.search import Hand, forms
from solver.solution import Solution, easiest_first, solve
from solver.spelling import awkwardness, spelled
from solver.tutoring import operator_table

Operators: TypeAlias = tuple[Operator, ...]
OPERATORS: Operators = ("+", "−", "×", "÷")
#: How `operator_table` writes a set of targets as one number.
TARGET_BITS = {target: 1 << place for place, target in enumerate(TARGETS)}

_SIGN_IN_FORM = dict(zip(OPERATORS, "+-*/", strict=True))
_T = TypeVar("_T")


def solutions_with(puzzle: Puzzle, rules: Rules, operators: Operators) -> list[Solution]:
    """As `solve`, but only the solutions that these operators can spell, and spelled with them.

    >>> solutions_with(Puzzle((1, 2, 4, 5, 6), 12), Rules(), ("+", "−"))
    [<Solution 6 + 5 + 4 − 2 − 1>]
    """
    if operators == OPERATORS:
        return solve(puzzle, rules)
    return list(ways_to_make(puzzle.dice, puzzle.target, rules.fractions, operators))


# A round asks again for each hint, and each time that its buttons are drawn.
@lru_cache(maxsize=64)
def ways_to_make(hand: Hand, goal: int, fractions: bool, operators: Operators) -> list[Solution]:
    """The same for any hand and any goal, which need not be a puzzle: one die, or a goal of 0."""
    found = forms(hand, goal, fractions and "÷" in operators)
    plain = easiest_first([form for form in found if uses_only(form, operators)])
    solutions = {key: spelled(form) for key, form in plain.items()}
    # A solution that needs extra brackets to avoid an operator comes after those that do not.
    for form in sorted(found, key=awkwardness):
        key = idea(form).text
        if key not in solutions and (expression := regrouped(form, fractions, operators)):
            solutions[key] = expression
    return [Solution(expression, key) for key, expression in solutions.items()]


def uses_only(form: Form, operators: Operators) -> bool:
    """Whether the form, as it stands, has no other operator."""
    return all(each in operators or sign not in form.text for each, sign in _SIGN_IN_FORM.items())


def regrouped(form: Form, fractions: bool, operators: Operators) -> Expression | None:
    """The form written with these operators alone, if brackets can do that.

    Without +, `6 + 2 − 5` can still be written `6 − (5 − 2)`. The same goes for × and ÷.
    """

    def write(run: Operator, direct: Parts, inverse: Parts) -> Expression | None:
        if len(direct) == 1 and not inverse:
            return regrouped(direct[0], fractions, operators)
        for (left_direct, right_direct), (left_inverse, right_inverse) in product(
            _cuts(direct), _cuts(inverse)
        ):
            # After − or ÷, the parts inside the brackets change sides.
            for operator, inside in (
                (run, (right_direct, right_inverse)),
                (INVERSE[run], (right_inverse, right_direct)),
            ):
                if operator not in operators or not left_direct or not inside[0]:
                    continue
                left = write(run, left_direct, left_inverse)
                right = left and write(run, *inside)
                if left and right and _allowed(value(left), operator, value(right), fractions):
                    return Step(left, operator, right)
        return None

    if uses_only(form, operators):
        return spelled(form)
    assert form.run  # A single die uses no operator.
    direct, inverse = parts(form, form.run)
    can_be_joined = INVERSE[form.run] in operators if inverse else form.run in operators
    if can_be_joined and all(regrouped(part, fractions, operators) for part in direct + inverse):
        return write(form.run, direct, inverse)
    return None


def can_solve(hand: Hand, target: int, rules: Rules, operators: Operators) -> bool:
    """Whether `solutions_with` would find any. For a puzzle that dice can show, it is a look-up."""
    try:
        return bool(_table(rules.fractions, operators)[hand] & TARGET_BITS[target])
    except KeyError:
        return bool(solutions_with(Puzzle(hand, target), rules, operators))


@cache
def _table(fractions: bool, operators: Operators) -> dict[Hand, int]:
    """For each hand, the targets that it can make with these operators, as `TARGET_BITS`."""
    grid = operator_table.WITH_FRACTIONS if fractions else operator_table.WHOLE_NUMBERS
    headings, *rows = (line.split() for line in grid.splitlines())
    column = headings.index("".join(operators))
    return {tuple(map(int, row[0])): int(row[column], 16) for row in rows}


def _cuts(items: list[_T]) -> Iterator[tuple[list[_T], list[_T]]]:
    """Each way to share the items between left and right, with the most on the left first."""
    places = range(len(items))
    for size in range(len(items) + 1):
        for right in combinations(places, size):
            yield [items[i] for i in places if i not in right], [items[i] for i in right]


def _allowed(a: Number, operator: Operator, b: Number, fractions: bool) -> bool:
    if operator == "÷":
        return b != 0 and (fractions or a % b == 0)
    return operator != "−" or a >= b
