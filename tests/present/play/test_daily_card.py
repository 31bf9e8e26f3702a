from datetime import date

import pytest

from bot.game.daily_card import MOST_REMINDERS
from bot.game.results import Achievement, Card, Daily, Line, Recap, WeekRecap
from bot.present.language import LANGUAGES, language
from bot.present.play.daily_card import card
from bot.present.reply import fits
from solver import Puzzle, Rules


def fullest(name, reminders):
    fastest = [Line(rank, rank, name, 3_599_000, False) for rank in range(1, 6)]
    many = Achievement(1_000, [name] * 1_000)
    yesterday = Daily(9_998, date(2025, 3, 9), Puzzle((2, 2, 4, 5, 6), 23), Rules())
    solutions = [("((4 × (6 − 2)) + 2) + 5", 9_999), ("2 × 6 + 2 + 4 + 5", 1)]
    return Card(
        9_999,
        "en",
        solvers=100_000,
        fastest=fastest,
        milestones=[many] * 9,
        day_before=Recap(yesterday, 100_000, fastest[0], solutions, run=9_998),
        week_before=WeekRecap(many, many, many),
        reminded=[2**63 - n for n in range(1, reminders + 1)],
        role=2**63,
        is_new=True,
    )


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize("letter", ["a", "*", "🎲", "あ", "א", "@"])
def test_recaps_are_cut_to_fit_and_no_mention_or_fastest_player_is(code, letter):
    for reminders in range(MOST_REMINDERS + 1):
        reply = card(language(code), fullest(letter * 32, reminders))
        *lines, mentions = reply.text.splitlines()
        assert fits(reply.text) and lines[7].startswith("`5.`")
        assert mentions.count("<@") == len(reply.pings) + 1 == reminders + 1
        assert not any(
            line.startswith("### ") and after.startswith(("### ", "-# "))
            for line, after in zip(lines, [*lines[1:], mentions], strict=True)
        )


def test_nothing_is_cut_that_fits():
    text = card(language("en"), fullest("Ann", 20)).text
    assert "9998 days in a row" in text and "Longest streak" in text
