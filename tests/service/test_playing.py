"""Games through the service: what is stored, restarts, and two processes at once."""

import asyncio
from dataclasses import replace
from unittest.mock import AsyncMock

import pytest

from bot.game.actions import GiveUp, Start, Stop
from bot.game.events import GameEnded, NoPoints, Redelivered, Repeated, Rolled, RoundEnded, Scored
from bot.game.modes import MODES, ROLL, Mode, Private
from bot.game.rating import NEWCOMER, adjusted
from bot.game.refusals import Why
from bot.game.results import Measure, Period
from bot.game.state import DIRECT_MESSAGES, Player, Request
from bot.service import playing
from bot.service.solutions import look
from bot.service.starting import start
from bot.store import games, scores
from bot.store.database import Statement, StoreError
from solver import Level, Rules
from tests.support.table import (
    ALICE,
    BOB,
    CAROL,
    GUILD,
    MANY,
    dealt,
    kinds,
    refused,
    right,
    standings,
    wrong,
)


async def test_a_round_leaves_its_points_wins_time_and_finders(club):
    await club.start(level=Level.EASY)
    club.wait(7)
    await club.solve(BOB, 0)
    await club.solve(CAROL, 1)
    assert await club.board() == {"Bob": 2, "Carol": 1}
    assert await club.board(by=Measure.WINS) == {"Bob": 1}
    assert await club.board(by=Measure.FASTEST) == {"Bob": 7_000}
    past = await games.latest_round(club.db, GUILD, club.channel)
    assert past.puzzle == club.game.round.deal.puzzle
    assert past == await games.past_round(club.db, GUILD, club.game.round_id)
    assert await games.past_round(club.db, GUILD + 1, club.game.round_id) is None
    first, second = club.game.round.finds
    assert await games.finders(club.db, past.played_in) == {
        first.key: ["Bob"],
        second.key: ["Carol"],
    }


async def test_every_periods_totals_equal_the_ledger(club):
    for player in (ALICE, BOB, ALICE):
        await club.win(player)
        await club.solve_daily(player)
        await club.correct(player, -1)
        club.wait(15 * 86_400)
    sums = "SELECT player_id, CAST(sum(points) AS BIGINT), CAST(sum(wins) AS BIGINT) FROM"
    by_player = "GROUP BY player_id ORDER BY player_id"
    ledger = await club.db.fetch(f"{sums} ledger {by_player}")
    assert [wins for _, _, wins in ledger] == [2, 1]
    for period in ("day %", "week %", "month %", "all"):
        assert (
            await club.db.fetch(f"{sums} totals WHERE period LIKE $1 {by_player}", period) == ledger
        )


async def test_practice_and_puzzles_set_by_hand_leave_no_score(club):
    await club.elsewhere(DIRECT_MESSAGES).win(ALICE)
    await club.win(ALICE, beating=[BOB], dice=MANY.dice, target=MANY.target)
    assert await club.db.fetch("SELECT points FROM finds") == [(0,), (0,)]
    for table in ("ledger", "totals", "best_times", "ratings"):
        assert await club.db.fetch(f"SELECT * FROM {table}") == []


async def test_an_open_round_keeps_the_rules_that_it_began_with(club):
    await club.start(mode="endless")
    await club.configure(fractions=True, seconds=30)
    assert await club.tick(60) == []
    assert club.game.round.deal.rules == Rules()
    await club.tick(62)
    await club.tick(3)
    deal = club.game.round.deal
    assert (deal.rules, deal.duration) == (Rules(fractions=True), 30_000)


async def test_fifty_right_answers_at_once_give_one_winner(club):
    await club.start()
    await asyncio.gather(*(club.solve(Player(n, f"Pupil {n}")) for n in range(1, 51)))
    assert await club.board() == {"Pupil 1": 3}


async def test_an_answer_that_cannot_be_stored_changes_nothing_and_can_be_given_again(club):
    await club.start()
    answer, before = club.answer(BOB, right(club.game)), club.game
    await club.db.write([Statement("ALTER TABLE totals RENAME TO away")])
    with pytest.raises(Exception, match="totals"):
        await club.act(answer)
    await club.db.write([Statement("ALTER TABLE away RENAME TO totals")])
    assert club.game == (await club.restarted()).game == before
    await club.act(answer)
    assert await club.db.fetch("SELECT points FROM ledger") == [(3,)]


async def test_a_commit_that_only_seemed_to_fail_does_not_score_twice(club, monkeypatch):
    await club.start()
    answer, write = club.answer(BOB, right(club.game)), club.db.write

    async def unconfirmed(statements):
        await write(statements)
        raise StoreError

    with monkeypatch.context() as patch, pytest.raises(StoreError):
        patch.setattr(club.db, "write", unconfirmed)
        await club.act(answer)
    assert kinds(await club.act(answer)) == [Redelivered]
    assert await club.board() == {"Bob": 3}


async def test_a_wrong_answer_is_stored_at_once_only_if_the_channel_does_not_hold_it(club):
    await club.start()
    await club.miss(BOB)
    assert (await club.restarted()).game.round.answered == {}
    await club.act(club.answer(CAROL, wrong(club.game), direct=True))
    assert (await club.restarted()).game.round.answered.keys() == {BOB.id, CAROL.id}


