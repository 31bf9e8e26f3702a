"""When two answers are the same solution: neither order nor padding matters."""

from itertools import combinations
from math import prod

from solver.expression import Expression, Negation, Operator
from solver.form import RUN, Form, Parts, assemble, die, flatten, parts


def core_key(expression: Expression) -> str:
    """A text shared by exactly the answers that are the same solution. It is safe to store.

    >>> from solver.expression import Step
    >>> core_key(Step(Step(5, "×", 1), "−", Step(4, "×", Step(2, "−", 6))))
    '4*(6-2)+5'

    Raises ZeroDivisionError if the expression divides by zero.
    """
    negative, form = signed_form(expression)
    key = core(form).text
    return f"-({key})" if negative and form.value else key


def signed_form(expression: Expression) -> tuple[bool, Form]:
    """Whether the expression is negated, and its form with every negative bracket turned round."""
    if isinstance(expression, int):
        return False, die(expression)
    if isinstance(expression, Negation):
        negative, form = signed_form(expression.operand)
        return not negative, form
    left_negative, left = signed_form(expression.left)
    right_negative, right = signed_form(expression.right)
    if RUN[expression.operator] == "×":
        divides = expression.operator == "÷"
        if divides and right.value == 0:
            raise ZeroDivisionError(f"{left.text} is divided by zero")
        flat = flatten("×", [left], [right]) if divides else flatten("×", [left, right], [])
        return left_negative != right_negative, assemble("×", *flat)
    added: Parts = []
    subtracted: Parts = []
    (subtracted if left_negative else added).append(left)
    (subtracted if right_negative != (expression.operator == "−") else added).append(right)
    negative = not added or sum(p.value for p in added) < sum(p.value for p in subtracted)
    if negative:
        added, subtracted = subtracted, added
    return negative, assemble("+", *flatten("+", added, subtracted))


def core(form: Form) -> Form:
    """What is left of a form when its padding is dropped, from the innermost brackets outward."""
    run = form.run
    if run is None:
        return form
    direct, inverse = parts(form, run)
    direct, inverse = flatten(run, map(core, direct), map(core, inverse))
    return min(
        (assemble(run, *kept) for kept in _keeping_value(form, run, direct, inverse)),
        key=lambda candidate: (candidate.size, candidate.text),
    )


def _keeping_value(
    form: Form, run: Operator, direct: Parts, inverse: Parts
) -> list[tuple[Parts, Parts]]:
    """Every choice of the parts that still makes the value of the form."""
    found = []
    for kept_inverse in _subsets(inverse):
        undone = [part.value for part in kept_inverse]
        needed = form.value + sum(undone) if run == "+" else form.value * prod(undone)
        for kept in _subsets(direct)[1:]:
            values = [part.value for part in kept]
            if (sum(values) if run == "+" else prod(values)) == needed:
                found.append((kept, kept_inverse))
    return found


def _subsets(group: Parts) -> list[Parts]:
    return [list(some) for n in range(len(group) + 1) for some in combinations(group, n)]
