"""One spelling for all the ways to order and regroup an expression.

A *run* is a sum or a product with its regrouping brackets gone. Its form lists the added terms
(or the factors) in a fixed order, then the subtracted terms (or the divisors). Read left to right,
such a run never dips below zero or leaves the whole numbers unless its result does.
"""

from collections.abc import Iterable
from typing import TypeAlias

from solver.expression import Expression, Number, Operator, Step, apply

#: The operator that names each operator's run.
RUN: dict[Operator, Operator] = {"+": "+", "−": "+", "×": "×", "÷": "×"}
INVERSE: dict[Operator, Operator] = {"+": "−", "×": "÷"}
_ASCII = {"+": "+", "−": "-", "×": "*", "÷": "/"}


class Form:
    """A number, or a run that ends `left operator right`. Equal forms have equal `text`."""

    __slots__ = ("left", "operator", "right", "run", "size", "text", "value")

    value: Number
    size: int  # how many dice it uses
    text: str
    run: Operator | None  # None for a number, which has none of the fields below
    left: "Form"
    operator: Operator
    right: "Form"


Parts: TypeAlias = list[Form]


def die(number: int) -> Form:
    """The form of a single number."""
    form = Form()
    form.value, form.size, form.text, form.run = number, 1, str(number), None
    return form


def join(left: Form, operator: Operator, right: Form, value: Number) -> Form:
    """The form `left operator right`, which makes `value`. The three must be `in_order`."""
    form = Form()
    form.left, form.operator, form.right = left, operator, right
    form.value, form.size = value, left.size + right.size
    form.run = run = RUN[operator]
    first = f"({left.text})" if run == "×" and left.run == "+" else left.text
    second = f"({right.text})" if right.run == "+" else right.text
    form.text = f"{first}{_ASCII[operator]}{second}"
    return form


def in_order(left: Form, operator: Operator, right: Form) -> bool:
    """Whether `left operator right` is a form as it stands, with nothing to move or regroup."""
    run = RUN[operator]
    if right.run == run:
        return False
    place = _PLACE[run]
    if left.run != run:
        return operator != run or place(left) <= place(right)
    if left.operator != operator:
        return left.operator == run
    return place(left.right) <= place(right)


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
    form, *others = sorted(direct, key=_PLACE[run])
    for operator, group in ((run, others), (INVERSE[run], sorted(inverse, key=_PLACE[run]))):
        for part in group:
            form = join(form, operator, part, apply(form.value, operator, part.value))
    return form


def written(form: Form) -> Expression:
    """The form as an expression."""
    if form.run is None:
        return int(form.value)
    return Step(written(form.left), form.operator, written(form.right))


# People write the long terms of a sum first and the brackets of a product last: 4×(6−2)+2+5.
# Stored keys are spelled in this order, so it must never change.
def _place_in_sum(part: Form) -> tuple[int, Number, str]:
    return -part.size, part.value, part.text


def _place_in_product(part: Form) -> tuple[int, Number, str]:
    return part.size, part.value, part.text


_PLACE = {"+": _place_in_sum, "×": _place_in_product}
