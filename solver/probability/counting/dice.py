"""How many ways some dice have of making each total.

A die is a polynomial in which the coefficient of xⁿ is its number of ways to show its lowest value
plus n. Adding dice multiplies their polynomials. A *pool* is a group of dice of which only the
highest or lowest are kept, and needs a method of its own.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from math import comb
from operator import sub

from solver.probability.counting.die import Die, die_of
from solver.probability.counting.polynomials import Sparse, expand, multiply_sparse
from solver.probability.counting.ways import Ways
from solver.probability.dice import Dice

_ONE_MINUS_X: Sparse = ((0, 1), (1, -1))


def count_sum(groups: Sequence[tuple[Die, int]], length: int | None) -> Ways:
    """Add up dice of which none is dropped, of any mix of kinds, in one pass over the totals.

    A die's polynomial is `die.steps()` / (1 − x), and both of those have only a few terms however
    many sides it has. Exploding divides it by `outcomes` less the polynomial of `again`. So the
    whole roll is a product of powers of short polynomials, which `expand` multiplies out. If some
    die explodes, only the first `length` totals are counted.
    """
    if length and not any(die.again for die, _ in groups):
        length = None
    if length is None and len(groups) == 1 and groups[0][1] == 1:
        die = groups[0][0]
        return Ways(die.lowest, die.weights(), die.outcomes)
    length = length or 1 + sum(count * (die.size - 1) for die, count in groups)
    powers: Counter[Sparse] = Counter()
    lowest, first, outcomes = 0, 1, 1
    for die, count in groups:
        powers[die.steps()] += count
        powers[_ONE_MINUS_X] -= count
        lowest += count * die.lowest
        first *= die.runs[0][1] ** count
        outcomes *= die.outcomes**count
        if die.again:
            explosion = ((0, die.outcomes), *((value, -weight) for value, weight in die.again))
            if explosion not in powers:
                # Each explosion divides a weight by `die.outcomes`. Scale everything up by as many
                # as fit into `length` totals, so that the weights stay whole numbers.
                room = die.outcomes ** (length // die.again[0][0] + 1)
                first, outcomes = first * room, outcomes * room
            powers[explosion] -= count
    return Ways(lowest, expand(powers, first, length), outcomes)


def count_pool(dice: Dice, subtracted: bool, length: int | None) -> Ways:
    """If the dice explode, only the first `length` totals are counted."""
    die = die_of(dice, subtracted)
    if length and die.again:
        die = die.unrolled(length // dice.top_face + 1)
    else:
        length = None
    # Keeping the lowest dice is keeping the highest of the negated dice. `die_of` has already
    # negated dice that are subtracted, so for those the two cases are swapped.
    if dice.keeps_lowest == subtracted:
        weights = _highest(die, dice.count, dice.kept, length)
    else:
        weights = _highest(die.negated(), dice.count, dice.kept, None)[::-1][:length]
    return Ways(dice.kept * die.lowest, weights, die.outcomes**dice.count)


def _highest(die: Die, count: int, kept: int, length: int | None) -> list[int]:
    """The weights of the sum of the highest `kept` of `count` dice.

    Group the rolls by the lowest kept face f, and by the number n of dice that are above it. The
    sum is then kept·f, plus the amounts by which those n dice exceed f. Those amounts have the
    polynomial (x·steps / (1 − x))ⁿ, where `steps` is that of the faces above f.

    The numerators have few terms, so they are cheap to work with. They are added up over the common
    denominator (1 − x)^(kept − 1), which is divided out only at the end. Multiplying by 1 − x is
    taking differences of neighbours, and dividing by it is taking running sums.
    """
    length = length or kept * (die.size - 1) + 1
    weights = die.weights()[: (length - 1) // kept + 1]
    below = accumulate(weights, initial=0)
    ways = [_ways_by_dice_above(count, kept, *face) for face in zip(weights, below, strict=False)]
    total = [0] * length
    total[::kept] = [row[0] for row in ways]
    faces = range(min(len(weights), die.size - 1) if kept > 1 else 0)
    steps = [die.above(face).steps() if weights[face] else () for face in faces]
    powers = [{kept * face: 1} for face in range(len(steps))]
    for above in range(1, kept):
        total = list(map(sub, total, [0, *total]))
        for face, step in enumerate(steps):
            powers[face] = multiply_sparse(powers[face], step, length - above)
            factor = ways[face][above]
            for exponent, coefficient in powers[face].items():
                total[exponent + above] += factor * coefficient
    for _ in range(1, kept):
        total = list(accumulate(total))
    return total


def _ways_by_dice_above(count: int, kept: int, weight: int, below: int) -> list[int]:
    """For each n below `kept`: the ways for a face to be the lowest kept, with n dice above it.

    This counts which n dice are above the face, and what the others show. The others must show at
    most that face, and no more of them may be below it than are dropped. `weight` is the face's
    own weight, and `below` is the total weight of the lower faces.
    """
    dropped = count - kept
    others = (below + weight) ** dropped
    one_too_many_below = below ** (dropped + 1)
    picks = comb(count, kept)
    ways = []
    # Each pass adds one die to the others, so n runs from kept − 1 down to 0.
    for extra in range(1, kept + 1):
        others = others * (below + weight) - one_too_many_below
        one_too_many_below = one_too_many_below * weight * (dropped + extra) // extra
        picks = picks * (kept - extra + 1) // (dropped + extra)
        ways.append(picks * others)
    return ways[::-1]
