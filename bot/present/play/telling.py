"""How each event is shown. This is the one place that says so, for every front end."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple, assert_never

from bot.game import events
from bot.game.events import Event
from bot.game.modes import Contest
from bot.game.state import Game, Phase
from bot.present.language import Language
from bot.present.play import announcements, feedback, hints, invitations
from bot.present.play.feedback import Feedback, Mark
from bot.present.play.modes import party
from bot.present.play.rolls import moved
from bot.present.reply import Reply


class Showing(Enum):
    """Why the roll is to be shown. Each front end draws it in its own way."""

    NEW = auto()
    AGAIN = auto()
    #: Again, but only to the player who asked.
    REMINDER = auto()


class Rewrite(NamedTuple):
    """What a message that is already posted should now say."""

    message: int
    reply: Reply


@dataclass(frozen=True, slots=True)
class Telling:
    game: Game
    #: The language of what everybody in the game's place sees.
    t: Language
    #: For the player who answered.
    feedback: Feedback | None = None
    #: For the player who acted, about something other than an answer.
    aside: str = ""
    #: For that player too, after everything else.
    postscript: str = ""
    #: For everybody in the game's place.
    news: Reply | None = None
    #: Set if the roll itself is to be shown.
    roll: Showing | None = None
    #: The message that shows the roll is out of date.
    outdates_roll: bool = False
    rewrite: Rewrite | None = None
    #: Many players can cause this in the same second, so their edits are gathered into one.
    in_crowds: bool = False
    #: It is the first that anybody sees of a round or a game.
    opens: bool = False
    ends_round: bool = False
    #: Set for a message that a round has only one of: "i" for the invitation, "r" for the roll,
    #: "e" for the round's end and "p" for the podium. It lets Discord recognise a second copy.
    identity: str = ""
    #: An answer has just earned its ✅.
    scored: bool = False


def tell(event: Event, t: Language, asker: Language | None = None) -> Telling:
    """`t` is the game's language. `asker` is the player's own, if they acted by command or button.

    Unlike chat, a command or button is seen by nobody else, and can be answered in private.
    """
    game, own = event.game, asker or t
    sealed = game.mode.contest is Contest.SEALED
    match event:
        case events.Challenged() | events.LobbyOpened():
            return Telling(game, t, news=invitations.invitation(t, game), opens=True, identity="i")
        case events.Accepted() | events.InvitationUpdated():
            return Telling(game, t, rewrite=_invitation(t, game))
        case events.CalledOff():
            news = invitations.called_off(t, game, event.by, left=event.left)
            return Telling(game, t, news=news, rewrite=_invitation(t, game))
        case events.Joined():
            telling = Telling(game, t, aside=party.joined(own, game, event.player))
            return _party_changed(telling) if event.news else telling
        case events.Left():
            return _party_changed(Telling(game, t, aside=party.left(own)))
        case events.Rolled():
            closed = _invitation(t, game) if game.round.number == 1 else None
            return Telling(game, t, roll=Showing.NEW, rewrite=closed, opens=True, identity="r")
        case events.ShownAgain() if game.latest is None:
            return Telling(game, t, aside=invitations.still_gathering(own, game))
        case events.ShownAgain() if event.public:
            return Telling(game, t, roll=Showing.AGAIN)
        case events.ShownAgain():
            return Telling(game, own, roll=Showing.REMINDER)
        case events.Moved():
            return Telling(game, t, rewrite=Rewrite(event.old, moved(t, game)))
        case events.Queued():
            return Telling(game, t, aside=feedback.queued(own, game))
        case events.Updated():
            return Telling(game, t, outdates_roll=True)
        case events.Scored():
            return _scored(event, t, own)
        case events.Redelivered():
            return Telling(game, t, feedback.redelivered(own) if asker else Feedback(Mark.RIGHT))
        case events.Unscored() | events.Repeated() if game.is_hidden and asker is None:
            # The daily puzzle's solution was typed in chat. The usual words would repeat it, in a
            # message that the player cannot delete.
            return Telling(game, t, feedback.spoiler(t))
        case events.Missed():
            return Telling(game, t, feedback.missed(own, game, event.verdict))
        case events.Unscored():
            told = feedback.unscored(own, event.why)
            return Telling(game, t, feedback.with_praise(own, told, event))
        case events.Repeated():
            told = feedback.repeated(own, game, event.original, own=event.own)
            return Telling(game, t, feedback.with_praise(own, told, event))
        case events.Miscalled():
            return Telling(game, t, feedback.miscalled(own))
        case events.Hinted() if sealed:
            return Telling(game, t, aside=hints.hint(own, game, event.player))
        case events.Hinted():
            news = Reply(hints.hint(t, game, event.player))
            return Telling(game, t, news=news, outdates_roll=True)
        case events.SatOut():
            telling = Telling(game, t, aside=feedback.sat_out(own, game))
            return _party_changed(telling) if sealed else telling
        case events.RoundEnded():
            ended = announcements.round_ended(t, game, event.moved_to)
            return Telling(game, t, news=ended, outdates_roll=True, ends_round=True, identity="e")
        case events.GameEnded():
            return Telling(game, t, news=announcements.game_ended(t, game), identity="p")
    assert_never(event)


def _invitation(t: Language, game: Game) -> Rewrite | None:
    return Rewrite(game.invitation, invitations.invitation(t, game)) if game.invitation else None


def _party_changed(telling: Telling) -> Telling:
    """Also bring up to date whichever message lists the party's members."""
    if telling.game.phase is Phase.WAITING:
        return replace(telling, rewrite=_invitation(telling.t, telling.game), in_crowds=True)
    return replace(telling, outdates_roll=True, in_crowds=True)


def _scored(event: events.Scored, t: Language, own: Language) -> Telling:
    """Remarks on an answer go where the answer went: in the channel, or to its player alone."""
    game, remarks = event.game, feedback.remarks(own, event)
    told = Telling(game, t, scored=True, outdates_roll=True)

    def right(*lines: str) -> Feedback:
        return Feedback(Mark.RIGHT, "\n".join([*lines, *remarks]))

    if game.mode.contest is Contest.SEALED:
        line = party.solved_in_chat(t) if event.in_chat else party.solved(own, event)
        return _party_changed(replace(told, feedback=right(line)))
    if game.mode.teaches:
        # In practice the round ends at once, and the lesson at its end shows the answer.
        if event.in_chat:
            return replace(told, feedback=right())
        return replace(told, postscript="\n".join(remarks))
    if not event.in_chat:
        return replace(told, news=announcements.find_told(t, event), postscript="\n".join(remarks))
    if game.mode.overheard:
        return replace(told, feedback=right(feedback.overheard(t)))
    if event.find.won:
        return replace(
            told, feedback=Feedback(Mark.RIGHT), news=announcements.win(t, event, remarks)
        )
    return replace(told, feedback=right())
