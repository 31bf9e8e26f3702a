import json
import random
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import solver
from solver import Kind, Puzzle, Rules, Solution, judge, solve
from solver.expression import Step, numbers, value
from solver.keys.canonical import core_key
from solver.lookup import look_up
from solver.puzzle import FACES, TARGETS, all_puzzles
from solver.solution import is_solvable, roll
from tests.solver import brute_force

CASES_FILE = Path(__file__).parents[1] / "cases" / "solutions.jsonl"
CASES = [json.loads(line) for line in CASES_FILE.read_text(encoding="utf-8").splitlines()]
EXAMPLE = Puzzle((2, 2, 4, 5, 6), 23)
ALL_RULES = [Rules(f, n) for f in (False, True) for n in (False, True)]


def printed(puzzle, fractions=False):
    return [str(solution) for solution in solve(puzzle, Rules(fractions))]


def test_the_public_names_are_the_promised_ones():
    promised = "Puzzle Rules Solution solve judge Verdict Kind difficulty Difficulty Level"
    promised += " hints Hint WorkedStep roll all_puzzles"
    assert sorted(solver.__all__) == sorted(promised.split())
    assert all(callable(getattr(solver, name)) for name in solver.__all__)


def test_the_example_has_seventeen_solutions_written_as_people_write_them():
    assert len(printed(EXAMPLE)) == 17
    assert "4 × (6 − 2) + 2 + 5" in printed(EXAMPLE)


@pytest.mark.parametrize("case", CASES, ids=lambda c: f"{c['dice']}{c['target']}{c['fractions']}")
def test_each_known_solution_is_listed_once_however_it_is_spelled(case):
    puzzle, rules = Puzzle(case["dice"], case["target"]), Rules(case["fractions"])
    keys = [{judge(text, puzzle, rules).key for text in texts} for texts in case["solutions"]]
    assert [len(same) for same in keys] == [1] * case["count"]
    assert sorted(key for (key,) in keys) == sorted(s.key for s in solve(puzzle, rules))


def sample(rules):
    dice = random.Random(repr(rules))
    for _ in range(10):
        yield Puzzle(dice.choices(FACES, k=5), dice.choice(TARGETS))
    for size in (2, 3, 4, 4, 4, 4):
        hand = dice.choices(range(1, 14), k=size)
        yield Puzzle(hand, hand[0] * hand[1] + sum(hand[2:]))
    yield Puzzle((1, 2, 2, 3, 5), 15)  # rich in zero steps and padding
    yield Puzzle((2, 3, 5, 6, 6), 13)  # quotients that make 1, from three dice
    yield Puzzle((1, 2, 3, 4, 6), 7)  # from four
    yield Puzzle((2, 3, 4, 6), 1)  # and from all
    yield Puzzle((1, 2, 3), 1)  # where dividing by 1 and multiplying by it are two solutions


@pytest.mark.parametrize("rules", ALL_RULES, ids=repr)
def test_an_independent_brute_force_finds_the_same_solutions(rules):
    for puzzle in sample(rules):
        answers = brute_force.answers(puzzle, rules)
        pairs = {(brute_force.idea(answer), core_key(answer)) for answer in answers}
        listed = [(brute_force.idea(s.expression), s.key) for s in solve(puzzle, rules)]
        assert pairs == set(listed), puzzle
        assert len({idea for idea, _ in listed}) == len(listed), puzzle


@st.composite
def solvable_puzzles(draw):
    dice = draw(st.lists(st.integers(1, 6) | st.integers(1, 99), min_size=2, max_size=5))
    target = dice[0]
    for die in dice[1:]:
        steps = [target + die, target * die, abs(target - die)]
        target = draw(st.sampled_from([step for step in steps if 1 <= step <= 9_999]))
    return Puzzle(dice, target)


@settings(derandomize=True, deadline=None, max_examples=120, database=None)
@given(solvable_puzzles(), st.booleans())
def test_every_printed_solution_is_judged_correct_and_recognised_as_itself(puzzle, fractions):
    rules = Rules(fractions)
    solutions = solve(puzzle, rules)
    assert solutions
    for solution in solutions:
        verdict = judge(str(solution), puzzle, rules)
        assert (verdict.kind, verdict.key) == (Kind.CORRECT, solution.key)
        assert sorted(numbers(solution.expression)) == list(puzzle.dice)
        assert value(solution.expression) == puzzle.target


def test_a_plain_solution_comes_before_a_deeply_nested_one():
    order = printed(EXAMPLE)
    assert order.index("2 × 6 + 2 + 4 + 5") < order.index("(4 × (5 + 6) + 2) ÷ 2")


