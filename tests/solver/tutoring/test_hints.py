"""Examples, and the puzzles that tests/solver/test_every_puzzle.py does not reach."""

from dataclasses import replace
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from random import Random

import pytest

from solver import Puzzle, Rules, WorkedStep, all_puzzles, hints, roll, solve
from solver.expression import Step
from solver.puzzle import FACES
from solver.tutoring.hints import Method, hints_toward
from solver.tutoring.restricted import OPERATORS, can_solve, solutions_with
from tests.solver.hint_check import check_hints

SUBSETS = [subset for size in range(1, 4) for subset in combinations(OPERATORS, size)]
PUZZLES = all_puzzles()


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
        ((3, 5, 5, 6, 6), 63, "5*6+5*6+3", "60 + 3"),
        ((2, 2, 3, 4, 5), 16, "2+2+3+4+5", "10 + 6"),
    ],
)
def test_a_sum_is_split_where_a_person_would(dice, target, key, first):
    assert last_hint(dice, target, key)[0][0] == first


def test_hints_follow_the_core_and_name_the_dice_that_cancel():
    assert last_hint((2, 3, 5, 6, 6), 13, "2*5+3") == (["10 + 3"], (6, 6))
    assert last_hint((1, 3, 4, 5, 6), 54, "3*4*5-6") == (["60 − 6", "12 × 5"], (1,))


def test_a_core_of_one_step_is_hinted_only_by_its_spare_dice():
    first, second = hints(Puzzle((5, 5, 6, 6, 6), 12))
    assert (first.steps, first.spare, first.method) == ((), (5, 5, 6), Method.FEWER_DICE)
    assert (second.steps, second.cancel) == ((), Step(12, "+", Step(6, "×", Step(5, "−", 5))))


def test_hints_give_fractions_exactly():
    first, _ = hints(Puzzle((3, 3, 8, 8), 24), Rules(fractions=True))
    assert first.steps == (WorkedStep(8, "÷", Fraction(1, 3), 24),)


@pytest.mark.parametrize("puzzle", [Puzzle((4, 6), 24), Puzzle((1, 7), 7)], ids=str)
def test_a_puzzle_of_one_step_has_no_hint(puzzle):
    assert hints(puzzle) == ()


def test_an_unsolvable_puzzle_has_no_hint():
    assert hints(Puzzle((1, 1, 1, 1, 1), 11)) == ()


@pytest.mark.parametrize("fractions", [False, True])
def test_hints_toward_any_solution_are_true_as_a_hunt_needs(fractions):
    rng, rules = Random(1), Rules(fractions)
    for puzzle in (roll(rng, rules) for _ in range(60)):
        for solution in solve(puzzle, rules):
            ladder = hints_toward(solution)
            assert len(ladder) >= 2
            check_hints(ladder, puzzle, fractions)


@pytest.mark.parametrize("size", [3, 4, 5])
def test_hints_for_a_small_target_chosen_by_hand_are_true(size):
    for dice in Random(size).sample(list(combinations_with_replacement(FACES, size)), 25):
        for puzzle in (Puzzle(dice, target) for target in (1, 2, dice[-1], 7)):
            for solution in solve(puzzle):
                ladder = hints_toward(solution)
                assert len(ladder) >= (2 if size == 5 else 1)
                check_hints(ladder, puzzle, fractions=False)


@pytest.mark.parametrize("operators", SUBSETS, ids="".join)
def test_hints_keep_to_the_operators_that_a_class_has_met(operators):
    rng = Random("".join(operators))
    for rules in (Rules(), Rules(fractions=True)):
        puzzles = [each for each in PUZZLES if can_solve(each.dice, each.target, rules, operators)]
        for puzzle in rng.sample(puzzles, min(len(puzzles), 12)):
            ladder = hints_toward(solutions_with(puzzle, rules, operators)[0], operators)
            assert len(ladder) >= 2
            check_hints(ladder, puzzle, rules.fractions, operators)


@pytest.mark.parametrize(
    "lie",
    [
        {"sides": ((1, 4), (6,))},
        {"steps": (WorkedStep(24, "−", 2, 23),)},
        {"total": 18},
        {"method": Method.ADD_ALL},
        {"method": Method.FACTORS},
    ],
)
def test_the_check_of_hints_catches_a_lie(lie):
    puzzle = Puzzle((1, 3, 3, 4, 6), 23)
    first, *others = hints(puzzle)
    with pytest.raises(AssertionError):
        check_hints([replace(first, **lie), *others], puzzle, fractions=False)
