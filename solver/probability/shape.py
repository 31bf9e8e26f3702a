"""The shape of a distribution: where its bulk lies, and the bars that would show it."""

from itertools import accumulate, compress, pairwise
from typing import NamedTuple

from solver.probability.odds import Distribution
from solver.probability.query import Condition

_SHOWN_WHOLE = 60


class Bar(NamedTuple):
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
