import pytest

from bot.game.keypad import Keypad
from bot.game.mistakes import MOST_MISTAKES, Mistake, mistake_in, mistakes_in_slips, with_slip
from bot.present.presses import Tap
from solver import Rules, judge
from tests.support.table import MANY

TYPED = {
    "2+2+4+5+6": Mistake.WRONG_TOTAL,
    "6-2*4+2+5": Mistake.ORDER,
    "4*6=25, 25+2=27, 27+2=29, 29-5=23": Mistake.FALSE_STEP,
    "25-2": Mistake.JOINED_DICE,
    "4*6+2-5": Mistake.DICE_LEFT_OUT,
    "6+6+6+5": Mistake.WRONG_NUMBER,
    "2+5-4*(2-6)": Mistake.NEGATIVE_STEP,
    "(5/2+2)*6-4": Mistake.FRACTION_STEP,
    "4+5+6/(2-2)": Mistake.DIVISION_BY_ZERO,
    "(4*6+2+2-5": Mistake.UNREADABLE,
}


def test_every_kind_of_mistake_is_told_from_the_others():
    found = {text: mistake_in(judge(text, MANY, direct=True)) for text in TYPED}
    assert found == TYPED
    assert set(found.values()) == set(Mistake)


@pytest.mark.parametrize(
    ("taps", "mistake"),
    [
        ("0-4", Mistake.NEGATIVE_STEP),
        ("3/0", Mistake.FRACTION_STEP),
        ("0-10/", None),
        ("0-13/1", Mistake.DIVISION_BY_ZERO),
        ("0+0", Mistake.WRONG_NUMBER),
        ("0+1+0+1+0", Mistake.WRONG_TOTAL),
        ("0+1+0+1+0u", None),
        ("4-0*2+0+1", None),
    ],
)
def test_a_tap_is_a_mistake_if_it_breaks_a_rule_or_ends_off_the_target(taps, mistake):
    slip = Keypad.after(taps, MANY, Rules()).slip
    assert (slip and mistakes_in_slips(with_slip("", slip))[0]) == mistake


def test_the_most_mistakes_still_fit_in_a_button():
    assert len(Tap(2**63, 50, 3, "0" * 12, "u", "t" * MOST_MISTAKES).custom_id) <= 100
