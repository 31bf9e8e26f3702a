"""What happened. Each event carries the game as it stood just afterwards.

`Event` is a closed union. A new member fails the type check until `present.play.views` says how
it is shown and `service.engine.records` says what it leaves behind.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

from bot.game.state import Find, Game, Player
from solver import Level, Verdict


@dataclass(frozen=True, slots=True)
class _InGame:
    game: Game


@dataclass(frozen=True, slots=True)
class Challenged(_InGame):
    pass


@dataclass(frozen=True, slots=True)
class CalledOff(_InGame):
    """A challenge or a lobby has ended with no roll."""

    #: Who declined or withdrew; None if it lapsed, or if `left` is true.
    by: Player | None
    #: One of its players has deleted their data.
    left: bool = False


@dataclass(frozen=True, slots=True)
class Accepted(_InGame):
    """A challenge was accepted. Its game is now to be started in the channel."""


@dataclass(frozen=True, slots=True)
class LobbyOpened(_InGame):
    pass


@dataclass(frozen=True, slots=True)
class Joined(_InGame):
    player: int
    #: The game's message does not yet count them: they are new, or back from being away.
    news: bool


@dataclass(frozen=True, slots=True)
class Left(_InGame):
    """A player has stepped out of a lobby."""


@dataclass(frozen=True, slots=True)
class Rolled(_InGame):
    pass


@dataclass(frozen=True, slots=True)
class ShownAgain(_InGame):
    """Somebody asked for a game while this roll or invitation was still open."""

    #: It is shown in full, in a new message. Otherwise the asker is only pointed to the old one.
    public: bool


@dataclass(frozen=True, slots=True)
class Moved(_InGame):
    """A newer message has taken over from `old` as the one that shows the roll or invitation."""

    old: int


@dataclass(frozen=True, slots=True)
class Queued(_InGame):
    """A new game will start when this round ends."""


@dataclass(frozen=True, slots=True)
class Updated(_InGame):
    """The roll's message is out of date, and there is nothing else to say."""


@dataclass(frozen=True, slots=True)
class InvitationUpdated(_InGame):
    """The message of a challenge or a lobby is out of date."""


@dataclass(frozen=True, slots=True)
class Scored(_InGame):
    find: Find
    #: It was typed in the channel, where everybody has seen it.
    in_chat: bool
    #: Nobody else seems to be there, so the player need not wait for the grace period to end.
    alone: bool = False

    # The rest depends on earlier games, and is filled in by `service.engine.deciding`.
    #: The server limits points for playing alone, and nobody else has answered so far.
    solo: bool = False
    #: How many of the find's points are past that limit.
    withheld: int = 0
    #: False for a daily puzzle's solution that somebody had typed in a channel.
    timed: bool = True
    #: The player has solved rolls of this level without a hint before, but never so quickly.
    personal_best: bool = False

    @property
    def earned(self) -> int:
        return self.find.points - self.withheld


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
    PARTY_FULL = auto()
    BARRED = auto()


@dataclass(frozen=True, slots=True)
class Unscored(_InGame):
    """An answer that cannot score, because of who gave it or when."""

    why: NoPoints
    #: As in `Scored`.
    personal_best: bool = False


@dataclass(frozen=True, slots=True)
class Repeated(_InGame):
    """A right answer whose solution was already found: by the same player, if `own`."""

    original: Find
    own: bool
    #: As in `Scored`.
    personal_best: bool = False


@dataclass(frozen=True, slots=True)
class Miscalled(_InGame):
    """A roll that can be solved was called impossible."""


@dataclass(frozen=True, slots=True)
class Hinted(_InGame):
    player: int


@dataclass(frozen=True, slots=True)
class SatOut(_InGame):
    """A player gave up or looked at the solutions, and the round goes on without them."""

    player: int


@dataclass(frozen=True, slots=True)
class RoundEnded(_InGame):
    """Play goes on from this round. It has also closed, unless it is `left_open`."""

    #: The level that the player's practice has just moved to. The service fills it in.
    moved_to: Level | None = None


@dataclass(frozen=True, slots=True)
class RoundClosed(_InGame):
    """A round that was left open at its end takes no more answers."""

    #: A player stopped it with no game running, so no other event says that they did.
    stopped: bool = False


@dataclass(frozen=True, slots=True)
class WinUpdated(_InGame):
    """The round changed while the message about its win was on its way."""


@dataclass(frozen=True, slots=True)
class GameEnded(_InGame):
    """A game that ends on a podium is over."""

    #: It was waiting for somebody to ask for its next roll, and nobody did.
    lapsed: bool = False


Event: TypeAlias = (
    Challenged
    | CalledOff
    | Accepted
    | LobbyOpened
    | Joined
    | Left
    | Rolled
    | ShownAgain
    | Moved
    | Queued
    | Updated
    | InvitationUpdated
    | Scored
    | Redelivered
    | Missed
    | Unscored
    | Repeated
    | Miscalled
    | Hinted
    | SatOut
    | RoundEnded
    | RoundClosed
    | WinUpdated
    | GameEnded
)
Result: TypeAlias = tuple[Game, list[Event]]


def closes_round(event: Event) -> bool:
    """This is true of exactly one event in each round."""
    return isinstance(event, RoundEnded | RoundClosed) and not event.game.round.is_open
