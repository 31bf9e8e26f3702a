"""A test of a number: of a roll's total, or of one die's face."""

from dataclasses import dataclass
from typing import Literal

Relation = Literal["=", "≠", "<", "≤", ">", "≥"]


def written(number: int) -> str:
    return str(number).replace("-", "−")


@dataclass(frozen=True, slots=True)
class Condition:
    """A comparison with a number (`low` equals `high`) or with a range."""

    relation: Relation
    low: int
    high: int

    @property
    def bounds(self) -> tuple[int | None, int | None]:
        """The first and last total that match (for ≠, that do not); None where there is no end."""
        match self.relation:
            case "<":
                return None, self.low - 1
            case "≤":
                return None, self.low
            case ">":
                return self.low + 1, None
            case "≥":
                return self.low, None
        return self.low, self.high

    @property
    def edges(self) -> list[int]:
        """The numbers at which the answer differs from that of the number before."""
        first, last = self.bounds
        return ([] if first is None else [first]) + ([] if last is None else [last + 1])

    def inclusive(self) -> "Condition":
        """The same test without < or >: `< 3` becomes `≤ 2`."""
        if self.relation == "<":
            return Condition("≤", self.low - 1, self.low - 1)
        return Condition("≥", self.low + 1, self.low + 1) if self.relation == ">" else self

    def in_steps(self, offset: int, step: int) -> "Condition":
        """The test of n that is met when `offset` + `step` × n meets this one."""
        asked = self.inclusive()
        low, high = -((offset - asked.low) // step), (asked.high - offset) // step
        if asked.relation in "≤≥":
            low = high = high if asked.relation == "≤" else low
        # If the range falls between two steps, `low` is now over `high`, and no n is within it.
        return Condition(asked.relation, low, high)

    def matching(self, totals: range) -> list[range]:
        """The runs of `totals` that match, in order."""
        first, last = self.bounds
        start = totals.start if first is None else max(first, totals.start)
        stop = totals.stop if last is None else min(last + 1, totals.stop)
        runs = [range(start, stop)]
        if self.relation == "≠":
            runs = [range(totals.start, start), range(stop, totals.stop)] if runs[0] else [totals]
        return [run for run in runs if run]

    def __contains__(self, number: int) -> bool:
        first, last = self.bounds
        within = (first is None or first <= number) and (last is None or number <= last)
        return within != (self.relation == "≠")

    def __str__(self) -> str:
        upper = "" if self.low == self.high else f"..{written(self.high)}"
        return f"{self.relation} {written(self.low)}{upper}"
