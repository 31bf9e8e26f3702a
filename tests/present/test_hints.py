import pytest

from bot.present.hints import hint_lines
from bot.present.language import language
from solver import Puzzle, hints

LADDERS = {
    ((1, 3, 3, 4, 6), 23): [
        "Adding all the dice gives only 17, so try multiplying.",
        "23 is close to 24: it is `24 − 1`. Which 2 dice make 24?",
        "The spare dice can cancel: `3 − 3` makes 0, and `23 + 0` is still 23.",
    ],
    ((2, 2, 3, 4, 5), 16): [
        "Look for a ten: 16 is `10 + 6`. Which 3 dice make 10, and which 2 make 6?",
        "It's a plain sum: adding is enough.",
    ],
    ((2, 3, 3, 5, 6), 15): [
        "Adding all the dice gives 19, which is 4 too many. You need only adding and taking away.",
        "Take a die away instead of adding it, and the total drops by twice that die. "
        "What must you take away to drop by 4?",
    ],
    ((4, 4, 5, 5, 6), 52): [
        "Go past 52, then come back: `60 − 8`. Which 3 dice make 60, and which 2 make 8?",
        "Share out the dice: make 60 from `5 5 6`, and 8 from `4 4`.",
        "Look for a multiplication: 60 is `6 × 10`. Which 2 dice make 10?",
    ],
    ((1, 1, 3, 3, 6), 51): [
        "Look for a multiplication: 51 is `3 × 17`. Which 3 dice make 17?",
        "Keep a `1` for last, since `51 × 1` is still 51.",
        "17 is close to 18: it is `18 − 1`. Which 2 dice make 18?",
    ],
    ((5, 5, 6, 6, 6), 12): [
        "Start small: two of the dice make 12 by themselves. Which two?",
        "The spare dice can cancel: `6 × (5 − 5)` makes 0, and `12 + 0` is still 12.",
    ],
    ((2, 3, 3, 3, 6), 6): [
        "One die is 6 already. Can the others cancel?",
        "Make 1 from the spare dice `2 3 3 3`, since `6 × 1` is still 6.",
    ],
}


def lines(dice, target, code="en"):
    puzzle = Puzzle(dice, target)
    return list(hint_lines(language(code), puzzle, hints(puzzle)))


@pytest.mark.parametrize(("dice", "target"), LADDERS)
def test_each_method_is_put_into_words(dice, target):
    assert lines(dice, target) == LADDERS[dice, target]


def test_a_number_that_must_be_made_does_not_pass_for_a_die():
    assert lines((1, 1, 2, 3, 5), 25)[1] == (
        "Look for a multiplication: 25 is `5 × 5`. One 5 is a die. Which 2 dice make the other?"
    )
