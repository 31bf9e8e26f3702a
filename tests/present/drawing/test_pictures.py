import datetime
import io

import pytest
from PIL import Image, ImageDraw

from bot.present.drawing.canvas import FELT, INK, WHITE
from bot.present.drawing.pictures import dice_picture, progress_chart
from solver.puzzle import TARGETS, Puzzle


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


def test_dice_lie_on_their_own_background_whatever_the_theme():
    picture = opened(dice_picture(Puzzle((2, 2, 4, 5, 6), 23)))
    assert {colour for _, colour in sorted(picture.getcolors())[-3:]} == {FELT, INK, WHITE}
    assert picture.getpixel((0, 0)) == FELT


def chart(*points):
    first = datetime.date(2026, 1, 1)
    return opened(progress_chart([(first + datetime.timedelta(d), total) for d, total in points]))


def line_height(picture, x):
    greens = [y for y in range(picture.height) if picture.getpixel((x, y))[0] < 100]
    return picture.height - greens[0]


def test_the_chart_stays_level_over_a_gap_and_then_rises():
    picture = chart((0, 10), (10, 40), (20, 41))
    assert line_height(picture, 150) == line_height(picture, 350) < line_height(picture, 500)


@pytest.mark.parametrize(
    "points",
    [
        [(0, 0)],
        [(0, -5), (1, -70)],
        [(0, 1), (3_000, 2_000_000_000)],
        [(day, day * day) for day in range(90)],
    ],
)
def test_any_history_is_drawn_inside_the_chart(points):
    picture = chart(*points)
    inside = picture.point(lambda channel: 255 * (channel < 200)).getbbox()
    assert min(inside) > 0
    assert inside[2] < picture.width
    assert inside[3] < picture.height
