"""The chart of a player's typical solve time, by week and level."""

import itertools
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.present.drawing.canvas import BAND_HEIGHT, FELT, INK, WHITE, Colour, font, framed, mix, png
from solver import Level

#: Below the frame's band. It is drawn at twice this size and scaled down, to smooth Pillow's jagged
#: edges.
_WIDTH, _HEIGHT = 800, 420
_LEFT, _TOP, _RIGHT, _BOTTOM = 100, 76, 750, 360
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


def progress_chart(played: Weeks, practised: Weeks) -> bytes:
    """A PNG. At least one level must have two weeks."""
    curves = [
        _Curve(
            _COLOURS[level], weeks is practised, [(monday, time / 1000) for monday, time in medians]
        )
        for weeks in (practised, played)
        for level, medians in weeks.items()
    ]
    mondays, times = zip(*(point for curve in curves for point in curve.points), strict=True)
    first, span, gridlines = (
        min(mondays),
        (max(mondays) - min(mondays)).days,
        _gridlines(max(times)),
    )

    def position(monday: date, seconds: float) -> tuple[float, float]:
        across, up = (monday - first).days / span, seconds / gridlines[-1]
        return 2 * (_LEFT + across * (_RIGHT - _LEFT)), 2 * (_BOTTOM - up * (_BOTTOM - _TOP))

    chart = Image.new("RGB", (2 * _WIDTH, 2 * _HEIGHT), WHITE)
    pen = ImageDraw.Draw(chart)
    _legend(
        pen,
        [level for level in Level if level in played or level in practised],
        practice=bool(practised),
    )
    for seconds in gridlines:
        left, y = position(first, seconds)
        pen.line([(left, y), (2 * _RIGHT, y)], mix(WHITE, INK, 0.2), 2)
        pen.text((left - 28, y), f"{seconds:,}", INK, font(48), anchor="rm")
    for days in range(span, -1, -7 * (span // 35 + 1)):
        monday = first + timedelta(days=days)
        pen.text(
            (position(monday, 0)[0], 2 * _BOTTOM + 32),
            f"{monday:%m-%d}",
            INK,
            font(48),
            anchor="mt",
        )
    for curve in curves:
        dots = [position(*point) for point in curve.points]
        pen.line(dots, curve.colour, 4 if curve.practice else 10, joint="curve")
        for dot in dots:
            pen.circle(dot, 15, WHITE if curve.practice else curve.colour, curve.colour, 5)
    picture, _ = framed((_WIDTH, BAND_HEIGHT + _HEIGHT), "Jamaica: typical seconds, by week")
    picture.paste(chart.reduce(2), (0, BAND_HEIGHT))
    return png(picture.quantize(96, Image.Quantize.MAXCOVERAGE))


def _legend(pen: ImageDraw.ImageDraw, levels: list[Level], *, practice: bool) -> None:
    entries = [(level.value, _COLOURS[level], _COLOURS[level]) for level in levels]
    left, y = 64.0, 64
    for label, fill, outline in entries + [("practice", WHITE, INK)] * practice:
        pen.circle((left, y), 15, fill, outline, 5)
        pen.text((left + 30, y), label, INK, font(48), anchor="lm")
        left += font(48).getlength(label) + 100


def _gridlines(highest: float) -> range:
    """At most six round numbers, from 0 to `highest` or just over."""
    steps = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    spans = (range(0, int(highest) + step + 1, step) for step in steps)
    return next(span for span in spans if len(span) <= 6)
