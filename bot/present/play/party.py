"""A party's last message, and the pages of the lists that are too long for one message."""

from collections.abc import Callable, Sequence
from functools import partial

from bot.game.results import PartyResult, Solver
from bot.game.standings import team_of
from bot.game.state import Game, RoundId
from bot.present import presses
from bot.present.language import Language
from bot.present.markdown import code
from bot.present.play import buttons, phrases, standings
from bot.present.play.pages import Page
from bot.present.reply import Button, Reply, fits

PAGE = 15
#: However many played, this many have a line of their own in the last message.
_TOP = 10


def podium(t: Language, game: Game, footnotes: list[str]) -> Reply:
    """The fullest account of the players who scored that fits in one message.

    That is a line for each; or else the top few, and the rest by how many rounds they solved: first
    by name, then only counted, then not at all. If any goes unnamed, a button lists them all.
    """
    rounds, results = game.round.number, _solvers_among(results_of(game))
    head = [standings.result(t, game)]
    if game.request.teams and results:
        head += [*standings.podium(t, game), t("### Players")]

    def message(players: list[str]) -> str:
        return "\n".join([*head, *players, *footnotes])

    lines, rest = _result_lines(t, results, rounds), results[_TOP:]
    top, again = lines[:_TOP], buttons.again(t, game)
    for players in (lines, top + _by_rounds_solved(t, rest, rounds, named=True)):
        if fits(text := message(players)):
            return Reply(text, buttons=again)
    counted = message(top + _by_rounds_solved(t, rest, rounds, named=False))
    full_list = Button(t("Full list"), presses.ResultsPage(game.id, rounds, 0))
    return Reply(counted if fits(counted) else message(top), buttons=(full_list, *again))


def results_of(game: Game) -> list[PartyResult]:
    """Most points first."""
    every = [
        PartyResult(game.player(player).name, team_of(game, player), member.points, member.solved)
        for player, member in game.members.items()
    ]
    return sorted(every, key=lambda result: (-result.points, -result.solved))


def _solvers_among(results: Sequence[PartyResult]) -> list[PartyResult]:
    """Nobody is named, or even counted, for solving nothing."""
    return [result for result in results if result.solved]


def _result_lines(t: Language, results: Sequence[PartyResult], rounds: int) -> list[str]:
    # By points, the first position that has them. Players who tie share it as their rank.
    ranks: dict[int, int] = {}
    lines = []
    for position, result in enumerate(results, 1):
        mark = phrases.rank_mark(ranks.setdefault(result.points, position))
        name = f"{standings.TEAM_MARKS[result.team]} **{phrases.short(result.name)}**".lstrip()
        solved = t("solved {solved} of {rounds}", solved=result.solved, rounds=rounds)
        lines.append(f"{mark} {name} · {phrases.points(t, result.points)} · {solved}")
    return lines


def _by_rounds_solved(
    t: Language, results: Sequence[PartyResult], rounds: int, *, named: bool
) -> list[str]:
    lines = []
    for solved in sorted({result.solved for result in results}, reverse=True):
        names = [phrases.short(result.name) for result in results if result.solved == solved]
        count = t.plural("{n} more player", "{n} more players", len(names))
        who = ", ".join(names) if named else count
        lines.append(
            t("**Solved {solved} of {rounds}:** {who}", solved=solved, rounds=rounds, who=who)
        )
    return lines


def results_page(
    t: Language, results: Sequence[PartyResult], party_id: int, rounds: int, page: int
) -> Reply:
    to_page = partial(presses.ResultsPage, party_id, rounds)
    lines = _result_lines(t, _solvers_among(results), rounds)
    return _page(t, t("### Everybody who scored"), lines, to_page, page)


def solvers_page(t: Language, solvers: Sequence[Solver], round_id: RoundId, page: int) -> Reply:
    lines = [
        f"`{rank}.` **{phrases.short(solver.name)}** {phrases.duration(t, solver.time)} "
        f"{code(solver.expression)} +{solver.points}"
        for rank, solver in enumerate(solvers, 1)
    ]
    title = t("### Everybody who solved round {number}", number=round_id.number)
    return _page(t, title, lines, partial(presses.SolversPage, *round_id), page)


def _page(
    t: Language, title: str, lines: list[str], to_page: Callable[[int], presses.Press], page: int
) -> Reply:
    nearest = Page.nearest(page, items=len(lines), size=PAGE)
    text = "\n".join([title, *nearest.part_of(lines), *nearest.footer(t)])
    return Reply(text, buttons=nearest.buttons(t, to_page), private=True)
