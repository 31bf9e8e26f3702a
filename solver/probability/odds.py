"""From a question to exact chances."""

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate

from solver.probability.cost import Plan, plan
from solver.probability.counting import Ways, count_ways, without_explosions
from solver.probability.die import die_of
from solver.probability.errors import MAX_NUMBER, DiceError, Fault
from solver.probability.notation import parse, parse_roll
from solver.probability.query import Condition, Dice, Question, Roll


@dataclass(frozen=True, slots=True)
class Distribution:
    """The exact chances of a roll: `weights[i]` of the `outcomes` make the total `totals[i]`.

    Exploding dice have no highest total. For them `totals` stops somewhere, `beyond` is the
    chance of passing it, and asking about a later total is a ValueError. Nothing is approximate.
    """

    totals: range
    weights: tuple[int, ...] = field(repr=False)
    outcomes: int = field(repr=False)
    mean: Fraction = field(repr=False)
    variance: Fraction = field(repr=False)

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
    ways = count_ways(question.subject, plan_for(question, query).length)
    return _share(ways, question.condition)


def distribution(roll: str, *, up_to: int | None = None) -> Distribution:
    """The chance of every total of a roll such as `4d6kh3`.

    Exploding dice have no highest total, and are counted at least as far as `up_to`.
    """
    if up_to is not None and up_to > MAX_NUMBER:
        raise ValueError(f"up_to can be at most {MAX_NUMBER:,}")
    parsed = parse_roll(roll)
    return distribution_of(parsed, plan(parsed, up_to, roll).length)


def rolldice_sum_prob(sum_: int, dice_amount: int) -> Fraction:
    """The chance that `dice_amount` six-sided dice add up to `sum_`."""
    if not (isinstance(sum_, int) and isinstance(dice_amount, int)):
        raise ValueError("the sum and the number of dice must be whole numbers")
    if not 1 <= dice_amount <= MAX_NUMBER:
        raise ValueError("the number of dice must be from 1 to a few thousand")
    roll = Roll((Dice(dice_amount, 6),))
    ways = count_ways(roll, plan(roll, None, str(roll)).length)
    return _share(ways, Condition("=", sum_, sum_))


def plan_for(question: Question, text: str) -> Plan:
    """Raises DiceError, about `text`, if the question would take too long."""
    return plan(question.subject, question.condition.high if question.condition else None, text)


def distribution_of(roll: Roll, length: int | None) -> Distribution:
    ways = count_ways(roll, length)
    mean, variance = _moments(without_explosions(roll) if roll.endless else ways)
    for dice in roll.dice:
        # Add what the explosions contribute. Their number follows a geometric distribution and is
        # independent of the die's last roll, so means and variances both add.
        if dice.endless:
            die = die_of(dice)
            explosions = Fraction(die.again, die.outcomes - die.again)
            mean += dice.count * dice.sides * explosions
            variance += dice.count * dice.sides**2 * explosions * (1 + explosions)
    totals = range(ways.lowest, ways.lowest + len(ways.weights))
    return Distribution(totals, tuple(ways.weights), ways.outcomes, mean, variance)


def _moments(ways: Ways) -> tuple[Fraction, Fraction]:
    """The mean and the variance."""
    # Let d be a total's distance below the highest total. Adding up the running sums counts its
    # weight d + 1 times, and doing that twice over counts it (d + 1)(d + 2) / 2 times. The mean and
    # variance follow from those two averages, without multiplying any of the long weights.
    first = Fraction(sum(accumulate(ways.weights)), ways.outcomes)
    second = Fraction(sum(accumulate(accumulate(ways.weights))), ways.outcomes)
    return ways.lowest + len(ways.weights) - first, 2 * second - first - first**2


def chance_in(odds: Distribution, condition: Condition) -> Fraction:
    first, last = condition.bounds
    furthest = last if last is not None else (first or 0) - 1
    if furthest >= odds.totals.stop and odds.beyond:
        raise ValueError(f"counted only as far as {odds.totals[-1]}; pass a higher up_to")
    return _share(Ways(odds.totals.start, odds.weights, odds.outcomes), condition)


def _share(ways: Ways, condition: Condition) -> Fraction:
    first, last = condition.bounds
    start = 0 if first is None else max(0, first - ways.lowest)
    # Subtract the misses from the whole, so that the hits include the high totals of exploding dice
    # that were never counted.
    if last is None:
        hits = ways.outcomes - sum(ways.weights[:start])
    else:
        hits = sum(ways.weights[start : max(0, last - ways.lowest + 1)])
    return Fraction(ways.outcomes - hits if condition.relation == "≠" else hits, ways.outcomes)
