"""How a listed solution is written: in its plainest spelling, idea first and padding last.

Nothing here changes a key. It only chooses among the spellings of one solution, and orders the
parts of each sum and product.
"""

from solver.expression import Expression, Operator, Step
from solver.keys.canonical import core, split_padding
from solver.keys.form import INVERSE, Form, Parts, written

# Penalties for choosing the plainest spelling: for each operator, each nested sum or product, and
# each pair of brackets with padding buried in it.
_CLUTTER = {"+": 0, "×": 0, "−": 1, "÷": 4}
_NESTING = 2
_BURIED_PADDING = 6


def plainest(spellings: list[Form]) -> Expression:
    """The way to write the solution that has these spellings."""
    if len(spellings) == 1:
        return arranged(spellings[0])
    return arranged(min(spellings, key=lambda form: (_clutter(form), len(form.text), form.text)))


def arranged(form: Form) -> Expression:
    """The form with each sum and product in the order that a tutor would write it."""
    if form.run is None or _is_in_order(form):
        return written(form)
    run = form.run
    (direct, inverse), (spare_direct, spare_inverse) = split_padding(form, run)
    first, *others = _in_order(direct, run)
    expression = arranged(first)
    # The idea and the padding each add before they subtract, and multiply before they divide, so
    # no step is negative or a needless fraction.
    for operator, group in (
        (run, others),
        (INVERSE[run], sorted(inverse, key=_place)),
        (run, sorted(spare_direct, key=_place)),
        (INVERSE[run], sorted(spare_inverse, key=_place)),
    ):
        for part in group:
            expression = Step(expression, operator, arranged(part))
    return expression


def _is_in_order(form: Form) -> bool:
    """A shortcut for most forms: with no padding and no 1 to add, their own order will do."""
    return core(form) is form and "1+" not in form.text and "/" not in form.text


def _in_order(direct: Parts, run: Operator) -> Parts:
    ordered = sorted(direct, key=_place)
    if run == "+":
        # "One more" comes last: 6 + 1, and 6 + 6 + 2 ÷ 2. But 1 + 2 + 3 is left counting upward.
        ordered.sort(key=lambda term: term.value == 1 and (len(direct) == 2 or term.size > 1))
    return ordered


def _place(part: Form) -> tuple[object, ...]:
    """A part stands where its core would, but after the parts like it that have no padding."""
    bare = core(part)
    return bare.sort_key[0], bare is not part, bare.sort_key


def _clutter(form: Form) -> int:
    """How awkward a spelling is to read. Anything is better than a needless fraction."""
    clutter = _CLUTTER[form.operator] + (100 if form.value.denominator != 1 else 0)
    for part in (form.left, form.right):
        if part.run:
            clutter += _clutter(part)
            if part.run != form.run:
                buried = part.run == "+" and core(part) is not part
                clutter += _NESTING + (_BURIED_PADDING if buried else 0)
    return clutter
