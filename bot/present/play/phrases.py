"""Small pieces that many of the game's messages share."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil

from bot.game.rules.answers import IMPOSSIBLE
from bot.game.state import Find, Game
from bot.present.language import Language
from bot.present.markdown import code, escape
from solver import Rules

_SHORT_NAME = 20
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def who(t: Language, game: Game, player: int) -> str:
    """A player's whole name, ready to show."""
    return escape(game.names[player]) if player in game.names else t("a former player")


def short(name: str) -> str:
    """A name for a list of many, ready to show."""
    return escape(name if len(name) <= _SHORT_NAME else f"{name[: _SHORT_NAME - 1]}…")


def listed(t: Language, game: Game, player: int) -> str:
    """Like `who`, but cut short for a list of many."""
    return short(game.names[player]) if player in game.names else t("a former player")


def names(t: Language, game: Game, players: Sequence[int], most: int) -> str:
    return and_more(t, [listed(t, game, player) for player in players[:most]], len(players))


def and_more(t: Language, shown: Sequence[str], total: int) -> str:
    """The names that are shown, and how many of the total are left out.

    It is only for people: Japanese has a different word for counting each kind of thing.
    """
    joined, more = ", ".join(shown), total - len(shown)
    return t("{names} and {count} more", names=joined, count=more) if more else joined


def more_people(t: Language, count: int) -> str:
    """The last line of a list of people that has been cut short."""
    return t("…and {people} more", people=count)


def signed(change: int) -> str:
    """With a true minus sign.

    >>> signed(3), signed(-3)
    ('+3', '−3')
    """
    return f"{change:+}".replace("-", "−")


def player_count(t: Language, count: int) -> str:
    return t.plural("{n} player", "{n} players", count)


def points(t: Language, count: int | Fraction) -> str:
    if count.denominator > 1:
        return t("{amount} points", amount=amount(count))
    return t.plural("{n} point", "{n} points", int(count))


def amount(count: int | Fraction) -> str:
    """A team's points need not be whole.

    >>> amount(7), amount(Fraction(7, 2)), amount(Fraction(20, 3))
    ('7', '3.5', '6.67')
    """
    whole, hundredths = divmod(round(count * 100), 100)
    return f"{whole}.{hundredths:02}".rstrip("0").rstrip(".")


def link(game: Game, message: int) -> str:
    return f"https://discord.com/channels/{game.guild or '@me'}/{game.channel}/{message}"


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
    return f"<t:{ceil(moment / 1000)}:R>"


def rules_in_force(t: Language, rules: Rules) -> str:
    if rules.fractions and rules.negatives:
        return t("Fractions and negative steps are allowed.")
    if rules.fractions:
        return t("Fractions are allowed; no negative steps.")
    if rules.negatives:
        return t("No fractions; negative steps are allowed.")
    return t("No fractions, no negative steps.")


def working(t: Language, game: Game, find: Find) -> str:
    """What a find claims: its arithmetic, or that the roll cannot be solved."""
    if find.key == IMPOSSIBLE:
        return t("The roll is impossible.")
    return code(f"{find.expression} = {game.round.deal.puzzle.target}")


def rank_mark(rank: int) -> str:
    # A bare "4." would make Discord renumber the line as a list, which loses ties.
    return _MEDALS.get(rank) or f"`{rank}.`"
