"""The picture of a roll.

A picture is made for every roll, so each face is drawn once and kept, in the colours of one
small palette. A roll is then only pasted together and compressed.
"""

from functools import cache, lru_cache

from PIL import Image, ImageDraw

from bot.present.drawing.canvas import FELT, INK, OVERSAMPLING, WHITE, Colour, font, mix, png
from bot.present.drawing.faces import CORNER_RADIUS, NUMERAL_SIZE, PIP_STEP, PIPS, black_dice
from solver.puzzle import Puzzle

#: In pixels.
_DIE, _GAP, _MARGIN = 128, 16, 24
#: The side of a die while it is being drawn, before it is scaled down.
_LARGE = _DIE * OVERSAMPLING
#: As shares of a die's side. The one pip of a 1 is larger, as on Japanese dice.
_PIP_RADIUS, _LONE_PIP_RADIUS, _NUMERAL_BASELINE = 0.098, 0.14, 0.715
#: The font has no bold, so characters are thickened with an outline this wide.
_SUM_OUTLINE, _NUMERAL_OUTLINE = _LARGE // 70, _LARGE // 80
_SHADES_IN_A_BLEND = 12

# The three colours, and the blends along their edges. Dice lie on felt because neither white
# nor black dice would stand out on both of Discord's themes.
_PALETTE = bytes(
    channel
    for start, end in ((FELT, WHITE), (FELT, INK), (INK, WHITE))
    for step in range(_SHADES_IN_A_BLEND)
    for channel in mix(start, end, step / (_SHADES_IN_A_BLEND - 1))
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
    """White characters on a tile as high as a die. Its `width` and their `size` are in dice."""
    large = Image.new("RGB", (round(_DIE * width) * OVERSAMPLING, _LARGE), FELT)
    pen, letters = ImageDraw.Draw(large), font(round(_LARGE * size))
    left, top, right, bottom = pen.textbbox((0, 0), text, letters)
    corner = ((large.width - left - right) / 2, (large.height - top - bottom) / 2)
    pen.text(corner, text, WHITE, letters, stroke_width=_SUM_OUTLINE)
    return _sprite(large)


@lru_cache(maxsize=6)
def _white_die(face: int) -> Image.Image:
    die, pen = _blank_die(WHITE)
    for x, y in PIPS[face]:
        centre = (_LARGE * (0.5 + PIP_STEP * x), _LARGE * (0.5 + PIP_STEP * y))
        pen.circle(centre, _LARGE * (_LONE_PIP_RADIUS if face == 1 else _PIP_RADIUS), fill=INK)
    return _sprite(die)


@lru_cache(maxsize=12)
def _black_die(face: int) -> Image.Image:
    die, pen = _blank_die(INK)
    baseline = (_LARGE / 2, _LARGE * _NUMERAL_BASELINE)
    numerals = font(round(_LARGE * NUMERAL_SIZE))
    pen.text(baseline, str(face), WHITE, numerals, anchor="ms", stroke_width=_NUMERAL_OUTLINE)
    return _sprite(die)


def _blank_die(colour: Colour) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    die = Image.new("RGB", (_LARGE, _LARGE), FELT)
    pen = ImageDraw.Draw(die)
    pen.rounded_rectangle((0, 0, _LARGE - 1, _LARGE - 1), _LARGE * CORNER_RADIUS, fill=colour)
    return die, pen


def _sprite(large: Image.Image) -> Image.Image:
    """Scaled down and put in the palette's colours, ready to be pasted."""
    return large.reduce(OVERSAMPLING).quantize(palette=_palette(), dither=Image.Dither.NONE)


@cache
def _palette() -> Image.Image:
    holder = Image.new("P", (1, 1))
    holder.putpalette(_PALETTE)
    return holder
