"""Small pieces that many of the game's messages share."""

from bot.game.modes import mode_of
from bot.game.play.answers import IMPOSSIBLE
from bot.game.state import Find, Game
from bot.present.language import Language
from bot.present.markdown import code, escape
from solver import Rules

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_SHOWN = 10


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


def _ranked(game: Game) -> list[tuple[int, int, int]]:
    """Rank, player and points, best first. Ties share a rank."""
    scores = dict.fromkeys(game.seats, 0) | game.standings
    best = sorted(scores.items(), key=lambda item: -item[1])[:_SHOWN]
    return [(1 + sum(other > own for _, other in best), player, own) for player, own in best]


def standings(t: Language, game: Game) -> str:
    """The game's scores on one line."""
    scores = [f"{who(t, game, player)} **{score}**" for _, player, score in _ranked(game)]
    return " · ".join(scores + _the_rest(t, game))


def podium(t: Language, game: Game) -> list[str]:
    worth = points if mode_of(game).race or game.round.deal.scoring else _finds
    lines = [
        f"{rank_mark(rank)} **{who(t, game, player)}** · {worth(t, score)}"
        for rank, player, score in _ranked(game)
    ]
    return lines + _the_rest(t, game)


def _finds(t: Language, count: int) -> str:
    return t.plural("{n} solution", "{n} solutions", count)


def _the_rest(t: Language, game: Game) -> list[str]:
    more = len(game.standings) - _SHOWN
    return [t.plural("…and {n} more player", "…and {n} more players", more)] if more > 0 else []
