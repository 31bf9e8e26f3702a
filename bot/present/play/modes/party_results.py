"""A party's last message, and the pages of the lists that are too long for one message."""

from collections.abc import Callable, Sequence
from functools import partial

from bot.game.play import party
from bot.game.reports import PartyResult, Solver
from bot.game.state import Aim, Game
from bot.present import presses
from bot.present.language import Language
from bot.present.markdown import code
from bot.present.play import buttons, phrases, standings
from bot.present.reply import Button, Reply, fits

PAGE = 15
_TOP = 10


def podium(t: Language, game: Game, footnotes: list[str]) -> Reply:
    """It names everybody if that fits: on a line each, or else grouped by their rounds solved."""
    rounds, results = game.round.number, party.results(game)
    head = [standings.result(t, game), *(standings.podium(t, game) if game.request.teams else ())]
    if game.request.teams:
        head.append(t("### Players"))
    lines, rest = _result_lines(t, results, rounds), results[_TOP:]
    for body in (lines, lines[:_TOP] + _by_rounds_solved(t, rest, rounds, named=True)):
        if fits(text := "\n".join([*head, *body, *footnotes])):
            return Reply(text, buttons=buttons.again(t, game))
    counts = _by_rounds_solved(t, rest, rounds, named=False)
    if not fits(text := "\n".join([*head, *lines[:_TOP], *counts, *footnotes])):
        text = "\n".join([*head, *lines[:_TOP], *footnotes])
    full_list = Button(t("Full list"), presses.ResultsPage(game.id, rounds, 0))
    return Reply(text, buttons=(full_list, *buttons.again(t, game)))


def _result_lines(t: Language, results: Sequence[PartyResult], rounds: int) -> list[str]:
    ranks: dict[int, int] = {}
    lines = []
    for position, result in enumerate(results, 1):
        rank = ranks.setdefault(result.points, position)
        # No medal for no points, however few played.
        mark = phrases.rank_mark(rank) if result.points else f"`{rank}.`"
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
    return _page(
        t, t("### Everybody in the party"), _result_lines(t, results, rounds), to_page, page
    )


def solvers_page(t: Language, solvers: Sequence[Solver], round_: Aim, page: int) -> Reply:
    lines = [
        f"`{rank}.` **{phrases.short(solver.name)}** {phrases.duration(t, solver.time)} "
        f"{code(solver.expression)} +{solver.points}"
        for rank, solver in enumerate(solvers, 1)
    ]
    title = t("### Everybody who solved round {number}", number=round_.number)
    return _page(t, title, lines, partial(presses.SolversPage, *round_), page)


def _page(
    t: Language, title: str, lines: list[str], to_page: Callable[[int], presses.Press], page: int
) -> Reply:
    pages = -(-len(lines) // PAGE)
    page = max(min(page, pages - 1), 0)
    shown = [title, *lines[page * PAGE : (page + 1) * PAGE]]
    if pages > 1:
        shown.append(t("-# Page {page} of {pages}", page=page + 1, pages=pages))
    paging = buttons.paging(t, to_page, page, more=page + 1 < pages)
    return Reply("\n".join(shown), buttons=paging, private=True)
