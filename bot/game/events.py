"""What happened. Each event carries the game as it stood just afterwards."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

from bot.game.state import Find, Game
from solver import Verdict


@dataclass(frozen=True, slots=True)
class Event:
    game: Game


Result: TypeAlias = tuple[Game, list[Event]]


@dataclass(frozen=True, slots=True)
class Challenged(Event):
    pass


@dataclass(frozen=True, slots=True)
class CalledOff(Event):
    #: Who declined or withdrew; None if the challenge lapsed.
    by: str | None


@dataclass(frozen=True, slots=True)
class Rolled(Event):
    pass


@dataclass(frozen=True, slots=True)
class ShownAgain(Event):
    pass


@dataclass(frozen=True, slots=True)
class Queued(Event):
    pass


@dataclass(frozen=True, slots=True)
class Updated(Event):
    """The roll's message is out of date, and there is nothing else to say."""


@dataclass(frozen=True, slots=True)
class Scored(Event):
    find: Find


@dataclass(frozen=True, slots=True)
class Redelivered(Event):
    """An answer that has already scored arrived again."""


@dataclass(frozen=True, slots=True)
class Missed(Event):
    verdict: Verdict


class NoPoints(Enum):
    SPECTATOR = auto()
    SITTING_OUT = auto()
    ALREADY_SCORED = auto()
    LATE = auto()


@dataclass(frozen=True, slots=True)
class Unscored(Event):
    """A right answer that earns nothing."""

    why: NoPoints


@dataclass(frozen=True, slots=True)
class Repeated(Event):
    original: Find
    own: bool


@dataclass(frozen=True, slots=True)
class Miscalled(Event):
    """A roll that can be solved was called impossible."""


@dataclass(frozen=True, slots=True)
class Hinted(Event):
    pass


@dataclass(frozen=True, slots=True)
class SatOut(Event):
    pass


@dataclass(frozen=True, slots=True)
class RoundEnded(Event):
    pass


@dataclass(frozen=True, slots=True)
class GameEnded(Event):
    """A game of several rounds is over."""


class Why(Enum):
    NO_GAME = auto()
    ROUND_OVER = auto()
    CHALLENGE_PENDING = auto()
    CHALLENGE_OVER = auto()
    NOT_CHALLENGED = auto()
    NEXT_ROUND_SOON = auto()
    NOT_SEATED = auto()
    NOT_YOURS_TO_STOP = auto()
    ALREADY_SOLVED = auto()
    ALREADY_SCORED = auto()
    NO_HINTS = auto()
    NO_MORE_HINTS = auto()
    HINT_NOT_YET = auto()
    UNSOLVABLE = auto()
    NEEDS_FRACTIONS = auto()
    NO_SUCH_ROLL = auto()
    WOULD_SPOIL = auto()
    BUSY = auto()


class Refusal(Exception):
    """The action is not allowed, and nothing has changed."""

    def __init__(self, why: Why, until: int = 0) -> None:
        super().__init__(why)
        self.why = why
        self.until = until
