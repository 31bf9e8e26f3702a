import datetime
import io
from fractions import Fraction

import pytest
from PIL import Image, ImageChops, ImageDraw

from bot.game.progress import LONGEST_TIME
from bot.game.results import Line
from bot.present.chance import d7
from bot.present.chance.odds import odds_reply
from bot.present.chance.prob import prob_reply, read_query
from bot.present.drawing.canvas import AMBER, FELT, INK, WHITE
from bot.present.drawing.lettering import font
from bot.present.drawing.pictures import dice_picture
from bot.present.drawing.podium import podium_picture
from bot.present.drawing.progress import progress_chart
from bot.present.language import LANGUAGES, language
from solver import Level
from solver.puzzle import TARGETS, Puzzle, Rules

ENGLISH = language("en")


def opened(data):
    return Image.open(io.BytesIO(data), formats=["PNG"]).convert("RGB")


def blobs(picture, colour):
    """How many separate patches of a colour there are, on a coarse grid."""
    coarse = picture.resize((picture.width // 4, picture.height // 4), Image.Resampling.NEAREST)
    count = 0
    for y in range(coarse.height):
        for x in range(coarse.width):
            if coarse.getpixel((x, y)) == colour:
                ImageDraw.floodfill(coarse, (x, y), (255, 0, 0))
                count += 1
    return count


@pytest.mark.parametrize("dice", [(1, 2, 3, 4, 5), (2, 2, 4, 6, 6)])
def test_each_white_die_shows_its_pips(dice):
    picture = opened(dice_picture(Puzzle(dice, 23)))
    fifth = picture.width // 5
    pips = [
        blobs(picture.crop((left + 8, 0, left + fifth - 8, picture.height // 2)), INK)
        for left in (14, 158, 302, 446, 590)
    ]
    assert tuple(pips) == dice


def test_every_target_has_a_small_picture_of_its_own():
    pictures = {dice_picture(Puzzle((2, 3, 4, 5, 6), target)) for target in TARGETS}
    assert len(pictures) == 36
    assert max(map(len, pictures)) < 40_000


def test_the_target_stands_on_a_plate_of_its_own_in_the_middle():
    one, other = (opened(dice_picture(Puzzle((2, 2, 4, 5, 6), target))) for target in (23, 46))
    left, top, right, bottom = ImageChops.difference(one, other).crop((240, 0, 752, 360)).getbbox()
    around = [(240 + (left + right) // 2, y) for y in (top - 8, bottom + 8)]
    assert [one.getpixel(point) for point in around] == [AMBER, AMBER]


def test_dice_lie_on_their_own_background_whatever_the_theme():
    picture = opened(dice_picture(Puzzle((2, 2, 4, 5, 6), 23)))
    assert {colour for _, colour in sorted(picture.getcolors())[-4:]} == {AMBER, FELT, INK, WHITE}
    assert picture.getpixel((0, 0)) == FELT


def chart(*seconds, t=ENGLISH, name="Ann"):
    mondays = (datetime.date(2026, 1, 5) + datetime.timedelta(weeks=n) for n in range(len(seconds)))
    weeks = [(monday, 1000 * time) for monday, time in zip(mondays, seconds, strict=True)]
    return opened(progress_chart(t, name, {Level.HARD: weeks}, {}))


def line_height(picture, x):
    column = [picture.getpixel((x, y)) for y in range(130, picture.height)]
    return -next(y for y, (red, _, blue) in enumerate(column) if red > blue + 100)


def test_the_line_falls_as_a_player_gets_quicker():
    picture = chart(60, 40, 10)
    assert line_height(picture, 150) > line_height(picture, 400) > line_height(picture, 700)


@pytest.mark.parametrize("seconds", [(0, 0), (1, LONGEST_TIME // 1000), range(12)])
def test_any_history_is_drawn_inside_the_chart(seconds):
    plot = chart(*seconds).crop((0, 80, 800, 566))
    inside = plot.point(lambda channel: 255 * (channel < 200)).getbbox()
    assert min(inside) > 0 and inside[2] < plot.width and inside[3] < plot.height


def podium(name, t=ENGLISH):
    return podium_picture(t, 1, [Line(1, 1, name, 12, False)])


@pytest.fixture
def written(monkeypatch):
    """The text that is drawn. Drawing a missing character's box, or off the edge, fails."""
    texts, draw, letters = [], ImageDraw.ImageDraw.text, font(16)
    box = list(letters.getmask("\uffff"))

    def text(pen, xy, words, fill, font, anchor, **options):
        assert [each for each in words if list(letters.getmask(each)) == box] == []
        left, top, right, bottom = pen.textbbox(xy, words, font, anchor)
        assert min(left, top) >= 0 and right <= pen.im.size[0] and bottom <= pen.im.size[1], words
        texts.append(words)
        draw(pen, xy, words, fill, font, anchor, **options)

    monkeypatch.setattr(ImageDraw.ImageDraw, "text", text)
    return texts


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("髙橋 さくら", "髙橋 さくら"),
        ("Zoe\u0308 👨‍👩‍👧🇯🇵", "Zoë"),
        ("김민준\nЖеня", "김민준 Женя"),
        ("Łukasz", "Lukasz"),
    ],
)
def test_a_podium_shows_a_name_without_what_the_font_lacks(name, shown, written):
    podium(name)
    assert written == [shown, "12", "Jamaica: season 1", "Final points"]


@pytest.mark.parametrize("name", ["สมชาย", "🎲🎲"])
def test_a_name_that_cannot_be_drawn_is_left_out_rather_than_shown_as_boxes(name, written):
    podium(name)
    assert written == ["12", "Jamaica: season 1", "Final points"]


def test_the_progress_chart_says_whose_it_is_however_long_the_name(written):
    chart(9, 5, name="さくら" + "あ" * 29)
    assert written[-2] == "Jamaica: typical time to solve"
    assert written[-1].startswith("さくら")


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_picture_names_itself_and_its_axes_in_the_readers_language(
    code, written, monkeypatch
):
    monkeypatch.setattr(d7, "CHECK_CALLS", 700)
    t = language(code)

    def names(*words):
        missing = {t(word) for word in words} - {text.strip("↓→ ") for text in written}
        written.clear()
        return not missing

    podium("Ann", t)
    assert names("Final points")
    chart(9, 5, t=t)
    assert names("Seconds", "Week, by its Monday (month-day)", "Hard")
    for query in ("2d6 * 3 / 2 - 1 >= 4", "2d6! vs d12"):
        prob_reply(t, read_query(t, query, None))
        assert names("Total", "Chance")
    d7.check_reply(t, "recycle", 1)
    assert names("A d7 by recycling", "Face", "Share of the rolls")
    for fractions in (False, True):
        odds_reply(t, dict.fromkeys(TARGETS, Fraction(1)), Rules(fractions), None)
        assert names("Jamaica: rolls that can be solved", "Black die: tens", "Black die: units")
