"""How long a question will take, estimated from its sizes before any counting starts.

Costs are in nanoseconds on the hardware named in docs/dice.md. The formulas follow the loops of
`solver.probability.counting`, and `benchmarks/probability.py limits` compares them with real
times. No clock is read, so every machine refuses the same questions.
"""

from math import ceil, log, log2, sqrt
from typing import NamedTuple

from solver.probability.die import faces_of
from solver.probability.errors import DiceError, Fault
from solver.probability.query import Dice, Roll

MAX_SECONDS = 1.0

#: Python stores a long integer in pieces ("limbs") of this many bits. Arithmetic costs by the limb.
_LIMB_BITS = 30


class Plan(NamedTuple):
    #: How many totals to count if the roll has no highest total. Otherwise None: count them all.
    length: int | None
    #: The estimated time to count the roll and to describe the result in full.
    seconds: float


class _Size(NamedTuple):
    """The size of a polynomial: its degree, and how many limbs a coefficient can take."""

    degree: float
    limbs: float


def plan(roll: Roll, up_to: int | None, text: str) -> Plan:
    """How to count `roll`. Raises DiceError, about `text`, if that would take too long.

    A roll with no highest total is counted at least as far as the total `up_to`.
    """
    length = _length(roll, up_to) if roll.endless else None
    seconds = _cost(roll, length) / 1e9
    if seconds > MAX_SECONDS:
        raise DiceError(Fault.TOO_MUCH_WORK, text, 0)
    return Plan(length, seconds)


def _length(roll: Roll, up_to: int | None) -> int:
    """Enough totals to reach `up_to`, and to leave out less than a thousandth of the chance."""
    lowest, length = roll.constant, 1
    for dice in roll.dice:
        low = dice.kept * (dice.lowest_face if dice.success is None else 0)
        spread = dice.kept * (_values(dice) - 1)
        lowest += -(low + spread) if dice.subtracted else low
        length += spread
        if dice.endless:
            die = faces_of(dice)
            p = die.again / die.outcomes
            # Of the number of explosions, where each roll explodes with chance `p`.
            mean, deviation = dice.count * p / (1 - p), sqrt(dice.count * p) / (1 - p)
            length += dice.sides * ceil(mean + 3 * deviation + log(0.001, p))
    return length if up_to is None else max(length, up_to - lowest + 1)


def _values(dice: Dice) -> int:
    """How many values one die has. For an exploding die, how many its last roll has."""
    return dice.sides - dice.explodes if dice.success is None else 2


def _limbs_per_roll(dice: Dice) -> float:
    outcomes = dice.sides if dice.reroll is None else faces_of(dice).outcomes
    rolls = 1 + dice.success // dice.sides if dice.explodes and dice.success else 1
    return rolls * log2(outcomes) / _LIMB_BITS


def _cost(roll: Roll, length: int | None) -> float:
    parts = [_pool(dice) for dice in roll.dice if dice.dropped]
    if whole := [dice for dice in roll.dice if not dice.dropped]:
        parts.append(_sum(whole, length))
    size, cost = parts[0]
    for other, other_cost in parts[1:]:
        cost += other_cost + _multiplying(size, other)
        size = _Size(size.degree + other.degree, size.limbs + other.limbs)
    if length:  # The mean and variance take a second count, without the explosions.
        cost *= 2
    return cost + _describing(size)


def _sum(groups: list[Dice], length: int | None) -> tuple[_Size, float]:
    """The size of the result of `counting._sum`, and the cost of computing it."""
    degree, limbs = 0, 0.0
    kinds = {}
    for dice in groups:
        per_roll = _limbs_per_roll(dice)
        degree += dice.count * (_values(dice) - 1)
        limbs += dice.count * per_roll
        uneven = dice.reroll is not None or dice.success is not None
        kind = (dice.sides, dice.reroll, dice.success, dice.explodes, uneven and dice.subtracted)
        if kind not in kinds:
            kinds[kind] = (1 + 1.5 * uneven + 1.5 * dice.endless, max(1, per_roll))
            if length and dice.endless:
                limbs += per_roll * length / dice.sides
    if not length and len(groups) == 1 and groups[0].count == 1:
        return _Size(degree, limbs), 0
    size = _Size(length or degree, limbs)
    step = 500 + 12 * limbs
    step += sum(terms * (400 + 7 * limbs * width) for terms, width in kinds.values())
    return size, size.degree * step


def _pool(dice: Dice) -> tuple[_Size, float]:
    """The size of the result of `counting._pool`, and the cost of computing it."""
    values, kept, per_roll = _values(dice), dice.kept, _limbs_per_roll(dice)
    size = _Size(kept * (values - 1), dice.count * per_roll)
    limbs = size.limbs + kept / _LIMB_BITS
    terms = kept * (kept + 1) / 2 - 1
    if dice.reroll is not None and dice.success is None:
        terms = min(terms * (kept + 5) / 3, terms * values / 2)
    coefficient = 1 + kept * (0.5 / _LIMB_BITS + per_roll / 2 * (dice.reroll is not None))
    if dice.success is not None:
        coefficient = 1 + kept * (0.5 / _LIMB_BITS + per_roll / 2)
    faces = values * (2_000 + 8 * limbs**1.585 + kept * (2_000 + 20 * limbs))
    numerators = (values - 1) * terms * (600 + 1.2 * limbs * (2 + coefficient))
    passes = (kept - 1) * size.degree * (160 + 5 * limbs)
    return size, faces + numerators + passes


def _multiplying(a: _Size, b: _Size) -> float:
    width = a.limbs + b.limbs + 0.3
    short, long = sorted(((a.degree + 1) * width, (b.degree + 1) * width))
    karatsuba = 10 * long * float(short**0.585)
    return karatsuba + (a.degree + b.degree) * (500 + 25 * width)


def _describing(size: _Size) -> float:
    """The cost of reporting on a result once it is counted.

    Sums, moments and the chart each pass over every weight, and reducing a fraction to its lowest
    terms takes time quadratic in its length.
    """
    return (size.degree + 1) * (700 + 14 * size.limbs) + 30 * size.limbs**2
