"""Making a fair die of any size from one of another size, and checking that a die is fair.

>>> rolls = iter([5, 5, 2, 3])  # the first pair is rolled again
>>> dice7(lambda: next(rolls))
3
"""

import math
import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Generic, TypeVar

__all__ = ["DistCheck", "dice5", "dice7", "distcheck", "make_die"]

Die = Callable[[], int]
Progress = Callable[[int], object]
Face = TypeVar("Face", bound=Hashable)

# With a fair source, fewer than half of the attempts are rejected. This many in a row means that
# the source is stuck, and an error is better than looping for ever.
_MAX_REJECTIONS = 1_000
_MAX_RESERVE = 4_096
_CALLS_PER_REPORT = 20_000


def dice5(rng: random.Random | None = None) -> int:
    """1 to 5, equally likely, from `rng` or else from the `random` module."""
    return (rng or random).randrange(5) + 1


def dice7(d5: Die = dice5) -> int:
    """1 to 7 from two rolls of `d5`: 21 of the 25 pairs make 7 groups of 3, and 4 roll again."""
    return _roll_by_rejection(7, d5, 5)


def make_die(sides: int, source: Die, source_sides: int, *, recycle: bool = False) -> Die:
    """A fair die showing 1 to `sides`, made from a fair `source` showing 1 to `source_sides`.

    With `recycle`, the randomness that one roll leaves unused goes into the next, so the average
    cost of a roll approaches log(sides) / log(source_sides) source rolls, the least possible.
    Such a die has state: keep it to one thread.
    """
    _require_count("sides", sides, 1)
    _require_count("source_sides", source_sides, 2)
    if recycle:
        return _Recycler(sides, source, source_sides).roll
    return lambda: _roll_by_rejection(sides, source, source_sides)


def _roll_by_rejection(sides: int, source: Die, source_sides: int) -> int:
    for _ in range(_MAX_REJECTIONS):
        value, span = _widen(0, 1, sides, source, source_sides)
        face = value // (span // sides)
        if face < sides:
            return face + 1
    raise _stuck()


class _Recycler:
    """A die that keeps the randomness left over from one roll for the next.

    The leftover is `value`, which is equally likely to be any number below `span` and is
    independent of every face shown so far. A roll divides it by `sides`: the remainder is the face,
    and the quotient is the next leftover. A value in the last, incomplete group of `sides` numbers
    would favour the low faces, so it is rejected, and its remainder is kept instead.
    """

    def __init__(self, sides: int, source: Die, source_sides: int) -> None:
        self._sides, self._source, self._source_sides = sides, source, source_sides
        self._value, self._span = 0, 1
        self._reserve = 1

    def roll(self) -> int:
        sides = self._sides
        for _ in range(_MAX_REJECTIONS):
            value, span = _widen(
                self._value, self._span, sides * self._reserve, self._source, self._source_sides
            )
            groups, spare = divmod(span, sides)
            group, face = divmod(value, sides)
            if group < groups:
                self._value, self._span = group, groups
                # A wider span is rejected less often, but takes more source rolls to fill. Widening
                # it gradually keeps the die cheap for somebody who rolls only a few times.
                self._reserve = min(self._reserve + 1, _MAX_RESERVE)
                return face + 1
            self._value, self._span = face, spare
        raise _stuck()


def _widen(value: int, span: int, wanted: int, source: Die, source_sides: int) -> tuple[int, int]:
    """Make `span` at least `wanted`, by appending source rolls to `value` as further digits.

    `value` stays equally likely to be any number below `span`.
    """
    while span < wanted:
        roll = source()
        if not (isinstance(roll, int) and 1 <= roll <= source_sides):
            raise ValueError(f"the source rolled {roll!r}; it must roll 1 to {source_sides}")
        value, span = value * source_sides + roll - 1, span * source_sides
    return value, span


def _stuck() -> ValueError:
    return ValueError(f"the source is not fair: rejected {_MAX_REJECTIONS:,} times in a row")


