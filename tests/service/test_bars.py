"""A barred player holds no rank anywhere."""

import hmac
import sqlite3
from contextlib import closing

import pytest

from bot.game.results import Measure, Period
from bot.game.state import Player
from bot.service import invitations, moderation, scores, seasons
from bot.service.daily import card_of
from bot.store import boards, dailies
from bot.store.drivers.connect import open_database
from bot.store.drivers.migrate import load_migrations
from tests.support.club import Club, rows_with
from tests.support.table import ALICE, BOB, CAROL, DAVE, GUILD


async def bar(club, player, barred=True):
    await moderation.set_bar(club.games, club.caller(DAVE), player.id, barred=barred)


async def ranks(club):
    """Everywhere that players are ranked, each name's rank."""
    found = {}
    for by in Measure:
        for period in Period if by.has_period else [Period.ALL]:
            report = await scores.leaderboard(club.games, club.caller(BOB), by, period)
            lines = filter(None, [*report.board.lines, report.board.own])
            found[by, period] = {line.name: line.rank for line in lines}
    for player in (ALICE, BOB):
        for by, line in (await club.stats(player)).lines.items():
            found.setdefault(("stats", by), {})[line.name] = line.rank
    exported = []
    await scores.export(club.games, club.caller(DAVE), None, exported.extend)
    recap = await dailies.recap(club.db, GUILD, await dailies.latest(club.db, GUILD))
    card = await card_of(club.games, GUILD, 1)
    daily = await dailies.board(club.db, GUILD, 1, BOB.id)
    for name, lines in {"export": exported, "card": card.fastest, "daily": daily.lines}.items():
        found[name] = {line.name: line.rank for line in lines}
    assert recap.solvers == card.solvers == len(card.fastest) and recap.fastest == card.fastest[0]
    return found


async def test_a_bar_takes_away_every_rank_and_lifting_it_gives_them_back(club):
    await club.win(ALICE, seconds=9)
    for _ in range(2):
        await club.win(BOB, seconds=1, beating=[ALICE])
    await club.solve_daily(BOB, seconds=1)
    await club.solve_daily(ALICE, seconds=9)
    before = await ranks(club)
    assert all(ranked["Bob"] == 1 for ranked in before.values())
    await bar(club, BOB)
    assert await ranks(club) == {board: {"Alice": 1} for board in before}
    await bar(club, BOB, barred=False)
    assert await ranks(club) == before


async def test_a_rank_on_a_later_page_counts_nobody_who_is_barred(club):
    for n in range(1, 15):
        await club.correct(Player(n, f"Pupil {n}"), 20 - n)
    for n in (2, 14):
        await bar(club, Player(n, ""))
    board = await boards.board(club.db, await club.ranking(), asker=5, page=1)
    assert [(line.rank, line.player) for line in [board.own, *board.lines]] == [
        (4, 5),
        (11, 12),
        (12, 13),
    ]


async def test_a_bar_holds_in_its_own_server_only(club):
    other = club.elsewhere(GUILD + 1)
    for server in (club, other):
        await server.win(BOB)
    await bar(club, BOB)
    assert (await club.board(), await other.board()) == ({}, {"Bob": 3})


async def test_one_who_comes_back_after_deleting_their_data_is_still_off_the_boards(club):
    await club.win(BOB)
    await bar(club, BOB)
    await club.forget(BOB)
    await club.correct(BOB, 50)
    assert await club.board() == {}
    await bar(club, BOB, barred=False)
    assert await club.board() == {"Bob": 50}


@pytest.fixture(params=["reset", "barred", "reset and barred"])
def punish(request, club):
    async def punish(player):
        if "reset" in request.param:
            await moderation.reset(club.games, club.caller(DAVE), player.id, 1)
        if "barred" in request.param:
            await bar(club, player)
        return await scores_of(club, player)

    return punish


async def scores_of(club, player):
    rows = await rows_with(club.db, player.id)
    return [rows.get(table) for table in ("finds", "ledger", "totals", "ratings", "best_times")]


