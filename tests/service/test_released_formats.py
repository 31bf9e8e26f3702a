"""A database from each release opens whole, and its games go on.

Each fixture has two seasons of play in one server, and a game left running in every mode and phase.
"""

import shutil
import sqlite3
from contextlib import asynccontextmanager, closing
from pathlib import Path

import pytest

from bot.game.modes import HOMEWORK
from bot.game.outbox import Checkmark
from bot.game.settings import GuildSettings
from bot.game.state import DIRECT_MESSAGES, Phase, Player
from bot.service.daily import open_day
from bot.service.outbox import Outbox
from bot.store import dailies
from bot.store.drivers.connect import open_database
from bot.store.drivers.copy import copy_database
from bot.store.drivers.migrate import VERSION_TABLE, load_migrations
from bot.store.tables import is_copied
from solver import Level, solve
from tests.support.club import Club, rows_with
from tests.support.table import ALICE, BOB, CAROL, CHANNEL, GUILD, right

FIXTURES = sorted((Path(__file__).parents[1] / "fixtures").glob("format-*.db"))
#: From format 2 on, a second server has a party in its first round, and a challenge waiting.
PARTY_GUILD, PARTY_CHANNEL = GUILD + 77, CHANNEL + 77
#: From format 3 on, a third has an open roll behind a later one, a paced party and homework.
CLASS_GUILD, CLASS_CHANNEL = GUILD + 88, CHANNEL + 88
TEACHER, DAICHI, EVE = (
    Player(720_000_000_000_000_000 + number, name)
    for number, name in enumerate(["Teacher", "だいち", "Eve"], 1)
)
STOPPED_AT = 1_741_262_473_000


@pytest.fixture(params=FIXTURES, ids=lambda path: path.stem)
def released(request, tmp_path):
    return Path(shutil.copy(request.param, tmp_path / "released.db"))


