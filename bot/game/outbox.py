"""What must reach a channel. Each such post is a row of the outbox until Discord has it."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple, TypeAlias, TypeGuard

from bot.game import events
from bot.game.events import Event
from bot.game.state import Game, Player

#: The events that can have a message for everybody in their game's place.
News: TypeAlias = (
    events.Challenged
    | events.LobbyOpened
    | events.CalledOff
    | events.Rolled
    | events.ShownAgain
    | events.Hinted
    | events.Scored
    | events.RoundEnded
    | events.GameEnded
)
#: Those whose message is the one that shows the roll or the invitation, with its live buttons.
Showing: TypeAlias = events.Challenged | events.LobbyOpened | events.Rolled | events.ShownAgain


def is_news(event: Event) -> TypeGuard[News]:
    """Whether everybody in the game's place is to get a message about it."""
    scoring = event.game.mode.scoring
    match event:
        case events.ShownAgain():
            return event.public
        case events.Hinted():
            # In a channel, a hint goes in the round's notes.
            return not scoring.sealed and not event.game.uses_outbox
        case events.Scored():
            return scoring.announces_find(event)
        case events.RoundEnded():
            return scoring.announces_end(event.game)
        case _:
            return isinstance(event, News)


@dataclass(frozen=True, slots=True)
class Checkmark:
    """The ✅ on an answer in chat that has scored."""

    message: int
    player: Player
    #: When the answer was given. That is later than its message was sent, if it is an edit.
    at: int


@dataclass(frozen=True, slots=True)
class Reveal:
    """The edit to a win's message once its roll has closed, which shows the sealed solutions."""

    game: Game


def changes_win(event: Event) -> bool:
    """Whether it outdates the posted message about its round's win."""
    changes = events.Scored | events.RoundEnded | events.RoundClosed | events.WinUpdated
    return isinstance(event, changes) and event.game.round.win_message is not None


def reveals(happened: list[Event]) -> list[Reveal]:
    """One for each closed round whose win's message these events outdate."""
    closed = (e.game for e in happened if changes_win(e) and not e.game.round.is_open)
    return [Reveal(game) for game in {game.round_id: game for game in closed}.values()]


@dataclass(frozen=True, slots=True)
class DailyCard:
    """The card of the daily puzzle with this number."""

    number: int


@dataclass(frozen=True, slots=True)
class CardChanged:
    """An edit of that card."""

    number: int
    #: A solve is the cause, which brings back a card that has been deleted.
    solved: bool = False


@dataclass(frozen=True, slots=True)
class HomeworkCard:
    assignment: int


@dataclass(frozen=True, slots=True)
class HomeworkClosed:
    """The edit of that card when its set is closed early."""

    assignment: int


@dataclass(frozen=True, slots=True)
class SeasonPodium:
    season: int
    #: Here and below: the language to use if the server has set none.
    locale: str


@dataclass(frozen=True, slots=True)
class Hello:
    """For a server that has just added the bot."""

    locale: str


Content: TypeAlias = (
    News
    | Reveal
    | Checkmark
    | DailyCard
    | CardChanged
    | HomeworkCard
    | HomeworkClosed
    | SeasonPodium
    | Hello
)


def trimmed(content: Content) -> Content:
    """Without the games and rounds that its message says nothing of, which need not be stored.

    Only a roll speaks of another round: its own game's previous one, for the standings.
    """
    if not isinstance(content, News | Reveal):
        return content
    game = content.game
    own = [each for each in game.older_rounds[:1] if each.id == game.id]
    older = tuple(own) if isinstance(content, Showing) else ()
    return replace(content, game=replace(game, older_rounds=older, queued=None))


class Post(NamedTuple):
    guild: int
    channel: int
    #: Unique in its channel, and higher for a later post.
    id: int
    created: int
    content: Content


class Failure(StrEnum):
    """Why a post can never be delivered."""

    CHANNEL_GONE = "channel_gone"
    NO_ACCESS = "no_access"
    #: Discord refused this message, or the bot may not send any.
    REFUSED = "refused"
    #: Discord was failing for a whole day.
    OUTAGE = "outage"


class FailedPost(NamedTuple):
    """The latest post that one channel did not get."""

    channel: int
    at: int
    failure: Failure
