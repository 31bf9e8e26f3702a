"""Which way of making a value a child would find first, and how they would write it.

A child adds before multiplying, takes small steps before large ones, and comes to brackets and
division last. `awkwardness` puts a price on each of those. The prices are chosen by eye, and only
put solutions in order. How hard a puzzle is comes from people's times; see `solver.effort`.
"""

from operator import attrgetter

from solver.expression import Expression, Step
from solver.keys.canonical import core, split_padding
from solver.keys.form import INVERSE, Form, Parts, parts

_ADD, _SUBTRACT, _MULTIPLY, _DIVIDE = 20, 30, 60, 220
_TIMES_ONE = 30
_DIVIDE_BY_ITSELF = 130
_PAST_TIMES_TABLES = 40  # a factor over 10. Any product also costs its own value.
_ZERO = 60  # a product that is 0, as in (4 − 4) × 5
_BRACKETS, _DIE_IN_BRACKETS = 30, 20
_FRACTION = 1_000
_DIE_IN_CORE = 10  # so a short idea, with the other dice cancelling, comes before a long one
_NOT_ONLY_ADDING = 1_000  # more than any solution in + and − alone can cost

_size, _value = attrgetter("size"), attrgetter("value")


def awkwardness(form: Form) -> int:
    """How unlikely a child is to find this spelling. The lowest is the easiest."""
    cost = _cost_of_steps(form) + _DIE_IN_CORE * core(form).size
    return cost if only_adds_and_subtracts(form) else cost + _NOT_ONLY_ADDING


def only_adds_and_subtracts(form: Form) -> bool:
    return "*" not in form.text and "/" not in form.text


def _cost_of_steps(form: Form) -> int:
    cost = 0
    # A form is a chain of steps down its left side, so only a right operand needs a call.
    while form.run:
        left, operator, right = form.left, form.operator, form.right
        if form.run == "+":
            cost += _ADD if operator == "+" else _SUBTRACT
        else:
            a, b, result = left.value, right.value, form.value
            if operator == "÷":
                cost += _DIVIDE_BY_ITSELF if a == b else _DIVIDE
                cost += 0 if isinstance(result, int) else _FRACTION
            elif a == 1 or b == 1:
                cost += _TIMES_ONE
            elif result:
                cost += _MULTIPLY + result // 1 + (_PAST_TIMES_TABLES if a > 10 or b > 10 else 0)
            else:
                cost += _MULTIPLY + _ZERO
            if left.run == "+":
                cost += _BRACKETS + _DIE_IN_BRACKETS * left.size
            if right.run:
                cost += _BRACKETS + _DIE_IN_BRACKETS * right.size
        if right.run:
            cost += _cost_of_steps(right)
        form = left
    return cost


def spelled(form: Form) -> Expression:
    """The whole of a solution, with its parts in the order that a child would write them."""
    return _counted_on(form) if only_adds_and_subtracts(form) else _arranged(form)


def _counted_on(form: Form) -> Expression:
    """Dice added from the largest down, then those taken away, and last any pair that cancels."""
    added, taken = ([die.value.numerator for die in group] for group in parts(form, "+"))
    pairs = []
    for face in taken[:]:
        if face in added and len(added) > 1:
            added.remove(face)
            taken.remove(face)
            pairs.append(face)
    first, *others = sorted(added, reverse=True)
    expression: Expression = first
    for face in others:
        expression = Step(expression, "+", face)
    for face in sorted(taken, reverse=True):
        expression = Step(expression, "−", face)
    for face in pairs:
        expression = Step(Step(expression, "+", face), "−", face)
    return expression


def _arranged(form: Form) -> Expression:
    """The form with each sum and product in the order that a child would write it."""
    if form.run is None:
        return form.value.numerator
    run, left, right = form.run, form.left, form.right
    if core(form) is form:
        # With no padding, only the added terms can be out of order.
        if form.operator != "+":
            return Step(_arranged(left), form.operator, _arranged(right))
        if left.run != "+":
            if left.value < right.value and (left.run or left.value == 1):
                left, right = right, left
            return Step(_arranged(left), "+", _arranged(right))
    (direct, inverse), (spare_direct, spare_inverse) = split_padding(form, run)
    if len(direct) > 1:
        direct = _terms_in_order(direct) if run == "+" else sorted(direct, key=_sort_key)
    expression = _arranged(direct[0])
    for part in direct[1:]:
        expression = Step(expression, run, _arranged(part))
    # The parts that are needed come first, and the padding last. Within each, adding comes before
    # subtracting and multiplying before dividing, so no step is negative or a needless fraction.
    undo = INVERSE[run]
    for operator, group in ((undo, inverse), (run, spare_direct), (undo, spare_inverse)):
        for part in sorted(group, key=_sort_key) if len(group) > 1 else group:
            expression = Step(expression, operator, _arranged(part))
    return expression


def _terms_in_order(terms: Parts) -> Parts:
    """Products, the largest first; then dice; then any product smaller than a die, like 2 ÷ 2."""
    first: Parts = []
    dice: Parts = []
    last: Parts = []
    for term in sorted(terms, key=_value, reverse=True):
        if not core(term).run:
            dice.append(term)
        elif dice and term.value < dice[0].value:
            last.append(term)
        else:
            first.append(term)
    # With no product, count on from the largest die. A pair is left as in 4 + 6, but for 6 + 1.
    if first or (len(terms) == 2 and dice[-1].value != 1):
        dice.reverse()
    # A die with padding, like 2 × 1, comes after those with none.
    return first + sorted(dice, key=_size) + last


def _sort_key(part: Form) -> tuple[object, ...]:
    """Sorts a part by its core, but after any part of the same kind and size without padding."""
    essential = core(part)
    return essential.sort_key[0], essential is not part, essential.sort_key
