"""Bar charts. Each is drawn on its own dark card, so that it reads the same in either theme."""

from collections.abc import Iterator, Sequence
from itertools import count, groupby
from math import ceil, floor, log10
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.present.drawing.canvas import Colour, font, mix, png

_WIDTH, _HEIGHT, _MARGIN = 800, 420, 20
_TOP, _BOTTOM = 34, _HEIGHT - 58
_FONT_SIZE = 28  # A phone shows the picture at under half size.
_THINNEST, _POINTER = 3, 13

_CARD: Colour = (32, 35, 42)
_GRID: Colour = (66, 71, 82)
_LABEL: Colour = (226, 229, 235)
# Blue and amber differ in lightness too, so they stay apart for the colour-blind.
_PLAIN: Colour = (84, 130, 196)
_MARKED: Colour = (255, 190, 60)
_BAND = mix(_CARD, _MARKED, 0.14)


class Column(NamedTuple):
    """A bar over some consecutive whole numbers, at the height of their average chance."""

    over: range
    chance: float
    marked: bool = False


def bar_chart(columns: Sequence[Column]) -> bytes:
    picture = Image.new("RGB", (_WIDTH, _HEIGHT), _CARD)
    _Plot(ImageDraw.Draw(picture), columns, _MARGIN, _WIDTH - _MARGIN).draw()
    return png(picture, compression=3)


def paired_charts(left: Sequence[Column], right: Sequence[Column]) -> bytes:
    """Two charts side by side, each with a line at the height of an equal share."""
    picture = Image.new("RGB", (_WIDTH, _HEIGHT), _CARD)
    middle = _WIDTH * 9 // 20
    for columns, start, stop in ((left, 0, middle), (right, middle, _WIDTH)):
        plot = _Plot(ImageDraw.Draw(picture), columns, start + _MARGIN, stop - _MARGIN)
        plot.draw()
        plot.rule(1 / len(columns), _MARKED)
    return png(picture, compression=3)


class _Plot:
    def __init__(
        self, pen: ImageDraw.ImageDraw, columns: Sequence[Column], left: int, right: int
    ) -> None:
        self._pen, self._columns, self._font = pen, columns, font(_FONT_SIZE)
        self._numbers = range(columns[0].over.start, columns[-1].over.stop)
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
        for chance, label in self._gridlines.items():
            self.rule(chance, _GRID)
            self._pen.text((self._left - 12, self._y(chance)), label, _LABEL, self._font, "rm")
        # Marked bars go last, so that a thin one is not painted over.
        for column in sorted(self._columns, key=lambda column: column.marked):
            self._bar(column)
        for run in runs:
            self._point_at_if_thin(run)
        self._axis()

    def rule(self, chance: float, colour: Colour) -> None:
        y = self._y(chance)
        self._pen.line((self._left, y, self._right, y), colour, 2)

    def _band(self, run: Sequence[Column]) -> None:
        """Tint the background of marked bars, since very unlikely ones are too short to be seen."""
        left, right = self._span(range(run[0].over.start, run[-1].over.stop), _THINNEST)
        self._pen.rectangle((left, _MARGIN, right, _BOTTOM), _BAND)
        self._pen.rectangle((left, _BOTTOM + 3, right, _BOTTOM + 9), _MARKED)

    def _point_at_if_thin(self, run: Sequence[Column]) -> None:
        left, right = self._x(run[0].over.start), self._x(run[-1].over.stop)
        if right - left < _POINTER:
            x, y = (left + right) // 2, self._y(max(column.chance for column in run)) - 4
            corners = [(x, y), (x - _POINTER, y - 2 * _POINTER), (x + _POINTER, y - 2 * _POINTER)]
            self._pen.polygon(corners, _MARKED, _CARD)

    def _bar(self, column: Column) -> None:
        if column.chance:
            left, right = self._span(column.over, _THINNEST if column.marked else 1)
            top = min(self._y(column.chance), _BOTTOM - 1)
            self._pen.rectangle((left, top, right, _BOTTOM), _MARKED if column.marked else _PLAIN)

    def _axis(self) -> None:
        numbers = self._numbers
        pitch = (self._right - self._left) / len(numbers)
        room = self._widest + _FONT_SIZE / 2
        step = next(int(step) for step in _round_steps(0) if step * pitch >= room)
        for number in range(ceil(numbers.start / step) * step, numbers.stop, step):
            x = self._x(number + 0.5)
            self._pen.line((x, _BOTTOM + 1, x, _BOTTOM + 13), _LABEL, 2)
            self._pen.text((x, _BOTTOM + 20), str(number), _LABEL, self._font, "mt")

    def _span(self, over: range, thinnest: int) -> tuple[int, int]:
        pitch = (self._right - self._left) / len(self._numbers)
        gap = round(pitch / 14) if pitch >= 8 else 0
        left, right = self._x(over.start) + gap, self._x(over.stop) - gap - 1
        return left, max(right, left + thinnest - 1)

    def _x(self, number: float) -> int:
        share = (number - self._numbers.start) / len(self._numbers)
        return round(self._left + share * (self._right - self._left))

    def _y(self, chance: float) -> int:
        return round(_BOTTOM - chance / self._peak * (_BOTTOM - _TOP))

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
