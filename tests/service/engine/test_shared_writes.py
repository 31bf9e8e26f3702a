"""Moves that share a write, and changes that need none."""

import asyncio

import pytest

from bot.game.actions import Hint
from bot.game.events import Missed, RoundEnded, Scored
from bot.game.refusals import Refusal
from bot.game.results import Measure
from bot.game.state import Player, RoundId
from bot.store.database import StoreError
from tests.support.table import ALICE, BOB, CAROL, DAVE, right, wrong

ERIN = Player(55, "Erin")


@pytest.fixture
async def writes(club, monkeypatch):
    """Those since a party of five began its one round."""
    await club.party(ALICE, BOB, CAROL, DAVE, ERIN, rounds=1)
    made, write = [], club.db.write

    async def noted(statements):
        await write(statements)
        made.append(statements)

    monkeypatch.setattr(club.db, "write", noted)
    return made


def solving(club, *players):
    answers = []
    for player in players:
        club.wait(1)
        answers.append(club.answer(player, right(club.game), direct=True))
    return answers


async def at_once(club, moves):
    """What came of each. They all arrive while something else has the turn."""
    async with club.games.turns.at(club.place):
        acting = (club.games.act(club.place, move) for move in moves)
        results = asyncio.gather(*acting, return_exceptions=True)
        await asyncio.sleep(0)
    return await results


def first_events(results):
    return [type(each if isinstance(each, Exception) else each.events[0]) for each in results]


async def test_answers_that_wait_together_share_a_write_and_keep_their_order(club, writes):
    results = await at_once(club, solving(club, CAROL, ALICE, BOB))
    assert len(writes) == 1
    assert [len(each.events[0].game.round.finds) for each in results] == [1, 2, 3]
    assert (await club.restarted()).game == club.game
    assert await club.board() == {"Carol": 2, "Alice": 2, "Bob": 2}


async def test_the_answer_that_ends_the_round_is_written_after_the_others(club, writes):
    results = await at_once(club, solving(club, CAROL, ALICE, BOB, DAVE, ERIN))
    assert len(writes) == 2
    assert isinstance(results[-1].events[1], RoundEnded)
    assert await club.board() == {"Carol": 3, "Alice": 2, "Bob": 2, "Dave": 2, "Erin": 2}
    assert await club.board(by=Measure.WINS) == {"Carol": 1}


async def test_a_refused_move_fails_alone_and_a_players_second_move_waits(club, writes):
    alice, bob, carol, dave = solving(club, ALICE, BOB, CAROL, DAVE)
    stale = Hint(ERIN, club.clock.now, RoundId(1, 1))
    slip = club.answer(DAVE, wrong(club.game), direct=True)
    results = await at_once(club, [alice, bob, stale, carol, slip, dave])
    assert first_events(results) == [Scored, Scored, Refusal, Scored, Missed, Scored]
    assert len(writes) == 3


async def test_if_a_shared_write_fails_only_the_answer_at_fault_is_lost(club, writes, monkeypatch):
    write = club.db.write

    async def fussy(statements):
        if any(BOB.name in each.args for each in statements):
            raise StoreError("not that one")
        await write(statements)

    monkeypatch.setattr(club.db, "write", fussy)
    results = await at_once(club, solving(club, ALICE, BOB, CAROL, DAVE))
    assert first_events(results) == [Scored, StoreError, Scored, Scored]
    assert await club.board() == {"Alice": 2, "Carol": 2, "Dave": 2}
    assert (await club.restarted()).game == club.game


async def test_the_end_of_a_grace_period_is_not_written_but_comes_again_after_a_crash(club):
    await club.start(ALICE)
    await club.miss(BOB)
    await club.solve(ALICE)
    assert list(map(type, await club.tick(12))) == [RoundEnded]
    restarted = await club.restarted()
    assert restarted.game.round.ending is None
    assert list(map(type, await restarted.tick())) == [RoundEnded]
    assert restarted.game == club.game


async def test_a_find_in_an_older_round_is_stored_though_the_older_rounds_were_encoded_before(club):
    await club.start(ALICE)
    await club.solve(ALICE)
    await club.tick(12)
    late = right(club.game, 1)
    await club.start(ALICE)
    await club.act(club.answer(BOB, late))
    assert club.game.older_rounds[0].round.has_scored(BOB.id)
    assert (await club.restarted()).game == club.game
