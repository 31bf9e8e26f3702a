"""A commit that is stored, though the database never says so."""

import pytest

from bot.game.events import CalledOff, Challenged, Rolled, Scored
from bot.game.state import Phase
from bot.service.play import playing
from bot.store.database import StoreError, Unconfirmed
from tests.support.table import ALICE, BOB, kinds, right


@pytest.fixture
def recovered(club):
    events = []
    club.games.on_recovered = lambda outcome: events.extend(outcome.events)
    return events


@pytest.fixture
def unconfirmed(club, monkeypatch):
    async def unconfirmed(doing, *, stored=True):
        write = club.db.write

        async def lose_the_reply(statements):
            if stored:
                await write(statements)
            raise Unconfirmed("the commit was not confirmed")

        with monkeypatch.context() as patch, pytest.raises(StoreError):
            patch.setattr(club.db, "write", lose_the_reply)
            await doing

    return unconfirmed


async def test_a_challenge_is_still_shown_and_still_lapses(club, unconfirmed, recovered):
    await unconfirmed(club.start(ALICE, against=BOB))
    await club.tick(1)
    assert kinds(recovered) == [Challenged]
    assert kinds(await club.tick(120)) == [CalledOff]


async def test_a_win_and_the_next_roll_are_each_told_once(club, unconfirmed, recovered):
    await club.start(ALICE, "match", rounds=2)
    await unconfirmed(club.solve(BOB))
    await club.tick(12)
    await unconfirmed(club.tick(3))
    for _ in range(2):
        await club.tick(1)
    assert kinds(recovered) == [Scored, Rolled]
    assert await club.board() == {"Bob": 3}


async def test_a_daily_puzzle_can_still_be_answered(club, unconfirmed):
    await club.open_daily(ALICE)
    await unconfirmed(club.open_daily(BOB))
    game = await club.open_daily(BOB)
    assert (
        kinds((await playing.answer(club.games, club.visit(BOB), right(game))).events)[0] is Scored
    )


async def test_one_that_was_not_stored_is_never_told(club, unconfirmed, recovered):
    await club.start(ALICE)
    await unconfirmed(club.solve(BOB), stored=False)
    await club.tick(30)
    assert (recovered, list(club.games.overdue()), await club.board()) == ([], [], {})


async def test_an_accepted_challenge_does_not_linger(club, unconfirmed):
    await club.start(ALICE, against=BOB)
    await unconfirmed(club.accept(BOB))
    await club.tick(1)
    assert [game.phase for game in club.games.live()] == [Phase.OPEN]
