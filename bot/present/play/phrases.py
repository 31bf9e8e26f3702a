"""Small pieces that many of the game's messages share."""

from bot.game.play.answers import IMPOSSIBLE
from bot.game.state import Find, Game
from bot.present.language import Language
from bot.present.markdown import code, escape
from solver import Rules

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def who(t: Language, game: Game, player: int) -> str:
    return escape(game.names[player]) if player in game.names else t("a former player")


def points(t: Language, count: int) -> str:
    return t.plural("{n} point", "{n} points", count)


def seconds(t: Language, count: int | str) -> str:
    return t("{seconds} s", seconds=count)


def duration(t: Language, milliseconds: int) -> str:
    tenths = milliseconds // 100
    minutes, rest = divmod(tenths // 10, 60)
    if minutes == 0:
        return seconds(t, f"{rest}.{tenths % 10}")
    if minutes < 60 and rest == 0:
        return t("{minutes} min", minutes=minutes)
    if minutes < 60:
        return t("{minutes} min {seconds} s", minutes=minutes, seconds=rest)
    return t("{hours} h {minutes} min", hours=minutes // 60, minutes=minutes % 60)


def countdown(moment: int) -> str:
    """Discord shows this as "in 2 minutes", in the reader's language, and keeps it ticking."""
    return f"<t:{-(-moment // 1000)}:R>"


def rules_in_force(t: Language, rules: Rules) -> str:
    if rules.fractions and rules.negatives:
        return t("Fractions and negative steps are allowed.")
    if rules.fractions:
        return t("Fractions are allowed; no negative steps.")
    if rules.negatives:
        return t("No fractions; negative steps are allowed.")
    return t("No fractions, no negative steps.")


def working(t: Language, game: Game, find: Find) -> str:
    if find.key == IMPOSSIBLE:
        return t("The roll is impossible.")
    return code(f"{find.expression} = {game.round.deal.puzzle.target}")


def rank_mark(rank: int) -> str:
    # A bare "4." would make Discord renumber the line as a list, which loses ties.
    return _MEDALS.get(rank) or f"`{rank}.`"
