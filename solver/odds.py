"""Whether a roll can be solved, and how often."""

from collections import Counter
from fractions import Fraction
from itertools import product

from solver.lookup import look_up
from solver.puzzle import FACES, TARGETS, WHITE_DICE, Puzzle, Rules
from solver.search import can_make


def is_solvable(puzzle: Puzzle, rules: Rules) -> bool:
    """Whether the puzzle has a solution. Much cheaper than listing them."""
    return can_make(puzzle.dice, puzzle.target, rules.fractions)


def ways_to_roll() -> Counter[tuple[int, ...]]:
    """Each hand of white dice, in ascending order, and how many rolls give it."""
    return Counter(tuple(sorted(roll)) for roll in product(FACES, repeat=WHITE_DICE))


def solvable_chances(rules: Rules) -> dict[int, Fraction]:
    """For each of the 36 targets, the exact chance that five rolled dice can make it."""
    rolls = ways_to_roll()
    return {
        target: Fraction(
            sum(ways for hand, ways in rolls.items() if look_up(hand, target, rules).solutions),
            rolls.total(),
        )
        for target in TARGETS
    }
