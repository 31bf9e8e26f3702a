"""The sample cases, and what a verdict says about what went wrong."""

from fractions import Fraction

import pytest

from solver.expression import show
from solver.judge import MAX_LENGTH, Kind, judge
from solver.puzzle import Puzzle, Rules
from solver.reading.parser import Fault
from solver.solution import _solutions, solve
from tests.support.verdicts import CASES, judge_case

PUZZLE = Puzzle((2, 2, 4, 5, 6), 23)
ANYTHING_GOES = Rules(fractions=True, negatives=True)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"][:40])
def test_each_sample_case_gets_its_verdict(case):
    assert judge_case(case).kind == case["kind"]


def test_the_limit_is_300_characters():
    longest = "4*(6-2)+2+5".ljust(MAX_LENGTH)
    assert len(longest) == 300
    assert judge(longest, PUZZLE).kind is Kind.CORRECT
    assert judge(longest + " ", PUZZLE).kind is Kind.TOO_LONG


@pytest.mark.parametrize(
    ("text", "read_as"),
    [
        ("6/2(2+4)+5", "6 ÷ 2 × (2 + 4) + 5"),
        ("6-2-2-4-5", "6 − 2 − 2 − 4 − 5"),
        ("6-2=4*4=16+2+5=23", "(6 − 2) × 4 + 2 + 5"),
        ("2+2=4, 4*6=24, 24+4-5=23", "(2 + 2) × 6 + 4 − 5"),
        ("2*2=4, 6-4=2, 2*4=8, 8+5", "(6 − 2 × 2) × 4 + 5"),
        ("2+2=4, 6-5=1, 4*1=4, 4-4", "(2 + 2) × (6 − 5) − 4"),
        ("2*2=4, 6-4=2, 2+2", "6 − 2 × 2 + 2"),
    ],
)
def test_the_verdict_says_how_it_was_read(text, read_as):
    assert show(judge(text, PUZZLE).expression) == read_as


def test_of_two_equal_results_the_newer_is_used_first():
    verdict = judge("1+3=4, 2*2=4, 4*6=24, 24-4", Puzzle((1, 2, 2, 3, 6), 20))
    assert show(verdict.expression) == "2 × 2 × 6 − (1 + 3)"


@pytest.mark.parametrize(
    ("dice", "target", "text", "read_as"),
    [
        ((1, 2, 2, 5, 6), 26, "2+2=4*1=4*5=20+6", "(2 + 2) × 1 × 5 + 6"),
        ((1, 2, 2, 5, 6), 25, "2+2=4*1=4*6=24+1", None),
        ((1, 2, 2, 5, 6), 25, "2+2=4*1=4*5=20+6-1", "(2 + 2) × 5 + 6 − 1"),
        ((1, 1, 3, 4, 5), 23, "4*5+3=23-1+1", "4 × 5 + 3 − 1 + 1"),
        ((1, 1, 3, 4, 5), 23, "4*5+3=4*5+3+1-1", "4 × 5 + 3 + 1 − 1"),
        ((2, 3, 4, 5, 2), 23, "4*5=20, 20+3=23, 23+2-2", "4 × 5 + 3 + 2 − 2"),
        ((2, 3, 4, 5, 2), 23, "20+3=23+2-2, 4*5=20", "4 × 5 + 3 + 2 − 2"),
        ((1, 1, 2, 2, 6), 6, "1/2, 1/2, 1/2+1/2=1, 1*6", "(1 ÷ 2 + 1 ÷ 2) × 6"),
        ((2, 2, 4, 4, 6), 33, "2/4=1/2, 2-1/2=3/2, 3/2+4=11/2, 6*11/2", "6 × (2 − 2 ÷ 4 + 4)"),
        ((1, 2, 3, 4, 6), 12, "4/3=4/3+1=7/3*6=14-2=12", "(4 ÷ 3 + 1) × 6 − 2"),
    ],
)
def test_ambiguous_working_is_read_the_way_that_makes_it_right(dice, target, text, read_as):
    verdict = judge(text, Puzzle(dice, target), ANYTHING_GOES)
    assert (show(verdict.expression) if verdict.kind is Kind.CORRECT else None) == read_as