async def test_asking_which_games_are_overdue_changes_nothing(club):
    await club.win(ALICE)
    club.wait(3_600)
    assert list(club.games.overdue()) == []
    assert club.game


class TestPrivateGames:
    @pytest.fixture
    def drill(self, monkeypatch):
        """A second private mode, which takes nothing but its record."""
        mode = Mode(name="drill", audience=Private(9))
        monkeypatch.setitem(MODES, mode.name, mode)
        return Request(mode)

    async def test_a_player_has_one_of_each_mode_and_an_answer_finds_its_own(self, club, drill):
        await club.start(BOB)
        daily = await club.open_daily(ALICE)
        (rolled,) = (await start(club.games, club.caller(ALICE), drill)).events
        club = await club.restarted()
        for game in (rolled.game, daily, club.game):
            outcome = await playing.answer(club.games, club.caller(ALICE), right(game))
            assert (type(outcome.events[0]), outcome.events[0].game.id) == (Scored, game.id)

    async def test_one_is_not_taken_for_the_channels_latest_roll(self, club, drill):
        await start(club.games, club.caller(ALICE), drill)
        assert await games.latest_round(club.db, GUILD, club.channel) is None

    async def test_moves_that_just_miss_the_channels_round_leave_the_daily_alone(self, club):
        daily = await club.open_daily(ALICE)
        await club.start(ALICE)
        await club.tick(122)
        late = await playing.answer(club.games, club.caller(ALICE), right(club.game))
        assert late.events[0].why is NoPoints.LATE
        with refused(Why.NO_GAME):
            await playing.stop(club.games, club.caller(ALICE))
        assert club.games.game_at(daily.place) == daily


def twice(time):
    """A newcomer's rating after two rounds with the same result."""
    return adjusted(adjusted(NEWCOMER, Level.MEDIUM, time), Level.MEDIUM, time)


class TestRatings:
    async def test_they_move_only_when_two_or_more_answered(self, club):
        await club.win(ALICE)
        assert await club.board(by=Measure.RATING) == {}
        await club.win(ALICE, beating=[BOB])
        ratings = await club.board(by=Measure.RATING)
        assert ratings["Alice"] > 1_000 > ratings["Bob"]
        assert await club.board() == {"Alice": 6}

    async def test_rounds_that_end_at_once_in_two_channels_both_count(self, club):
        await club.configure(grace=0)
        channels = [club, club.elsewhere()]
        for channel in channels:
            await channel.start()
            await channel.miss(BOB)
        await asyncio.gather(*(channel.solve(ALICE) for channel in channels))
        assert await club.board(by=Measure.RATING) == {"Alice": twice(0), "Bob": twice(None)}

    async def test_so_do_rounds_that_one_stop_closes(self, club):
        for _ in range(2):
            await club.start()
            await club.miss(BOB)
            await club.solve(ALICE)
            await club.tick(13)
        assert await club.board(by=Measure.RATING) == {}
        await playing.stop(club.games, club.caller(ALICE))
        assert await club.board(by=Measure.RATING) == {"Alice": twice(0), "Bob": twice(None)}

    async def test_a_whole_class_is_rated(self, club):
        await club.win(ALICE, beating=[Player(n, f"Pupil {n}") for n in range(1, 31)])
        ratings = await scores.ratings(club.db, GUILD, 1, range(1, 31))
        assert len(ratings) == 30 and max(ratings.values()) < NEWCOMER


