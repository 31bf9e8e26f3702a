"""What holds over the whole game. All 9,072 puzzles are solved once under each rule."""

from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement, pairwise, product
from typing import NamedTuple

import pytest

from solver import Level, Puzzle, Rules, difficulty, solve
from solver.canonical import core_key
from solver.expression import Step, apply, numbers, value
from solver.hints import hints
from solver.lookup import look_up
from solver.odds import is_solvable, solvable_chances
from solver.puzzle import FACES, TARGETS
from solver.search import forms

ROLLS = Counter(tuple(sorted(roll)) for roll in product(FACES, repeat=5))


class Figures(NamedTuple):
    solvable_puzzles: int
    solvable_rolls: int
    before_padding_is_dropped: int
    distinct_solutions: int
    most_for_one_puzzle: int
    with_exactly_one: int


FIGURES = {
    Rules(): Figures(7_321, 253_720, 107_999, 56_273, 70, 892),
    Rules(fractions=True): Figures(7_385, 254_691, 120_785, 67_782, 85, 815),
}


class Solved(NamedTuple):
    puzzle: Puzzle
    solutions: list
    spellings: int
    hints: tuple
    level: Level


@pytest.fixture(scope="module", params=FIGURES, ids=["whole", "fractions"])
def rules(request):
    return request.param


@pytest.fixture(scope="module")
def solvable(rules):
    puzzles = (Puzzle(dice, target) for dice, target in product(ROLLS, TARGETS))
    return [
        Solved(
            puzzle,
            solutions,
            len(forms(puzzle.dice, puzzle.target, rules.fractions)),
            hints(puzzle, rules),
            difficulty(puzzle, rules).level,
        )
        for puzzle in puzzles
        if (solutions := solve(puzzle, rules))
    ]


def steps_of(expression):
    if not isinstance(expression, Step):
        return []
    left, operator, right = expression
    last = (value(left), operator, value(right), value(expression))
    return [last, *steps_of(left), *steps_of(right)]


def test_the_published_figures_are_reproduced(rules, solvable):
    counts = [len(each.solutions) for each in solvable]
    assert FIGURES[rules] == Figures(
        len(solvable),
        sum(ROLLS[each.puzzle.dice] for each in solvable),
        sum(each.spellings for each in solvable),
        sum(counts),
        max(counts),
        counts.count(1),
    )


def test_the_table_of_puzzles_is_fresh(rules, solvable):
    solved = {each.puzzle: (len(each.solutions), each.level) for each in solvable}
    stale = sum(
        look_up(dice, target, rules) != solved.get(Puzzle(dice, target), (0, None))
        for dice, target in product(ROLLS, TARGETS)
    )
    assert not stale, (
        f"solver/puzzle_table.py is wrong about {stale} puzzles. "
        "Regenerate it: uv run python scripts/make_puzzle_table.py"
    )


def test_the_24_game_has_the_figures_that_4nums_publishes():
    hands = combinations_with_replacement(range(1, 14), 4)
    counts = [len(solve(Puzzle(hand, 24), Rules(fractions=True))) for hand in hands]
    assert (len(counts), len(counts) - counts.count(0), sum(counts)) == (1_820, 1_362, 3_017)


def test_the_first_and_last_solution_of_every_puzzle_keep_the_rules(rules, solvable):
    for each in solvable:
        for solution in {each.solutions[0], each.solutions[-1]}:
            results = [result for *_, result in steps_of(solution.expression)]
            assert results[0] == each.puzzle.target
            assert all(r >= 0 and (rules.fractions or r.denominator == 1) for r in results)
            assert tuple(sorted(numbers(solution.expression))) == each.puzzle.dice
            assert core_key(solution.expression) == solution.key


def test_every_hint_is_true_of_the_easiest_solution_and_none_gives_it_all(solvable):
    for each in solvable:
        working = steps_of(each.solutions[0].expression)
        assert [len(hint.steps) for hint in each.hints] == [1, 2, 3]
        assert all(a.steps == b.steps[:-1] for a, b in pairwise(each.hints))
        shown = each.hints[-1].steps
        assert shown[0] == working[0]
        assert Counter(shown) < Counter(working)
        for index, step in enumerate(shown):
            assert apply(step.left, step.operator, step.right) == step.result
            assert index == 0 or any(step.result in (s.left, s.right) for s in shown[:index])


def test_each_level_holds_a_tenth_of_the_solvable_rolls(solvable):
    rolls = Counter()
    for each in solvable:
        rolls[each.level] += ROLLS[each.puzzle.dice]
    assert min(rolls[level] for level in Level) >= rolls.total() / 10


def test_the_odds_count_exactly_the_rolls_that_have_solutions(rules, solvable):
    rolls = Counter()
    for each in solvable:
        assert is_solvable(each.puzzle, rules)
        rolls[each.puzzle.target] += ROLLS[each.puzzle.dice]
    assert solvable_chances(rules) == {t: Fraction(rolls[t], 6**5) for t in TARGETS}
