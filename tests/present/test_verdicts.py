import pytest

from bot.present.language import language
from bot.present.verdicts import reason
from solver.judge import Kind, Verdict, judge
from solver.puzzle import Puzzle, Rules
from solver.reading.parser import Fault

t = language("en")
PUZZLE = Puzzle((2, 2, 4, 5, 6), 23)


def said(text, puzzle=PUZZLE):
    return reason(t, judge(text, puzzle), puzzle)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("9" * 301, "at most 300 characters"),
        ("hello", "Make 23 from `2 2 4 5 6`"),
        ("4*(6-2+2+5", "`(6-2+2+5` is never closed"),
        ("2^2*6-5+4", "No powers, as in `2^`"),
        ("4*5+6/2", "Left out: `2`. Use each of `2 2 4 5 6` exactly once."),
        ("27-5+4-2-5", "Not on the dice: `27`. Used too often: `5`. Left out: `2 6`."),
        ("4*6+5/(2-2)", "`5 ÷ (2 − 2)` divides by zero"),
        ("4*6-5/(2+2)", "`4 × 6 − 5 ÷ (2 + 2)` makes 91/4, not 23."),
        ("2-2-4-5-6", "makes −15, not 23."),
        ("6*2=13, 13+2=14, 14+4+5=23", "`6 × 2` makes 12, not 13."),
        ("2+5-4*(2-6)", "`2 − 6` is below zero, and no step may be"),
        ("5/2*6+4*2", "`5 ÷ 2` is a fraction, and every division must come out whole"),
    ],
)
def test_the_reason_names_what_went_wrong(text, expected):
    assert expected in said(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "4+6x6-2-5=53",
            "`4 + 6 × 6 − 2 − 5` makes 33, not 53. "
            "× and ÷ come before + and −, so brackets would help.",
        ),
        (
            "4+6x6=60, 60-5-2=53",
            "Check your working: `4 + 6 × 6` makes 40, not 60. "
            "× and ÷ come before + and −, so brackets would help.",
        ),
        ("4+(6x6)-2-5=53", "`4 + 6 × 6 − 2 − 5` makes 33, not 53."),
        (
            "4+6=10, 10x5=50, 6/2=3",
            "These results were never joined: `50 3`. Add a step that puts them together.",
        ),
        (
            "56-4+6/2",
            "Dice can't be joined into one number, as in `56`. Put + − × or ÷ between them.",
        ),
        ("6x10-2-5", "Show how you make `10` from the dice. Not used yet: `4 6`."),
    ],
)
def test_the_reason_teaches_without_giving_the_answer(text, expected):
    assert said(text, Puzzle((2, 4, 5, 6, 6), 53)) == expected


def test_every_fault_has_its_own_sentence():
    verdicts = [Verdict(Kind.UNREADABLE, PUZZLE, Rules(), fault=f, excerpt="2") for f in Fault]
    assert len({reason(t, verdict, PUZZLE) for verdict in verdicts}) == len(Fault)


@pytest.mark.parametrize(
    "puzzle", [PUZZLE, Puzzle((1, 2, 3, 4, 5), 29), Puzzle((1, 2, 3, 4, 6), 33)]
)
def test_the_example_answer_is_never_made_of_the_dice_in_play(puzzle):
    example = said("hello", puzzle).split("`")[-2]
    assert judge(example, puzzle).kind is Kind.WRONG_DICE


def test_quoted_text_cannot_break_out_of_its_code_marks_or_ping():
    line = said("<@12>\n`2`+`4`+5^")
    assert line.count("`") == 2 and "\n" not in line and "<@12>" not in line


@pytest.mark.parametrize(
    "text",
    ["2+4+5+" + "9" * 290, "2+4+5+" + "+".join(map(str, range(10, 99))), "2+2+4+5+6, " + "9" * 280],
)
def test_the_reason_stays_short_however_long_the_answer(text):
    assert len(said(text)) < 160


def test_a_correct_answer_has_no_reason():
    with pytest.raises(ValueError, match="nothing is wrong"):
        said("4*6-5+2+2")


def test_two_numbers_to_be_made_cannot_be_read_as_one():
    verdict = judge("1+3+6", PUZZLE, direct=True)
    assert reason(t, verdict, PUZZLE).startswith("Show how you make `1` and `3` from the dice.")
