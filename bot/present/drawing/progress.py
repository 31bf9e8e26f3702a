"""The chart of a player's typical solve time, by week and level."""

import itertools
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.present.drawing.canvas import FELT, INK, WHITE, Colour, framed_drawing, mix
from bot.present.drawing.lettering import drawable, fitted, font
from bot.present.language import Language
from bot.present.puzzles import level_name
from solver import Level

# Lengths are in pixels of a drawing that is twice the size of the picture.
_WIDTH, _HEIGHT = 1_600, 980
_LEFT, _TOP, _RIGHT, _BOTTOM = 200, 240, 1_500, 780
#: Once scaled down, the labels are as large as those of the charts of chances.
_FONT_SIZE = 56
#: From an axis to its labels.
_SECONDS_GAP, _DATES_GAP = 28, 32
#: Where the axes are named: the start of the name of the seconds, and the middle of the weeks'.
_SECONDS_NAME, _WEEKS_NAME = (48, _TOP - 80), ((_LEFT + _RIGHT) // 2, _HEIGHT - 60)
_GRID_LINE, _THIN_LINE, _THICK_LINE = 4, 4, 10
_DOT_RADIUS, _DOT_OUTLINE = 15, 5
#: The centre of the legend's first dot.
_LEGEND_X, _LEGEND_Y = 64.0, 64
_LEGEND_DOT_TO_LABEL, _LEGEND_LABEL_TO_DOT = 28, 56
_MOST_GRIDLINES, _MOST_DATES = 6, 5
#: In pixels of the picture itself: the most of its band that the player's name may take.
_NAME_SIZE, _NAME_ROOM = 28, 320

_GRID = mix(WHITE, INK, 0.15)
_COLOURS: dict[Level, Colour] = {
    Level.EASY: FELT,
    Level.MEDIUM: (36, 104, 200),
    Level.HARD: (222, 120, 20),
    Level.EXPERT: INK,
}

Weeks = Mapping[Level, Sequence[tuple[date, int]]]


class _Curve(NamedTuple):
    colour: Colour
    #: Practice has hollow dots and a thin line.
    practice: bool
    #: Each Monday, and the time in seconds.
    points: list[tuple[date, float]]


class _Axes:
    """Weeks across and seconds up, over just enough of each to hold the curves."""

    def __init__(self, curves: list[_Curve]) -> None:
        mondays = [monday for curve in curves for monday, _ in curve.points]
        self._first, self._last = min(mondays), max(mondays)
        self._gridlines = _gridlines(max(time for curve in curves for _, time in curve.points))

    def x(self, monday: date) -> float:
        return _LEFT + (monday - self._first) / (self._last - self._first) * (_RIGHT - _LEFT)

    def y(self, seconds: float) -> float:
        return _BOTTOM - seconds / self._gridlines[-1] * (_BOTTOM - _TOP)

    def draw(self, t: Language, pen: ImageDraw.ImageDraw) -> None:
        letters = font(_FONT_SIZE)
        pen.text(_SECONDS_NAME, t("Seconds"), INK, letters, anchor="lm")
        pen.text(_WEEKS_NAME, t("Week, by its Monday (month-day)"), INK, letters, anchor="mm")
        for seconds in self._gridlines:
            y = self.y(seconds)
            pen.line([(_LEFT, y), (_RIGHT, y)], _GRID, _GRID_LINE)
            pen.text((_LEFT - _SECONDS_GAP, y), f"{seconds:,}", INK, letters, anchor="rm")
        for monday in self._labelled_mondays():
            below = self.x(monday), _BOTTOM + _DATES_GAP
            pen.text(below, f"{monday:%m-%d}", INK, letters, anchor="mt")

    def _labelled_mondays(self) -> list[date]:
        """Evenly spaced, counting back from the latest."""
        weeks = (self._last - self._first).days // 7
        stride = weeks // _MOST_DATES + 1
        return [self._last - timedelta(weeks=back) for back in range(0, weeks + 1, stride)]


def progress_chart(t: Language, name: str, played: Weeks, practised: Weeks) -> bytes:
    """A PNG. At least one level must have two weeks."""
    # Practice comes first, so that the lines of play are drawn over it.
    curves = _curves(practised, practice=True) + _curves(played, practice=False)
    levels = [level for level in Level if level in played or level in practised]
    large = Image.new("RGB", (_WIDTH, _HEIGHT), WHITE)
    pen, axes = ImageDraw.Draw(large), _Axes(curves)
    _draw_legend(t, pen, levels, practice=bool(practised))
    axes.draw(t, pen)
    for curve in curves:
        _draw_curve(pen, axes, curve)
    whose = fitted(drawable(name), font(_NAME_SIZE), _NAME_ROOM)
    return framed_drawing(large, t("Jamaica: typical time to solve"), whose)


def _curves(weeks: Weeks, *, practice: bool) -> list[_Curve]:
    return [
        _Curve(_COLOURS[level], practice, [(monday, time / 1000) for monday, time in medians])
        for level, medians in weeks.items()
    ]


def _draw_curve(pen: ImageDraw.ImageDraw, axes: _Axes, curve: _Curve) -> None:
    centres = [(axes.x(monday), axes.y(seconds)) for monday, seconds in curve.points]
    pen.line(centres, curve.colour, _THIN_LINE if curve.practice else _THICK_LINE, joint="curve")
    for centre in centres:
        _draw_dot(pen, centre, curve.colour, hollow=curve.practice)


def _draw_dot(
    pen: ImageDraw.ImageDraw, centre: tuple[float, float], colour: Colour, *, hollow: bool
) -> None:
    pen.circle(centre, _DOT_RADIUS, WHITE if hollow else colour, colour, _DOT_OUTLINE)


def _draw_legend(
    t: Language, pen: ImageDraw.ImageDraw, levels: list[Level], *, practice: bool
) -> None:
    entries = [(level_name(t, level), _COLOURS[level], False) for level in levels]
    if practice:
        entries.append((t("Practice"), INK, True))
    x, y = _LEGEND_X, _LEGEND_Y
    letters = font(_FONT_SIZE)
    for label, colour, hollow in entries:
        _draw_dot(pen, (x, y), colour, hollow=hollow)
        x += _LEGEND_DOT_TO_LABEL
        pen.text((x, y), label, INK, letters, anchor="lm")
        x += letters.getlength(label) + _LEGEND_LABEL_TO_DOT


def _gridlines(highest: float) -> range:
    """A few round numbers, from 0 to just over `highest`."""
    steps = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    spans = (range(0, int(highest) + step + 1, step) for step in steps)
    return next(span for span in spans if len(span) <= _MOST_GRIDLINES)