@pytest.mark.parametrize(
    ("text", "fault", "position"),
    [
        ("4*(6-2+2+5", Fault.UNCLOSED_BRACKET, 2),
        ("4*6-2)+2+5", Fault.UNOPENED_BRACKET, 5),
        ("4*(6-2]+2+5", Fault.MISMATCHED_BRACKET, 6),
        ("4*6-5+2+2+", Fault.MISSING_NUMBER, 9),
        ("4*(6-)+2+5", Fault.MISSING_NUMBER, 5),
        ("4*6 5+2+2", Fault.MISSING_OPERATOR, 4),
        ("4*6-5+2³", Fault.POWER, 7),
        ("<@12> `2**2*6`", Fault.POWER, 8),
        ("4️⃣✖️6️⃣^2", Fault.POWER, 8),
        ("6-2=4, 4*√4", Fault.ROOT, 9),
        ("4*2+6*2.5", Fault.DECIMAL, 6),
        ("5/2=2.5 2.5*6=15, 4*2=8, 15+8=23", Fault.MISSING_OPERATOR, 8),
        ("5*6//2", Fault.FLOOR_DIVISION, 3),
        ("5*6%2", Fault.PERCENT, 3),
        ("4!-5+2", Fault.FACTORIAL, 1),
        ("4*6&2", Fault.UNKNOWN_SYMBOL, 3),
        ("6-\x1f=4, 4*5+2", Fault.UNKNOWN_SYMBOL, 2),
    ],
)
def test_unreadable_says_what_and_where_in_the_text_as_sent(text, fault, position):
    verdict = judge(text, PUZZLE)
    assert (verdict.fault, verdict.position, verdict.expression) == (fault, position, None)
    assert text[position] in verdict.excerpt


@pytest.mark.parametrize(
    ("text", "unused", "reused", "invented"),
    [
        ("4*5+6/2", (2,), (), ()),
        ("4*5+6/2+2-2", (), (2,), ()),
        ("26-5+4-2=23", (2, 6), (), (26,)),
        ("4*6-5+2=20+3", (2,), (), ()),
        ("4*6=24, 24-5=19, 19+4=23", (2, 2), (4,), ()),
        ("4*6=24, 24/24=1, 1+2+2+5", (), (24,), ()),
        ("6-2=4, 4*4=16, 16+7=23", (2, 5), (), (7,)),
        ("23=16+7, 16=4*4, 4=6-2", (2, 5), (), (7,)),
        ("6-2=4*1=5, 5+2+5", (4,), (), ()),
    ],
)
def test_wrong_dice_says_which(text, unused, reused, invented):
    verdict = judge(text, PUZZLE)
    assert (verdict.unused, verdict.reused, verdict.invented) == (unused, reused, invented)


@pytest.mark.parametrize(
    ("text", "kind", "step", "value", "claimed"),
    [
        ("4*6+5/(2-2)", Kind.DIVISION_BY_ZERO, "5 ÷ (2 − 2)", None, None),
        ("4*6-5/(2+2)=23", Kind.WRONG_VALUE, None, Fraction(91, 4), None),
        ("6*2=13, 13+2=14, 14+4+5=23", Kind.WRONG_VALUE, "6 × 2", 12, 13),
        ("6*2=13+2=15+4+5", Kind.WRONG_VALUE, "6 × 2", 12, 13),
        ("4*6-5+2+2=24", Kind.WRONG_VALUE, "4 × 6 − 5 + 2 + 2", 23, 24),
        ("2-6-5/2+4", Kind.WRONG_VALUE, None, Fraction(-5, 2), None),
        ("2+5-4*(2-6)", Kind.NEGATIVE_STEP, "2 − 6", -4, None),
        ("5/2*6+4*2", Kind.FRACTION_STEP, "5 ÷ 2", Fraction(5, 2), None),
        ("5/2*6+-4*-2", Kind.NEGATIVE_STEP, "−4", -4, None),
    ],
)
def test_the_first_fault_that_applies_is_given_with_its_step(text, kind, step, value, claimed):
    verdict = judge(text, PUZZLE)
    assert (verdict.kind, verdict.value, verdict.claimed) == (kind, value, claimed)
    assert (verdict.step and show(verdict.step)) == step
    assert verdict.key is verdict.solution is None


def test_judging_does_not_solve_the_puzzle_until_the_solution_is_asked_for():
    before = _solutions.cache_info()
    verdict = judge("5+2+(6-2)4", PUZZLE)
    assert _solutions.cache_info() == before
    assert verdict.solution in solve(PUZZLE)
    assert verdict.solution == judge("2+5-4*(2-6)", PUZZLE, Rules(negatives=True)).solution
    assert verdict.solution != judge("4*6-5+2+2", PUZZLE).solution


@pytest.mark.parametrize(
    ("dice", "target", "text", "kind"),
    [
        ((4, 6), 24, "4x6", Kind.CORRECT),
        ((4, 6), 24, "4+6", Kind.WRONG_VALUE),
        ((4, 6), 24, "4+7", Kind.NOT_AN_ANSWER),
        ((3, 3, 8, 8), 24, "8/(3-8/3)", Kind.CORRECT),
        ((4, 10, 10, 4), 24, "(🔟✖️🔟➖4)➗4", Kind.CORRECT),
        ((4, 20), 24, "20+4=24", Kind.CORRECT),
        ((1, 12, 13), 24, "so 12+13-1!", Kind.CORRECT),
        ((1, 12, 13), 24, "12+13-12", Kind.WRONG_DICE),
    ],
)
def test_smaller_puzzles_and_larger_numbers(dice, target, text, kind):
    assert judge(text, Puzzle(dice, target), ANYTHING_GOES).kind is kind


