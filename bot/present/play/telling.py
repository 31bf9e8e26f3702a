"""How each event is shown. This is the one place that says so, for every front end."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import assert_never

from bot.game import events
from bot.game.events import Event
from bot.game.state import Game
from bot.present.language import Language
from bot.present.play import announcements, feedback, rolls
from bot.present.play.feedback import Feedback, Mark
from bot.present.reply import Reply


class Showing(Enum):
    """Why the roll is to be shown. Each front end draws it in its own way."""

    NEW = auto()
    AGAIN = auto()


@dataclass(frozen=True, slots=True)
class Telling:
    game: Game
    #: The language of what everybody in the game's place sees.
    t: Language
    #: For the player who answered.
    feedback: Feedback | None = None
    #: For the player who acted, about something other than an answer.
    aside: str = ""
    #: For everybody in the game's place.
    news: Reply | None = None
    roll: Showing | None = None
    #: The message that shows the roll is out of date.
    outdates_roll: bool = False
    #: It is the first that anybody sees of a round or a game.
    opens: bool = False
    #: An answer has just earned its ✅.
    scored: bool = False


def tell(event: Event, t: Language, asker: Language | None = None) -> Telling:
    """`t` is the game's language. `asker` is the player's own, if they acted by command or button.

    Nobody else has seen what such a player did, and they can be answered in private.
    """
    game, own = event.game, asker or t
    match event:
        case events.Challenged():
            return Telling(game, t, news=announcements.challenge(t, game), opens=True)
        case events.CalledOff():
            return Telling(game, t, news=announcements.called_off(t, game, event.by))
        case events.Rolled():
            return Telling(game, t, roll=Showing.NEW, opens=True)
        case events.ShownAgain():
            return Telling(game, t, roll=Showing.AGAIN)
        case events.Queued():
            return Telling(game, t, aside=feedback.queued(own, game))
        case events.Updated():
            return Telling(game, t, outdates_roll=True)
        case events.Scored():
            return _scored(event, t, seen_in_chat=asker is None)
        case events.Redelivered():
            return Telling(game, t, feedback.redelivered(own))
        case events.Missed():
            return Telling(game, t, feedback.missed(own, game, event.verdict))
        case events.Unscored():
            return Telling(game, t, feedback.unscored(own, event.why))
        case events.Repeated():
            return Telling(game, t, feedback.repeated(own, game, event.original, own=event.own))
        case events.Miscalled():
            return Telling(game, t, feedback.miscalled(own))
        case events.Hinted():
            return Telling(game, t, news=rolls.hint(t, game))
        case events.SatOut():
            return Telling(game, t, aside=feedback.sat_out(own))
        case events.RoundEnded():
            return Telling(game, t, news=announcements.round_ended(t, game), outdates_roll=True)
        case events.GameEnded():
            return Telling(game, t, news=announcements.game_ended(t, game))
    assert_never(event)


def _scored(event: events.Scored, t: Language, *, seen_in_chat: bool) -> Telling:
    game, find = event.game, event.find
    # A win has a message of its own, so the roll can wait until the round ends to show it.
    outdates_roll = find is not game.round.win
    if not seen_in_chat:
        news = announcements.find_told(t, game, find)
        return Telling(game, t, news=news, outdates_roll=outdates_roll, scored=True)
    win = announcements.win(t, game, find) if find.won else None
    return Telling(
        game, t, Feedback(Mark.RIGHT), news=win, outdates_roll=outdates_roll, scored=True
    )