def read(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


def columns(path):
    listing = """SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c
        WHERE t.type = 'table'"""
    tables = {}
    for table, column in read(path, listing):
        tables.setdefault(table, []).append(column)
    del tables[VERSION_TABLE]
    return tables


def contents(path, tables):
    return {
        table: read(path, f"SELECT {', '.join(names)} FROM {table}")
        for table, names in tables.items()
    }


async def upgrade(path):
    await (await open_database(f"sqlite:///{path}")).close()


def test_every_format_has_its_fixture():
    assert {path.stem for path in FIXTURES} == {f"format-{m.version}" for m in load_migrations()}


async def test_an_upgrade_keeps_every_row_and_ends_with_todays_schema(released, tmp_path):
    original, old = shutil.copy(released, tmp_path / "original.db"), columns(released)
    await upgrade(released)
    new = columns(released)
    # The columns that have moved are checked by what is read and played in the tests below.
    # So are the games, which are converted, and the marks that were owed, which are now posts.
    moved = {"games", "owed_marks"}
    kept = {
        table: [name for name in old[table] if name in new[table]] for table in old.keys() - moved
    }
    assert len(read(released, "SELECT * FROM games")) == len(read(original, "SELECT * FROM games"))
    before = contents(original, kept)
    assert all(rows for table, rows in before.items() if is_copied(table))
    assert contents(released, kept) == before

    # This fails if a released migration has been edited.
    await upgrade(tmp_path / "new.db")
    schema = "SELECT name, sql FROM sqlite_master ORDER BY name"
    assert read(released, schema) == read(tmp_path / "new.db", schema)


@pytest.fixture
def format_1(tmp_path):
    return Path(shutil.copy(FIXTURES[0], tmp_path / "format-1.db"))


def change(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


@asynccontextmanager
async def opened(released, database_url):
    url = f"sqlite:///{released}"
    if database_url.startswith("postgres"):
        await copy_database(url, database_url, lambda done, total: None)
        url = database_url
    db = await open_database(url)
    club = Club(db)
    club.clock.now = STOPPED_AT
    try:
        club = await club.restarted()
        outbox = Outbox(club.games)
        for post in await outbox.left_over(lambda guild: True):
            await outbox.delivered(post, message=1, sent_at=post.created)
        yield club
    finally:
        await db.close()


@pytest.fixture
async def club(released, database_url):
    async with opened(released, database_url) as club:
        yield club


@pytest.mark.parametrize(
    ("announced", "channel", "stays_on"),
    [(1, "NULL", False), (0, "NULL", True), (1, CHANNEL, True)],
)
async def test_a_server_that_had_stopped_its_announcements_gets_no_cards(
    format_1, announced, channel, stays_on
):
    change(
        format_1,
        f"UPDATE guilds SET daily_channel = {channel}; UPDATE dailies SET announced = {announced}",
    )
    async with opened(format_1, "sqlite") as club:
        assert (await club.games.guilds.settings(GUILD)).announce_daily is stays_on
        assert await open_day(club.games, GUILD) == []  # Today's announcement gets no second.


async def test_every_setting_of_format_1_is_carried_over(format_1, database_url):
    change(
        format_1,
        f"""UPDATE guilds SET fractions = 1, impossible_rolls = 1, level = 'hard', seconds = 30,
        grace = 0, reasons = 0 WHERE guild_id = {GUILD}""",
    )
    chosen = GuildSettings(
        True,
        True,
        True,
        Level.HARD,
        30,
        0,
        False,
        "ja",
        "Asia/Tokyo",
        daily_channel=CHANNEL,
        season=2,
    )
    async with opened(format_1, database_url) as club:
        assert await club.games.guilds.settings(GUILD) == chosen
        assert await club.games.guilds.settings(DIRECT_MESSAGES) == GuildSettings()


async def test_the_upgrade_clears_the_scores_that_a_deletion_left_behind(format_1, database_url):
    change(
        format_1,
        f"""DELETE FROM players WHERE player_id = {ALICE.id};
        DELETE FROM games WHERE state LIKE '%{ALICE.id}%'""",
    )
    async with opened(format_1, database_url) as club:
        assert await rows_with(club.db, ALICE.id) == {}
        assert await club.board() == {"さくら": 6, "Bob": 6}


async def test_scores_and_settings_are_as_they_were_left(club):
    assert await club.board() == {"さくら": 6, "Bob": 6, "Alice": 3}
    assert await club.board(season=1) == {"Alice": 7}
    settings = await club.games.guilds.settings(GUILD)
    assert (settings.time_zone, settings.language, settings.negatives) == ("Asia/Tokyo", "ja", True)


async def test_every_game_goes_on(club):
    def running():
        games = [
            game
            for game in club.games.live()
            if game.phase is not Phase.OVER and game.guild not in (PARTY_GUILD, CLASS_GUILD)
        ]
        return sorted(f"{game.mode.name} {game.phase}" for game in games)

    others = ["daily open", "duel waiting", "endless open", "hunt open", "match between"]
    assert running() == [*others, "roll open", "roll open", "roll open"]

    club.wait(40)
    await club.solve(BOB)
    await club.solve(CAROL)
    await club.solve_daily(BOB)
    # Bob had given up the roll, which a hint had made worth 2; the daily puzzle is worth 3.
    assert await club.board() == {"Bob": 9, "さくら": 6, "Alice": 3, "Carol": 2}

    await club.tick(100)
    assert running() == ["endless between", "hunt open", "match open", "roll open"]


@pytest.mark.parametrize("released", FIXTURES[1:], ids=lambda path: path.stem, indirect=True)
async def test_a_party_and_a_challenge_go_on(club):
    party = club.elsewhere(PARTY_GUILD, PARTY_CHANNEL)
    # The same solution as the stored one, so that neither gets the bonus for being alone with it.
    deal, (stored,) = party.game.round.deal, party.game.round.finds
    same = next(each for each in solve(deal.puzzle, deal.rules) if each.key == stored.key)
    await party.act(party.answer(BOB, str(same), direct=True))
    assert [side.points for side in party.game.sides] == [3, 3]

    duel = club.elsewhere(PARTY_GUILD, PARTY_CHANNEL + 1)
    await duel.accept(BOB)
    assert duel.game.phase is Phase.OPEN


@pytest.mark.parametrize("released", FIXTURES[2:], ids=lambda path: path.stem, indirect=True)
async def test_an_open_roll_a_paced_party_and_homework_go_on(club):
    school = club.elsewhere(CLASS_GUILD, CLASS_CHANNEL)
    # Its winner's solution is still sealed, so the same one scores again.
    older, before = school.game.older_rounds[0], await school.board()
    await school.act(school.answer(EVE, right(older)))
    assert await school.board() == before | {"Eve": before["Eve"] + 1}

    party = club.elsewhere(CLASS_GUILD, CLASS_CHANNEL + 1)
    await party.submit(EVE)
    in_hand = club.games.game_at(school.caller(DAICHI).place(HOMEWORK.slot))
    await school.hand_in(in_hand)
    for assignment, expected in [
        (party.game.id, {"だいち": [(True, 0)], "Eve": [(True, 1)]}),
        (in_hand.request.task.assignment, {"だいち": [(True, 0), (True, 1)]}),
    ]:
        pupils = (await school.report(TEACHER, assignment)).pupils
        assert expected == {
            pupil.name: [(w.solved, len(w.mistakes)) for _, w in sorted(pupil.work.items())]
            for pupil in pupils
        }


async def test_every_daily_solve_is_on_its_days_board(club):
    solves = await club.db.fetch(
        """SELECT r.guild_id, r.daily, player_id, solve_time FROM rounds r
        JOIN finds f ON f.game_id = r.game_id AND f.number = r.number WHERE r.daily > 0"""
    )
    assert solves
    for guild, number, player, time in solves:
        assert (await dailies.board(club.db, guild, number, player)).own.value == time


@pytest.mark.parametrize(
    ("typed", "zone"), [("EST", "America/New_York"), ("Japan", "Asia/Tokyo"), ("UTC", "UTC")]
)
async def test_a_time_zone_that_format_1_stored_as_typed_has_its_summer_time(format_1, typed, zone):
    change(format_1, f"UPDATE guilds SET time_zone = '{typed}' WHERE guild_id = {GUILD}")
    async with opened(format_1, "sqlite") as club:
        assert (await club.games.guilds.settings(GUILD)).time_zone == zone


async def test_a_challenge_of_format_1_leaves_the_channel_free_and_can_be_accepted(
    format_1, database_url
):
    async with opened(format_1, database_url) as club:
        (challenge,) = (game for game in club.games.live() if game.waits_aside)
        there = club.elsewhere(challenge.guild, challenge.channel)
        assert there.game is None
        await there.accept(challenge.player(challenge.sides[1].players[0]))
        assert there.game.phase is Phase.OPEN


async def test_a_damaged_game_does_not_stop_the_upgrade(format_1, database_url):
    change(format_1, f"UPDATE games SET state = '[]' WHERE place_id = {CHANNEL}")
    async with opened(format_1, database_url) as club:
        assert await club.db.fetch("SELECT place_id FROM damaged_games") == [(CHANNEL,)]


async def test_a_mark_that_was_owed_in_format_2_is_still_owed(tmp_path, database_url):
    released = Path(shutil.copy(FIXTURES[1], tmp_path / "format-2.db"))
    owed = read(released, "SELECT channel_id, message_id FROM owed_marks ORDER BY message_id")
    async with opened(released, database_url) as club:
        posts = await Outbox(club.games).left_over(lambda guild: True)
    marks = [post for post in posts if isinstance(post.content, Checkmark)]
    assert [(mark.channel, mark.content.message) for mark in marks] == owed != []
