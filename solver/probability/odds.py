"""From a question to exact chances."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import compress

from solver.probability.condition import Condition
from solver.probability.cost import plan
from solver.probability.counting import count_ways
from solver.probability.counting.ways import Ways
from solver.probability.dice import Dice
from solver.probability.errors import MAX_NUMBER, DiceError, Fault
from solver.probability.moments import counted_moments, exact_moments, has_exact_moments
from solver.probability.notation import parse, parse_roll
from solver.probability.query import Question, Roll
from solver.probability.spacing import spacing_of


@dataclass(frozen=True, slots=True)
class Distribution(Mapping[int, Fraction]):
    """The exact chances of a roll: `weights[i]` of the `outcomes` make the total `totals[i]`.

    It maps each possible total to its chance. As in a Counter, any other total gives 0.

    >>> dict(distribution("d2*10"))
    {10: Fraction(1, 2), 20: Fraction(1, 2)}

    `totals` are consecutive, but go in steps if the roll is multiplied by 10,000 or more.

    Exploding dice have no highest total. For them `totals` stops somewhere, `beyond` is the
    chance of passing it, and asking about a later total is a ValueError. No chance is approximate.
    """

    totals: range
    weights: tuple[int, ...] = field(repr=False)
    outcomes: int = field(repr=False)
    mean: Fraction = field(repr=False)
    variance: Fraction = field(repr=False)
    #: If False, the mean and the standard deviation are right to six decimals, but not exact.
    mean_is_exact: bool = field(default=True, repr=False)

    def __getitem__(self, total: int) -> Fraction:
        if total in self.totals:
            return Fraction(self.weights[self.totals.index(total)], self.outcomes)
        return self.exactly(total)

    def __iter__(self) -> Iterator[int]:
        return compress(self.totals, self.weights)

    def __len__(self) -> int:
        return len(self.weights) - self.weights.count(0)

    def __contains__(self, total: object) -> bool:
        return isinstance(total, int) and total in self.totals and self[total] > 0

    @property
    def beyond(self) -> Fraction:
        return 1 - Fraction(sum(self.weights), self.outcomes)

    def exactly(self, total: int) -> Fraction:
        return chance_in(self, Condition("=", total, total))

    def at_least(self, total: int) -> Fraction:
        return chance_in(self, Condition("≥", total, total))

    def at_most(self, total: int) -> Fraction:
        return chance_in(self, Condition("≤", total, total))


def chance(query: str) -> Fraction:
    """The exact chance of a query such as `4d6kh3>=15`. Raises DiceError, a ValueError."""
    question = parse(query)
    if question.condition is None:
        raise DiceError(Fault.NO_COMPARISON, query, len(query))
    plan(question, query)
    # With no chart or mean to give, exploding dice need counting only as far as the condition.
    small, step, offset = spacing = spacing_of(question.subject)
    ways = count_ways(small, spacing.small_limit(question.condition.high))
    return _share(
        ways, question.condition.in_steps(offset, step) if step > 1 else question.condition
    )


def distribution(roll: str, *, up_to: int | None = None) -> Distribution:
    """The chance of every total of a roll such as `4d6kh3`.

    Exploding dice have no highest total, and are counted at least as far as `up_to`.
    """
    if up_to is not None and up_to > MAX_NUMBER:
        raise ValueError(f"up_to can be at most {MAX_NUMBER:,}")
    parsed = parse_roll(roll)
    return distribution_of(parsed, plan(Question(parsed), roll, up_to).up_to)


def rolldice_sum_prob(sum_: int, dice_amount: int) -> Fraction:
    """The chance that `dice_amount` six-sided dice add up to `sum_`."""
    if not (isinstance(sum_, int) and isinstance(dice_amount, int)):
        raise ValueError("the sum and the number of dice must be whole numbers")
    if not 1 <= dice_amount <= MAX_NUMBER:
        raise ValueError("the number of dice must be from 1 to a few thousand")
    roll = Roll.of(Dice(dice_amount, 6))
    ways = count_ways(roll, plan(Question(roll), str(roll)).up_to)
    return _share(ways, Condition("=", sum_, sum_))


def distribution_of(roll: Roll, up_to: int | None) -> Distribution:
    """`up_to` is from the roll's plan."""
    small, step, offset = spacing = spacing_of(roll)
    ways = count_ways(small, spacing.small_limit(up_to))
    exact = not small.endless or has_exact_moments(small)
    mean, variance = exact_moments(small) if small.endless and exact else counted_moments(ways)
    lowest = offset + step * ways.lowest
    totals = range(lowest, lowest + step * len(ways.weights), step)
    mean, variance = offset + step * mean, step**2 * variance
    return Distribution(totals, tuple(ways.weights), ways.outcomes, mean, variance, exact)


def chance_in(odds: Distribution, condition: Condition) -> Fraction:
    first, last = condition.bounds
    furthest = last if last is not None else (first or 0) - 1
    if furthest >= odds.totals.stop and odds.beyond:
        raise ValueError(f"counted only as far as {odds.totals[-1]}; pass a higher up_to")
    by_index = condition.in_steps(odds.totals.start, odds.totals.step)
    return _share(Ways(0, odds.weights, odds.outcomes), by_index)


def _share(ways: Ways, condition: Condition) -> Fraction:
    return Fraction(ways.meeting(condition), ways.outcomes)
