"""How many ways a *pool* has of making each total.

A pool is a group of dice that cannot just be added up roll by roll: only the highest or lowest are
kept, or each exploding die has a limit. Polynomials are used as in `counting.dice`.
"""

from itertools import accumulate
from math import comb
from operator import sub

from solver.probability.counting.die import Die, die_of, last_die_of, limited
from solver.probability.counting.polynomials import multiply_sparse
from solver.probability.counting.ways import Ways
from solver.probability.dice import Dice, weight_of


def count_pool(dice: Dice, length: int | None) -> Ways:
    """If the dice are endless, only the first `length` totals are counted."""
    if dice.keeps_among_added and not dice.keeps_lowest:
        return _highest_among_added(dice)
    # A roll that adds a die is higher than every roll that does not, so it is never a lowest one.
    die = last_die_of(dice) if dice.keeps_among_added else die_of(dice)
    length = length if dice.endless else None
    if die.again:
        die = limited(die.unrolled(rolls_to_follow(dice, length)), dice)
    if dice.keeps_lowest:  # The lowest dice are the highest of the negated dice.
        weights = _highest(die.negated(), dice.count, dice.kept, None)[::-1][:length]
    else:
        weights = _highest(die, dice.count, dice.kept, length)
    return Ways(dice.kept * die.lowest, weights, die.outcomes**dice.count)


def rolls_to_follow(dice: Dice, length: int | None) -> int:
    """After so many explosions, a die is past its `most` or past the first `length` totals."""
    furthest = max(0, dice.least or 0) + (length or 0) if dice.most is None else max(0, dice.most)
    return furthest // dice.top_face + 1


def _highest_among_added(dice: Dice) -> Ways:
    """The highest of a pool in which the top face adds a die.

    However many top faces come up, the pool ends with exactly `count` other rolls. So group the
    rolls by the number of top faces: those are kept first, and the best of the others fill up.
    """
    last, again = dice.last_and_again
    die, count, kept = last_die_of(dice), dice.count, dice.kept
    top = again[0][0].start
    lead = (dice.score(top) if dice.success else top) - die.lowest
    rolls = weight_of(last + again)
    # A die that always scores the same has been reduced to a single outcome.
    unreduced = (weight_of(last) // die.outcomes) ** count
    weights = [0] * (kept * lead + 1)
    for tops in range(kept):
        # The top faces can fall anywhere before the last of the other rolls.
        orders = comb(count + tops - 1, tops) * weight_of(again) ** tops
        scale = orders * unreduced * rolls ** (kept - 1 - tops)
        for index, weight in enumerate(_highest(die, count, kept - tops, None), tops * lead):
            weights[index] += scale * weight
    outcomes = rolls ** (count + kept - 1)
    weights[-1] += outcomes - sum(weights)  # In all the other rolls, every kept die is a top face.
    return Ways(kept * die.lowest, weights, outcomes)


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
