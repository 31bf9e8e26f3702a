"""How much effort it takes a person to spot a solution.

Effort is a weighted count of the awkward and the easy things in the solution's core (the solution
without its padding; see `solver.keys.canonical`). The scale is logarithmic: one more unit of effort
makes a solution e times less likely to be seen at any moment.
"""

from collections.abc import Iterable
from math import exp, fsum, log
from typing import NamedTuple

from solver.keys.canonical import spare_dice
from solver.keys.form import Form
from solver.puzzle import FACES


class Weights(NamedTuple):
    """What each thing adds to the effort. A negative weight makes a solution easier to spot."""

    size: float  # each sum or product, nested ones too, times the logarithm of 1 + its value
    division: float  # a step that divides one number by a different one
    fraction: float  # a step whose result is not whole
    one: float  # a step with a 1 in it
    equal_pair: float  # a step on two equal numbers
    padding: float  # a die that is not in the core, like the 1 in "× 1"
    unpaired_padding: float  # such a die that is not a 1 or one of a pair, as in "× (3 − 2)"
    plain_sum: float  # adding up all the dice, for which nothing else is counted


#: Fitted by scripts/fit_difficulty.py to people's times on the 24 game, except for `plain_sum`.
#: Adding up is the first thing that a child tries, so that one is chosen to make a puzzle easy.
WEIGHTS = Weights(
    size=0.44,
    division=1.31,
    fraction=1.1,
    one=-1.52,
    equal_pair=-0.67,
    padding=-1.87,
    unpaired_padding=0.92,
    plain_sum=-2.5,
)


def effort(core: Form, dice: tuple[int, ...], weights: Weights = WEIGHTS) -> float:
    """The effort of the solution with this core, in a puzzle that has these dice."""
    # A plain sum counts as easy only with numbers up to 6. People are slow to add up larger ones.
    if is_plain_sum(core, dice) and max(dice) in FACES:
        return weights.plain_sum
    total = weights.size * log(1 + core.value)
    if core.size < len(dice):
        spare = spare_dice(core, dice)
        unpaired = sum(spare.count(face) % 2 for face in set(spare) - {1})
        total += weights.padding * len(spare) + weights.unpaired_padding * unpaired
    return total + _effort_inside(core, weights) if core.run else total


def is_plain_sum(core: Form, dice: tuple[int, ...]) -> bool:
    """Whether the solution just adds up all the dice."""
    return core.text.count("+") == len(dice) - 1


def combined(efforts: Iterable[float]) -> float:
    """The effort of spotting any one of several solutions: their chances add up."""
    return -log(fsum(exp(-each) for each in efforts))


def _effort_inside(form: Form, weights: Weights) -> float:
    left, right = form.left, form.right
    total = 0.0
    if left.value == right.value:
        total += weights.equal_pair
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
