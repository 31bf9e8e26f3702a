"""A right-to-left name must not reorder the rank and points beside it."""

import csv

import pytest

from bot.game.results import Line, Podium, SeasonScore
from bot.present.admin.export import Sheet
from bot.present.boards import podium
from bot.present.drawing.podium import podium_picture
from bot.present.language import language
from bot.present.markdown import escape, plain

HEBREW, ARABIC, ARABIC_DIGITS = "\u05d3\u05df", "\u0639\u0644\u064a", "\u0661\u0662"


@pytest.mark.parametrize("name", [HEBREW, ARABIC, f"Dan {HEBREW} 2", ARABIC_DIGITS, "Dan\u200f"])
def test_it_is_isolated_in_a_message_but_not_in_a_terminal(name):
    assert escape(name) == f"\u2068{name}\u2069"
    assert plain(f"**{escape(name)}** 3") == f"{name} 3"


@pytest.mark.parametrize("name", ["Alice", "さくら", "Zoë 🎲", "42", ""])
def test_any_other_name_is_unchanged(name):
    assert escape(name) == name


def test_a_name_cannot_end_its_own_isolation():
    assert escape(f"\u2069\u202e{HEBREW}\u2067") == f"\u2068  {HEBREW} \u2069"


def test_one_that_is_cut_short_is_still_isolated_whole():
    report = Podium(1, [Line(1, 7, HEBREW * 16, 5, False)], {})
    assert f"**\u2068{(HEBREW * 16)[:19]}…\u2069** · 5" in podium(language("en"), report).text


def test_the_podiums_picture_leaves_it_to_the_text():
    named, nameless = ([Line(1, 7, name, 5, False)] for name in (f"{ARABIC} 12", ""))
    assert podium_picture(language("en"), 1, named) == podium_picture(language("en"), 1, nameless)


def test_a_spreadsheet_gets_it_exactly_since_a_cell_isolates_it():
    sheet = Sheet(language("en"))
    sheet.add([SeasonScore(1, HEBREW, 7, 5, 0, None, None)])
    assert next(csv.reader([sheet.pieces[0].decode()]))[:2] == ["1", HEBREW]
