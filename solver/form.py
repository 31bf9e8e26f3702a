"""One spelling for all the ways to order and regroup an expression.

A *run* is a sum or a product with its regrouping brackets gone. Its form lists the added terms
(or the factors) in a fixed order, then the subtracted terms (or the divisors). Read left to right,
such a run never dips below zero or leaves the whole numbers unless its result does.
"""

from collections.abc import Iterable
from operator import attrgetter
from typing import TypeAlias

from solver.expression import Expression, Number, Operator, Step, apply

#: The operator that names each operator's run.
RUN: dict[Operator, Operator] = {"+": "+", "−": "+", "×": "×", "÷": "×"}


class Form:
    """A die, or a run that ends `left operator right`. Equal forms have equal `text`.

    `place` orders the parts of a run as people write them, 4×(6−2)+2+5: products (the longest
    first), then dice, then sums (the shortest first). Stored keys are made of `text` in that
    order, so neither may ever change.
    """

    __slots__ = ("core", "left", "operator", "place", "right", "run", "size", "text", "value")

    value: Number
    size: int  # how many dice it uses
    text: str
    place: tuple[int, Number, str]
    core: "Form | None"  # kept here by solver.canonical, once it is known
    run: Operator | None  # None for a die, which has none of the fields below
    left: "Form"
    operator: Operator
    right: "Form"


Parts: TypeAlias = list[Form]
_place = attrgetter("place")


def die(number: int) -> Form:
    """The form of a single number."""
    form = Form()
    form.value, form.size, form.text = number, 1, str(number)
    form.place, form.core, form.run = (0, number, form.text), None, None
    return form


def join(left: Form, operator: Operator, right: Form, value: Number) -> Form:
    """The form `left operator right`, which makes `value`. The three must be in order."""
    form = Form()
    form.left, form.operator, form.right = left, operator, right
    form.value, form.size, form.core = value, left.size + right.size, None
    form.run = RUN[operator]
    if form.run == "+":
        form.text = f"{left.text}{'+' if operator == '+' else '-'}{right.text}"
        form.place = (form.size, value, form.text)
    else:
        first = f"({left.text})" if left.run == "+" else left.text
        second = f"({right.text})" if right.run == "+" else right.text
        form.text = f"{first}{'*' if operator == '×' else '/'}{second}"
        form.place = (-form.size, value, form.text)
    return form


def can_follow(left: Form, operator: Operator, right: Form) -> bool:
    """Whether `left operator right` is in order, given that `right` is not itself such a run."""
    run = RUN[operator]
    if left.run != run:
        return operator != run or left.place <= right.place
    if left.operator != operator:
        return left.operator == run
    return left.right.place <= right.place


def parts(form: Form, run: Operator) -> tuple[Parts, Parts]:
    """The terms added and subtracted (run +), or the factors and divisors (run ×)."""
    direct: Parts = []
    inverse: Parts = []
    while form.run == run:
        (direct if form.operator == run else inverse).append(form.right)
        form = form.left
    direct.append(form)
    return direct, inverse


def flatten(run: Operator, direct: Iterable[Form], inverse: Iterable[Form]) -> tuple[Parts, Parts]:
    """The same parts, with those that only regroup opened up: a − (b − c) is a + c − b."""
    ahead: Parts = []
    behind: Parts = []
    for group, same, opposite in ((direct, ahead, behind), (inverse, behind, ahead)):
        for part in group:
            if part.run == run:
                own, inverted = parts(part, run)
                same += own
                opposite += inverted
            else:
                same.append(part)
    return ahead, behind


def assemble(run: Operator, direct: Parts, inverse: Parts) -> Form:
    """The form of a flat run. `direct` must not be empty."""
    form, *others = sorted(direct, key=_place)
    for part in others:
        form = join(form, run, part, apply(form.value, run, part.value))
    undo: Operator = "−" if run == "+" else "÷"
    for part in sorted(inverse, key=_place):
        form = join(form, undo, part, apply(form.value, undo, part.value))
    return form


def written(form: Form) -> Expression:
    """The form as an expression."""
    if form.run is None:
        return form.value.numerator
    return Step(written(form.left), form.operator, written(form.right))
