"""Deciding when two answers are the same solution.

Order does not matter: `solver.keys.form` gives every reordering one spelling. Nor does padding, the
parts that only use up dice, such as `× 1` or `+ 4 − 4`. What is left without the padding is the
*core*. Last, a 1 is a 1: in a core, every quotient that makes 1 from the same dice is spelled in
one way. That gives the *idea*, and two answers are the same solution when they have the same idea.
"""

from collections.abc import Iterable
from functools import lru_cache

from solver.expression import Expression, Negation, Number, Operator, apply
from solver.keys.form import (
    RUN,
    Form,
    Parts,
    assemble,
    can_follow,
    die,
    faces,
    flatten,
    join,
    parts,
)
from solver.search import Hand, forms


def core_key(expression: Expression) -> str:
    """A text shared by exactly the answers that are the same solution. It is safe to store.

    >>> from solver.expression import Step
    >>> core_key(Step(Step(5, "×", 1), "−", Step(4, "×", Step(2, "−", 6))))
    '4*(6-2)+5'

    Raises ZeroDivisionError if the expression divides by zero.
    """
    negative, form = signed_form(expression)
    key = idea(form).text
    return f"-({key})" if negative and form.value else key


def signed_form(expression: Expression) -> tuple[bool, Form]:
    """The expression split into a sign (True for minus) and a form that is never negative.

    Negative brackets are turned round: `2 − 6` gives True and the form of `6 − 2`.
    """
    if isinstance(expression, int):
        return False, die(expression)
    if isinstance(expression, Negation):
        negative, form = signed_form(expression.operand)
        return not negative, form
    left_negative, left = signed_form(expression.left)
    right_negative, right = signed_form(expression.right)
    operator = expression.operator
    # Most steps that people write are in the fixed order already, and need no sorting.
    is_plain = not left_negative and not right_negative and right.run != RUN[operator]
    if is_plain and can_follow(left, operator, right):
        result = apply(left.value, operator, right.value)
        if result >= 0:
            return False, join(left, operator, right, result)
    if RUN[operator] == "×":
        divides = operator == "÷"
        if divides and right.value == 0:
            raise ZeroDivisionError(f"{left.text} is divided by zero")
        flat = flatten("×", [left], [right]) if divides else flatten("×", [left, right], [])
        return left_negative != right_negative, assemble("×", *flat)
    added: Parts = []
    subtracted: Parts = []
    (subtracted if left_negative else added).append(left)
    (subtracted if right_negative != (operator == "−") else added).append(right)
    negative = not added or sum(p.value for p in added) < sum(p.value for p in subtracted)
    if negative:
        added, subtracted = subtracted, added
    return negative, assemble("+", *flatten("+", added, subtracted))


def idea(form: Form) -> Form:
    """The form that stands for every spelling of this solution. Its text is the key."""
    return _with_standard_ones(core(form))


def _with_standard_ones(form: Form) -> Form:
    """The form with each quotient that makes 1 spelled in the one way chosen for its dice."""
    if form.run is None or not _has_long_one(form):
        return form
    if form.operator == "÷" and form.value == 1:
        return _standard_one(tuple(sorted(faces(form))))
    direct, inverse = parts(form, form.run)
    standard = [*map(_with_standard_ones, direct)], [*map(_with_standard_ones, inverse)]
    return form if standard == (direct, inverse) else assemble(form.run, *standard)


def _has_long_one(form: Form) -> bool:
    """Whether some step makes 1 by dividing with three dice or more. Two can in only one way."""
    if form.size < 3 or "/" not in form.text:
        return False
    is_one = form.operator == "÷" and form.value == 1
    return is_one or _has_long_one(form.left) or _has_long_one(form.right)


@lru_cache(maxsize=256)
def _standard_one(hand: Hand) -> Form:
    """The chosen way to make 1 by dividing with these dice: the first by text with no padding.

    A way in whole numbers is preferred, so that the key is a right answer with fractions off too.
    """

    def quotients(fractions: bool) -> list[Form]:
        ones = forms(hand, 1, fractions)
        return [one for one in ones if one.operator == "÷" and core(one).size == len(hand)]

    return min(quotients(fractions=False) or quotients(fractions=True), key=_size_and_text)


def core(form: Form) -> Form:
    """What is left of a form when its padding is dropped, from the innermost brackets outward."""
    known = form.core
    if known is True or form.run is None:
        return form
    if known is None:
        known = _drop_padding(form, form.run)
        form.core = known is form or known
    return known


