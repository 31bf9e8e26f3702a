"""Charts of chances: bars, two panels of bars, and two curves."""

from collections.abc import Iterator, Sequence
from itertools import count, groupby
from math import ceil, floor, log10
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.present.drawing.canvas import (
    AMBER,
    BAND_HEIGHT,
    FELT,
    INK,
    OVERSAMPLING,
    WHITE,
    Colour,
    framed,
    mix,
    png,
)
from bot.present.drawing.lettering import fitted, font

_WIDTH, _HEIGHT, _MARGIN = 800, 570, 20
_BOTTOM = _HEIGHT - 94
_FONT_SIZE = 28  # A phone shows the picture at under half size.
_LINE_HEIGHT = 38
_THINNEST, _POINTER = 3, 13
_CURVE_WIDTH, _DOT, _MOST_DOTS = 5, 7, 40

_GRID = mix(WHITE, INK, 0.15)
_TINT = mix(WHITE, AMBER, 0.2)
# A thin line of plain amber would be too pale on white.
_CURVES = (FELT, mix(AMBER, (255, 110, 0), 0.6))


class Column(NamedTuple):
    """A bar over some consecutive whole numbers, at the height of their average chance."""

    over: range
    chance: float
    marked: bool = False


class Series(NamedTuple):
    label: str
    columns: Sequence[Column]


class Captions(NamedTuple):
    """What a chart shows: the two ends of its band, and the names of its axes."""

    title: str
    answer: str
    across: str
    up: str


