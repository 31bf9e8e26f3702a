from random import Random

import pytest

from solver import Puzzle, Rules, all_puzzles, roll
from solver.lookup import look_up


def test_all_puzzles_are_listed_once_in_order():
    puzzles = all_puzzles()
    assert len(set(puzzles)) == len(puzzles) == 9_072
    assert (puzzles[0], puzzles[-1]) == (Puzzle((1,) * 5, 11), Puzzle((6,) * 5, 66))


def test_a_roll_is_solvable_and_repeats_with_its_seed():
    rolls = [roll(Random(seed)) for seed in range(200)]
    assert all(look_up(each.dice, each.target, Rules()).solutions for each in rolls)
    assert len(set(rolls)) > 180
    assert rolls[7] == roll(Random(7))


def test_a_roll_that_needs_fractions_is_kept_only_under_that_rule():
    class Loaded:
        def __init__(self):
            self.faces = iter([2, 2, 4, 4, 6, 33, 2, 2, 4, 5, 6, 23])

        def choice(self, _):
            return next(self.faces)

    assert roll(Loaded(), Rules(fractions=True)) == Puzzle((2, 2, 4, 4, 6), 33)
    assert roll(Loaded()) == Puzzle((2, 2, 4, 5, 6), 23)


def test_a_seed_is_told_that_a_generator_is_wanted():
    with pytest.raises(TypeError, match=r"such as Random\(1\), not int"):
        roll(7)
