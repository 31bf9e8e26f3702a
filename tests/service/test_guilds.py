"""A server's settings, seasons and corrections."""

import asyncio

import pytest

from bot.game.refusals import Why
from bot.game.results import Measure, Streak
from bot.game.settings import STORED, GuildSettings, Seasons
from bot.service.seasons import end_season
from solver import Level
from tests.support.club import moment
from tests.support.table import ALICE, BOB, CHANNEL, GUILD


def rows_of(settings):
    return {name: getattr(settings, name) for name in STORED}


async def test_every_setting_is_kept_for_its_own_server_and_can_be_put_back(club):
    rules = (True, True, True, Level.HARD, 30, 0, False, "ja", "Japan")
    calendar = (False, CHANNEL, 9, 7, Seasons.MONTHLY, 8, 0, "ja", CHANNEL + 1)
    chosen = GuildSettings(*rules, *calendar, season=2, season_due=moment("2025-04-01T00:00+09:00"))
    assert not rows_of(chosen).items() & rows_of(GuildSettings()).items()
    assert await club.configure() == GuildSettings()
    await end_season(club.games, club.caller(ALICE), 1)
    assert await club.configure(**rows_of(chosen)) == chosen
    guilds = (await club.restarted()).games.guilds
    assert repr(await guilds.settings(GUILD)) == repr(chosen)
    assert await guilds.settings(GUILD + 1) == GuildSettings()
    assert await club.configure(**rows_of(GuildSettings())) == GuildSettings(season=2)


async def test_a_correction_is_a_new_ledger_entry_and_no_win(club):
    await club.win(ALICE)
    for player, points in ((ALICE, -2), (BOB, 10)):
        await club.correct(player, points)
    assert await club.board() == {"Bob": 10, "Alice": 1}
    assert await club.board(by=Measure.WINS) == {"Alice": 1}
    entries = await club.db.fetch("SELECT points, reason FROM ledger ORDER BY points")
    assert entries == [(-2, "correction"), (3, "roll"), (10, "correction")]


@pytest.mark.parametrize("processes", [1, 2])
async def test_two_corrections_at_once_cannot_take_a_player_below_zero(club, processes):
    await club.correct(BOB, 10)
    admins = club, club if processes == 1 else await club.restarted()
    results = await asyncio.gather(*(a.correct(BOB, -10) for a in admins), return_exceptions=True)
    (refusal,) = (result for result in results if result != 0)
    assert (refusal.why, refusal.number) == (Why.BAD_CORRECTION, 0)
    assert await club.db.fetch("SELECT points FROM ledger ORDER BY points") == [(-10,), (10,)]


async def test_two_confirmations_at_once_end_one_season(club):
    asks = (end_season(club.games, club.caller(ALICE), 1) for _ in range(2))
    results = await asyncio.gather(*asks, return_exceptions=True)
    assert (results[0].season, results[1].why) == (1, Why.OUT_OF_DATE)
    assert (await club.configure()).season == 2


async def test_a_season_starts_the_boards_afresh_and_the_last_stays_viewable(club):
    seasonal = (Measure.POINTS, Measure.WINS, Measure.RATING, Measure.FASTEST)
    await club.win(ALICE, beating=[BOB])
    first = [await club.board(by=by) for by in seasonal]
    await end_season(club.games, club.caller(ALICE), 1)
    assert [await club.board(by=by) for by in seasonal] == [{}] * 4
    assert (await club.stats(ALICE))[:3] == ({}, Streak(), {})
    await club.win(BOB, beating=[ALICE])
    assert [await club.board(by=by, season=1) for by in seasonal] == first
    assert (await club.board(by=Measure.RATING))["Bob"] == first[2]["Alice"]