def _captioned(captions: Captions, top: int) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    """A framed picture with its axes named, for plots that start at the height `top`."""
    picture, pen = framed((_WIDTH, _HEIGHT), captions.title, captions.answer)
    letters = font(_FONT_SIZE)
    pen.text((_MARGIN, top + 4), captions.up, INK, letters, "ls")
    pen.text((_WIDTH // 2 + _MARGIN, _HEIGHT - 14), captions.across, INK, letters, "ms")
    return picture, pen


def bar_chart(captions: Captions, columns: Sequence[Column]) -> bytes:
    top = BAND_HEIGHT + _LINE_HEIGHT
    picture, pen = _captioned(captions, top)
    _Plot(pen, columns, _MARGIN, _WIDTH - _MARGIN, top).draw()
    return png(picture, compression=3)


def paired_charts(captions: Captions, left: Series, right: Series) -> bytes:
    """Two charts side by side, each with a line at the height of an equal share."""
    top = BAND_HEIGHT + 2 * _LINE_HEIGHT
    picture, pen = _captioned(captions, top)
    middle = _WIDTH * 9 // 20
    for (label, columns), start, stop in ((left, 0, middle), (right, middle, _WIDTH)):
        centre = ((start + stop) // 2 + _MARGIN, BAND_HEIGHT + 28)
        pen.text(centre, label, INK, font(_FONT_SIZE), "mm", stroke_width=0.5)
        plot = _Plot(pen, columns, start + _MARGIN, stop - _MARGIN, top)
        plot.draw()
        plot.rule(1 / len(columns), AMBER, 4)
    return png(picture, compression=3)


def curves(captions: Captions, first: Series, second: Series) -> bytes:
    """Two distributions on the same axes, under a key."""
    top, letters = BAND_HEIGHT + 3 * _LINE_HEIGHT + 8, font(_FONT_SIZE)
    picture, pen = _captioned(captions, top)
    everything = [*first.columns, *second.columns]
    plot = _Plot(pen, everything, _MARGIN, _WIDTH - _MARGIN, top)
    plot.grid()
    plot.axis()
    for row, ((label, columns), colour) in enumerate(zip((first, second), _CURVES, strict=True)):
        y, indent = BAND_HEIGHT + 30 + row * _LINE_HEIGHT, _MARGIN + 52
        pen.rounded_rectangle((_MARGIN, y - 7, indent - 12, y + 7), 7, colour)
        text = fitted(label, letters, _WIDTH - _MARGIN - indent)
        pen.text((indent, y - 2), text, INK, letters, "lm")
        picture.paste(colour, mask=_curve([plot.top_of(column) for column in columns]))
    return png(picture, compression=3)


def _curve(points: Sequence[tuple[int, int]]) -> Image.Image:
    """A smooth-edged mask of a line through the points."""
    mask = Image.new("L", (_WIDTH * OVERSAMPLING, _HEIGHT * OVERSAMPLING))
    pen, large = ImageDraw.Draw(mask), [(x * OVERSAMPLING, y * OVERSAMPLING) for x, y in points]
    pen.line(large, 255, _CURVE_WIDTH * OVERSAMPLING)
    radius = OVERSAMPLING * (_DOT if len(points) <= _MOST_DOTS else _CURVE_WIDTH // 2)
    for x, y in large:
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), 255)
    return mask.reduce(OVERSAMPLING)


class _Plot:
    def __init__(
        self, pen: ImageDraw.ImageDraw, columns: Sequence[Column], left: int, right: int, top: int
    ) -> None:
        self._pen, self._columns, self._font = pen, columns, font(_FONT_SIZE)
        self._top = top + 34
        self._numbers = range(min(c.over.start for c in columns), max(c.over.stop for c in columns))
        self._peak = max(column.chance for column in columns)
        self._gridlines = _gridlines(self._peak)
        self._left = left + 12 + max(map(self._width, self._gridlines.values()))
        self._widest = max(self._width(str(n)) for n in (self._numbers[0], self._numbers[-1]))
        # Leave room for the last label on the axis, which is centred on its bar and may stick out.
        self._right = right - max(0, self._widest // 2 - _MARGIN + 4)

    def draw(self) -> None:
        runs = [list(run) for marked, run in groupby(self._columns, lambda c: c.marked) if marked]
        for run in runs:
            self._band(run)
        self.grid()
        # Marked bars go last, so that a thin one is not painted over.
        for column in sorted(self._columns, key=lambda column: column.marked):
            self._bar(column)
        for run in runs:
            self._point_at_if_thin(run)
        self.axis()

    def grid(self) -> None:
        for chance, label in self._gridlines.items():
            self.rule(chance, _GRID)
            self._pen.text((self._left - 12, self._y(chance)), label, INK, self._font, "rm")

    def top_of(self, column: Column) -> tuple[int, int]:
        return self._x((column.over.start + column.over.stop) / 2), self._y(column.chance)

    def rule(self, chance: float, colour: Colour, width: int = 2) -> None:
        y = self._y(chance)
        self._pen.line((self._left, y, self._right, y), colour, width)

    def _band(self, run: Sequence[Column]) -> None:
        """Tint the background of marked bars, since very unlikely ones are too short to be seen."""
        left, right = self._span(range(run[0].over.start, run[-1].over.stop), _THINNEST)
        self._pen.rectangle((left, self._top - 14, right, _BOTTOM), _TINT)
        self._pen.rectangle((left, _BOTTOM + 3, right, _BOTTOM + 9), AMBER)

    def _point_at_if_thin(self, run: Sequence[Column]) -> None:
        left, right = self._x(run[0].over.start), self._x(run[-1].over.stop)
        if right - left < _POINTER:
            x, y = (left + right) // 2, self._y(max(column.chance for column in run)) - 4
            corners = [(x, y), (x - _POINTER, y - 2 * _POINTER), (x + _POINTER, y - 2 * _POINTER)]
            self._pen.polygon(corners, AMBER, INK)

    def _bar(self, column: Column) -> None:
        if column.chance:
            left, right = self._span(column.over, _THINNEST if column.marked else 1)
            top = min(self._y(column.chance), _BOTTOM - 1)
            self._pen.rectangle((left, top, right, _BOTTOM), AMBER if column.marked else FELT)

    def axis(self) -> None:
        numbers = self._numbers
        pitch = (self._right - self._left) / len(numbers)
        room = self._widest + _FONT_SIZE / 2
        step = next(int(step) for step in _round_steps(0) if step * pitch >= room)
        for number in range(ceil(numbers.start / step) * step, numbers.stop, step):
            x = self._x(number + 0.5)
            self._pen.line((x, _BOTTOM + 1, x, _BOTTOM + 13), INK, 2)
            self._pen.text((x, _BOTTOM + 20), str(number), INK, self._font, "mt")

    def _span(self, over: range, thinnest: int) -> tuple[int, int]:
        pitch = (self._right - self._left) / len(self._columns)
        gap = round(pitch / 14) if pitch >= 8 else 0
        left, right = self._x(over.start) + gap, self._x(over.stop) - gap - 1
        return left, max(right, left + thinnest - 1)

    def _x(self, number: float) -> int:
        share = (number - self._numbers.start) / len(self._numbers)
        return round(self._left + share * (self._right - self._left))

    def _y(self, chance: float) -> int:
        return round(_BOTTOM - chance / self._peak * (_BOTTOM - self._top))

    def _width(self, label: str) -> int:
        return ceil(self._font.getlength(label))


def _gridlines(peak: float) -> dict[float, str]:
    """Up to six round chances from 0 to `peak` at which to draw a line, with their labels."""
    # The extra 1% gives a line at a round figure that the tallest bar only just misses.
    top = 100 * peak * 1.01
    step = next(step for step in _round_steps(floor(log10(top)) - 1) if top / step < 5.5)
    decimals = max(0, -floor(log10(step) + 1e-9))
    return {
        i * step / 100: f"{i * step:.{decimals if i else 0}f}%" for i in range(int(top / step) + 1)
    }


def _round_steps(exponent: int) -> Iterator[float]:
    """1, 2, 5, 10, 20, ... times ten to the `exponent`."""
    return (digit * 10.0**power for power in count(exponent) for digit in (1, 2, 5))
