"""The picture of a season's top three."""

from collections.abc import Sequence

from PIL import Image, ImageDraw

from bot.game.results import Line
from bot.present.drawing.canvas import INK, WHITE, Colour, framed_drawing
from bot.present.drawing.faces import PIP_STEP, PIPS
from bot.present.drawing.lettering import drawable, fitted, font
from bot.present.language import Language

# Lengths are in pixels of a drawing that is twice the size of the picture.
_WIDTH, _HEIGHT = 1_600, 780
_BLOCK_WIDTH, _BLOCK_GAP, _CORNER_RADIUS = 496, 20, 32
_DIE, _DIE_GAP, _DIE_OUTLINE, _PIP_RADIUS, _LONE_PIP_RADIUS = 192, 12, 8, 19, 27
#: From a block's top down to the middle of its name, of its points, and of points with no name.
_NAME_DROP, _POINTS_DROP, _POINTS_ALONE_DROP = 80, 200, 130
_POINTS_SIZE = 96
#: A name gets the largest of these sizes at which it fits, and is shortened if it fits at none.
_NAME_SIZES, _NAME_ROOM = (72, 60, 48), _BLOCK_WIDTH - 30

#: By rank.
_BLOCK_HEIGHTS = {1: 500, 2: 400, 3: 320}
_METALS: dict[int, Colour] = {1: (247, 200, 62), 2: (214, 220, 226), 3: (214, 148, 92)}
#: Where the first, second and third stand, in blocks to the right of the middle.
_COLUMNS = (0, -1, 1)


def podium_picture(t: Language, season: int, lines: Sequence[Line]) -> bytes:
    """A PNG with the winner in the middle. Each stands as a die that shows their rank."""
    large = Image.new("RGB", (_WIDTH, _HEIGHT), WHITE)
    pen = ImageDraw.Draw(large)
    # A result can have gaps, where a player has since been barred or has deleted their data.
    on_a_block = [line for line in lines if line.rank in _BLOCK_HEIGHTS]
    for line, column in zip(on_a_block, _COLUMNS, strict=False):
        _draw_player(pen, line, _WIDTH // 2 + column * (_BLOCK_WIDTH + _BLOCK_GAP))
    return framed_drawing(large, t("Jamaica: season {number}", number=season), t("Final points"))


def _draw_player(pen: ImageDraw.ImageDraw, line: Line, x: int) -> None:
    top = _HEIGHT - _BLOCK_HEIGHTS[line.rank]
    # The block runs off the bottom of the picture, so that only its top corners are round.
    block = (x - _BLOCK_WIDTH // 2, top, x + _BLOCK_WIDTH // 2, _HEIGHT + _CORNER_RADIUS)
    pen.rounded_rectangle(block, _CORNER_RADIUS, _METALS[line.rank])
    _draw_die(pen, x, top - _DIE_GAP - _DIE // 2, face=line.rank)
    if name := drawable(line.name):
        _write_name(pen, x, top + _NAME_DROP, name)
    y = top + (_POINTS_DROP if name else _POINTS_ALONE_DROP)
    pen.text((x, y), f"{line.value:,}", INK, font(_POINTS_SIZE), "mm", stroke_width=1)


def _draw_die(pen: ImageDraw.ImageDraw, x: int, y: int, face: int) -> None:
    """Centred on `x` and `y`."""
    half, step = _DIE // 2, round(_DIE * PIP_STEP)
    corners = (x - half, y - half, x + half, y + half)
    pen.rounded_rectangle(corners, _CORNER_RADIUS, WHITE, INK, _DIE_OUTLINE)
    radius = _LONE_PIP_RADIUS if face == 1 else _PIP_RADIUS
    for across, down in PIPS[face]:
        pen.circle((x + step * across, y + step * down), radius, INK)


def _write_name(pen: ImageDraw.ImageDraw, x: int, y: int, name: str) -> None:
    for letters in map(font, _NAME_SIZES):
        if letters.getlength(name) <= _NAME_ROOM:
            break
    pen.text((x, y), fitted(name, letters, _NAME_ROOM), INK, letters, "mm", stroke_width=0.6)
