"""A query as data. `str()` of each part is notation that reads back as the same part."""

from dataclasses import dataclass, replace
from typing import Literal

Relation = Literal["=", "≠", "<", "≤", ">", "≥"]


@dataclass(frozen=True, slots=True)
class Dice:
    """One term of a roll, such as `4d6kh3`.

    In whatever order the modifiers were typed, they apply as: reroll, explode, keep, count
    successes.
    """

    count: int
    sides: int
    fudge: bool = False
    subtracted: bool = False
    #: This face or a lower one is rolled again, once.
    reroll: int | None = None
    explodes: bool = False
    dropped: int = 0
    keeps_lowest: bool = False
    #: A die of this or more counts 1, and any other 0.
    success: int | None = None

    @property
    def kept(self) -> int:
        return self.count - self.dropped

    @property
    def lowest_face(self) -> int:
        return -1 if self.fudge else 1

    @property
    def endless(self) -> bool:
        """Whether there is no highest total."""
        return self.explodes and self.success is None

    def __str__(self) -> str:
        """The term without its sign."""
        return "".join(
            (
                f"{self.count}d{'F' if self.fudge else self.sides}",
                "" if self.reroll is None else f"ro{self.reroll}",
                "!" if self.explodes else "",
                f"k{'l' if self.keeps_lowest else 'h'}{self.kept}" if self.dropped else "",
                "" if self.success is None else f"t{self.success}",
            )
        )


@dataclass(frozen=True, slots=True)
class Roll:
    dice: tuple[Dice, ...]
    constant: int = 0

    @property
    def endless(self) -> bool:
        return any(dice.endless for dice in self.dice)

    def minus(self, other: "Roll") -> "Roll":
        negated = tuple(replace(dice, subtracted=not dice.subtracted) for dice in other.dice)
        return Roll(self.dice + negated, self.constant - other.constant)

    def __str__(self) -> str:
        terms = [(dice.subtracted, str(dice)) for dice in self.dice]
        if self.constant:
            terms.append((self.constant < 0, str(abs(self.constant))))
        text = " ".join(f"{'−' if negative else '+'} {term}" for negative, term in terms)
        return text[2:] if text.startswith("+") else f"−{text[2:]}"


@dataclass(frozen=True, slots=True)
class Condition:
    """A comparison of the total with a number (`low` equals `high`) or with a range."""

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

    def matching(self, totals: range) -> list[range]:
        """The runs of `totals` that match, in order."""
        first, last = self.bounds
        start = totals.start if first is None else max(first, totals.start)
        stop = totals.stop if last is None else min(last + 1, totals.stop)
        runs = [range(start, stop)]
        if self.relation == "≠":
            runs = [range(totals.start, start), range(stop, totals.stop)] if runs[0] else [totals]
        return [run for run in runs if run]

    def __str__(self) -> str:
        target = str(self.low) if self.low == self.high else f"{self.low}..{self.high}"
        return f"{self.relation} {target.replace('-', '−')}"


@dataclass(frozen=True, slots=True)
class Question:
    """A roll, and what is asked of it. Against a `rival`, the condition is on the difference."""

    roll: Roll
    condition: Condition | None = None
    rival: Roll | None = None

    @property
    def subject(self) -> Roll:
        """The roll whose total the condition is about."""
        return self.roll.minus(self.rival) if self.rival else self.roll

    def __str__(self) -> str:
        if self.condition is None:
            return str(self.roll)
        if self.rival:
            return f"{self.roll} {self.condition.relation} {self.rival}"
        return f"{self.roll} {self.condition}"
