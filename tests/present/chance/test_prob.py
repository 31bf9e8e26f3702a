import io
import pickle

import pytest
from PIL import Image

from bot.present.chance.dice_problems import dice_problem
from bot.present.chance.prob import examples, prob_reply, read_query
from bot.present.language import language
from bot.present.reply import MAX_TEXT, Problem
from solver.probability.errors import DiceError, Fault

t = language("en")
AMBER = (255, 190, 60)


def reply(dice, total=None):
    return prob_reply(t, read_query(t, dice, total))


def amber_pixels(dice, total=None):
    picture = Image.open(io.BytesIO(reply(dice, total).files[0].data))
    return {colour: n for n, colour in picture.getcolors(10_000)}.get(AMBER, 0)


def test_three_dice_making_eight():
    assert reply("3", "8").text == (
        "🎲 `3d6 = 8` → **9.722%**\n"
        "Exactly `7/72`, or about 1 in 10.3.\n"
        "- `3d6`: Roll 3 dice numbered 1 to 6. Add up the dice.\n"
        "- The total must be exactly 8.\n"
        "\n"
        "At least 8: 83.8% · At most 8: 25.93%\n"
        "Mean 10.5 · Standard deviation 2.96\n"
        "Totals run from 3 to 18; the middle 90% is 6 to 15.\n"
        "**5 combinations** of faces (and their orderings, 21 in all):\n"
        "`1+1+6` (3) · `1+2+5` (6) · `1+3+4` (6) · `2+2+4` (3) · `2+3+3` (3)"
    )


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("4d6dl1", "Keep the highest 3."),
        ("d20-2 dis", "Keep the lowest.\n- Subtract 2."),
        ("2d6ro2", "Any roll of 2 or less is rerolled, once."),
        ("2d6!", "Each 6 rolls again and adds to the same die"),
        ("2d6!", "Totals run from 2 up;"),
        ("2d6!=7", "The total must not be 7."),
        ("5d10t7", "Count the dice that make 7 or more."),
        ("d6-4dF", "`−4dF`: Roll 4 Fate dice, each −1, 0 or +1. Add up the dice. Subtract"),
        ("3d6=10..12", "from 10 to 12, both included"),
        ("3d6>2d8", "The first roll must be higher; a tie fails."),
        ("3d6=22", "**0%**\nThat cannot happen."),
        ("3d6>2", "**100%**\nThat always happens."),
        ("2d6=11", "`1/18`, or 1 in 18."),
        ("6d6>6", "**99.9979%**\nExactly `46655/46656`; it fails about 1 in 46,656."),
        ("1000d6=6000", "**7.06×10^−777%**"),
        ("1000d6=6000", "its denominator has 779 digits"),
        ("200d2=300", "`100×1 + 100×2` (9.05×10^58)"),
        ("2d6", " 7  16.67%   58.33%"),
        ("20000d2kh1=1", "its denominator has 6,021 digits"),
    ],
)
def test_the_reply_says(query, words):
    assert words in reply(query).text


def test_a_long_query_fits_a_message_and_still_explains_each_notation():
    text = reply("+".join(["2d2ro1kh1t2"] * 75) + "+4dF-2d2kl1+d6!>=60").text
    assert len(text) <= MAX_TEXT
    for words in ("rerolled", "highest", "lowest", "Fate", "rolls again", "74 more terms"):
        assert words in text


def test_the_chart_highlights_more_for_a_likelier_result_and_even_a_far_tail_shows():
    assert amber_pixels("3d6") == amber_pixels("3d6", "22") == 0
    assert amber_pixels("3d6", ">8") > amber_pixels("3d6", "8") > amber_pixels("3d6", "3")
    assert amber_pixels("1000d6", "6000") > 200


def test_a_query_and_its_reply_can_cross_to_another_process():
    query = pickle.loads(pickle.dumps(read_query(t, "4d6kh3", ">=15")))
    assert "`25/108`" in pickle.loads(pickle.dumps(prob_reply(t, query))).text


def test_only_large_queries_are_heavy():
    assert not any(read_query(t, dice, None).heavy for dice in ("3", "1000d6", "20d20kh10"))
    assert all(read_query(t, dice, None).heavy for dice in ("5000d6", "100d100kh50"))


def test_a_refusal_points_at_the_place_and_keeps_the_text_harmless():
    with pytest.raises(Problem) as caught:
        read_query(t, "3d6 `@everyone\n" + "x" * 900, None)
    where = str(caught.value).splitlines()[1]
    assert "character 5" in where
    assert "@everyone" not in where
    assert where.count("`") == 4
    assert len(where) < 120


def test_every_fault_has_words_of_its_own():
    assert len({str(dice_problem(t, DiceError(kind, "", 0))) for kind in Fault}) == len(Fault)


def test_every_example_can_be_asked():
    offered = examples(t, "")
    assert 10 < len(offered) <= 25
    for label, value in offered:
        assert label.startswith(value)
        assert read_query(t, value, None).question.roll.dice


@pytest.mark.parametrize("typed", ["3", "3d6", "7d13+", "explod", "9" * 100])
def test_what_was_typed_is_offered_first_and_once(typed):
    values = [value for _, value in examples(t, typed)]
    assert (values[0], values.count(typed)) == (typed, 1)


def test_examples_are_found_by_their_words():
    assert [value for _, value in examples(t, "Explod")] == ["Explod", "2d6!>=15"]


def test_nothing_is_offered_in_place_of_a_text_too_long_to_offer():
    assert examples(t, "d6+" * 40) == []