class TestRestart:
    async def test_a_duel_survives_one_in_every_phase(self, club):
        await club.start(ALICE, "match", rounds=2, against=BOB)
        club = await club.restarted()
        await club.accept(BOB)
        for _ in range(2):
            club = await club.restarted()
            await club.solve(BOB)
            club = await club.restarted()
            await club.tick(12)
            club = await club.restarted()
            await club.tick(3)
        assert (club.game.phase, standings(club.game)) == ("over", {BOB.id: 6})
        assert await club.board() == {"Bob": 6}

    async def test_a_waiting_roll_is_still_dealt(self, club):
        await club.start(ALICE, level=Level.EASY)
        await club.solve(BOB)
        await club.start(BOB)
        club.wait(3_600)
        assert kinds(await (await club.restarted()).tick()) == [RoundEnded, Rolled]

    async def test_the_channel_is_read_back_before_the_round_may_expire(self, club):
        await club.start(ALICE, "hunt")
        history = []
        for solution, player in enumerate((BOB, CAROL, BOB)):
            club.wait(60)
            history.append(club.answer(player, right(club.game, solution)))
        await club.act(history[0])
        club.wait(3_600)
        club = await club.restarted()

        async def replay(game, apply):
            for answer in history:
                await apply(answer)

        club.games.behind.add(club.place, replay)
        (ended,) = await club.tick()
        assert ended.game.round.found == 3
        assert await club.board() == {"Bob": 2, "Carol": 1}

    @pytest.mark.parametrize("move", ["stop", "give up", "roll"])
    async def test_play_does_not_move_on_past_answers_that_are_still_unread(self, club, move):
        await club.start(ALICE)
        club.wait(1)
        missed, readable = club.answer(BOB, right(club.game)), False

        async def replay(game, apply):
            if not readable:
                raise TimeoutError
            await apply(missed)

        club.wait(120)
        club.games.behind.add(club.place, replay)
        with refused(Why.CATCHING_UP):
            if move == "roll":
                await club.start(ALICE)
            else:
                await club.act((Stop if move == "stop" else GiveUp)(ALICE, club.clock.now))
        readable = True
        club.wait(5)
        await club.start(ALICE)
        assert list(await club.board()) == ["Bob"]

    async def test_a_restart_does_not_begin_the_pause_before_a_roll_anew(self, club):
        await club.start(ALICE, "endless")
        await club.act(club.answer(BOB, right(club.game)))
        assert kinds(await club.tick(13)) == [RoundEnded]
        club.wait(10)
        assert kinds(await (await club.restarted()).tick()) == [Rolled]

    async def test_a_finished_game_is_heard_for_ten_minutes_more_and_resumed_for_two(self, club):
        await club.start(ALICE, "endless")
        assert GameEnded in kinds(await club.act(Stop(ALICE, club.clock.now)))
        await club.tick(120)
        assert (await club.restarted()).game
        await club.tick(1)
        assert not (await club.restarted()).game
        await club.tick(478)
        assert club.game
        await club.tick(1)
        assert not club.game

    async def test_one_that_finished_long_before_an_outage_is_not_read_back(self, club):
        await club.win(ALICE)
        await club.tick(121)
        replay = AsyncMock()
        club.games.behind.add(club.place, replay)
        await club.tick()
        assert not replay.called and club.place not in club.games.behind

    async def test_a_game_that_cannot_be_read_gives_way_to_the_next_roll(self, club):
        await club.start()
        await club.db.write([Statement("UPDATE games SET state = '{'")])
        club = await club.restarted()
        assert kinds(await club.start()) == [Rolled]


class TestTwoProcesses:
    async def test_they_cannot_both_score_one_answer(self, club):
        await club.start()
        other, answer = await club.restarted(), club.answer(BOB, right(club.game))
        results = await asyncio.gather(club.act(answer), other.act(answer))
        assert {type(events[0]) for events in results} == {Scored, Redelivered}
        assert await club.board(period=Period.TODAY) == {"Bob": 3}

    async def test_they_cannot_crown_a_winner_each(self, club):
        await club.start()
        other = await club.restarted()
        await club.solve(BOB)
        assert kinds(await other.solve(CAROL)) == [Repeated]

    async def test_they_cannot_both_roll_in_one_channel(self, club):
        other = await club.restarted()
        await asyncio.gather(*(start(c.games, c.caller(BOB), Request(ROLL)) for c in (club, other)))
        assert await club.db.fetch("SELECT count(*) FROM rounds") == [(1,)]

    async def test_one_does_not_bring_back_a_game_that_the_other_deleted(self, club):
        await club.start()
        await (await club.restarted()).games.discard(club.place)
        with refused(Why.NO_GAME):
            await club.solve(BOB)
        assert await games.load(club.db, club.place) == games.Stored(None, 0)


class TestSpoilers:
    async def test_a_look_from_another_channel_is_secret_and_sits_the_player_out(self, club):
        await club.start()
        caller = club.elsewhere().caller(BOB)
        assert await look(club.games, caller, club.game.round.deal.puzzle) == (True, True, None)
        await club.solve(BOB)
        assert await club.board() == {}

    async def test_a_look_from_another_server_or_after_the_end_is_no_secret(self, club):
        await club.start(ALICE)
        puzzle, free = club.game.round.deal.puzzle, (False, False, None)
        assert await look(club.games, club.elsewhere(GUILD + 1).caller(BOB), puzzle) == free
        await club.act(GiveUp(ALICE, club.clock.now))
        assert await look(club.games, club.caller(BOB), puzzle) == free

    async def test_a_look_does_not_cost_the_round_that_began_meanwhile(self, club):
        await club.start(ALICE, "endless")
        puzzle = club.game.round.deal.puzzle
        following = replace(club.game, id=1, latest=None, upcoming=dealt())
        async with club.games.turns.at(club.place):
            moves = [
                club.games.act(club.place, Stop(ALICE, club.clock.now)),
                club.games.act(club.place, Start(following, club.clock.now)),
                look(club.games, club.caller(BOB), puzzle),
            ]
            waiting = asyncio.gather(*moves)
            await asyncio.sleep(0)
        await waiting
        assert club.game.round.out == {}

    async def test_a_puzzle_in_play_cannot_be_rolled_by_hand_to_be_given_up(self, club):
        await club.start()
        daily = await club.open_daily(ALICE)
        for game in (club.game, daily):
            puzzle = game.round.deal.puzzle
            with refused(Why.WOULD_SPOIL):
                await club.elsewhere().start(BOB, dice=puzzle.dice, target=puzzle.target)
