"""How a game's sides stand: on one line, and as a podium."""

from functools import reduce

from bot.game.modes import Contest
from bot.game.play.sides import leaders, ranked
from bot.game.state import Game, Side
from bot.present.language import Language
from bot.present.play import phrases
from bot.present.play.modes import WORDS

_SHOWN = 10


def side_name(t: Language, game: Game, side: Side) -> str:
    return " & ".join(phrases.who(t, game, player) for player in side.players)


def versus(t: Language, game: Game) -> str:
    names = [f"**{side_name(t, game, side)}**" for side in game.sides[:_SHOWN]] or [""]
    return reduce(lambda one, other: t("{one} vs {other}", one=one, other=other), names)


def on_one_line(t: Language, game: Game) -> str:
    scores = [f"{side_name(t, game, side)} **{side.points}**" for _, side in ranked(game)[:_SHOWN]]
    return " · ".join(scores + _the_rest(t, game))


def podium(t: Language, game: Game) -> list[str]:
    # A hunt that earns no points is still worth counting, in solutions.
    in_solutions = game.mode.contest is Contest.HUNT and not game.round.deal.scoring
    worth = _solutions if in_solutions else phrases.points
    lines = [
        f"{phrases.rank_mark(rank)} **{side_name(t, game, side)}** · {worth(t, side.points)}"
        for rank, side in ranked(game)[:_SHOWN]
    ]
    return lines + _the_rest(t, game)


def result(t: Language, game: Game) -> str:
    """Who has won the game."""
    ahead = [side for side in leaders(game) if side.points]
    if not ahead:
        return t("🏁 **The match is over.** Nobody scored.")
    if len(ahead) > 1:
        return t("🏁 **The match is over**, and it's a draw.")
    return t(WORDS[game.mode].winner, name=side_name(t, game, ahead[0]))


def _solutions(t: Language, count: int) -> str:
    return t.plural("{n} solution", "{n} solutions", count)


def _the_rest(t: Language, game: Game) -> list[str]:
    more = len(game.sides) - _SHOWN
    return [t.plural("…and {n} more player", "…and {n} more players", more)] if more > 0 else []
