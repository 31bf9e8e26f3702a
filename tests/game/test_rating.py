"""The rating's two promises, and who is rated for a round."""

from contextlib import suppress
from itertools import pairwise, permutations
from math import inf
from random import Random

import pytest

from bot.game.events import Scored
from bot.game.rating import NEWCOMER, adjusted, after_round
from bot.game.refusals import Refusal
from bot.game.state import Player
from solver import Level, Puzzle
from tests.support.table import ALICE, BOB, CAROL, DAVE, HOUR, SECOND, Table

#: It has two solutions for each of 30 players, so that nobody need repeat one.
RICH = Puzzle((1, 2, 3, 4, 5), 12)
#: From the worst result to the best.
TIMES = [None, 24 * HOUR, HOUR, 120_000, 60_001, 60_000, 9_000, 2_000, 500, 0]


def random_round(rng, players, seconds):
    """A round of any mode and level, which everybody tries. Some solve it, after those `seconds`.

    Returns its game, and when each player first scored.
    """
    table, mode = Table(), rng.choice(["roll", "endless", "match", "hunt", "party"])
    terms = {"puzzle": RICH, "level": rng.choice(list(Level)), "seconds": 600}
    if mode == "party":
        table.party(*players, **terms)
    else:
        table.start(players[0], mode, grace=rng.choice([10, 600]), **terms)
    for player in players:
        table.miss(player, direct=True) if rng.random() < 0.2 else table.open_keypad(player)
    answers = [(seconds[player], n, player) for n, player in enumerate(players)]
    answers += [(at + rng.uniform(0, 9), n + 30, who) for at, n, who in answers[1::3]]
    for at, solution, player in sorted(answer for answer in answers if answer[0] < inf):
        with suppress(Refusal):
            if rng.random() < 0.1:
                table.at(at).hint(player)
        with suppress(Refusal):
            table.at(at).solve(player, solution, direct=rng.random() < 0.5)
    finds = [event.find for event in reversed(table.happened) if isinstance(event, Scored)]
    return table.game, {find.player: find.at for find in finds}


def random_season(count, rounds=4):
    """That many newcomers' ratings, and their times in each round. A loss takes for ever."""
    rng, players = Random(count), [Player(n, f"Pupil {n}") for n in range(1, count + 1)]
    ratings, history = {}, {player.id: [] for player in players}
    for _ in range(rounds):
        seconds = {
            each: rng.choice([inf, 5, 5, *(2 ** rng.uniform(0, 9),) * 4]) for each in players
        }
        # The first player solves every roll that stays open long enough, and before the second.
        first, second = sorted((rng.uniform(1, 590), seconds[players[1]]))
        seconds |= {players[0]: first, players[1]: second}
        game, times = random_round(rng, players, seconds)
        ratings |= after_round(game, ratings)
        for player, own in history.items():
            own.append(times.get(player, inf))
    return ratings, history


@pytest.fixture(scope="module")
def seasons():
    return {count: random_season(count) for count in range(2, 31)}


def test_whoever_solves_all_that_another_solves_and_no_slower_is_rated_no_lower(seasons):
    for count, (ratings, history) in seasons.items():
        pairs = [
            (one, other)
            for one, other in permutations(history, 2)
            if all(a <= b for a, b in zip(history[one], history[other], strict=True))
        ]
        assert pairs and len(ratings) == count
        assert [(one, other) for one, other in pairs if ratings[one] < ratings[other]] == []


def test_whoever_solves_every_rated_round_stands_above_a_newcomer(seasons):
    unbeaten = [
        ratings[player]
        for ratings, history in seasons.values()
        for player, times in history.items()
        if inf not in times
    ]
    assert len(unbeaten) > len(seasons)
    assert min(unbeaten) > NEWCOMER


@pytest.mark.parametrize("level", Level)
def test_a_higher_rating_or_a_better_result_never_ends_lower(level):
    """So the promises hold over any number of rounds, from any start."""
    grid = [[adjusted(rating, level, time) for time in TIMES] for rating in range(-100, 2_500)]
    assert all(row == sorted(row) for row in grid)
    assert all(a <= b for rows in pairwise(grid) for a, b in zip(*rows, strict=True))


