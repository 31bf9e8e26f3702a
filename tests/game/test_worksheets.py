import random
from itertools import combinations_with_replacement, product

import pytest

from bot.game.worksheets import Criteria, TooFew, compose, deal
from solver import Kind, Rules, judge
from solver.puzzle import FACES, TARGETS


def test_every_puzzle_that_plus_and_minus_can_solve_is_counted():
    totals = {
        (hand, sum(sign * die for sign, die in zip(signs, hand, strict=True)))
        for hand in combinations_with_replacement(FACES, 5)
        for signs in product((1, -1), repeat=5)
    }
    fitting = sum(total in TARGETS and total <= 14 for _, total in totals)
    criteria = Criteria(operators=("+", "−"), max_target=14)
    assert compose(criteria, fitting + 1, random.Random(1)) == TooFew(fitting)


@pytest.mark.parametrize(
    "criteria", [Criteria(), Criteria(operators=("+", "−"), max_target=12), Criteria(max_target=11)]
)
def test_the_example_is_right_keeps_to_the_criteria_and_is_not_on_the_sheet(criteria):
    sheet = compose(criteria, 30, random.Random(2))
    example = sheet.example
    assert example.puzzle not in {exercise.puzzle for exercise in sheet.exercises}
    assert example.puzzle.target <= criteria.max_target
    assert {line.operator for line in example.working} <= set(criteria.operators)
    steps = ", ".join("{} {} {} = {}".format(*line) for line in example.working)
    assert judge(steps, example.puzzle, Rules()).kind == Kind.CORRECT


@pytest.mark.parametrize(("max_target", "has_example"), [(12, True), (66, False)])
def test_a_sheet_may_use_every_puzzle_that_fits(max_target, has_example):
    criteria = Criteria(operators=("+",), max_target=max_target)
    count = len(list(deal(criteria, random.Random(1))))
    sheet = compose(criteria, count, random.Random(1))
    assert (len(sheet.exercises), sheet.example is not None) == (count, has_example)


def test_the_example_has_a_fraction_even_when_the_sheet_takes_every_puzzle_that_needs_one():
    criteria = Criteria(fractions=True, needs_fractions=True)
    every = compose(criteria, 500, random.Random(1)).available
    example = compose(criteria, every, random.Random(1)).example
    assert any(line.result.denominator != 1 for line in example.working)
