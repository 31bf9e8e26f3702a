"""A party: its lobby, its sealed rounds, who is waited for, and its teams."""

from fractions import Fraction

import pytest

from bot.game.actions import Forget, Leave
from bot.game.events import CalledOff, GameEnded, NoPoints, Rolled, RoundEnded, Scored
from bot.game.openings import MAX_MEMBERS
from bot.game.rating import after_round
from bot.game.refusals import Why
from bot.game.standings import present
from bot.game.state import Phase, Player
from solver import Level
from tests.support.evening import share_of_the_slower_half
from tests.support.table import ALICE, BOB, CAROL, DAVE, kinds, refused


def points(table):
    return {table.game.names[p]: member.points for p, member in table.game.members.items()}


def teams(table):
    return [{table.game.names[player] for player in side.players} for side in table.game.sides]


class TestLobby:
    @pytest.fixture(autouse=True)
    def lobby(self, table):
        table.start(ALICE, "party", rounds=2)

    def test_only_its_starter_can_start_it_early(self, table):
        with refused(Why.NOT_YOURS_TO_START):
            table.begin(BOB)
        assert kinds(table.begin(ALICE)) == [Rolled]
        with refused(Why.PARTY_UNDER_WAY):
            table.begin(ALICE)

    @pytest.mark.parametrize(("joins", "starts"), [(5, 60), (200, 210)])
    def test_it_starts_by_itself_after_a_minute_if_anybody_has_joined(self, table, joins, starts):
        table.at(joins).join(BOB)
        assert table.run_until(starts - 0.001) == []
        assert kinds(table.run_until(starts)) == [Rolled]

    def test_it_lapses_after_five_minutes_if_nobody_has(self, table):
        table.join(ALICE)
        assert table.run_until(299) == []
        assert kinds(table.run_until(300)) == [CalledOff]

    @pytest.fixture(params=["leaves", "deletes their data"])
    def only_guest_gone(self, request, table):
        table.at(5).join(BOB)
        leave = Leave(BOB, table.now, game=table.game.id)
        table.do(leave if request.param == "leaves" else Forget(BOB.id))

    def test_it_keeps_its_five_minutes_when_it_is_empty_again(self, table, only_guest_gone):
        assert table.run_until(299) == []
        assert kinds(table.run_until(300)) == [CalledOff]

    def test_a_guest_who_has_gone_does_not_shorten_the_next_ones_minute(
        self, table, only_guest_gone
    ):
        table.at(10).join(CAROL)
        assert table.run_until(59) == []
        assert kinds(table.run_until(60)) == [Rolled]

    def test_it_has_room_for_two_hundred(self, table):
        for number in range(1, MAX_MEMBERS):
            table.join(Player(number, f"Pupil {number}"))
        with refused(Why.PARTY_FULL):
            table.join(BOB)
        table.begin(ALICE)
        assert table.submit(BOB)[0].why is NoPoints.PARTY_FULL


