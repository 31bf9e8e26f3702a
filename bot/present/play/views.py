"""What each event says to the player who caused it, and which posted messages it outdates.

The message that everybody gets, if there is one, is in `announcements.py`.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, assert_never

from bot.game import events
from bot.game.events import Event
from bot.game.outbox import changes_win, is_news
from bot.game.state import Phase
from bot.present.language import Language
from bot.present.play import announcements, feedback, invitations, rolls
from bot.present.play.feedback import Feedback, Mark
from bot.present.play.scoring import words_for
from bot.present.reply import Reply


class View(NamedTuple):
    """An event as the player who caused it sees it."""

    #: About their answer.
    feedback: Feedback | None = None
    #: About any other move.
    note: str = ""
    #: To follow whatever else they are shown.
    postscript: str = ""


def view(t: Language, event: Event, *, direct: bool) -> View:
    """`direct`: the player acted by command or button, and so can be answered in private."""
    game = event.game
    match event:
        case events.Scored():
            return _scored(t, event)
        case events.Redelivered():
            return View(feedback.redelivered(t) if direct else Feedback(Mark.RIGHT))
        case events.Unscored() | events.Repeated() if game.is_hidden and not direct:
            # A private puzzle's solution was typed in chat. The usual words would repeat it, in a
            # message that the player cannot delete.
            return View(feedback.spoiler(t))
        case events.Missed():
            return View(feedback.missed(t, game, event.verdict))
        case events.Unscored():
            return View(feedback.with_praise(t, feedback.unscored(t, game, event.why), event))
        case events.Repeated():
            told = feedback.repeated(t, game, event.original, own=event.own)
            return View(feedback.with_praise(t, told, event))
        case events.Miscalled():
            return View(feedback.miscalled(t))
        case events.Joined():
            return View(note=invitations.joined(t, game, event.player))
        case events.Left():
            return View(note=invitations.left(t))
        case events.Queued():
            return View(note=feedback.queued(t, game))
        case events.SatOut():
            return View(note=feedback.sat_out(t, game))
        case events.Hinted() if game.mode.scoring.sealed:
            return View(note=announcements.hint(t, game, event.player))
        case events.RoundClosed(stopped=True):
            return View(note=t("⏹️ Stopped. No roll is open here now."))
        case events.ShownAgain(public=False):
            reminder = rolls.still_open if game.latest else invitations.still_gathering
            return View(note=reminder(t, game))
        case (
            events.Challenged()
            | events.LobbyOpened()
            | events.Accepted()
            | events.CalledOff()
            | events.InvitationUpdated()
            | events.Rolled()
            | events.ShownAgain()
            | events.Moved()
            | events.Updated()
            | events.Hinted()
            | events.RoundEnded()
            | events.RoundClosed()
            | events.WinUpdated()
            | events.GameEnded()
        ):
            return View()
    assert_never(event)


def _scored(t: Language, scored: events.Scored) -> View:
    """Remarks on an answer go where the answer went: in the channel, or to its player alone."""
    line, remarks = words_for(scored.game).to_finder(t, scored), feedback.remarks(t, scored)
    if line is None:
        return View(postscript="\n".join(remarks))
    if scored.game.uses_outbox and is_news(scored):
        remarks = []  # The announcement of a win in chat has them.
    return View(Feedback(Mark.RIGHT, "\n".join(filter(None, [line, *remarks]))))


class Edit(NamedTuple):
    """What a message that is already posted should now say."""

    message: int
    #: Called only if the edit is made. In a full party, most give way to a later one.
    word: Callable[[], Reply]
    #: Many players can cause it in the same second, so such edits are gathered into one.
    frequent: bool = False


def edits(t: Language, event: Event, *, reads_chat: bool) -> list[Edit]:
    game = event.game

    def invitation(*, frequent: bool = False) -> list[Edit]:
        message = game.invitation
        return [Edit(message, lambda: invitations.invitation(t, game), frequent)] if message else []

    def roll(*, frequent: bool = False) -> list[Edit]:
        if (message := game.round.message) is None:
            return []
        word = partial(rolls.roll, t, game, reads_chat=reads_chat, picture=False)
        return [Edit(message, word, frequent)]

    def win(*, frequent: bool = False) -> list[Edit]:
        """Once the roll has closed, the edit must not be lost, so the outbox makes it."""
        if not (changes_win(event) and game.round.is_open and (posted := game.round.win_message)):
            return []
        return [Edit(posted.id, lambda: announcements.win(t, game), frequent)]

    match event:
        case events.Accepted() | events.CalledOff() | events.InvitationUpdated():
            return invitation()
        case events.Rolled() if game.round.number == 1:
            return invitation()
        case events.Moved() if game.latest is None:
            return [Edit(event.old, lambda: Reply(t("-# This invitation is now further down.")))]
        case events.Joined(news=True) | events.Left():
            return (invitation if game.phase is Phase.WAITING else roll)(frequent=True)
        case events.Scored() | events.SatOut() if game.mode.scoring.sealed:
            return roll(frequent=True)
        case events.RoundEnded() if game.round.is_open:
            # Neither message says any different, but the win's may have a button for the next roll.
            return win() if game.mode.length.has_several_rounds(game) else []
        case events.Scored():
            # Later solvers can come thick and fast.
            later = game.round.win is not None and event.find != game.round.win
            return roll(frequent=later) + win(frequent=later)
        case events.WinUpdated():
            return win()
        case events.Updated() | events.RoundEnded() | events.RoundClosed():
            return roll()
        case events.Hinted() if not game.mode.scoring.sealed:
            return roll()
        case _:
            return []
