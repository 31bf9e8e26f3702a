"""The picture of a roll.

A picture is made for every roll, so each face is drawn once and kept, in the colours of one
small palette. A roll is then only pasted together and compressed.
"""

from functools import cache, lru_cache

from PIL import Image, ImageDraw

from bot.present.drawing.canvas import FELT, INK, OVERSAMPLING, WHITE, Colour, font, mix, png
from bot.present.drawing.faces import PIPS, black_dice
from solver.puzzle import Puzzle

_DIE, _GAP, _MARGIN = 128, 16, 24
_LARGE = _DIE * OVERSAMPLING

# The three colours, and the blends along their edges. Dice lie on felt because neither white
# nor black dice would stand out on both of Discord's themes.
_PALETTE = bytes(
    channel
    for start, end in ((FELT, WHITE), (FELT, INK), (INK, WHITE))
    for step in range(12)
    for channel in mix(start, end, step / 11)
)


def dice_picture(puzzle: Puzzle) -> bytes:
    """A PNG of the white dice, above the sum that makes the target. Two rows suit a phone."""
    width = len(puzzle.dice) * (_DIE + _GAP) - _GAP + 2 * _MARGIN
    picture = Image.new("P", (width, 2 * _DIE + 3 * _MARGIN))
    picture.putpalette(_PALETTE)
    tens, units = black_dice(puzzle.target)
    white = [_white_die(face) for face in puzzle.dice]
    black = [_black_die(tens), _sign("+"), _black_die(units), _sign("="), _target(puzzle.target)]
    for index, row in enumerate((white, black)):
        left = (width - sum(part.width + _GAP for part in row) + _GAP) // 2
        for part in row:
            picture.paste(part, (left, _MARGIN + index * (_DIE + _MARGIN)))
            left += part.width + _GAP
    return png(picture, compression=2)


@lru_cache(maxsize=2)
def _sign(sign: str) -> Image.Image:
    return _on_felt(sign, width=0.45, size=0.7)


@lru_cache(maxsize=36)
def _target(target: int) -> Image.Image:
    return _on_felt(str(target), width=1.4, size=1.12)


def _on_felt(text: str, *, width: float, size: float) -> Image.Image:
    """White characters, as high as a die. Their width and size are in dice too."""
    large = Image.new("RGB", (round(_DIE * width) * OVERSAMPLING, _LARGE), FELT)
    pen, letters, weight = ImageDraw.Draw(large), font(round(_LARGE * size)), _LARGE // 70
    left, top, right, bottom = pen.textbbox((0, 0), text, letters)
    corner = ((large.width - left - right) / 2, (large.height - top - bottom) / 2)
    pen.text(corner, text, WHITE, letters, stroke_width=weight)
    return _sprite(large)


@lru_cache(maxsize=6)
def _white_die(face: int) -> Image.Image:
    die, pen = _blank_die(WHITE)
    for x, y in PIPS[face]:
        centre = (_LARGE * (0.5 + 0.26 * x), _LARGE * (0.5 + 0.26 * y))
        pen.circle(centre, _LARGE * (0.14 if face == 1 else 0.098), fill=INK)
    return _sprite(die)


@lru_cache(maxsize=12)
def _black_die(face: int) -> Image.Image:
    die, pen = _blank_die(INK)
    baseline = (_LARGE / 2, _LARGE * 0.715)
    numerals = font(round(_LARGE * 0.62))
    pen.text(baseline, str(face), WHITE, numerals, anchor="ms", stroke_width=_LARGE // 80)
    return _sprite(die)


def _blank_die(colour: Colour) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    die = Image.new("RGB", (_LARGE, _LARGE), FELT)
    pen = ImageDraw.Draw(die)
    pen.rounded_rectangle((0, 0, _LARGE - 1, _LARGE - 1), _LARGE * 0.17, fill=colour)
    return die, pen


def _sprite(die: Image.Image) -> Image.Image:
    return die.reduce(OVERSAMPLING).quantize(palette=_palette(), dither=Image.Dither.NONE)


@cache
def _palette() -> Image.Image:
    holder = Image.new("P", (1, 1))
    holder.putpalette(_PALETTE)
    return holder
