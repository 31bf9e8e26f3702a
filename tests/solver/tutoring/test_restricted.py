import random
from fractions import Fraction
from itertools import combinations, permutations

import pytest

from solver import Kind, Puzzle, Rules, judge
from solver.expression import show
from solver.puzzle import FACES, TARGETS
from solver.tutoring.restricted import OPERATORS, plainest

SUBSETS = [subset for size in range(1, 5) for subset in combinations(OPERATORS, size)]


def reachable(hand, operators, fractions):
    """Every value of the hand, by joining any two numbers until one is left."""
    states = {tuple(map(Fraction, hand))}
    for _ in hand[1:]:
        joined = set()
        for state in states:
            for i, j in permutations(range(len(state)), 2):
                a, b = state[i], state[j]
                rest = [number for k, number in enumerate(state) if k not in (i, j)]
                results = {"+": a + b, "−": a - b, "×": a * b, "÷": a / b if b else -1}
                for result in map(results.get, operators):
                    if result >= 0 and (fractions or result.denominator == 1):
                        joined.add(tuple(sorted([*rest, result])))
        states = joined
    return {value for (value,) in states}


@pytest.mark.parametrize("operators", SUBSETS, ids="".join)
def test_it_solves_just_what_a_brute_force_can_and_the_judge_agrees(operators):
    rng = random.Random("".join(operators))
    for fractions in (False, True):
        hand = tuple(rng.choices(FACES, k=5))
        possible = reachable(hand, operators, fractions)
        for target in (1, 2, 3, *TARGETS):
            puzzle = Puzzle(hand, target)
            way = plainest(puzzle, operators, fractions)
            assert (way is not None) == (target in possible)
            if way:
                text = show(way.expression)
                assert set(text) & set(OPERATORS) <= set(operators)
                assert judge(text, puzzle, Rules(fractions=fractions)).kind == Kind.CORRECT


def test_a_plain_sum_is_preferred_to_a_product():
    way = plainest(Puzzle((1, 2, 3, 4, 5), 15), ("+", "−", "×"), False)
    assert show(way.expression) == "5 + 4 + 3 + 2 + 1"
