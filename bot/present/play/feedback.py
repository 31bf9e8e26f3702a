"""What one player is told: the mark on their answer, why it earned nothing, and refusals."""

from typing import NamedTuple

from bot.game import events
from bot.game.events import Event, NoPoints, Refusal, Why
from bot.present.language import Language, marked
from bot.present.markdown import code, escape
from bot.present.play import phrases
from bot.present.puzzle.verdicts import reason

RIGHT, WRONG, REPEAT, BYSTANDER, LATE, TROUBLE = "✅", "❌", "🔁", "👀", "⏰", "⚠️"


class Feedback(NamedTuple):
    mark: str
    line: str = ""

    def __str__(self) -> str:
        return f"{self.mark} {self.line}".strip()


_NO_POINTS = {
    NoPoints.SPECTATOR: (BYSTANDER, marked("This is a duel, so only its two players can score.")),
    NoPoints.SITTING_OUT: (
        BYSTANDER,
        marked("You're sitting this roll out, so you can't score until the next one."),
    ),
    NoPoints.ALREADY_SCORED: (REPEAT, marked("Right again, but you score only once a round.")),
    NoPoints.LATE: (LATE, marked("Right, but the round had already closed.")),
}

_REFUSALS = {
    Why.NO_GAME: marked("No game is running here. Start one with `/jamaica roll`."),
    Why.ROUND_OVER: marked(
        "That round is over. `/jamaica roll` shows the open roll, or a new one."
    ),
    Why.CHALLENGE_PENDING: marked(
        "A challenge here is waiting for a reply, and ends {when}. Try again then."
    ),
    Why.CHALLENGE_OVER: marked("That challenge is closed. Make another with `/jamaica match`."),
    Why.NOT_CHALLENGED: marked(
        "Only the challenged player can do that. Start your own duel with `/jamaica match`."
    ),
    Why.NEXT_ROUND_SOON: marked("A game is running here, and its next roll is seconds away."),
    Why.NOT_SEATED: marked("Only the two players of this duel can do that. Enjoy the show!"),
    Why.NOT_YOURS_TO_STOP: marked(
        "Only whoever started this game, or somebody who can manage messages, can stop it. "
        "To drop out yourself, press **Give up**."
    ),
    Why.ALREADY_SOLVED: marked("Hints stop once a solution has been found. Look for another!"),
    Why.ALREADY_SCORED: marked("You've already scored in this round. It ends in a moment."),
    Why.NO_HINTS: marked("This roll has no hints. If you're stuck, press **Give up**."),
    Why.NO_MORE_HINTS: marked("That was the last hint. If you're stuck, press **Give up**."),
    Why.HINT_NOT_YET: marked("Hints lower everybody's prize, so the next one opens {when}."),
    Why.UNSOLVABLE: marked("That puzzle has no solution. Try other dice or another target."),
    Why.NEEDS_FRACTIONS: marked(
        "That puzzle has no solution in whole numbers. Set `fractions` to True to play it."
    ),
    Why.NO_SUCH_ROLL: marked(
        "No solvable roll fits all of that. Leave out the difficulty, the dice or the target."
    ),
    Why.WOULD_SPOIL: marked(
        "That puzzle is being played for points in this server. Choose another, or wait."
    ),
    Why.BUSY: marked("Too much is happening here at once. Try again in a moment."),
}


def feedback(t: Language, event: Event) -> Feedback | None:
    """The mark for an answer, or None if the event is not about one."""
    match event:
        case events.Scored():
            return Feedback(RIGHT)
        case events.Redelivered():
            return Feedback(RIGHT, t("That answer has already been counted."))
        case events.Missed(game, verdict):
            return Feedback(WRONG, reason(t, verdict, game.round.deal.puzzle))
        case events.Miscalled():
            return Feedback(WRONG, t("This roll can be solved, so you sit it out."))
        case events.Repeated(_, original, own=True):
            line = t("Right, but you've already found it: {first}", first=code(original.expression))
            return Feedback(REPEAT, line)
        case events.Repeated(game, original):
            line = t(
                "Right, but it's the same idea as **{name}**'s {first}.",
                name=phrases.who(t, game, original.player),
                first=code(original.expression),
            )
            return Feedback(REPEAT, line)
        case events.Unscored(_, why):
            mark, line = _NO_POINTS[why]
            return Feedback(mark, t(line))
    return None


def addressed(name: str, note: Feedback) -> str:
    """Feedback that shares a message with other players'."""
    return f"{note.mark} **{escape(name)}**" + (f": {note.line}" if note.line else "")


def aside(t: Language, event: Event) -> str | None:
    """A private word about something other than an answer."""
    match event:
        case events.SatOut():
            return t("🏳️ You're out of this roll. It ends when everybody playing has given up.")
        case events.Queued(game):
            when = phrases.countdown(game.round.closes or 0)
            return t(
                "Others may still find a different solution. The next roll comes {when}.", when=when
            )
    return None


def shown_again(t: Language) -> str:
    return t("-# This roll is still open. `/jamaica stop` ends it.")


def roll_coming(t: Language) -> str:
    return t("The next roll is on its way.")


def refusal(t: Language, refused: Refusal) -> str:
    return t(_REFUSALS[refused.why], when=phrases.countdown(refused.until))


def not_stored(t: Language) -> Feedback:
    return Feedback(
        TROUBLE, t("I couldn't save that, so it hasn't counted. Try again in a moment.")
    )


def unexpected(t: Language) -> str:
    return t("Something went wrong on my side. Try again; if it goes on, tell the bot's host.")


def bad_opponent(t: Language) -> str:
    return t("A duel needs another person in this server. Leave out `opponent` for an open match.")


def servers_only(t: Language) -> str:
    return t("That works only in a server. Here, practise with `/jamaica roll`.")


def button_gone(t: Language) -> str:
    return t("That button no longer works. Use the command again.")


def one_at_a_time(t: Language) -> str:
    return t("Big calculations go one at a time. Try again in a few seconds.")