def spare_dice(unpadded: Form, dice: Iterable[int]) -> tuple[int, ...]:
    """The dice that a core leaves over for padding, in ascending order."""
    spare = sorted(dice)
    for face in faces(unpadded):
        spare.remove(face)
    return tuple(spare)


def split_padding(form: Form, run: Operator) -> tuple[tuple[Parts, Parts], tuple[Parts, Parts]]:
    """A run's parts (see `parts`) in two: those that it needs, and those that cancel each other."""
    direct, inverse = parts(form, run)
    groups = _cancelling_groups(run, direct, inverse) if core(form) is not form else []
    if not groups:
        return (direct, inverse), ([], [])

    def kept(group: tuple[int, int]) -> tuple[Parts, Parts]:
        return _without(direct, group[0]), _without(inverse, group[1])

    def distance_from_core(group: tuple[int, int]) -> tuple[bool, int]:
        rest = assemble(run, *kept(group))
        return core(rest).text != core(form).text, rest.size

    # Drop the group that keeps the core the same and leaves the fewest dice.
    i, j = min(groups, key=distance_from_core) if len(groups) > 1 else groups[0]
    return kept((i, j)), kept((~i, ~j))


def _drop_padding(form: Form, run: Operator) -> Form:
    """The core of a sum or product: the cores of its parts, less the largest group that cancels."""
    # Dividing by a 1 is padding whatever else is, so it leaves the same core as without it.
    if form.operator == "÷" and form.right.text == "1":
        return core(form.left)
    if form.left.run != run and (quick := _core_of_pair(form, run)):
        return quick
    direct, inverse = parts(form, run)
    padded_inside = False
    for part in direct + inverse:
        if part.run and core(part) is not part:
            padded_inside = True
    if padded_inside:
        direct, inverse = flatten(run, map(core, direct), map(core, inverse))
    # In a product that is zero, everything but one zero factor is padding.
    if run == "×" and form.value == 0:
        return min((part for part in direct if part.value == 0), key=_size_and_text)
    groups = _cancelling_groups(run, direct, inverse)
    if not groups:
        return assemble(run, direct, inverse) if padded_inside else form
    shorter = [assemble(run, _without(direct, i), _without(inverse, j)) for i, j in groups]
    return min(shorter, key=_size_and_text) if len(shorter) > 1 else shorter[0]


def _core_of_pair(form: Form, run: Operator) -> Form | None:
    """A shortcut for the commonest runs, those of two parts. None if the full search is needed."""
    left, right = core(form.left), core(form.right)
    if left.run == run or right.run == run or not form.value or left.value == right.value:
        return None
    neutral = 0 if run == "+" else 1
    if right.value == neutral:
        return left
    if left.value == neutral and form.operator == run:
        return right
    if left is form.left and right is form.right:
        return form
    if form.operator == run and right.sort_key < left.sort_key:
        left, right = right, left
    return join(left, form.operator, right, form.value)


def _cancelling_groups(run: Operator, direct: Parts, inverse: Parts) -> list[tuple[int, int]]:
    """The groups of parts that can be removed without changing the run's value, like `+ 4 − 4`.

    Each group is a pair of bit masks, one over `direct` and one over `inverse`.
    """
    direct_totals, inverse_totals = _totals(run, direct), _totals(run, inverse)
    # The last subset is all of `direct`, and a run must keep at least one added term or factor.
    direct_totals.pop()
    groups = []
    for j, total in enumerate(inverse_totals):
        # The empty groups always match each other, and that alone is not worth a search.
        if direct_totals.count(total) > (j == 0):
            for i, other in enumerate(direct_totals):
                if other == total and (i or j):
                    groups.append((i, j))
    return groups


def _totals(run: Operator, group: Parts) -> list[Number]:
    """The sum or product of every subset of the parts, indexed by its bit mask."""
    adds = run == "+"
    totals: list[Number] = [0 if adds else 1]
    for part in group:
        value = part.value
        for total in totals.copy():
            totals.append(total + value if adds else total * value)
    return totals


def _without(group: Parts, mask: int) -> Parts:
    return [part for bit, part in enumerate(group) if not mask >> bit & 1]


def _size_and_text(form: Form) -> tuple[int, str]:
    return form.size, form.text
