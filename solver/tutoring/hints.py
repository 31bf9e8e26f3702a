"""Hints, each of which teaches a way of looking at a puzzle and leads toward one solution.

There are three kinds of ladder, by what the solution is like:

    a plain sum          split off a ten; then, adding is enough
    + and − alone        compare the total of the dice with the target; then, what to take away
    anything else        work back from the target, and show how spare dice cancel

Working back follows the solution's core (see `solver.keys.canonical`). It stops short of
any step on two dice, so the player is never handed the whole answer.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import combinations

from solver.expression import Expression, Number, Operator, Step, numbers, value
from solver.keys.canonical import core, signed_form, spare_dice
from solver.keys.form import Form, Parts, assemble, faces, parts, written
from solver.puzzle import DEFAULT_RULES, FACES, WHITE_DICE, Puzzle, Rules
from solver.solution import Solution, solve
from solver.spelling import awkwardness, only_adds_and_subtracts
from solver.tutoring.restricted import OPERATORS, Operators, regrouped, ways_to_make
from solver.tutoring.steps import WorkedStep, worked

MOST_HINTS = 3

#: Past this, nobody wonders whether adding up the dice would do.
_LARGEST_TOTAL = WHITE_DICE * max(FACES)
#: For each way to use up spare dice, what they must make. The plainest is first.
_CHANGES_NOTHING: dict[Operator, int] = {"+": 0, "−": 0, "×": 1, "÷": 1}


class Method(StrEnum):
    """A way of looking at a puzzle."""

    # These five are about the hint's newest step.
    NEAR = "near"  # 23 is close to 24
    FACTORS = "factors"  # 35 is 5 × 7
    OVERSHOOT = "overshoot"  # go past 53 and come back: 60 − 7
    MAKE_TEN = "make_ten"  # 19 is 10 + 9
    SPLIT = "split"  # any other step: 23 is 12 + 11

    SHARE_OUT = "share_out"  # which dice make each side of that step
    FEWER_DICE = "fewer_dice"  # one or two dice make the target by themselves
    CANCEL = "cancel"  # how to use up the spare dice
    COMPARE_TOTAL = "compare_total"  # all the dice add up to more than the target
    TAKE_AWAY = "take_away"  # taking a die away lowers that total by twice the die
    ADD_ALL = "add_all"  # adding is enough


@dataclass(frozen=True, slots=True)
class Hint:
    """One way of looking, with the working that it and the hints before it rest on."""

    #: The first makes the target, and the rest make values in those before. There are none if one
    #: or two dice make the target by themselves, since that is the whole idea.
    steps: tuple[WorkedStep, ...]
    #: The dice that only cancel, as padding. No step uses them.
    spare: tuple[int, ...] = ()
    method: Method = Method.SPLIT
    #: The dice that make the left and the right of the newest step.
    sides: tuple[tuple[int, ...], ...] = ()
    #: What all the dice add up to, in a first hint, where that is worth knowing.
    total: int | None = None
    #: For `CANCEL`, the step that uses up the spare dice, as in `35 + (2 − 2)`. If one die is the
    #: target, that would be the whole answer, so the right is only the 0 or 1 that they must make.
    cancel: Step | None = None


def hints(puzzle: Puzzle, rules: Rules = DEFAULT_RULES) -> tuple[Hint, ...]:
    """Up to three hints toward the easiest solution; for five dice at least two, if solvable.

    >>> [(str(hint.method), str(hint.steps[-1])) for hint in hints(Puzzle((3, 3, 4, 5, 6), 61))]
    [('near', '66 − 5 = 61'), ('factors', '3 × 22 = 66'), ('near', '18 + 4 = 22')]
    """
    solutions = solve(puzzle, rules)
    return hints_toward(solutions[0]) if solutions else ()


def hints_toward(solution: Solution, operators: Operators = OPERATORS) -> tuple[Hint, ...]:
    """The hints toward a solution that is spelled with these operators. They name no other."""
    _, form = signed_form(solution.expression)
    if form.size < 3:
        return ()
    fractions = any(step.result.denominator != 1 for step in solution.steps)
    working, cancel = _without_padding(form, fractions, operators) or (solution.expression, None)
    spare = tuple(sorted(numbers(cancel.right))) if cancel else ()
    backward = list(_working_back(working, spare))
    ladder = backward or [Hint((), spare, Method.FEWER_DICE)]
    first, target, total = ladder[0], value(working), sum(faces(form))

    if only_adds_and_subtracts(form) and "+" in operators:
        last = replace(first, method=Method.TAKE_AWAY)
        if total == target:
            return first, replace(last, method=Method.ADD_ALL)
        if len(spare) == 2 and backward:
            last = replace(last, method=Method.CANCEL, cancel=cancel)
        return replace(first, method=Method.COMPARE_TOTAL, total=total), last

    if cancel:
        if isinstance(working, int):
            cancel = cancel._replace(right=_CHANGES_NOTHING[cancel.operator])
        ladder.insert(1, replace(first, method=Method.CANCEL, cancel=cancel))
    if total < target <= _LARGEST_TOTAL and "×" in str(solution):
        ladder[0] = replace(first, total=total)
    return tuple(ladder[:MOST_HINTS])


def _without_padding(
    form: Form, fractions: bool, operators: Operators
) -> tuple[Expression, Step | None] | None:
    """The core, and the step that uses up the other dice. None if the operators cannot do both."""
    needed = core(form)
    # The core of `6 ÷ (1 ÷ 4)` is `6 × 4`, which takes an operator that the solution does not.
    if not (working := regrouped(needed, fractions, operators)):
        return None
    if _operators_in(grouped := _grouped(needed)) <= set(operators):
        working = grouped
    if not (spare := spare_dice(needed, faces(form))):
        return working, None
    cancels = [
        Step(int(form.value), operator, ways[0].expression)
        for operator in operators
        if (ways := ways_to_make(spare, _CHANGES_NOTHING[operator], fractions, operators))
    ]
    if not cancels:
        return None
    return working, min(cancels, key=lambda step: awkwardness(signed_form(step.right)[1]))


def _operators_in(expression: Expression) -> set[Operator]:
    if not isinstance(expression, Step):
        return set()
    return {expression.operator} | _operators_in(expression.left) | _operators_in(expression.right)


def _working_back(working: Expression, spare: tuple[int, ...]) -> Iterator[Hint]:
    """A hint for each step from the last backward. A step on two dice is left for the player."""
    shown: tuple[WorkedStep, ...] = ()
    while isinstance(working, Step) and len(list(numbers(working))) > 2:
        left, right = (tuple(sorted(numbers(side))) for side in (working.left, working.right))
        shown += (worked(working),)
        hint = Hint(shown, spare, _method(working), (left, right))
        yield hint
        # If one side is a die, or all the dice are equal, the step has shared them out already.
        if len(left) > 1 and len(right) > 1 and len({*left, *right}) > 1:
            yield replace(hint, method=Method.SHARE_OUT)
        # Of five dice, only one side can have more than two.
        working = working.left if len(left) > len(right) else working.right


def _method(step: Step) -> Method:
    """The way of looking that would lead somebody to this step."""
    left, operator, right, result = worked(step)
    if any(number.denominator != 1 for number in (left, right, result)):
        return Method.SPLIT
    if operator == "×":
        return Method.FACTORS
    if not isinstance(step.left, Step):
        return Method.SPLIT
    # A die's worth away, and small beside the number itself: 23 is close to 24, but 8 is not to 12.
    multiplies = "×" in _operators_in(step.left)
    if multiplies and operator != "÷" and right <= min(max(FACES), left // 4):
        return Method.NEAR
    if operator == "+":
        return Method.MAKE_TEN if left == 10 and not multiplies else Method.SPLIT
    return Method.OVERSHOOT if left > result > max(FACES) else Method.SPLIT


def _grouped(form: Form) -> Expression:
    """A core, with each of its sums split where a person would split it."""
    if form.run is None:
        return written(form)
    if form.run == "×":
        return Step(_grouped(form.left), form.operator, _grouped(form.right))
    added, subtracted = parts(form, "+")
    *smaller, largest = sorted(added, key=lambda term: (term.value, term.size))
    if largest.run:
        # A product gets near the value, and all the other terms together make up the difference.
        # With two large products it takes both to get near: 30 + 30 + 3 is 60 + 3, not 30 + 33.
        near = [largest]
        if len(smaller) + len(subtracted) > 1 and smaller and smaller[-1].value > max(FACES):
            near.append(smaller.pop())
        if _total(smaller) > _total(subtracted):
            return Step(_sum(near, []), "+", _sum(smaller, subtracted))
        return Step(_sum(near, []), "−", _sum(subtracted, smaller))
    if subtracted:
        return Step(_sum(added, []), "−", _sum(subtracted, []))
    # Make a ten if some of the terms can. If not, add the smallest last.
    groups = (list(group) for size in range(2, len(added)) for group in combinations(added, size))
    first = next((group for group in groups if _total(group) == 10), [*smaller[1:], largest])
    return Step(_sum(first, []), "+", _sum(_other_terms(added, first), []))


def _other_terms(terms: Parts, taken: Parts) -> Parts:
    others = list(terms)
    for term in taken:
        others.remove(term)
    return others


def _sum(added: Parts, subtracted: Parts) -> Expression:
    return _grouped(assemble("+", added, subtracted))


def _total(terms: Parts) -> Number:
    return sum(term.value for term in terms)
