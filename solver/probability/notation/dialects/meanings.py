"""What a disputed spelling can mean, and to whom."""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from solver.probability.condition import Condition

OWN = "Jamaica"
AVRAE, BCDICE, DICE_MAIDEN = "Avrae", "BCDice", "Dice Maiden"
FOUNDRY, ROLL20, RPG_DICE_ROLLER = "Foundry", "Roll20", "rpg-dice-roller"


class Meaning(Enum):
    SUM = auto()
    COUNT = auto()
    COUNT_LESS_FAILURES = auto()
    MARK = auto()
    REROLL_ONCE = auto()
    REROLL_AGAIN = auto()
    EXPLODE = auto()
    EXPLODE_ONCE = auto()
    SAME_DIE = auto()
    SEPARATE_DICE = auto()
    KEEP_LAST = auto()
    KEEP_FIRST = auto()
    LIMIT_LAST = auto()
    LIMIT_FIRST = auto()
    REROLL_EXPLODES = auto()
    REROLL_LAST = auto()
    SIGN = auto()
    ADVANTAGE = auto()
    DISADVANTAGE = auto()
    MORE_DICE = auto()
    DROP = auto()
    KEEP_OF_LAST = auto()
    KEEP_OF_ALL = auto()
    ROLL_OVER = auto()
    ROLL_UNDER = auto()
    ONE_ATTACK = auto()
    SEVERAL_ATTACKS = auto()
    ROUND_AT_ONCE = auto()
    ROUND_AT_END = auto()


class Option(NamedTuple):
    meaning: Meaning
    #: None if we have no way to write it, or to count it.
    text: str | None
    #: The faces that the meaning is about, and those that are failures.
    faces: Condition | None = None
    failures: Condition | None = None


#: By bot or game.
Options = dict[str, Option]


class Site(NamedTuple):
    start: int
    end: int
    options: Options


Dispute = Callable[[str], Iterator[Site]]
