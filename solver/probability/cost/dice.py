"""The cost of counting dice, in nanoseconds, following `counting.dice` and `counting.pools`."""

from math import comb, log2
from typing import NamedTuple

from solver.probability.counting.pools import rolls_to_follow
from solver.probability.dice import Dice, weight_of

#: Python stores a long integer in pieces ("limbs") of this many bits. Arithmetic costs by the limb.
_LIMB_BITS = 30


class Size(NamedTuple):
    """The size of a polynomial: its degree, and how many limbs a coefficient can take."""

    degree: float
    limbs: float


class _Outline(NamedTuple):
    """The sizes of a `Die`, known without making it."""

    values: int
    runs: int
    limbs: float
    #: How many different amounts an explosion can add, and the least of them.
    explosions: int
    stride: int


def _outline(dice: Dice) -> _Outline:
    if dice.plain:
        return _Outline(dice.sides, 1, log2(dice.sides) / _LIMB_BITS, 0, 1)
    last, again = dice.last_and_again
    limbs = log2(weight_of(last + again)) / _LIMB_BITS
    if dice.success:
        if dice.explodes:
            limbs *= 1 + max(0, *dice.score_edges) // dice.top_face
        values = 3 if dice.failure else 2
        return _Outline(values, values, limbs, int(dice.endless), 1)
    values = last[-1][0].stop - last[0][0].start
    # Between custom faces, or around a face that is always rerolled, there are runs of weight 0.
    runs = min(values, 2 * len(last) - 1) if dice.faces or dice.rerolls_again else len(last)
    explosions = sum([len(faces) for faces, _ in again])
    return _Outline(values, runs, limbs, explosions, again[0][0].start if again else 1)


def sum_cost(groups: list[tuple[Dice, bool]], length: int | None) -> tuple[Size, float]:
    """The size of the result of `count_sum`, and the cost of computing it."""
    if len(groups) == 1 and (dice := groups[0][0]).count == 1 and not dice.endless:
        die = _outline(dice)
        return Size(die.values - 1, die.limbs), 0
    degree, values, limbs, endless = 0, 0, 0.0, False
    kinds = {}
    for dice, subtracted in groups:
        die = _outline(dice)
        values += die.values
        degree += dice.count * (die.values - 1)
        limbs += dice.count * die.limbs
        picks = (dice.reroll, dice.rerolls_again, dice.success, dice.failure)
        shape = (dice.sides, dice.faces, dice.least, dice.most, dice.again_from, dice.explodes)
        kind = (picks, shape, die.runs > 1 and subtracted)
        if kind not in kinds:
            terms = 1 if die.runs == 1 else 1.5 + die.runs / 2
            if length and die.explosions:
                endless = True
                terms += 1 + die.explosions / 2
                limbs += die.limbs * length / die.stride
            kinds[kind] = (terms, max(1, die.limbs))
    size = Size(length if length and endless else degree, limbs)
    step = 500 + 12 * limbs
    step += sum(terms * (400 + 7 * limbs * width) for terms, width in kinds.values())
    # However few totals are wanted, each kind of die is laid out in full and raised to its power.
    setting_up = 0.0
    if endless and size.degree < degree:
        setting_up = 8 * limbs**1.585 + 400 * values
        setting_up += sum(800 * terms for terms, _ in kinds.values())
    return size, size.degree * step + setting_up


def pool_cost(dice: Dice, length: int | None) -> tuple[Size, float]:
    """The size of the result of `count_pool`, and the cost of computing it."""
    die = _outline(dice)
    if not dice.keeps_among_added:
        return _keeping(dice, die, length if dice.endless else None)
    size, once = _keeping(dice, die._replace(explosions=0), None)
    if dice.keeps_lowest:
        return size, once
    lowest, highest = dice.span.ends
    limbs = size.limbs + dice.kept * die.limbs
    # The other rolls are counted once for each number of top faces, with fewer kept each time.
    each = once + 8 * limbs**1.585 + (size.degree + 1) * (200 + limbs**2)
    return Size(highest - lowest, limbs), (dice.kept + 1) / 2 * each + 50 * (highest - lowest)


def _keeping(dice: Dice, die: _Outline, length: int | None) -> tuple[Size, float]:
    values, runs, per_roll, explosions, stride = die
    kept = dice.kept
    if explosions:
        levels = rolls_to_follow(dice, length)
        values, runs, per_roll = levels * stride + 1, levels * (runs + 1) + 1, levels * per_roll
    degree, faces = kept * (values - 1), values
    cut_short = length and explosions and not dice.keeps_lowest
    if length and cut_short:
        degree, faces = length, length // kept + 1
    size = Size(degree, dice.count * per_roll)
    limbs = size.limbs + kept / _LIMB_BITS
    terms = kept * (kept + 1) / 2 - 1
    if runs > 1 and not dice.success:
        terms = min(terms * (kept + 5) / 3, terms * values / 2)
    if runs > 2 and not dice.success and kept > 1:
        # Each power of a polynomial of `runs` terms is made from the one before, until they are
        # dense. On average a face has only some of the runs above it, hence the division.
        sparse = comb(kept - 1 + min(runs, 30), min(runs, 30) + 1)
        if explosions and kept > 2:  # An unrolled die has far more than 30 runs to square.
            sparse = max(sparse, runs)
        dense = 1 + (kept - 2) * (degree if cut_short else kept * values / 2)
        products = min(sparse, dense) * runs / (16 if length else 7)
        terms = products + 1.5 * runs * kept
    uneven = runs > 1 or dice.reroll is not None
    coefficient = 1 + kept * (0.5 / _LIMB_BITS + per_roll / 2 * uneven)
    each_face = 2_000 + 8 * limbs**1.585 + kept * (2_000 + 20 * limbs)
    if explosions:
        each_face += 5 * kept * limbs * per_roll
    numerators = (faces - 1) * terms * (600 + 1.2 * limbs * (2 + coefficient))
    passes = (kept - 1) * size.degree * (160 + 5 * limbs)
    unrolling = 100 * values + runs * (1_500 + 15 * per_roll) if explosions else 0
    return size, faces * each_face + numerators + passes + unrolling
