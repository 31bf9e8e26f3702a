"""How much effort it takes a person to spot one way of making the target."""

from math import log

from solver.form import Form


def effort(form: Form) -> float:
    """The sum of the efforts of the form's steps."""
    if form.run is None:
        return 0.0
    step = log(1 + form.value) / 2 + (form.operator in "−÷") + 3 * (form.value.denominator != 1)
    return step + effort(form.left) + effort(form.right)
