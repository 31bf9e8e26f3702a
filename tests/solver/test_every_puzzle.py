"""What holds over the whole game. All 9,072 puzzles are solved once under each rule."""

import re
from collections import Counter
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement, product
from typing import NamedTuple

import pytest

from solver import Level, Puzzle, Rules, difficulty, judge, solve
from solver.expression import Step, numbers, value
from solver.keys.canonical import core_key
from solver.lookup import look_up, solvable_chances
from solver.puzzle import FACES, TARGETS
from solver.search import forms
from solver.solution import is_solvable
from solver.tutoring.hints import hints
from tests.solver.hint_check import check_hints
from tests.support.taps import enter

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
    needs_no_bracket_or_division: bool
    hints: tuple
    level: Level


@pytest.fixture(scope="module", params=FIGURES, ids=["whole", "fractions"])
def rules(request):
    return request.param


@pytest.fixture(scope="module")
def solvable(rules):
    puzzles = (Puzzle(dice, target) for dice, target in product(ROLLS, TARGETS))
    # The solutions, the level and the count of spellings all start from the same search.
    search = lru_cache(maxsize=1)(forms)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("solver.search.forms", search)
        return [_solved(puzzle, rules, search) for puzzle in puzzles if solve(puzzle, rules)]


def _solved(puzzle, rules, search):
    level = difficulty(puzzle, rules).level
    every = search(puzzle.dice, puzzle.target, rules.fractions, divide_by_one=True)
    spellings = [form.text for form in every]
    return Solved(
        puzzle,
        solve(puzzle, rules),
        len(spellings),
        any("(" not in text and "/" not in text for text in spellings),
        hints(puzzle, rules),
        level,
    )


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


@pytest.mark.parametrize("negatives", [False, True], ids=["", "negatives"])
def test_every_solution_is_entered_on_the_keypad_in_twelve_taps(rules, solvable, negatives):
    """The taps build the solution's own expression, so the judge gets the same text as if typed.

    Judging takes seven times as long as tapping, so only one answer in fifty is really judged.
    Allowing negatives only lets more steps through, so under that rule the easiest will do.
    """
    rules, last = Rules(rules.fractions, negatives), 1 if negatives else None
    every = ((each.puzzle, solution) for each in solvable for solution in each.solutions[:last])
    for count, (puzzle, solution) in enumerate(every):
        keypad, keys = enter(solution.expression, puzzle, rules)
        assert len(keys) <= 12 and keypad.operands == ((puzzle.target, solution.expression),)
        if count % 50 == 0:
            assert keypad.answer == str(solution)
            assert judge(keypad.answer, puzzle, rules, direct=True).keys == (solution.key,)


def test_where_adding_and_taking_away_are_enough_that_comes_first(solvable):
    def is_enough(dice, target):
        return any(sum(terms) == target for terms in product(*((die, -die) for die in dice)))

    firsts = [e.solutions[0] for e in solvable if is_enough(e.puzzle.dice, e.puzzle.target)]
    assert len(firsts) == 505
    assert all(re.fullmatch(r"\d( [+−] \d){4}", str(first)) for first in firsts)


def test_where_no_bracket_or_division_is_needed_the_first_seldom_divides(solvable):
    firsts = [each.solutions[0] for each in solvable if each.needs_no_bracket_or_division]
    assert len(firsts) == 3_761
    assert sum("÷" in str(first) for first in firsts) == 6


def test_every_puzzle_has_two_or_three_hints_that_are_true_and_leave_something_to_find(
    rules, solvable
):
    lengths = Counter(len(each.hints) for each in solvable)
    assert lengths == {2: 1_375, 3: 6_010 if rules.fractions else 5_946}
    for each in solvable:
        check_hints(each.hints, each.puzzle, rules.fractions)


def test_no_product_begins_with_a_1_that_is_padding(solvable):
    for each in solvable:
        for solution in each.solutions:
            assert "1" in solution.key or not re.search(r"(^|\(|[+−] )1 × [^1]", str(solution))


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