def _require_count(name: str, value: int, least: int) -> None:
    if not isinstance(value, int) or value < least:
        raise ValueError(f"{name} must be a whole number from {least} up, not {value!r}")


@dataclass(frozen=True)
class DistCheck(Generic[Face]):
    """What `distcheck` found."""

    #: How often each face came up: 0 for an expected face that never did.
    counts: Mapping[Face, int]
    #: Whether every expected face was within `delta` percent of its share, and no other was seen.
    passed: bool
    #: How far the worst face was from its share, in percent.
    deviation: float
    #: The chance that a fair die would look at least this uneven, by the chi-squared test.
    p_value: float


def distcheck(
    fn: Callable[[], Face],
    calls: int,
    delta: float,
    faces: Iterable[Face] | None = None,
    *,
    progress: Progress | None = None,
) -> DistCheck[Face]:
    """Call `fn` `calls` times, and see if every face is within `delta` percent of an equal share.

    `faces` defaults to those seen, which cannot catch a face that never comes up.
    `progress` is told, now and then, how many more calls have been made.
    """
    _require_count("calls", calls, 1)
    if not 0 <= delta < math.inf:
        raise ValueError(f"delta must be a percentage from 0 up, not {delta!r}")
    counts = Counter(dict.fromkeys(() if faces is None else faces, 0))
    expected = list(counts)
    if faces is not None and not expected:
        raise ValueError("faces is empty; name the faces, or leave it out to use those seen")
    for done in range(0, calls, _CALLS_PER_REPORT):
        batch = min(_CALLS_PER_REPORT, calls - done)
        counts.update([fn() for _ in range(batch)])
        if progress:
            progress(batch)

    expected = expected or list(counts)
    strays = len(counts) > len(expected)
    share = Fraction(calls, len(expected))
    gaps = [abs(counts[face] - share) for face in expected]
    deviation = 100 * max(gaps) / share
    chi_squared = float(sum(gap * gap for gap in gaps) / share)
    return DistCheck(
        counts=dict(counts),
        # Through str, so that 0.3 means three tenths and not the float just below.
        passed=not strays and deviation <= Fraction(str(delta)),
        deviation=float(deviation),
        p_value=0.0 if strays else chi_squared_tail(chi_squared, len(expected) - 1),
    )


def check_d5_and_d7(
    recycle: bool, calls: int, delta: float, seed: int, progress: Progress | None = None
) -> tuple[DistCheck[int], DistCheck[int]]:
    """Check `dice5`, then a d7 made from it."""
    d5 = partial(dice5, random.Random(seed))
    return (
        distcheck(d5, calls, delta, range(1, 6), progress=progress),
        distcheck(
            make_die(7, d5, 5, recycle=recycle), calls, delta, range(1, 8), progress=progress
        ),
    )


def traced_d7(recycle: bool, count: int, d5: Die) -> list[tuple[int, list[int]]]:
    """`count` rolls of a d7, each with the d5 rolls that were drawn for it."""
    drawn: list[int] = []

    def watched() -> int:
        drawn.append(d5())
        return drawn[-1]

    d7 = make_die(7, watched, 5, recycle=recycle)
    rolls = []
    for _ in range(count):
        rolls.append((d7(), drawn.copy()))
        drawn.clear()
    return rolls


def chi_squared_tail(statistic: float, freedom: int) -> float:
    """The chance that χ², with `freedom` degrees of freedom, is at least `statistic`.

    This is the regularised upper incomplete gamma function of order `freedom / 2`. For whole and
    half orders it is a finite sum (plus `erfc` for the half ones), so no library is needed.
    """
    if statistic <= 0:
        return 1.0
    x, odd = statistic / 2, freedom % 2
    orders = (i + odd / 2 for i in range(freedom // 2))
    terms = (math.exp(a * math.log(x) - x - math.lgamma(a + 1)) for a in orders)
    return min(1.0, odd * math.erfc(math.sqrt(x)) + math.fsum(terms))
