"""How much effort it takes a person to spot a solution.

Effort is a weighted count of the awkward and the easy things in the solution's core (the solution
without its padding; see `solver.canonical`). The scale is logarithmic: one more unit of effort
makes a solution e times less likely to be seen at any moment.
"""

from collections.abc import Iterable
from math import exp, log
from typing import NamedTuple

from solver.form import Form


class Weights(NamedTuple):
    """What each thing adds to the effort. A negative weight makes a solution easier to spot."""

    size: float  # each sum or product, nested ones too, times the logarithm of 1 + its value
    division: float  # a step that divides one number by a different one
    fraction: float  # a step whose result is not whole
    one: float  # a step with a 1 in it
    twins: float  # a step on two equal numbers
    padding: float  # a die that is not in the core, like the 1 in "× 1"


#: Fitted by scripts/fit_difficulty.py to people's times on the 24 game.
WEIGHTS = Weights(size=0.46, division=1.37, fraction=1.15, one=-1.58, twins=-0.7, padding=-1.57)


def effort(core: Form, dice: int, weights: Weights = WEIGHTS) -> float:
    """The effort of the solution with this core, in a puzzle that has `dice` dice."""
    total = weights.size * log(1 + core.value) + weights.padding * (dice - core.size)
    return total + _effort_inside(core, weights) if core.run else total


def combined(efforts: Iterable[float]) -> float:
    """The effort of spotting any one of several solutions: their chances add up."""
    return -log(sum(exp(-each) for each in efforts))


def _effort_inside(form: Form, weights: Weights) -> float:
    left, right = form.left, form.right
    total = 0.0
    if left.value == right.value:
        total += weights.twins
    elif form.operator == "÷":
        total += weights.division
    if form.value.denominator != 1:
        total += weights.fraction
    if left.value == 1 or right.value == 1:
        total += weights.one
    for part in (left, right):
        if part.run:
            total += _effort_inside(part, weights)
            if part.run != form.run:
                total += weights.size * log(1 + part.value)
    return total
