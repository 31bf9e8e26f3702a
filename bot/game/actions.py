"""What can be done to a game. `at` is always Discord's own timestamp."""

from dataclasses import dataclass
from typing import TypeAlias

from bot.game.state import Deal, Game, Player, RoundId, WinMessage


@dataclass(frozen=True, slots=True)
class Start:
    game: Game
    at: int
    #: When anybody but the starter last wrote in the channel, as far as the bot has seen.
    others_wrote: int | None = None


@dataclass(frozen=True, slots=True)
class Tick:
    """Time has passed. Between rounds it brings the next deal."""

    deal: Deal | None = None


@dataclass(frozen=True, slots=True)
class Posted:
    """A roll, or for round 0 a challenge or lobby, is now on show as `message`."""

    game: int
    number: int
    message: int
    at: int


@dataclass(frozen=True, slots=True)
class WinPosted:
    """A round's win has been announced, in a message that is to be kept up to date."""

    game: int
    number: int
    message: WinMessage


@dataclass(frozen=True, slots=True)
class Deleted:
    """Somebody has deleted the message that shows the roll or the invitation."""


@dataclass(frozen=True, slots=True)
class Unreachable:
    """The game's messages cannot be delivered to its channel, and never will be."""

    game: int


@dataclass(frozen=True, slots=True)
class Forget:
    """A player has asked for their data to be deleted."""

    player: int


@dataclass(frozen=True, slots=True)
class Disqualify:
    """An admin has barred a player who is in the standings."""

    player: int


@dataclass(frozen=True, slots=True)
class Move:
    """Something that a player does."""

    player: Player
    at: int
    #: The game and round of the button that was pressed; None means whichever is open.
    round_id: RoundId | None = None
    #: When anybody else last wrote in the channel, as far as the bot has seen.
    others_wrote: int | None = None
    #: An admin has barred the player.
    barred: bool = False
    #: The mistakes that the keypad on which it was made has counted: see `game/mistakes.py`.
    slips: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer(Move):
    text: str
    #: The id of the message or interaction that brought it.
    source: int
    #: Given by button or command. The player then always gets a reply, even to text that would
    #: be passed over in silence as chat.
    direct: bool = False
    #: It came by a command or button that Discord had given up on. Its player has been told that
    #: it failed, so it may score but must not change anything else.
    expired: bool = False
    #: It is for the round that `round_id` names, even if it is right for another.
    exact: bool = False


@dataclass(frozen=True, slots=True)
class UseKeypad(Move):
    """The player has opened the roll's keypad, or tapped it."""


@dataclass(frozen=True, slots=True)
class Hint(Move):
    pass


@dataclass(frozen=True, slots=True)
class GiveUp(Move):
    pass


@dataclass(frozen=True, slots=True)
class Look(Move):
    """The player is about to be shown the puzzle's solutions."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Stop(Move):
    moderator: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Respond(Move):
    """A reply to a challenge."""

    accept: bool
    #: The message whose button was pressed.
    message: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Join(Move):
    """Join a game that has members, or show a sign of life in it, whichever round is open."""

    game: int
    #: For drawing balanced teams.
    rating: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Leave(Move):
    """Step out of a lobby, as a teacher does who opens a party only to watch it."""

    game: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Begin(Move):
    """Close a lobby and have the first roll."""

    game: int
    moderator: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Pace(Move):
    """A move that only the starter of a paced game, or a moderator, may make."""

    moderator: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class EndRound(Pace):
    pass


@dataclass(frozen=True, slots=True, kw_only=True)
class AddTime(Pace):
    pass


@dataclass(frozen=True, slots=True, kw_only=True)
class GoOn(Pace):
    """Leave a round's results. `deal` is for the next round, if there is one."""

    deal: Deal


#: The actions that need a game to be there already.
ToAGame: TypeAlias = (
    Tick
    | Posted
    | WinPosted
    | Deleted
    | Unreachable
    | Forget
    | Disqualify
    | Answer
    | UseKeypad
    | Hint
    | GiveUp
    | Look
    | Stop
    | Respond
    | Join
    | Leave
    | Begin
    | EndRound
    | AddTime
    | GoOn
)
Action: TypeAlias = Start | ToAGame
