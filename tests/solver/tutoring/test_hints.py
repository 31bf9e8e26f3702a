from fractions import Fraction

import pytest

from solver import Hint, Puzzle, Rules, WorkedStep, hints, solve
from solver.tutoring.hints import hints_toward


def last_hint(dice, target, key):
    (solution,) = (each for each in solve(Puzzle(dice, target)) if each.key == key)
    hint = hints_toward(solution)[-1]
    return [step.operation for step in hint.steps], hint.spare


def test_hints_work_back_from_the_last_operation():
    # The only solution is 3 × (3 × 6 + 4) − 5.
    steps = (WorkedStep(66, "−", 5, 61), WorkedStep(3, "×", 22, 66), WorkedStep(18, "+", 4, 22))
    shown = [hint.steps for hint in hints(Puzzle((3, 3, 4, 5, 6), 61))]
    assert shown == [steps[:1], steps[:2], steps]


@pytest.mark.parametrize(
    ("dice", "target", "key", "first"),
    [
        ((2, 2, 3, 5, 6), 65, "2*5*6+2+3", "60 + 5"),
        ((2, 4, 5, 6, 6), 53, "6*(4+6)-2-5", "60 − 7"),
        ((2, 2, 4, 5, 6), 23, "4*6+2+2-5", "24 − 1"),
        ((2, 2, 5, 6, 6), 13, "5+6+6-2*2", "17 − 4"),
        ((2, 3, 5, 6, 6), 13, "(2+3)/5+6+6", "12 + 1"),
        ((4, 4, 5, 6, 6), 25, "4+4+5+6+6", "20 + 5"),
    ],
)
def test_a_sum_is_split_where_a_person_would(dice, target, key, first):
    assert last_hint(dice, target, key)[0][0] == first


def test_hints_follow_the_core_and_name_the_dice_that_cancel():
    assert last_hint((2, 3, 5, 6, 6), 13, "2*5+3") == (["10 + 3"], (6, 6))
    assert last_hint((1, 3, 4, 5, 6), 54, "3*4*5-6") == (["60 − 6", "12 × 5"], (1,))


def test_a_core_of_one_step_is_hinted_only_by_its_spare_dice():
    assert hints(Puzzle((1, 4, 4, 5, 6), 16)) == (Hint(steps=(), spare=(1, 5, 6)),)


def test_hints_give_fractions_exactly():
    first, _ = hints(Puzzle((3, 3, 8, 8), 24), Rules(fractions=True))
    assert first.steps == (WorkedStep(8, "÷", Fraction(1, 3), 24),)


@pytest.mark.parametrize("puzzle", [Puzzle((4, 6), 24), Puzzle((1, 7), 7)], ids=str)
def test_a_puzzle_of_one_step_has_no_hint(puzzle):
    assert hints(puzzle) == ()


def test_an_unsolvable_puzzle_has_no_hint():
    assert hints(Puzzle((1, 1, 1, 1, 1), 11)) == ()
