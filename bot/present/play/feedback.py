"""What one player is told about their own move: the mark on an answer, and why."""

from enum import StrEnum
from typing import NamedTuple

from bot.game.events import NoPoints, Repeated, Scored, Unscored
from bot.game.rules.rounds import given_up_at
from bot.game.state import Find, Game
from bot.present.language import Language, marked
from bot.present.markdown import code, escape
from bot.present.play import buttons, phrases
from bot.present.play.mode_words import WORDS
from bot.present.puzzles import level_name
from bot.present.reply import Reply
from bot.present.verdicts import reason
from solver import Verdict


class Mark(StrEnum):
    RIGHT = "✅"
    WRONG = "❌"
    REPEAT = "🔁"
    BYSTANDER = "👀"
    LATE = "⏰"
    TROUBLE = "⚠️"
    # The rest are for a word typed in place of a button.
    HINT = "💡"
    GAVE_UP = "🏳️"
    NOT_NOW = "⏳"


class Feedback(NamedTuple):
    mark: Mark
    line: str = ""
    #: The line is the reason that an answer is wrong, which a server can choose to go without.
    is_reason: bool = False

    def __str__(self) -> str:
        return f"{self.mark} {self.line}".strip()


_NO_POINTS = {
    NoPoints.SPECTATOR: (
        Mark.BYSTANDER,
        marked("This is a duel, so only its two players can score."),
    ),
    NoPoints.SITTING_OUT: (
        Mark.BYSTANDER,
        marked("You're sitting this roll out, so you can't score until the next one."),
    ),
    NoPoints.ALREADY_SCORED: (Mark.REPEAT, marked("Right again, but you score only once a round.")),
    NoPoints.LATE: (Mark.LATE, marked("Right, but {puzzle} had already closed.")),
    NoPoints.BARRED: (
        Mark.BYSTANDER,
        marked("Your answers don't count in this server. Ask an admin."),
    ),
    NoPoints.PARTY_FULL: (Mark.BYSTANDER, marked("This game is full, so you can only watch.")),
}


def redelivered(t: Language) -> Feedback:
    return Feedback(Mark.RIGHT, t("That answer has already been counted."))


def missed(t: Language, game: Game, verdict: Verdict) -> Feedback:
    return Feedback(Mark.WRONG, reason(t, verdict, game.round.deal.puzzle), is_reason=True)


def miscalled(t: Language) -> Feedback:
    return Feedback(Mark.WRONG, t("This roll can be solved, so you sit it out."))


def repeated(t: Language, game: Game, original: Find, *, own: bool) -> Feedback:
    first = code(original.expression)
    if own:
        return Feedback(Mark.REPEAT, t("Right, but you've already found it: {first}", first=first))
    name = phrases.who(t, game, original.player)
    line = t("Right, but it's the same idea as **{name}**'s {first}.", name=name, first=first)
    return Feedback(Mark.REPEAT, line)


def unscored(t: Language, game: Game, why: NoPoints) -> Feedback:
    mark, line = _NO_POINTS[why]
    return Feedback(mark, t(line, puzzle=code(game.round.deal.puzzle)))


def overheard(t: Language) -> str:
    return t(
        "That counts for your daily puzzle, but others can copy it. "
        "Please delete your message, and press **Keypad** next time."
    )


def spoiler(t: Language) -> Feedback:
    return Feedback(Mark.BYSTANDER, t("That gives the puzzle away. Please delete your message."))


def _personal_best(t: Language, game: Game) -> str:
    level = level_name(t, game.round.deal.level)
    return t("🌟 Your best time yet at this level ({level})!", level=level)


def with_praise(t: Language, feedback: Feedback, right: Repeated | Unscored) -> Feedback:
    """An answer that earns nothing can still be its player's quickest."""
    if not right.personal_best:
        return feedback
    return feedback._replace(line=f"{feedback.line} {_personal_best(t, right.game)}")


def remarks(t: Language, scored: Scored) -> list[str]:
    """For the player alone, about a scoring answer."""
    lines = []
    if scored.personal_best:
        lines.append(_personal_best(t, scored.game))
    if scored.withheld:
        line = marked(
            "You've reached today's limit of points for playing alone, so this earns {points} "
            "unless somebody else answers too. You can play on."
        )
        lines.append(t(line, points=phrases.points(t, scored.earned)))
    return lines


def not_stored(t: Language) -> Feedback:
    line = t("I couldn't save that, so it hasn't counted yet. Try again in a moment.")
    return Feedback(Mark.TROUBLE, line)


def addressed(name: str, feedback: Feedback) -> str:
    """Feedback that shares a message with other players'."""
    return f"{feedback.mark} **{escape(name)}**" + (f": {feedback.line}" if feedback.line else "")


def sat_out(t: Language, game: Game) -> str:
    if game.mode.scoring.sealed:
        return t("🏳️ You're out of this roll, and will see how the others solved it.")
    if game.round.win:
        return t("🏳️ You're out of this roll. Press **Solutions** to see how it is done.")
    if (ends := given_up_at(game)) is not None:
        return t(
            "🏳️ You're out of this roll. Others may be thinking, so it stays open, "
            "and ends {when} if nobody answers.",
            when=phrases.countdown(ends),
        )
    return t("🏳️ You're out of this roll. It ends when everybody playing has given up.")


def queued(t: Language, game: Game) -> str:
    if game.queued and game.queued.accepted:
        return t("The duel starts as soon as the open roll ends.")
    when = phrases.countdown(game.round.grace_ends)
    return t("Others are still on this roll. The next roll comes {when}.", when=when)


def roll_coming(t: Language) -> str:
    return t("The next roll is on its way.")


def held_up(t: Language) -> str:
    return t("Done. It will show in the channel as soon as Discord has taken my earlier messages.")


def confirm_stop(t: Language, game: Game) -> Reply:
    choices = (buttons.stop(t, game), buttons.cancel(t))
    return Reply(t(WORDS[game.mode].confirm_stop), buttons=choices, private=True)


def cancelled(t: Language) -> Reply:
    return Reply(t("Cancelled. Nothing was changed."), private=True)
