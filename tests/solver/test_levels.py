from itertools import combinations_with_replacement
from operator import attrgetter

import pytest

from solver import Level, Puzzle, Rules, difficulty, solve
from solver.effort import combined, effort
from solver.expression import Step
from solver.keys.canonical import signed_form
from solver.puzzle import FACES

FRACTIONS = Rules(fractions=True)


@pytest.mark.parametrize(
    ("dice", "target", "level"),
    [
        ((1, 1, 2, 5, 5), 14, Level.EASY),
        ((2, 2, 4, 5, 6), 23, Level.MEDIUM),
        ((1, 1, 3, 4, 5), 51, Level.HARD),
        ((2, 3, 4, 4, 4), 53, Level.EXPERT),
    ],
)
def test_typical_puzzles_get_their_level(dice, target, level):
    assert difficulty(Puzzle(dice, target)).level is level


def test_famous_hands_of_the_24_game_are_in_order():
    hands = [(1, 1, 4, 6), (1, 2, 3, 4), (2, 5, 7, 9), (3, 3, 8, 8)]
    scores = [difficulty(Puzzle(hand, 24), FRACTIONS).score for hand in hands]
    assert scores == sorted(set(scores))


def test_another_solution_makes_a_puzzle_easier():
    assert combined([2.0, 5.0]) < combined([2.0]) == pytest.approx(2.0)


def test_an_unsolvable_puzzle_has_no_difficulty():
    puzzle = Puzzle((2, 2, 4, 4, 6), 33)
    with pytest.raises(ValueError, match="2 2 4 4 6 → 33 has no solution"):
        difficulty(puzzle)
    assert difficulty(puzzle, FRACTIONS).level is Level.EXPERT


def test_a_solution_that_is_all_padding_has_a_difficulty():
    assert difficulty(Puzzle((1, 7), 7)).level is Level.MEDIUM


def test_a_plain_sum_is_always_easy_and_first():
    for dice in [*combinations_with_replacement(FACES, 5), (3, 5, 7, 9), (2, 2), (17, 40, 99)]:
        puzzle = Puzzle(dice, sum(dice))
        assert str(solve(puzzle)[0]) == " + ".join(map(str, reversed(dice)))
        assert solve(puzzle)[0].key == "+".join(map(str, dice))
        assert difficulty(puzzle).level is Level.EASY


def test_padding_that_must_be_worked_out_is_harder_than_a_pair():
    core = signed_form(Step(5, "×", 6))[1]
    assert effort(core, (4, 4, 5, 6)) < effort(core, (3, 4, 5, 6))


def test_levels_sort_by_rank():
    assert [(level.rank, level) for level in sorted(Level, key=attrgetter("rank"))] == [
        (0, "easy"),
        (1, "medium"),
        (2, "hard"),
        (3, "expert"),
    ]
