"""The picture of a season's top three."""

from collections.abc import Sequence

from PIL import Image, ImageDraw

from bot.game.reports import Line
from bot.present.drawing.canvas import FELT, INK, WHITE, Colour, font, png
from bot.present.drawing.faces import PIPS

#: It is drawn at twice this size and scaled down, to smooth Pillow's jagged edges.
_WIDTH, _HEIGHT = 800, 560
_STEP, _DIE = 232, 96
#: By rank.
_HEIGHTS = {1: 250, 2: 200, 3: 160}
_METALS: dict[int, Colour] = {1: (247, 200, 62), 2: (214, 220, 226), 3: (214, 148, 92)}
_LONGEST_NAME = 13


def podium_picture(season: int, lines: Sequence[Line]) -> bytes:
    """A PNG with the winner in the middle. Each stands as a die that shows their rank."""
    picture = Image.new("RGB", (2 * _WIDTH, 2 * _HEIGHT), FELT)
    pen = ImageDraw.Draw(picture)
    pen.text(
        (_WIDTH, 100), f"Jamaica - Season {season}", WHITE, font(96), anchor="mm", stroke_width=1
    )
    for line, column in zip(lines, (0, -1, 1), strict=False):
        _step(pen, line, middle=_WIDTH + 2 * column * (_STEP + 12))
    return png(picture.reduce(2).quantize(96, Image.Quantize.MAXCOVERAGE))


def _step(pen: ImageDraw.ImageDraw, line: Line, middle: int) -> None:
    top = 2 * (_HEIGHT - _HEIGHTS[line.rank])
    pen.rounded_rectangle(
        (middle - _STEP, top, middle + _STEP, 2 * _HEIGHT + 40), 32, _METALS[line.rank]
    )
    centre = top - _DIE - 12
    pen.rounded_rectangle((middle - _DIE, centre - _DIE, middle + _DIE, centre + _DIE), 32, WHITE)
    for x, y in PIPS[line.rank]:
        pen.circle((middle + 50 * x, centre + 50 * y), 27 if line.rank == 1 else 19, INK)
    name = _drawable(line.name)
    if name:
        size = next(
            size
            for size in (68, 56, 44, 32)
            if font(size).getlength(name) < 2 * _STEP - 30 or size == 32
        )
        pen.text((middle, top + 80), name, INK, font(size), anchor="mm", stroke_width=1)
    pen.text(
        (middle, top + (200 if name else 130)),
        f"{line.value:,}",
        INK,
        font(96),
        anchor="mm",
        stroke_width=1,
    )


def _drawable(name: str) -> str:
    """The font has only Latin letters. A name with others is left to the message's text."""
    plain = "".join(letter for letter in name if letter.isascii() and letter.isprintable()).strip()
    if any(letter.isalnum() and not letter.isascii() for letter in name):
        return ""
    return plain if len(plain) <= _LONGEST_NAME else f"{plain[: _LONGEST_NAME - 1]}..."
