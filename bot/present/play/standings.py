"""How a game's sides stand: on one line, and as a podium."""

from functools import reduce

from bot.game.standings import leaders, ranked
from bot.game.state import Game, Side
from bot.present.language import Language, marked
from bot.present.play import phrases
from bot.present.play.mode_words import WORDS

_SHOWN = 10
#: By a team's number.
TEAM_MARKS = ("", "🔴", "🔵", "🟢", "🟡")
_TEAM_NAMES = (
    "",
    marked("Red team"),
    marked("Blue team"),
    marked("Green team"),
    marked("Yellow team"),
)


def team_name(t: Language, team: int) -> str:
    return f"{TEAM_MARKS[team]} {t(_TEAM_NAMES[team])}"


def side_name(t: Language, game: Game, side: Side) -> str:
    return team_name(t, side.team) if side.team else phrases.who(t, game, side.players[0])


def teams(t: Language, game: Game, most: int) -> list[str]:
    """A line for each team, with at most that many names in all."""
    drawn = [side for side in game.sides if side.team and side.players]
    return [
        f"**{team_name(t, team.team)}** · "
        + phrases.names(t, game, team.players, most // len(drawn))
        for team in drawn
    ]


def versus(t: Language, game: Game) -> str:
    names = [f"**{side_name(t, game, side)}**" for side in game.sides[:_SHOWN]] or [""]
    return reduce(lambda one, other: t("{one} vs {other}", one=one, other=other), names)


def on_one_line(t: Language, game: Game) -> str:
    """Empty until somebody has scored."""
    sides = _with_a_score(game)
    scores = [
        f"{side_name(t, game, side)} **{phrases.amount(side.points)}**"
        for _, side in sides[:_SHOWN]
    ]
    line = " · ".join(scores + _the_rest(t, len(sides)))
    return t("{scores} (average per player)", scores=line) if line and game.request.teams else line


def podium(t: Language, game: Game) -> list[str]:
    sides = _with_a_score(game)
    lines = [
        f"{phrases.rank_mark(rank)} **{side_name(t, game, side)}** · {_worth(t, game, side)}"
        for rank, side in sides[:_SHOWN]
    ]
    if lines and game.request.teams:
        lines.append(how_teams_score(t))
    return lines + _the_rest(t, len(sides))


def how_teams_score(t: Language) -> str:
    return t("-# Each round, a team scores the average of its players' points.")


def _with_a_score(game: Game) -> list[tuple[int, Side]]:
    """The ranked sides to show. A player is never shown on 0, and so nor is a team of one."""
    if not any(side.points for side in game.sides):
        return []
    return [(rank, side) for rank, side in ranked(game) if side.points or len(side.players) > 1]


def result(t: Language, game: Game) -> str:
    """The headline of a finished game: who has won it, if anybody."""
    words, rounds = WORDS[game.mode], game.round.number
    if quitter := next((side for side in game.sides if side.forfeited), None):
        winner = t(words.winner, name=side_name(t, game, leaders(game)[0]), rounds=rounds)
        return f"{winner} {t('It was forfeited by {name}.', name=side_name(t, game, quitter))}"
    if game.stopped and not game.mode.opening.open_to_all:
        return t("⏹️ **A moderator stopped the game**, so it has no winner.")
    ahead = [side for side in leaders(game) if side.points]
    if len(ahead) != 1:
        return t(words.draw if ahead else words.no_score, rounds=rounds)
    return t(words.winner, name=side_name(t, game, ahead[0]), rounds=rounds)


def _worth(t: Language, game: Game, side: Side) -> str:
    # A hunt that earns no points is still worth counting, in solutions.
    if not game.mode.scoring.once_a_round and not game.round.deal.for_points:
        return t.plural("{n} solution", "{n} solutions", int(side.points))
    return phrases.points(t, side.points)


def _the_rest(t: Language, sides: int) -> list[str]:
    more = sides - _SHOWN
    return [t.plural("…and {n} more player", "…and {n} more players", more)] if more > 0 else []
