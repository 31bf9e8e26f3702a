"""The picture of a roll.

A picture is made for every roll, so each face is drawn once and kept, in the colours of one
small palette. A roll is then only pasted together and compressed. Its numerals are in the small
font that Pillow carries, so that dealing a roll never opens the large one of the other pictures.
"""

from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageFont

from bot.present.drawing.canvas import AMBER, FELT, INK, OVERSAMPLING, WHITE, Colour, mix, png
from bot.present.drawing.faces import CORNER_RADIUS, NUMERAL_SIZE, PIP_STEP, PIPS, black_dice
from solver.puzzle import Puzzle

#: In pixels.
_DIE, _GAP, _MARGIN = 128, 16, 24
_SMALL_DIE, _ARROW_HEIGHT, _TARGET_WIDTH = 88, 56, 2 * _DIE + _GAP
#: The side of a die while it is being drawn, before it is scaled down.
_LARGE = _DIE * OVERSAMPLING
#: As shares of a die's side. The one pip of a 1 is larger, as on Japanese dice.
_PIP_RADIUS, _LONE_PIP_RADIUS, _NUMERAL_BASELINE = 0.098, 0.14, 0.715
_BULLSEYE_RADII = (0.33, 0.265, 0.2, 0.135, 0.07)
_TARGET_CENTRE, _TARGET_BASELINE = 1.42, 0.8
_TARGET_SIZE = round(_LARGE * 0.86)
#: The font has no bold, so characters are thickened with an outline this wide.
_TARGET_OUTLINE, _NUMERAL_OUTLINE = _LARGE // 50, _LARGE // 80
_SHADES_IN_A_BLEND = 12

# The four colours, and the blends along their edges. Dice lie on felt because neither white
# nor black dice would stand out on both of Discord's themes.
_PALETTE = bytes(
    channel
    for start, end in ((FELT, WHITE), (FELT, INK), (INK, WHITE), (FELT, AMBER), (INK, AMBER))
    for step in range(_SHADES_IN_A_BLEND)
    for channel in mix(start, end, step / (_SHADES_IN_A_BLEND - 1))
)


def dice_picture(puzzle: Puzzle) -> bytes:
    """A PNG of the white dice, with an arrow down to the target. Two rows suit a phone.

    The black dice stand aside, with no signs between them: `20 + 3 = 23` would read as a sum that
    has been solved already. There are no words, so that one picture serves every language.
    """
    width = len(puzzle.dice) * (_DIE + _GAP) - _GAP + 2 * _MARGIN
    second_row = _MARGIN + _DIE + _ARROW_HEIGHT
    picture = Image.new("P", (width, second_row + _DIE + _MARGIN))
    picture.putpalette(_PALETTE)
    for index, face in enumerate(puzzle.dice):
        picture.paste(_white_die(face), (_MARGIN + index * (_DIE + _GAP), _MARGIN))
    picture.paste(_arrow(), ((width - _ARROW_HEIGHT) // 2, _MARGIN + _DIE))
    picture.paste(_target(puzzle.target), ((width - _TARGET_WIDTH) // 2, second_row))
    for index, face in enumerate(black_dice(puzzle.target)):
        left = _MARGIN + index * (_SMALL_DIE + _GAP // 2)
        picture.paste(_black_die(face), (left, second_row + (_DIE - _SMALL_DIE) // 2))
    return png(picture, compression=2)


@cache
def _arrow() -> Image.Image:
    side = _ARROW_HEIGHT * OVERSAMPLING
    large = Image.new("RGB", (side, side), FELT)
    # Its right half, as shares of the tile's side: across from the middle, and down.
    half = ((0.13, 0.15), (0.13, 0.45), (0.42, 0.45), (0, 0.88))
    outline = [*half, *((-x, y) for x, y in reversed(half))]
    ImageDraw.Draw(large).polygon([(side * (0.5 + x), side * y) for x, y in outline], AMBER)
    return _sprite(large)


@lru_cache(maxsize=36)
def _target(target: int) -> Image.Image:
    """A bullseye and the number, on a plate that cannot be taken for a die."""
    large = Image.new("RGB", (_TARGET_WIDTH * OVERSAMPLING, _LARGE), FELT)
    pen, middle = ImageDraw.Draw(large), _LARGE / 2
    pen.rounded_rectangle((0, 0, large.width - 1, _LARGE - 1), middle, fill=AMBER)
    for ring, radius in enumerate(_BULLSEYE_RADII):
        pen.circle((middle, middle), _LARGE * radius, fill=AMBER if ring % 2 else INK)
    baseline = (_LARGE * _TARGET_CENTRE, _LARGE * _TARGET_BASELINE)
    numerals = ImageFont.load_default(_TARGET_SIZE)
    pen.text(baseline, str(target), INK, numerals, anchor="ms", stroke_width=_TARGET_OUTLINE)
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
    numerals = ImageFont.load_default(round(_LARGE * NUMERAL_SIZE))
    pen.text(baseline, str(face), WHITE, numerals, anchor="ms", stroke_width=_NUMERAL_OUTLINE)
    return _sprite(die.resize((_SMALL_DIE * OVERSAMPLING,) * 2))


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
