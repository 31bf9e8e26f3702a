"""How many ways some dice have of making each total.

A die is a polynomial in which the coefficient of xⁿ is its number of ways to show its lowest value
plus n. Adding dice multiplies their polynomials, and `count_sum` does that.

`count_pool` is for a pool: dice that cannot just be added up roll by roll, because only the
highest, lowest or middle ones are kept, or because each exploding die has a limit.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, starmap
from math import comb, prod
from operator import mul, sub

from solver.probability.budget import Budget, bits_of_power
from solver.probability.counting.die import Die, die_of, last_die_of, limited
from solver.probability.counting.polynomials import Sparse, expand, multiply_sparse
from solver.probability.counting.ways import Ways
from solver.probability.dice_term import Dice, weight_of

_ONE_MINUS_X: Sparse = ((0, 1), (1, -1))


def count_sum(groups: Sequence[tuple[Die, int]], length: int | None, budget: Budget) -> Ways:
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
        budget.store(die.size, die.outcomes.bit_length())
        return Ways(die.lowest, die.weights(), die.outcomes)
    length = length or 1 + sum(count * (die.size - 1) for die, count in groups)
    powers: Counter[Sparse] = Counter()
    # The number of outcomes is a product of powers, as (base, exponent). So is the first weight.
    outcome_factors, first_factors = [], []
    lowest = 0
    for die, count in groups:
        powers[die.steps()] += count
        powers[_ONE_MINUS_X] -= count
        lowest += count * die.lowest
        first_factors.append((die.runs[0][1], count))
        outcome_factors.append((die.outcomes, count))
        if die.again:
            explosion = ((0, die.outcomes), *((value, -weight) for value, weight in die.again))
            if explosion not in powers:
                # Each explosion divides a weight by `die.outcomes`. Scale everything up by as many
                # as fit into `length` totals, so that the weights stay whole numbers.
                scale = (die.outcomes, length // die.again[0][0] + 1)
                first_factors.append(scale)
                outcome_factors.append(scale)
            powers[explosion] -= count
    bits = sum(starmap(bits_of_power, outcome_factors))
    budget.store(length, bits)
    budget.power(1 + len(groups), bits)
    weights = expand(powers, prod(starmap(pow, first_factors)), length, bits, budget)
    return Ways(lowest, weights, prod(starmap(pow, outcome_factors)))


def count_pool(dice: Dice, length: int | None, budget: Budget) -> Ways:
    """If the dice are endless, only the first `length` totals are counted."""
    if dice.keeps_among_added and not dice.keeps_lowest:
        return _highest_among_added(dice, budget)
    # A roll that adds a die is higher than every roll that does not, so it is never a lowest one.
    die = last_die_of(dice) if dice.keeps_among_added else die_of(dice, budget)
    length = length if dice.endless else None
    if die.again:
        die = limited(die.unrolled(_rolls_to_follow(dice, length), budget), dice)
    if dice.dropped_highest:
        weights = _middle(die, dice.count, dice.dropped_highest, dice.kept, budget)
    elif dice.keeps_lowest:  # The lowest dice are the highest of the negated dice.
        weights = _highest(die.negated(), dice.count, dice.kept, None, budget)[::-1][:length]
    else:
        weights = _highest(die, dice.count, dice.kept, length, budget)
    return Ways(dice.kept * die.lowest, weights, die.outcomes**dice.count)


def _rolls_to_follow(dice: Dice, length: int | None) -> int:
    """After so many explosions, a die is past its `most` or past the first `length` totals."""
    furthest = max(0, dice.least or 0) + (length or 0) if dice.most is None else max(0, dice.most)
    return furthest // dice.top_face + 1


def _highest_among_added(dice: Dice, budget: Budget) -> Ways:
    """The highest of a pool in which the top face adds a die.

    However many top faces come up, the pool ends with exactly `count` other rolls. So group the
    rolls by the number of top faces: those are kept first, and the best of the others fill up.
    """
    last, again = dice.last_and_again
    die, count, kept = last_die_of(dice), dice.count, dice.kept
    top = again[0][0].start
    lead = (dice.score(top) if dice.success else top) - die.lowest
    rolls = weight_of(last + again)
    bits = bits_of_power(rolls, count + kept)
    budget.store(kept * lead + 1, bits)
    budget.power(2 + kept, bits)
    # A die that always scores the same has been reduced to a single outcome.
    unreduced = (weight_of(last) // die.outcomes) ** count
    weights = [0] * (kept * lead + 1)
    for tops in range(kept):
        # The top faces can fall anywhere before the last of the other rolls.
        orders = comb(count + tops - 1, tops) * weight_of(again) ** tops
        scale = orders * unreduced * rolls ** (kept - 1 - tops)
        others = _highest(die, count, kept - tops, None, budget)
        budget.multiply(len(others), bits - scale.bit_length(), scale.bit_length())
        for index, weight in enumerate(others, tops * lead):
            weights[index] += scale * weight
    outcomes = rolls ** (count + kept - 1)
    weights[-1] += outcomes - sum(weights)  # In all the other rolls, every kept die is a top face.
    return Ways(kept * die.lowest, weights, outcomes)


def _middle(die: Die, count: int, skipped: int, kept: int, budget: Budget) -> list[int]:
    """The weights of the sum of `kept` of `count` dice, after the highest `skipped`.

    Go down the faces, choosing how many dice show each. `sums[n]` has the weights of what is kept
    so far, when n dice have been given a face. Once the last kept die has one, the dice that are
    left may show anything that is no higher.
    """
    needed, length = skipped + kept, kept * (die.size - 1) + 1
    bits = max(bits_of_power(die.outcomes, count), min(count, needed * count.bit_length()))
    moves = die.size * needed * (needed + 3) // 2
    budget.store(die.size + 2 * (needed + 1) * length, bits)
    budget.power(3 * moves, bits)
    budget.multiply(2 * moves * length, bits // 2, bits // 2)
    sums = [[0] * length for _ in range(needed + 1)]
    sums[0][0], below = 1, die.outcomes
    for face, weight in reversed(list(enumerate(die.weights()))):
        below -= weight
        for placed in reversed(range(needed)):
            left = count - placed
            ways = [comb(left, n) * weight**n for n in range(needed - placed)]
            too_few = sum(way * below ** (left - n) for n, way in enumerate(ways))
            ways.append((weight + below) ** left - too_few)
            for after, way in enumerate(ways[1:], placed + 1):
                gained = face * max(0, after - max(placed, skipped))
                pairs = zip(sums[after][gained:], sums[placed], strict=False)
                sums[after][gained:] = [old + way * new for old, new in pairs]
    return sums[needed]


def _highest(die: Die, count: int, kept: int, length: int | None, budget: Budget) -> list[int]:
    """The weights of the sum of the highest `kept` of `count` dice.

    Group the rolls by the lowest kept face f, and by the number n of dice that are above it. The
    sum is then kept·f, plus the amounts by which those n dice exceed f. Those amounts have the
    polynomial (x·steps / (1 − x))ⁿ, where `steps` is that of the faces above f.

    The numerators have few terms, so they are cheap to work with. They are added up over the common
    denominator (1 − x)^(kept − 1), which is divided out only at the end. Multiplying by 1 − x is
    taking differences of neighbours, and dividing by it is taking running sums.
    """
    size = die.size
    length = length or kept * (size - 1) + 1
    # The numbers of ways to pick dice are long even if the die has only one outcome.
    pick_bits = min(count, kept * count.bit_length())
    bits = max(bits_of_power(die.outcomes, count), pick_bits)
    weight_bits = max([weight for _, weight in die.runs]).bit_length()
    # Each face that can be the lowest kept gets a row from `_ways_by_dice_above`, which takes two
    # powers and then `kept` rounds of products.
    rows = min(size, (length - 1) // kept + 1)
    budget.store(length + rows * (kept + 1), bits)
    budget.add(2 * (kept - 1) * length, bits)
    budget.add(size)
    budget.power(2 * rows, bits)
    budget.multiply(2 * rows * kept, bits, weight_bits)
    budget.multiply(rows * kept, bits, pick_bits // 2)
    weights = die.weights()[:rows]
    below = accumulate(weights, initial=0)
    # picks[n] is the number of ways to choose n of the dice.
    picks = list(accumulate(range(1, kept), lambda ways, n: ways * (count - n + 1) // n, initial=1))
    ways = [_ways_by_dice_above(count, picks, *face) for face in zip(weights, below, strict=False)]
    total = [0] * length
    total[::kept] = [row[0] for row in ways]
    faces = range(min(len(weights), size - 1) if kept > 1 else 0)
    possible = len(faces) - weights[: len(faces)].count(0)
    budget.add(8 * len(faces) * kept)
    budget.store(possible * (len(die.runs) + 4), weight_bits)
    steps = [die.above(face).steps() if weights[face] else () for face in faces]
    powers = [{kept * face: 1} for face in faces]
    step_sizes = list(map(len, steps))
    for above in range(1, kept):
        total = list(map(sub, total, [0, *total]))
        products = sum(map(mul, map(len, powers), step_sizes))
        budget.add(products)
        budget.multiply(products, (above - 1) * weight_bits, weight_bits)
        end = length - above
        if die.runs == ((size, 1),):
            # An ordinary die has the steps 1 − xᵐ, whose powers the binomial theorem gives at once.
            terms = [(-1) ** n * comb(above, n) for n in range(above + 1)]
            exponents = (range(kept * face, end, size - 1 - face) for face in faces)
            powers = [dict(zip(each, terms)) for each in exponents]  # noqa: B905
        else:
            powers = [multiply_sparse(powers[face], steps[face], end) for face in faces]
        budget.multiply(sum(map(len, powers)), bits - bits * above // count, above * weight_bits)
        for face in faces:
            factor = ways[face][above]
            for exponent, coefficient in powers[face].items():
                total[exponent + above] += factor * coefficient
    for _ in range(1, kept):
        total = list(accumulate(total))
    return total


def _ways_by_dice_above(count: int, picks: list[int], weight: int, below: int) -> list[int]:
    """For each n below `kept`: the ways for a face to be the lowest kept, with n dice above it.

    This counts which n dice are above the face, and what the others show. The others must show at
    most that face, and no more of them may be below it than are dropped. `weight` is the face's
    own weight, and `below` is the total weight of the lower faces.
    """
    kept = len(picks)
    dropped, at_most = count - kept, below + weight
    others = at_most**dropped
    one_too_many_below = below ** (dropped + 1)
    ways = []
    # Each pass adds one die to the others, so n runs from kept − 1 down to 0.
    for extra in range(1, kept + 1):
        others = others * at_most - one_too_many_below
        one_too_many_below = one_too_many_below * (weight * (dropped + extra)) // extra
        ways.append(picks[-extra] * others)
    return ways[::-1]
