"""Where a query was answered as written, but its author may have meant something else."""

from enum import Enum, auto
from typing import NamedTuple


class Doubtful(Enum):
    D66 = auto()
    SUM_OR_COUNT = auto()
    IDLE_EXPLOSION = auto()
    REROLL_UP_TO = auto()
    DASHED_RANGE = auto()
    CRITICAL_MARK = auto()
    SEPARATE_ROLLS = auto()
    EXPLODING_DROP = auto()
    EXPLOSION_TARGET = auto()
    MODIFIER_ORDER = auto()
    EARLY_ROUNDING = auto()


class Note(NamedTuple):
    about: Doubtful
    #: Our notation for the other reading, where it follows from the query.
    spelling: str = ""
