from itertools import cycle

import pytest

from bot.present.chance import d7
from bot.present.language import language
from bot.present.reply import MAX_TEXT, Problem
from solver.sampling import distcheck

t = language("en")


def test_rejected_pairs_are_shown_and_paid_for():
    text = d7.rolls_reply(t, 2, "rejection", iter([5, 5, 2, 3, 5, 1]).__next__).text
    assert "**3 7**" in text
    assert "5,5→x 2,3→3 5,1→7" in text
    assert "Spent 6 d5 rolls, 3 for each d7." in text


def test_recycling_shows_what_each_roll_drew():
    text = d7.rolls_reply(t, 2, "recycle", iter([1, 3, 4]).__next__).text
    assert "13→3 4→4" in text
    assert "Spent 3 d5 rolls, 1.5 for each d7." in text


@pytest.mark.parametrize("method", d7.METHODS)
def test_a_hundred_very_unlucky_rolls_fit_a_message(method):
    text = d7.rolls_reply(t, 100, method, cycle([5] * 40 + [1, 1]).__next__).text
    assert len(text) <= MAX_TEXT
    assert len(text.splitlines()[0].split()) == 101
    assert ("more did not fit" in text) == (method == "rejection")


@pytest.mark.parametrize(("count", "method"), [(0, "rejection"), (101, "recycle"), (1, "magic")])
def test_a_bad_count_or_method_is_refused(count, method):
    with pytest.raises(Problem, match="Choose"):
        d7.rolls_reply(t, count, method, lambda: 1)


def test_the_full_check_passes_both_dice_with_a_chart():
    reply = d7.check_reply(t, "rejection", seed=1)
    for words in ("1,000,000 rolls", "within 1%", "The d5 passes", "The d7 passes", "p = 0."):
        assert words in reply.text
    assert "7  142,971  +0.08%" in reply.text
    assert reply.files[0].data.startswith(b"\x89PNG")


def test_a_short_check_goes_by_chi_squared_and_says_so():
    noisy = distcheck(iter([1] * 52 + [2] * 48).__next__, 100, 1)
    loaded = distcheck(cycle([1, 1, 1, 2, 3]).__next__, 100, 1)
    text = d7.check_text(t, "recycle", 100, (noisy, loaded))
    assert not noisy.passed
    for words in ("goes by chi-squared", "The d2 passes", "The d3 fails"):
        assert words in text
