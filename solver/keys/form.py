"""One spelling for all the ways to order and regroup an expression.

A *run* is a sum or a product with its regrouping brackets gone. Its form lists the added terms
(or the factors) in a fixed order, then the subtracted terms (or the divisors). Read left to right,
such a run never dips below zero or leaves the whole numbers unless its result does. In the code,
the added terms or factors are `direct`, and the subtracted terms or divisors are `inverse`.
"""

from collections.abc import Iterable
from operator import attrgetter
from typing import Literal, TypeAlias

from solver.expression import Expression, Number, Operator, Step, apply

#: The kind of run that each operator belongs to: "+" for a sum, "×" for a product.
RUN: dict[Operator, Operator] = {"+": "+", "−": "+", "×": "×", "÷": "×"}
#: For each kind of run, the operator that undoes it.
INVERSE: dict[Operator, Operator] = {"+": "−", "×": "÷"}


class Form:
    """A die, or a run that ends `left operator right`. Equal forms have equal `text`.

    `sort_key` orders the parts of a run as people write them, 4×(6−2)+2+5: products (the longest
    first), then dice, then sums (the shortest first). The solution keys in the database are
    `text` in that order, so changing the order or the spelling would stop them from matching.
    """

    __slots__ = ("core", "left", "operator", "right", "run", "size", "sort_key", "text", "value")

    value: Number
    size: int  # how many dice it uses
    text: str
    sort_key: tuple[int, Number, str]
    # Cached here by solver.keys.canonical.core: None until it is asked for, and True if the form is
    # its own core. A form that held itself would have to wait for the garbage collector.
    core: "Form | Literal[True] | None"
    run: Operator | None  # None for a die, which has none of the fields below
    left: "Form"
    operator: Operator
    right: "Form"


Parts: TypeAlias = list[Form]
_sort_key = attrgetter("sort_key")


def die(number: int) -> Form:
    """The form of a single number."""
    form = Form()
    form.value, form.size, form.text = number, 1, str(number)
    form.sort_key, form.core, form.run = (0, number, form.text), True, None
    return form


def join(left: Form, operator: Operator, right: Form, value: Number) -> Form:
    """The form `left operator right`, which makes `value`.

    Nothing is sorted here: the parts must already be in the fixed order (see `can_follow`).
    """
    form = Form()
    form.left, form.operator, form.right = left, operator, right
    form.value, form.size, form.core = value, left.size + right.size, None
    form.run = RUN[operator]
    if form.run == "+":
        form.text = f"{left.text}{'+' if operator == '+' else '-'}{right.text}"
        form.sort_key = (form.size, value, form.text)
    else:
        first = f"({left.text})" if left.run == "+" else left.text
        second = f"({right.text})" if right.run == "+" else right.text
        form.text = f"{first}{'*' if operator == '×' else '/'}{second}"
        form.sort_key = (-form.size, value, form.text)
    return form


def can_follow(left: Form, operator: Operator, right: Form) -> bool:
    """Whether `left operator right` keeps the parts of its run in the fixed order.

    `right` must be a single part: not a sum after + or −, and not a product after × or ÷.
    """
    run = RUN[operator]
    if left.run != run:
        return operator != run or left.sort_key <= right.sort_key
    if left.operator != operator:
        # A run may go from adding to subtracting (or from multiplying to dividing), never back.
        return left.operator == run
    return left.right.sort_key <= right.sort_key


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
    flat_direct: Parts = []
    flat_inverse: Parts = []
    for group, same, opposite in (
        (direct, flat_direct, flat_inverse),
        (inverse, flat_inverse, flat_direct),
    ):
        for part in group:
            if part.run == run:
                own, inverted = parts(part, run)
                same += own
                opposite += inverted
            else:
                same.append(part)
    return flat_direct, flat_inverse


def assemble(run: Operator, direct: Parts, inverse: Parts) -> Form:
    """The form of a run whose parts are already flattened. `direct` must not be empty."""
    form, *others = sorted(direct, key=_sort_key)
    for part in others:
        form = join(form, run, part, apply(form.value, run, part.value))
    undo = INVERSE[run]
    for part in sorted(inverse, key=_sort_key):
        form = join(form, undo, part, apply(form.value, undo, part.value))
    return form


def faces(form: Form) -> tuple[int, ...]:
    """The dice that the form uses, from left to right."""
    return (form.value.numerator,) if form.run is None else faces(form.left) + faces(form.right)


def written(form: Form) -> Expression:
    """The form as an expression."""
    if form.run is None:
        return form.value.numerator
    return Step(written(form.left), form.operator, written(form.right))