async def test_the_end_of_a_party_round_gives_them_no_bonus_or_rating(club, punish):
    await club.party(ALICE, BOB, CAROL, rounds=1)
    await club.submit(BOB)
    left_with = await punish(BOB)
    for solution, player in enumerate((ALICE, CAROL), 1):
        club.wait(1)
        await club.submit(player, solution)
    assert await scores_of(club, BOB) == left_with
    assert list(await club.board(by=Measure.RATING)) == ["Alice", "Carol"]


async def test_the_end_of_a_race_gives_them_no_withheld_points_or_rating(club, punish):
    await club.configure(solo_points=1)
    await club.start(ALICE)
    await club.solve(BOB)
    await club.miss(CAROL)
    await club.miss(ALICE)
    bobs = await punish(BOB)
    await club.tick(12)
    # Their find has lost the points that were waiting, and is otherwise as it was.
    assert (await scores_of(club, BOB))[1:] == bobs[1:]
    assert [tuple(row) for row in await club.db.fetch("SELECT points FROM finds")] == [(1,)]
    assert await club.board(by=Measure.RATING) == {}, "nobody loses to a cheat"


async def test_one_who_had_only_answered_wrongly_is_not_rated_into_the_boards(club):
    await club.start(ALICE)
    for player in (BOB, CAROL):
        await club.miss(player)
    await bar(club, BOB)
    await club.solve(ALICE)
    await club.tick(122)
    assert list(await club.board(by=Measure.RATING)) == ["Alice", "Carol"]


async def test_a_partys_full_lists_leave_them_out(club):
    await club.party(ALICE, BOB, rounds=1)
    game = club.game
    for player in (BOB, ALICE):
        await club.submit(player)
    await bar(club, BOB)
    solvers = await invitations.solvers(club.games, club.caller(ALICE), game.round_id)
    results = await invitations.results(club.games, club.caller(ALICE), game.id)
    assert [each.name for each in [*solvers, *results]] == ["Alice", "Alice"]


async def make_format_2(url, rows):
    script = "".join(migration.script for migration in load_migrations()[:2])
    script += "".join(f"INSERT INTO {row};" for row in rows)
    if url.startswith("sqlite"):
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as connection:
            connection.executescript(script)
    else:
        connection = await pytest.importorskip("asyncpg").connect(url)
        await connection.execute(script)
        await connection.close()


async def test_a_bar_from_format_2_takes_the_rank_title_and_role_and_promotes_nobody(database_url):
    fingerprint = hmac.new(b"secret", str(BOB.id).encode(), "sha256").hexdigest()
    rows = [
        "meta VALUES ('key of fingerprints', 'secret')",
        f"guilds (guild_id, season) VALUES ({GUILD}, 3)",
        f"bars VALUES ({GUILD}, '{fingerprint}')",
        f"champions VALUES ({GUILD}, {BOB.id}, 7)",
    ]
    for player, name, by_season in [(ALICE.id, "Alice", (9, 1, 1)), (BOB.id, "Bob", (1, 9, 9))]:
        rows.append(f"players (guild_id, player_id, name) VALUES ({GUILD}, {player}, '{name}')")
        for season, points in enumerate(by_season, 1):
            rows.append(f"totals VALUES ({GUILD}, {player}, {season}, 'all', {points}, 0)")
    await make_format_2(database_url, rows)

    club, moved = Club(await open_database(database_url)), []

    async def set_role(*change):
        moved.append(change)
        return True

    try:
        assert await club.board() == {"Alice": 1}
        (ceremony,) = await seasons.unfinished(club.games)
        podium = await seasons.podium_of(club.games, ceremony.guild, ceremony.season)
        assert [(line.rank, line.name) for line in podium.lines] == [(2, "Alice")]
        assert (podium.past, ceremony.channel) == ({1: ["Alice"]}, None)
        await seasons.move_roles(club.games, ceremony, 7, set_role)
        assert moved == [(BOB.id, 7, False)]
    finally:
        await club.db.close()
