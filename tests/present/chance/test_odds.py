import io
from fractions import Fraction

from PIL import Image, ImageChops

from bot.present.chance.odds import odds_reply
from bot.present.drawing.canvas import BAND_HEIGHT
from bot.present.language import language
from solver.puzzle import TARGETS, Rules

#: Each target's chance in percent is the target itself.
CHANCES = {target: Fraction(target, 100) for target in TARGETS}


def reply(target=None, chances=CHANCES, fractions=False):
    return odds_reply(language("en"), chances, Rules(fractions=fractions), target)


def table(text):
    return text.split("```")[1].strip("\n").splitlines()


def test_the_overall_chance_is_the_mean_and_the_rules_are_stated():
    assert "**38.50%** of all rolls" in reply().text
    assert "must be whole" in reply().text
    assert "Fractions are allowed" in reply(fractions=True).text


def test_the_text_has_the_whole_table_and_fits_a_phone():
    rows = table(reply().text)
    assert [cell for row in rows[1:] for cell in row.split()[1:]] == [f"{n}.0" for n in TARGETS]
    assert {len(row) for row in rows} == {32}


def test_the_asked_target_is_marked_in_the_text_and_in_the_picture():
    asked = reply(25)
    assert "Target **25**: **25.00%**" in asked.text
    assert table(asked.text)[2] == "20 21.0 22.0 23.0 24.0>25.0 26.0"
    marked, bare = (Image.open(io.BytesIO(r.files[0].data)).convert("L") for r in (asked, reply()))
    changed = ImageChops.difference(marked, bare).point(lambda shade: 255 * (shade > 60))
    left, top, right, bottom = changed.getbbox()
    row = (top + bottom - 2 * BAND_HEIGHT) * 3 // (bare.height - BAND_HEIGHT)
    assert ((left + right) * 3 // bare.width, row) == (4, 1)
    assert asked.files[0].alt


def test_only_a_certainty_is_shown_as_100_percent():
    nearly = reply(11, dict.fromkeys(TARGETS, Fraction(999_999, 1_000_000))).text
    assert "99.99%" in nearly
    assert "100" not in nearly
    assert "**100.00%**" in reply(chances=dict.fromkeys(TARGETS, Fraction(1))).text
