"""How many ways some dice have of making each total.

A die is a polynomial in which the coefficient of xⁿ is its number of ways to show its lowest value
plus n. Adding dice multiplies their polynomials.
"""

from collections import Counter
from collections.abc import Sequence

from solver.probability.counting.die import Die
from solver.probability.counting.polynomials import Sparse, expand
from solver.probability.counting.ways import Ways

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
