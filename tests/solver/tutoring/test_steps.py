from random import Random

import pytest

from solver import Kind, Puzzle, Rules, judge, roll, solve
from solver.expression import apply


def working(dice, target, text, fractions=False):
    solutions = solve(Puzzle(dice, target), Rules(fractions))
    (solution,) = (each for each in solutions if str(each) == text)
    return ", ".join(map(str, solution.steps))


def test_each_step_carries_on_from_the_last():
    steps = working((2, 4, 5, 6, 6), 53, "6 × (4 + 6) − 2 − 5")
    assert steps == "4 + 6 = 10, 10 × 6 = 60, 60 − 2 = 58, 58 − 5 = 53"


def test_a_fraction_is_exact_and_in_brackets():
    steps = working((3, 3, 8, 8), 24, "8 ÷ (3 − 8 ÷ 3)", fractions=True)
    assert steps == "8 ÷ 3 = 8/3, 3 − (8/3) = 1/3, 8 ÷ (1/3) = 24"


def test_a_die_is_used_before_a_result_that_looks_like_it_is_made():
    steps = working((2, 2, 3, 4, 5), 15, "(2 + 3) × (2 + 5 − 4)")
    assert steps == "2 + 5 = 7, 2 + 3 = 5, 7 − 4 = 3, 5 × 3 = 15"


@pytest.mark.parametrize("rules", [Rules(), Rules(fractions=True)], ids=repr)
def test_the_judge_accepts_the_steps_as_printed_and_as_the_same_solution(rules):
    rng, others, total = Random(repr(rules)), 0, 0
    for puzzle in (roll(rng, rules) for _ in range(150)):
        for solution in solve(puzzle, rules):
            steps = solution.steps
            assert all(apply(s.left, s.operator, s.right) == s.result for s in steps)
            assert (len(steps), steps[-1].result) == (4, puzzle.target)
            verdict = judge(", ".join(map(str, steps)), puzzle, rules)
            assert verdict.kind is Kind.CORRECT, solution
            total += 1
            if verdict.key != solution.key:
                # (4 − 1) × (3 + 1) has no order of steps that cannot be read as another solution.
                assert solution.key in verdict.keys, solution
                others += 1
    assert others < total / 100