class TestPoints:
    @pytest.mark.parametrize(("level", "worth"), list(zip(Level, (2, 2, 3, 3), strict=True)))
    def test_a_lone_solver_has_the_rolls_points_and_no_bonus_or_win(self, table, level, worth):
        table.party(ALICE, BOB, level=level)
        table.submit(ALICE)
        table.miss(BOB, direct=True)
        table.tick()
        assert points(table) == {"Alice": worth, "Bob": 0}
        assert table.round.win is None

    def test_everybody_who_solves_it_scores_and_bonuses_come_at_the_end(self, table):
        table.party(ALICE, BOB, CAROL, DAVE)
        for second, (player, solution) in enumerate([(BOB, 0), (ALICE, 0), (CAROL, 1)], 1):
            table.at(second).miss(player, direct=True)
            assert kinds(table.submit(player, solution)) == [Scored]
        table.miss(DAVE, direct=True)
        assert points(table) == {"Alice": 2, "Bob": 2, "Carol": 2, "Dave": 0}
        assert kinds(table.give_up(DAVE)) == [RoundEnded]
        assert points(table) == {"Alice": 2, "Bob": 3, "Carol": 3, "Dave": 0}
        assert table.round.win.player == BOB.id
        rated = after_round(table.game, {})
        assert rated[BOB.id] >= rated[ALICE.id] > rated[CAROL.id] > rated[DAVE.id]

    def test_a_player_scores_once_a_round(self, table):
        table.party(ALICE, BOB)
        table.submit(ALICE, 0)
        assert table.submit(ALICE, 1)[0].why is NoPoints.ALREADY_SCORED

    def test_a_hint_comes_at_once_and_costs_only_that_players_bonuses(self, table):
        table.party(ALICE, BOB)
        table.hint(ALICE)
        table.at(1).submit(ALICE, 0)
        table.at(2).submit(BOB, 1)
        assert points(table) == {"Alice": 2, "Bob": 3}

    def test_an_answer_in_chat_earns_one_and_spoils_its_solutions_bonuses_from_then_on(self, table):
        table.party(ALICE, BOB, CAROL, DAVE)
        table.at(1).submit(DAVE, 1)
        table.at(2).solve(ALICE, 0)
        table.at(3).solve(DAVE, 2)
        table.at(4).submit(BOB, 0)
        table.at(5).submit(CAROL, 2)
        assert points(table) == {"Alice": 1, "Bob": 2, "Carol": 2, "Dave": 4}

    def test_an_answer_that_was_held_up_past_the_end_still_has_its_points(self, table):
        table.party(ALICE, BOB)
        table.next_round()
        assert kinds(table.submit(BOB, stamped=119, round_id=(table.game.id, 1))) == [Scored]
        assert (points(table), table.round.finds) == ({"Alice": 0, "Bob": 2}, ())

    def test_the_slower_half_earn_a_fair_share_of_a_partys_points_and_hardly_any_of_a_matchs(self):
        assert share_of_the_slower_half("party", games=4) >= Fraction(30, 100)
        assert share_of_the_slower_half("match", games=4) < Fraction(10, 100)


class TestWaiting:
    def test_a_latecomer_joins_by_answering_or_by_button_and_is_then_waited_for(self, table):
        table.party(ALICE)
        table.miss(BOB, direct=True)
        table.join(CAROL)
        assert [kinds(table.submit(p))[-1] for p in (ALICE, BOB, CAROL)] == [
            Scored,
            Scored,
            RoundEnded,
        ]

    def test_after_two_whole_rounds_with_no_sign_of_life_a_player_is_away_until_back(self, table):
        table.party(ALICE, BOB)
        for _ in range(2):
            assert kinds(table.submit(ALICE)) == [Scored]
            table.next_round()
        assert kinds(table.submit(ALICE)) == [Scored, RoundEnded]
        table.join(BOB)
        table.tick()
        assert present(table.game) == {ALICE.id, BOB.id}

    def test_a_round_does_not_wait_for_a_player_who_has_deleted_their_data(self, table):
        table.party(ALICE, BOB)
        table.submit(ALICE)
        assert kinds(table.forget(BOB)) == [RoundEnded]

    def test_two_rounds_with_nobody_to_wait_for_run_out_and_end_it(self, table):
        table.party(ALICE, BOB, rounds=50)
        assert kinds(table.run_until(10_000))[-1] is GameEnded
        assert (table.game.phase, table.round.number) == (Phase.OVER, 4)


class TestTeams:
    def test_they_are_balanced_by_rating_and_a_latecomer_joins_the_smallest(self, table):
        table.start(ALICE, "party", rounds=2, teams=2)
        for player, rating in [(BOB, 1500), (CAROL, 1400), (DAVE, 900)]:
            table.join(player, rating)
        table.begin(ALICE)
        assert teams(table) == [{"Bob", "Alice"}, {"Carol", "Dave"}]
        for number in (1, 2):
            table.join(Player(number, str(number)))
        assert list(map(len, teams(table))) == [3, 3]

    def test_a_team_earns_the_mean_of_its_members_who_are_not_away(self, table):
        table.party(ALICE, BOB, CAROL, teams=2)
        assert teams(table) == [{"Alice", "Carol"}, {"Bob"}]
        scores = []
        for _ in range(3):
            table.submit(BOB)
            table.now += 1
            table.submit(ALICE)
            table.next_round() if table.game.phase is Phase.OPEN else None
            scores.append([side.points for side in table.game.sides])
        assert scores == [[1, 3], [2, 6], [4, 9]]
        assert points(table) == {"Alice": 6, "Bob": 9, "Carol": 0}
