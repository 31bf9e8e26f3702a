"""The puzzles that the dice can show: all of them, or one at random."""

from itertools import combinations_with_replacement
from random import Random

from solver.puzzle import DEFAULT_RULES, FACES, TARGETS, WHITE_DICE, Puzzle, Rules, require_rules
from solver.search import can_make


def all_puzzles() -> list[Puzzle]:
    """Every puzzle once, solvable or not, in order of dice and then target.

    >>> len(all_puzzles())
    9072
    """
    hands = combinations_with_replacement(FACES, WHITE_DICE)
    return [Puzzle(hand, target) for hand in hands for target in TARGETS]


def roll(rng: Random, rules: Rules = DEFAULT_RULES) -> Puzzle:
    """A solvable puzzle, with the odds of rolling real dice again until there is one."""
    if not hasattr(rng, "choice"):  # not `isinstance`, so that the `random` module will do
        raise TypeError(f"rng must be a random.Random, such as Random(1), not {type(rng).__name__}")
    require_rules(rules)
    # Nine rolls in ten can be solved, so this soon ends.
    while True:
        puzzle = Puzzle(tuple(rng.choice(FACES) for _ in range(WHITE_DICE)), rng.choice(TARGETS))
        if can_make(puzzle.dice, puzzle.target, rules.fractions):
            return puzzle
