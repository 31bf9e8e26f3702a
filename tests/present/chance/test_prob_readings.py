import pickle

import pytest

from bot.present.chance.prob import prob_reply, read_query
from bot.present.chance.prob_readings import _MEANINGS, OpenReading
from bot.present.language import language
from bot.present.reply import fits
from solver.probability.dice_errors import MAX_READINGS
from solver.probability.notation.dialects.meanings import Meaning

t = language("en")


def reply(dice, total=None, t=t):
    return prob_reply(t, read_query(t, dice, total))


def test_each_reading_has_a_line_with_who_means_it_its_spelling_and_its_number():
    assert reply("2d10!>8").text == (
        "🎲 `2d10!>8` means different things in different games and bots:\n"
        "1. Compare the total (Jamaica): `(2d10!)>8` → **72%**\n"
        "2. Explode on 9 or more, without limit (rpg-dice-roller): `2d10ie9` → mean **13.75**\n"
        "3. Explode on 8 or more, without limit (Roll20): `2d10ie8` → mean **15.71**\n"
        "Each spelling asks for that reading alone, with its chart."
    )


def test_a_reading_that_cannot_be_counted_is_named_without_a_number_or_a_button():
    shown = reply("4d6!dl1")
    assert "a die of its own (Roll20, rpg-dice-roller): I can't count this one." in shown.text
    assert [button.label for button in shown.buttons] == ["📊 1. 4d6!!dl1"]


def test_a_reading_that_is_too_large_is_named_and_the_others_are_answered():
    lines = reply("3d999999999>=5").text.splitlines()
    assert lines[1].endswith("I could not count `(3d999999999)>=5` here.")
    assert lines[2].endswith("`3d999999999t5` → mean **3**")


def test_a_button_holds_the_whole_question_of_both_boxes():
    shown = pickle.loads(pickle.dumps(reply("2d6ro2", "10+")))
    presses = [OpenReading.read(button.press.custom_id) for button in shown.buttons]
    for press, chance in zip(presses, ("**29.63%**", "**22.69%**"), strict=True):
        assert chance in shown.text
        assert chance in reply(press.spelling).text.splitlines()[0]


def test_a_reading_too_long_for_a_button_comes_with_its_chart():
    # The second spelling is one character shorter, and just fits.
    shown = reply("2d6ro2+10" + "+1" * 41)
    assert [file.name for file in shown.files] == ["reading-1.png"]
    assert [len(button.press.custom_id) for button in shown.buttons] == [100]


@pytest.mark.parametrize("locale", ["en", "ja"])
def test_the_most_readings_of_the_longest_query_fit_a_message(locale):
    dice = "+d2+2d2ro2!kh1+d3ro<2min1+2d2cs>1+d2kh1*1+d2/2*3+2*attack(d20,9,d2)" + "+1" * 460
    query = read_query(t, dice, None)
    shown = prob_reply(language(locale), query)
    assert fits(shown.text)
    assert f"\n{MAX_READINGS}. " in shown.text
    assert locale == "ja" or "There are more readings. At most 8 are answered." in shown.text


def test_a_comment_stays_text():
    text = reply("2d6ro2 # `@everyone **hi").text
    assert "@everyone" not in text
    assert text.splitlines()[0].count("`") == 2


def test_every_meaning_has_words_of_its_own():
    assert len({_MEANINGS[meaning] for meaning in Meaning}) == len(Meaning)
