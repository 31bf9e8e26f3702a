"""The shape of a distribution: where its bulk lies, and the bars that would show it."""

from dataclasses import replace
from itertools import accumulate, compress, pairwise
from math import gcd
from typing import NamedTuple

from solver.probability.condition import Condition
from solver.probability.odds import Distribution

_SHOWN_WHOLE = 60


class Bar(NamedTuple):
    #: Its step is more than 1 where only every so many totals can come up, as with 2d6 × 10.
    totals: range
    #: The sum of the weights of its totals.
    weight: int
    matches: bool


def quantiles(odds: Distribution, *percents: int) -> list[int]:
    """For each percentage p, the lowest total that at least p% of rolls do not exceed."""
    marks = [-(-odds.outcomes * percent // 100) for percent in percents]
    return [
        next(compress(odds.totals, map(mark.__le__, accumulate(odds.weights)))) for mark in marks
    ]


def bars(odds: Distribution, condition: Condition | None, about: int) -> list[Bar]:
    """The totals grouped into at most roughly `about` bars.

    No bar mixes totals that match the condition with totals that do not.
    """
    step = _step(odds)
    if step > 1:
        return _spaced_bars(odds, condition, about, step)
    window = _window(odds, condition)
    matching = condition.matching(window) if condition else []
    # Bars must break at the ends of the window, and wherever the totals start or stop matching.
    turns = sorted({window.start, window.stop, *(e for r in matching for e in (r.start, r.stop))})
    size = -(-len(window) // about)
    # The first stretch is cut up from its right end, so that a narrower bar left over falls at the
    # far left of the chart and not beside the totals that were asked about.
    edges = {*turns, *range(turns[1], window.start, -size)}
    for start, stop in pairwise(turns[1:]):
        edges.update(range(start, stop, size))
    lowest = odds.totals.start
    return [
        Bar(
            range(start, stop),
            sum(odds.weights[start - lowest : stop - lowest]),
            any(start in run for run in matching),
        )
        for start, stop in pairwise(sorted(edges))
    ]


def _step(odds: Distribution) -> int:
    """The distance at which the possible totals are spaced."""
    step = 0
    for total in odds:
        step = gcd(step, total - odds.totals.start)
        if step == odds.totals.step:
            break
    return step or odds.totals.step


def _spaced_bars(
    odds: Distribution, condition: Condition | None, about: int, step: int
) -> list[Bar]:
    """Number the spaced totals from 0, make bars of those, and put the true totals back."""
    every = step // odds.totals.step
    totals, weights = odds.totals[::every], odds.weights[::every]
    numbered = replace(odds, totals=range(len(weights)), weights=weights)
    return [
        bar._replace(totals=totals[bar.totals.start : bar.totals.stop])
        for bar in bars(numbered, condition and condition.in_steps(totals.start, step), about)
    ]


def _window(odds: Distribution, condition: Condition | None) -> range:
    """The totals worth drawing: those likely enough to see, and the ones asked about."""
    totals, weights = odds.totals, odds.weights
    if len(totals) <= _SHOWN_WHOLE and sum(weights) == odds.outcomes:
        return totals
    faint = max(weights) // 1_000
    first = totals.start + next(i for i, w in enumerate(weights) if w > faint)
    last = totals[-1] - next(i for i, w in enumerate(reversed(weights)) if w > faint)
    for asked in (condition.low, condition.high) if condition else ():
        if asked in totals:
            margin = 1 + max(last - asked, asked - first) // 12
            first, last = min(first, asked - margin), max(last, asked + margin)
    return range(max(first, totals.start), min(last + 1, totals.stop))
