"""Rounds whose hints were begun by a release that ordered or counted them otherwise."""

from bot.game.refusals import Why
from bot.game.rules.hints import hints_so_far
from bot.game.rules.rounds import with_round
from solver import Puzzle, solve
from tests.support.table import ALICE, MANY, Table, refused


def stored_with(puzzle, *, toward, shown):
    table = Table()
    table.start(puzzle=puzzle)
    key = solve(puzzle)[toward].key
    table.game = with_round(table.game, hints=(table.now,) * shown, hinted=key, hint_depth=shown)
    return table, key


def test_hints_carry_on_toward_the_solution_that_they_began_with():
    table, key = stored_with(MANY, toward=9, shown=1)
    table.hint(ALICE)
    assert (table.round.hinted, table.round.hint_depth) == (key, 2)


def test_more_hints_shown_than_there_are_means_that_all_have_been():
    table, _ = stored_with(Puzzle((2, 2, 3, 4, 5), 16), toward=0, shown=3)
    every, shown = hints_so_far(table.game, ALICE.id)
    assert shown == len(every) == 2
    with refused(Why.NO_MORE_HINTS):
        table.hint(ALICE)