@pytest.mark.parametrize("level", Level)
def test_a_solve_never_costs_anything_and_a_loss_always_does(level):
    for rating in range(-100, 2_500):
        assert adjusted(rating, level, None) < rating <= adjusted(rating, level, 24 * HOUR)
    assert adjusted(NEWCOMER, level, 24 * HOUR) > NEWCOMER


def test_a_harder_roll_gains_more_and_costs_less():
    for time in (None, 30 * SECOND):
        assert all(
            adjusted(NEWCOMER, a, time) < adjusted(NEWCOMER, b, time) for a, b in pairwise(Level)
        )


def test_twelve_right_answers_just_behind_the_winner_beat_one_wrong_answer():
    ratings = {}
    for number in range(12):
        table = Table()
        table.start()
        if number == 0:
            table.miss(CAROL)
        table.at(10).solve(ALICE, 0)
        table.at(14).solve(BOB, 1)
        ratings |= after_round(table.game, ratings)
    assert ratings[ALICE.id] > ratings[BOB.id] > NEWCOMER > ratings[CAROL.id]


def test_in_a_party_three_slow_solves_beat_one_quick_one():
    ratings = {}
    for number in range(3):
        table = Table()
        table.party(ALICE, BOB, CAROL)
        table.at(8).submit(ALICE)
        if number == 0:
            table.at(9).submit(CAROL)
        table.at(110).submit(BOB)
        ratings |= after_round(table.game, ratings)
    assert ratings[ALICE.id] > ratings[BOB.id] > max(NEWCOMER, ratings[CAROL.id])


def test_a_try_without_a_solve_is_one_loss_however_it_was_made(table):
    table.start()
    table.open_keypad(BOB)
    for _ in range(3):
        table.miss(CAROL, direct=True)
    assert after_round(table.game, {}) == {BOB.id: 987, CAROL.id: 987}


def test_somebody_whose_only_right_answer_was_a_repeat_is_left_out(table):
    table.start()
    table.miss(BOB)
    table.at(5).solve(ALICE, 0)
    for player, solution in ((BOB, 0), (CAROL, 0), (CAROL, 1)):
        table.at(6).solve(player, solution)
    assert after_round(table.game, {}).keys() == {ALICE.id, CAROL.id}


def test_every_member_of_a_party_has_tried_until_they_are_away(table):
    table.party(ALICE, BOB, CAROL)
    rated = []
    for _ in range(3):
        table.submit(ALICE)
        table.miss(BOB, direct=True)
        rated.append(CAROL.id in after_round(table.game, {}))
        table.next_round()
    assert rated == [True, True, False]


def test_a_hunt_is_rated_by_each_players_first_find(table):
    table.start(mode="hunt")
    for solution, (second, player) in enumerate([(5, BOB), (5, CAROL), (50, CAROL)]):
        table.at(second).solve(player, solution)
    after = after_round(table.game, {})
    assert after[BOB.id] == after[CAROL.id] > NEWCOMER


def test_a_round_that_one_player_tried_is_not_rated_whoever_watches(table):
    table.start(ALICE)
    table.say(CAROL, "good luck")
    table.look(DAVE)
    table.solve(DAVE)
    table.solve(BOB)
    assert after_round(table.game, {}) == {}


def test_a_disqualified_player_is_not_rated_and_is_no_company(table):
    table.start()
    table.miss(BOB)
    table.miss(CAROL)
    table.solve(ALICE)
    assert after_round(table.game, {}, {BOB.id}).keys() == {ALICE.id, CAROL.id}
    assert after_round(table.game, {}, {BOB.id, CAROL.id}) == {}


def test_a_round_without_points_is_not_rated(table):
    table.start(for_points=False)
    table.miss(BOB)
    table.solve(CAROL)
    assert after_round(table.game, {}) == {}
