"""A server's settings, seasons and corrections."""

from dataclasses import asdict

from bot.game.settings import GuildSettings
from bot.store.boards import Measure
from solver import Level
from tests.support.table import ALICE, BOB, CHANNEL, GUILD


async def test_every_setting_is_kept_for_its_own_server_and_can_be_put_back(club):
    chosen = GuildSettings(True, True, True, Level.HARD, 30, 0, False, "ja", "Japan", CHANNEL, 2)
    assert not asdict(chosen).items() & asdict(GuildSettings()).items()
    assert await club.configure() == GuildSettings()
    assert await club.configure(**asdict(chosen)) == chosen
    guilds = (await club.restarted()).games.guilds
    assert repr(await guilds.settings(GUILD)) == repr(chosen)
    assert await guilds.settings(GUILD + 1) == GuildSettings()
    assert await club.configure(**asdict(GuildSettings())) == GuildSettings()


async def test_a_correction_is_a_new_ledger_entry_and_no_win(club):
    await club.win(ALICE)
    for player, points in ((ALICE, -2), (BOB, 10)):
        await club.games.guilds.correct(GUILD, player, points, at=club.clock.now, source=1)
    assert await club.board() == {"Bob": 10, "Alice": 1}
    assert await club.board(by=Measure.WINS) == {"Alice": 1}
    entries = await club.db.fetch("SELECT points, reason FROM ledger ORDER BY points")
    assert entries == [(-2, "correction"), (3, "roll"), (10, "correction")]


async def test_a_season_starts_the_boards_afresh_and_the_last_stays_viewable(club):
    seasonal = (Measure.POINTS, Measure.WINS, Measure.RATING, Measure.FASTEST)
    await club.win(ALICE, beating=[BOB])
    first = [await club.board(by=by) for by in seasonal]
    await club.configure(season=2)
    assert [await club.board(by=by) for by in seasonal] == [{}] * 4
    assert await club.stats(ALICE) == ({}, {}, [])
    await club.win(BOB, beating=[ALICE])
    assert [await club.board(by=by, season=1) for by in seasonal] == first
    assert (await club.board(by=Measure.RATING))["Bob"] == first[2]["Alice"]
