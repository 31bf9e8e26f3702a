from bot.game.rating import Skill, merits, rate
from solver import Level
from tests.support.table import ALICE, BOB, CAROL, DAVE


def test_a_new_player_has_a_thousand():
    assert Skill().rating == 1_000


def test_the_winner_ranks_above_another_solution_and_that_above_a_miss(table):
    table.start(ALICE, level=Level.EASY)
    table.hint(ALICE)
    table.miss(DAVE)
    table.solve(BOB, 0)
    table.solve(CAROL, 1)
    assert table.points == {"Bob": 1, "Carol": 1}
    after = rate(merits(table.game), {})
    assert after.keys() == {BOB.id, CAROL.id, DAVE.id}
    assert after[BOB.id].mu > after[CAROL.id].mu > after[DAVE.id].mu


def test_a_shared_win_moves_both_alike(table):
    table.start()
    table.at(5).solve(BOB)
    table.solve(CAROL, stamped=4)
    after = rate(merits(table.game), {})
    assert after[BOB.id] == after[CAROL.id]


def test_a_hunt_ranks_by_finds(table):
    table.start(mode="hunt")
    for solution, player in enumerate((BOB, CAROL, CAROL)):
        table.solve(player, solution)
    assert merits(table.game) == {BOB.id: 1, CAROL.id: 2}


def test_beating_a_stronger_player_gains_more():
    weak, strong = (rate({1: 2, 2: 0}, {2: Skill(mu=mu)})[1] for mu in (15, 35))
    assert strong.rating > weak.rating > 1_000


def test_a_round_with_one_answerer_is_not_rated_whoever_watches(table):
    table.start(ALICE)
    table.say(CAROL, "good luck")
    table.look(DAVE)
    table.solve(DAVE)
    table.solve(BOB)
    assert merits(table.game) == {}


def test_a_round_that_nobody_solved_is_not_rated(table):
    table.start()
    table.miss(BOB)
    table.miss(CAROL)
    assert merits(table.game) == {}


def test_a_round_without_points_is_not_rated(table):
    table.start(scoring=False)
    table.miss(BOB)
    table.solve(CAROL)
    assert merits(table.game) == {}
