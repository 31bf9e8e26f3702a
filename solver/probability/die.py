"""One die of a term, with its rerolls, explosions and successes worked in."""

from math import gcd
from typing import NamedTuple

from solver.probability.polynomials import Sparse
from solver.probability.query import Dice


class Die(NamedTuple):
    """A die with consecutive values from `lowest`, as runs of (how many values, weight of each).

    A plain d6 has the one run (6, 1). For an exploding die, the runs are the values that its last
    roll can show. `again` is the weight of its top face, which is added and rolled once more.
    """

    lowest: int
    runs: tuple[tuple[int, int], ...]
    again: int = 0

    @property
    def size(self) -> int:
        return sum([length for length, _ in self.runs])

    @property
    def outcomes(self) -> int:
        return sum([length * weight for length, weight in self.runs]) + self.again

    def weights(self) -> list[int]:
        weights = []
        for length, weight in self.runs:
            weights += [weight] * length
        return weights

    def steps(self) -> Sparse:
        """Where the weight changes and by how much: the die's polynomial times 1 − x."""
        steps, position, previous = [], 0, 0
        for length, weight in (*self.runs, (0, 0)):
            steps.append((position, weight - previous))
            position, previous = position + length, weight
        return tuple(steps)

    def above(self, index: int) -> "Die":
        """Only the values after the one at `index`."""
        skip, runs = index + 1, []
        for length, weight in self.runs:
            if length > skip:
                runs.append((length - skip, weight))
            skip = max(0, skip - length)
        return Die(self.lowest + index + 1, tuple(runs))

    def negated(self) -> "Die":
        return Die(1 - self.lowest - self.size, self.runs[::-1])


def die_of(dice: Dice) -> Die:
    """What one of these dice adds to the total."""
    die = faces_of(dice)
    if dice.success is not None:
        die = _counted(die, dice.success)
    return die.negated() if dice.subtracted else die


def faces_of(dice: Dice) -> Die:
    """What one of these dice shows."""
    sides, lowest = dice.sides, dice.lowest_face
    low = 0 if dice.reroll is None else dice.reroll - lowest + 1
    if 0 < low < sides:
        common = gcd(low, sides)
        # Of the sides² pairs of rolls, a face that is rerolled comes up `low` times, all as the
        # second roll. Any other face also comes up `sides` times as the first roll.
        runs = [(low, low // common), (sides - low, (sides + low) // common)]
    else:  # Rerolling every face, like rerolling none, changes nothing.
        runs = [(sides, 1)]
    if not dice.explodes:
        return Die(lowest, tuple(runs))
    length, top = runs.pop()
    if length > 1:
        runs.append((length - 1, top))
    return Die(lowest, tuple(runs), again=top)


def _counted(die: Die, target: int) -> Die:
    """A die that shows 1 when `die` reaches `target`, and 0 when it does not."""
    explosions, short = 0, max(0, target - die.lowest)
    if die.again:
        # To reach a target beyond its top face, the die must first explode this many times.
        explosions, short = divmod(short, die.size + 1)
    hits = (die.above(short - 1).outcomes + die.again) * die.again**explosions
    misses = die.outcomes ** (explosions + 1) - hits
    if not (hits and misses):
        return Die(1 if hits else 0, ((1, 1),))
    return Die(0, ((1, misses), (1, hits)))