@pytest.mark.parametrize(
    ("dice", "target", "easiest"),
    [
        ((2, 3, 3, 5, 6), 15, "6 + 5 + 3 + 3 − 2"),
        ((1, 2, 3, 5, 6), 11, "6 + 5 + 2 + 1 − 3"),
        ((2, 2, 4, 5, 6), 23, "2 × 6 + 2 + 4 + 5"),
        ((3, 4, 6, 6, 6), 54, "6 × 6 + 3 × 4 + 6"),
        ((1, 3, 3, 4, 6), 23, "4 × 6 − 1 + 3 − 3"),
        ((2, 6, 6, 6, 6), 45, "6 × 6 + 6 + 6 ÷ 2"),
    ],
)
def test_the_easiest_solution_is_the_one_a_child_would_write(dice, target, easiest):
    assert printed(Puzzle(dice, target))[0] == easiest


def test_padding_is_spelled_without_needless_division_or_brackets():
    assert "3 × 5 × 1 + 5 − 5" in printed(Puzzle((1, 3, 5, 5, 5), 15), fractions=True)


@pytest.mark.parametrize(
    ("dice", "target", "text", "key"),
    [
        ((1, 1, 2, 5, 6), 35, "5 × (6 + 1) × (2 − 1)", "5*(1+6)"),
        ((1, 1, 2, 4, 5), 22, "4 × 5 + 2 + 1 − 1", "4*5+2"),
        ((2, 3, 5, 6, 6), 13, "3 × 5 − 2 + 6 − 6", "3*5-2"),
        ((2, 3, 5, 6, 6), 13, "6 + 6 + (2 + 3) ÷ 5", "(2+3)/5+6+6"),
        ((2, 2, 3, 4, 5), 35, "5 × (3 + 4) + 2 − 2", "5*(3+4)"),
        ((1, 2, 3, 4, 5), 15, "5 + 4 + 3 + 2 + 1", "1+2+3+4+5"),
    ],
)
def test_the_idea_is_written_first_and_the_padding_last(dice, target, text, key):
    assert {s.key: str(s) for s in solve(Puzzle(dice, target))}[key] == text


def test_a_solution_shows_itself_in_a_notebook():
    assert repr(solve(Puzzle((4, 6), 24))) == "[<Solution 4 × 6>]"


@pytest.mark.parametrize(
    "function", [solve, solver.difficulty, solver.hints, partial(solver.judge, "1+1")]
)
def test_bare_numbers_are_told_what_is_wanted(function):
    with pytest.raises(TypeError, match=r"must be a Puzzle, such as Puzzle\(\(2, .* not list"):
        function([2, 2, 4, 5, 6], 23)
    with pytest.raises(TypeError, match=r"must be a Rules, .* not bool"):
        function(EXAMPLE, True)


def test_a_puzzle_can_need_fractions():
    puzzle = Puzzle((3, 3, 8, 8), 24)
    assert printed(puzzle) == []
    assert printed(puzzle, fractions=True) == ["8 ÷ (3 − 8 ÷ 3)"]


def test_the_negatives_rule_changes_no_solution():
    assert solve(EXAMPLE, Rules(negatives=True)) == solve(EXAMPLE)


def test_solutions_with_one_key_are_equal_however_they_are_written():
    assert len({Solution(Step(3, "×", 4), "3*4"), Solution(Step(4, "×", 3), "3*4")}) == 1


def test_changing_a_returned_list_does_not_change_the_next_one():
    solve(EXAMPLE).clear()
    assert len(solve(EXAMPLE)) == 17


def test_solvability_follows_the_fractions_rule():
    puzzle = Puzzle((2, 2, 4, 4, 6), 33)
    assert not is_solvable(puzzle, Rules())
    assert is_solvable(puzzle, Rules(fractions=True))


def test_all_puzzles_are_listed_once_in_order():
    puzzles = all_puzzles()
    assert len(set(puzzles)) == len(puzzles) == 9_072
    assert (puzzles[0], puzzles[-1]) == (Puzzle((1,) * 5, 11), Puzzle((6,) * 5, 66))


def test_a_roll_is_solvable_and_repeats_with_its_seed():
    rolls = [roll(random.Random(seed)) for seed in range(200)]
    assert all(look_up(each.dice, each.target, Rules()).solutions for each in rolls)
    assert len(set(rolls)) > 180
    assert rolls[7] == roll(random.Random(7))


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
