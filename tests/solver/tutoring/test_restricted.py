import random
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, product

import pytest

from solver import Puzzle, Rules, judge, solve
from solver.expression import Step
from solver.puzzle import FACES, TARGETS
from solver.tutoring.restricted import OPERATORS, can_solve, solutions_with
from tests.solver import brute_force

SUBSETS = [subset for size in range(1, 4) for subset in combinations(OPERATORS, size)]
HANDS = list(combinations_with_replacement(FACES, 5))


@cache
def reachable(hand, operators, fractions):
    """Every value of the hand, by joining the values of any two parts of it."""
    if len(hand) == 1:
        return set(hand)
    made = set()
    for left, right in brute_force.ordered_cuts(hand):
        pairs = list(product(*(reachable(part, operators, fractions) for part in (left, right))))
        if "+" in operators:
            made |= {a + b for a, b in pairs}
        if "−" in operators:
            made |= {a - b for a, b in pairs if a >= b}
        if "×" in operators:
            made |= {a * b for a, b in pairs}
        if "÷" in operators:
            made |= {a // b for a, b in pairs if b and not a % b}
            made |= {Fraction(a, b) for a, b in pairs if fractions and b and a % b}
    return made


def signs(expression):
    if not isinstance(expression, Step):
        return set()
    return {expression.operator} | signs(expression.left) | signs(expression.right)


@pytest.mark.parametrize("operators", SUBSETS, ids="".join)
def test_the_table_has_just_the_puzzles_that_a_brute_force_can_solve(operators):
    """Every hand in whole numbers. Fractions are slow, so a few hands stand for those."""
    few = random.Random("".join(operators)).sample(HANDS, 4)
    for hands, rules in ((HANDS, Rules()), (few, Rules(fractions=True))):
        for hand in hands:
            listed = {target for target in TARGETS if can_solve(hand, target, rules, operators)}
            assert listed == reachable(hand, operators, rules.fractions) & set(TARGETS), hand
    reachable.cache_clear()


@pytest.mark.parametrize(
    ("dice", "target", "fractions"),
    [
        ((2, 3, 3, 5, 6), 15, False),
        ((1, 2, 2, 4, 6), 16, True),
        ((1, 2, 3, 5, 6), 3, False),
        ((2, 2, 3, 4, 6), 18, True),
        ((2, 4, 6, 12), 4, False),
    ],
)
def test_it_lists_just_the_solutions_that_a_brute_force_can_write(dice, target, fractions):
    puzzle, rules = Puzzle(dice, target), Rules(fractions)
    written = {
        (brute_force.idea(e), frozenset(signs(e))) for e in brute_force.answers(puzzle, rules)
    }
    for operators in SUBSETS:
        expected = {idea for idea, used in written if used <= set(operators)}
        listed = solutions_with(puzzle, rules, operators)
        assert {brute_force.idea(each.expression) for each in listed} == expected, operators
        assert len(listed) == len(expected)
        assert can_solve(dice, target, rules, operators) == bool(expected)
        for solution in listed:
            assert signs(solution.expression) <= set(operators)
            assert judge(str(solution), puzzle, rules).key == solution.key


@pytest.mark.parametrize(
    ("dice", "target", "operators", "easiest"),
    [
        ((1, 2, 3, 4, 5), 15, "+−×", "5 + 4 + 3 + 2 + 1"),
        ((2, 3, 3, 5, 6), 15, "+−×", "6 + 5 + 3 + 3 − 2"),
        ((2, 4, 4, 5, 6), 13, "+−", "6 + 5 + 2 + 4 − 4"),
        ((2, 2, 4, 5, 6), 16, "+−×÷", "6 + 5 + 4 + 2 ÷ 2"),
        ((2, 2, 4, 5, 6), 16, "+−×", "4 × 6 + 2 − 2 × 5"),
        ((2, 5, 6), 3, "−", "6 − (5 − 2)"),
    ],
)
def test_the_easiest_is_what_a_child_with_those_operators_would_write(
    dice, target, operators, easiest
):
    assert str(solutions_with(Puzzle(dice, target), Rules(), tuple(operators))[0]) == easiest


def test_all_four_operators_restrict_nothing():
    puzzle = Puzzle((2, 2, 4, 5, 6), 23)
    assert solutions_with(puzzle, Rules(), OPERATORS) == solve(puzzle)
    assert can_solve(puzzle.dice, 23, Rules(), OPERATORS)
    assert not can_solve((1, 1, 1, 1, 1), 23, Rules(), OPERATORS)
