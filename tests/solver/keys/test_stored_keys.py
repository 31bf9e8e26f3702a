import pytest

from solver import Puzzle, Rules, solve
from solver.keys.canonical import core, idea
from solver.keys.stored_keys import current_key
from solver.search import forms


@pytest.mark.parametrize("fractions", [False, True])
@pytest.mark.parametrize(
    ("hand", "target"),
    [((2, 3, 5, 6, 6), 13), ((1, 2, 3, 5, 6), 35), ((1, 2, 3, 4, 6), 7), ((2, 3, 4, 6, 12), 1)],
)
def test_each_old_key_leads_to_its_solution_which_kept_one_of_them(hand, target, fractions):
    # The first release's key was the text of the core.
    keys = {core(form).text: idea(form).text for form in forms(hand, target, fractions)}
    assert {old: current_key(old) for old in keys} == keys
    listed = {solution.key for solution in solve(Puzzle(hand, target), Rules(fractions))}
    assert listed == set(keys.values()) < keys.keys()


@pytest.mark.parametrize(
    "text",
    ["impossible", "", "/", "6/0", "(6/2", "6/2)", "6/2)+(1", "1/1+1+1+1+1", "(" * 999 + "/"],
)
def test_text_that_is_no_key_is_left_alone(text):
    assert current_key(text) == text