@pytest.mark.parametrize(
    "text",
    [
        "-(" * 95 + "2+2+4+5+6" + ")" * 95,
        "2+" * 149 + "2",
        "(" * 290 + "2+2+4",
        "2+2=" + "4*1=" * 73 + "4",
        "2+2+4+5+6=" + "9" * 290,
        "2*2*4*5/0=2/0=4/0",
        "2+4+5\ud800\x00",
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_extreme_texts_are_turned_down_without_raising(text):
    assert len(text) <= MAX_LENGTH
    assert judge(text, PUZZLE, ANYTHING_GOES).kind is not Kind.CORRECT


def test_the_right_answer_is_found_after_a_message_full_of_wrong_ones():
    wrong = [f"2{a}2{b}4{c}5+6" for a in "+-*" for b in "+*/" for c in "+*/"]
    text = " or ".join([*[w for w in wrong if not judge(w, PUZZLE).key][:22], "4*6-5+2+2"])
    assert 290 < len(text) <= MAX_LENGTH
    assert judge(text, PUZZLE).kind is Kind.CORRECT


def test_dice_joined_to_make_the_target_are_named():
    verdict = judge("35+6", Puzzle((2, 2, 3, 5, 6), 41))
    assert (verdict.kind, verdict.joined) == (Kind.WRONG_DICE, (35,))


@pytest.mark.parametrize(
    ("text", "is_left_to_right"),
    [
        ("4+6x6-2-5", True),
        ("4+6x6-2-5=53", True),
        ("4+6x6=60, 60-2-5", True),
        ("4+6x6-(2+5)", True),
        ("4+(6x6)-2-5", False),
        ("4+6x6-(5-2)", False),
    ],
)
def test_a_wrong_value_says_whether_it_is_right_from_left_to_right(text, is_left_to_right):
    verdict = judge(text, Puzzle((2, 4, 5, 6, 6), 53))
    assert (verdict.kind, verdict.left_to_right) == (Kind.WRONG_VALUE, is_left_to_right)


def test_steps_that_are_never_joined_name_the_results_left_over():
    verdict = judge("2+5=7, 6-2=4, 4*4=16", PUZZLE)
    assert (verdict.kind, verdict.left_over, verdict.unused) == (Kind.WRONG_DICE, (7, 16), ())


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("2+2", Kind.WRONG_DICE),
        ("20+3", Kind.WRONG_DICE),
        ("4-5-6", Kind.WRONG_DICE),
        ("6-2=4, 4*4=16", Kind.WRONG_DICE),
        ("maybe 4*6-1?", Kind.WRONG_DICE),
        ("four times six", Kind.WRONG_DICE),
        ("is it 2^3", Kind.UNREADABLE),
        ("√9", Kind.UNREADABLE),
        ("23", Kind.NOT_AN_ANSWER),
        ("2 2 4 5 6", Kind.NOT_AN_ANSWER),
        ("no idea (sorry) - you?", Kind.NOT_AN_ANSWER),
    ],
)
def test_arithmetic_that_is_only_chat_is_told_its_fault_when_sent_directly(text, kind):
    assert judge(text, PUZZLE).kind is Kind.NOT_AN_ANSWER
    assert judge(text, PUZZLE, direct=True).kind is kind


def test_steps_have_the_key_of_every_right_reading():
    puzzle = Puzzle((1, 3, 3, 4, 5), 23)
    verdict = judge("3/3=1, 1+5=6, 4*6=24, 24-1=23", puzzle)
    assert verdict.key == verdict.keys[0] == judge("4*(3/3+5)-1", puzzle).key
    assert verdict.keys[1:] == judge("4*(1+5)-3/3", puzzle).keys


def test_two_right_tries_do_not_share_their_keys():
    assert judge("4*6-5+2+2 or 4*(6-2)+2+5", PUZZLE).keys == judge("4*6-5+2+2", PUZZLE).keys


def test_a_verdict_shows_only_what_it_has_to_say():
    assert repr(judge("hello", PUZZLE)) == "<Verdict not_an_answer, 2 2 4 5 6 → 23>"
    assert repr(judge("2+2+4+5+6", PUZZLE)) == (
        "<Verdict wrong_value, 2 2 4 5 6 → 23, expression='2 + 2 + 4 + 5 + 6', value=19>"
    )
    assert judge("4*6-5+2+2", PUZZLE).correct and not judge("2+2+4+5+6", PUZZLE).correct


@pytest.mark.parametrize(("tail", "wins"), [("万", False), ("₂", False), ("万歳", True)])
def test_what_changes_the_last_number_is_not_cut_off(tail, wins):
    assert judge(f"4*(6-2)+2+5{tail}", Puzzle((2, 2, 4, 5, 6), 23)).correct is wins


def test_swapped_arguments_are_told_what_is_wanted():
    with pytest.raises(TypeError, match="must be the answer's text, not Puzzle"):
        judge(Puzzle((2, 2, 4, 5, 6), 23), "4*(6-2)+2+5")
