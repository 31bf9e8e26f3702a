"""Which way of making a value a child would find first, and how they would write it.

A child adds before multiplying, takes small steps before large ones, and comes to brackets and
division last. `awkwardness` puts a price on each of those. The prices are chosen by eye, and only
put solutions in order. How hard a puzzle is comes from people's times; see `solver.effort`.
"""

from operator import attrgetter

from solver.expression import Expression, Operator, Step
from solver.keys.canonical import core, split_padding
from solver.keys.form import INVERSE, Form, Parts, parts, written

_ADD, _SUBTRACT, _MULTIPLY, _DIVIDE = 20, 30, 60, 220
_TIMES_ONE = 30
_DIVIDE_BY_ITSELF = 130
_PAST_TIMES_TABLES = 40  # a factor over 10. Any product also costs its own value.
_ZERO = 60  # a product that is 0, as in (4 − 4) × 5
_BRACKETS, _DIE_IN_BRACKETS = 30, 20
_FRACTION = 1_000
_DIE_IN_CORE = 10  # so a short idea, with the other dice cancelling, comes before a long one
_NOT_ONLY_ADDING = 1_000  # more than any solution in + and − alone can cost

_value = attrgetter("value")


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
        left, right = form.left, form.right
        if form.run == "+":
            cost += _ADD if form.operator == "+" else _SUBTRACT
        else:
            cost += _cost_of_product_step(form)
            if left.run == "+":
                cost += _BRACKETS + _DIE_IN_BRACKETS * left.size
            if right.run:
                cost += _BRACKETS + _DIE_IN_BRACKETS * right.size
        if right.run:
            cost += _cost_of_steps(right)
        form = left
    return cost


def _cost_of_product_step(form: Form) -> int:
    a, b, result = form.left.value, form.right.value, form.value
    if form.operator == "÷":
        cost = _DIVIDE_BY_ITSELF if a == b else _DIVIDE
        return cost if isinstance(result, int) else cost + _FRACTION
    if a == 1 or b == 1:
        return _TIMES_ONE
    if not result:
        return _MULTIPLY + _ZERO
    return _MULTIPLY + int(result) + (_PAST_TIMES_TABLES if a > 10 or b > 10 else 0)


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
    """The form with each sum and product in the order that a tutor would write it."""
    if form.run is None:
        return written(form)
    run = form.run
    (direct, inverse), (spare_direct, spare_inverse) = split_padding(form, run)
    first, *others = _in_order(direct, run)
    expression = _arranged(first)
    # The parts that are needed come first, and the padding last. Within each, adding comes before
    # subtracting and multiplying before dividing, so no step is negative or a needless fraction.
    for operator, group in (
        (run, others),
        (INVERSE[run], sorted(inverse, key=_sort_key)),
        (run, sorted(spare_direct, key=_sort_key)),
        (INVERSE[run], sorted(spare_inverse, key=_sort_key)),
    ):
        for part in group:
            expression = Step(expression, operator, _arranged(part))
    return expression


def _in_order(direct: Parts, run: Operator) -> Parts:
    if run == "×":
        return sorted(direct, key=_sort_key)
    # A sum starts with its products, the largest first. A quotient such as 2 ÷ 2 is not one to
    # start from, so it goes after the dice.
    dice = sorted((term for term in direct if not core(term).run), key=_sort_key)
    others = sorted((term for term in direct if core(term).run), key=_value, reverse=True)
    largest_die = max(map(_value, dice), default=0)
    products = [term for term in others if term.value >= largest_die]
    # With no product, count on from the largest die. A pair is left as in 4 + 6, but for 6 + 1.
    if not products and (len(direct) > 2 or dice[0].value == 1):
        dice.sort(key=lambda term: (term.size, -term.value))
    return products + dice + others[len(products) :]


def _sort_key(part: Form) -> tuple[object, ...]:
    """Sorts a part by its core, but after any part of the same kind and size without padding."""
    essential = core(part)
    return essential.sort_key[0], essential is not part, essential.sort_key
