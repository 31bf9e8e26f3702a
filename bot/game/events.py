"""What happened. Each event carries the game as it stood just afterwards.

`Event` is a closed union. A new member fails the type check until `present.play.telling` says how
it is shown and `service.records` says what it leaves behind.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

from bot.game.state import Find, Game
from solver import Verdict


@dataclass(frozen=True, slots=True)
class _InGame:
    game: Game


@dataclass(frozen=True, slots=True)
class Challenged(_InGame):
    pass


@dataclass(frozen=True, slots=True)
class CalledOff(_InGame):
    #: Who declined or withdrew; None if the challenge lapsed.
    by: str | None


@dataclass(frozen=True, slots=True)
class Rolled(_InGame):
    pass


@dataclass(frozen=True, slots=True)
class ShownAgain(_InGame):
    """Somebody asked for a roll while this one was still open."""


@dataclass(frozen=True, slots=True)
class Queued(_InGame):
    """A new game will start when this round's grace period ends."""


@dataclass(frozen=True, slots=True)
class Updated(_InGame):
    """The roll's message is out of date, and there is nothing else to say."""


@dataclass(frozen=True, slots=True)
class Scored(_InGame):
    find: Find


@dataclass(frozen=True, slots=True)
class Redelivered(_InGame):
    """An answer that has already scored arrived again."""


@dataclass(frozen=True, slots=True)
class Missed(_InGame):
    """A wrong answer."""

    verdict: Verdict


class NoPoints(Enum):
    SPECTATOR = auto()
    SITTING_OUT = auto()
    ALREADY_SCORED = auto()
    LATE = auto()


@dataclass(frozen=True, slots=True)
class Unscored(_InGame):
    """An answer that cannot score, because of who gave it or when."""

    why: NoPoints


@dataclass(frozen=True, slots=True)
class Repeated(_InGame):
    """A right answer whose solution was already found: by the same player, if `own`."""

    original: Find
    own: bool


@dataclass(frozen=True, slots=True)
class Miscalled(_InGame):
    """A roll that can be solved was called impossible."""


@dataclass(frozen=True, slots=True)
class Hinted(_InGame):
    pass


@dataclass(frozen=True, slots=True)
class SatOut(_InGame):
    """A player gave up or looked at the solutions, and the round goes on without them."""


@dataclass(frozen=True, slots=True)
class RoundEnded(_InGame):
    pass


@dataclass(frozen=True, slots=True)
class GameEnded(_InGame):
    """A game of several rounds is over."""


Event: TypeAlias = (
    Challenged
    | CalledOff
    | Rolled
    | ShownAgain
    | Queued
    | Updated
    | Scored
    | Redelivered
    | Missed
    | Unscored
    | Repeated
    | Miscalled
    | Hinted
    | SatOut
    | RoundEnded
    | GameEnded
)
Result: TypeAlias = tuple[Game, list[Event]]
