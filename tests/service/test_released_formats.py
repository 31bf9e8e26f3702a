"""A database from each release opens whole, and its games go on.

Each fixture has two seasons of play in one server, and a game left running in every mode and phase.
"""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.game.state import Phase
from bot.store.engine.connect import open_database
from bot.store.engine.copy import copy_database
from bot.store.engine.migrate import VERSION_TABLE, load_migrations
from tests.support.club import Club
from tests.support.table import BOB, CAROL, GUILD

FIXTURES = sorted((Path(__file__).parents[1] / "fixtures").glob("format-*.db"))
STOPPED_AT = 1_741_262_473_000


@pytest.fixture(params=FIXTURES, ids=lambda path: path.stem)
def released(request, tmp_path):
    return Path(shutil.copy(request.param, tmp_path / "released.db"))


def read(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


def contents(path):
    tables = read(path, "SELECT name FROM sqlite_master WHERE type = 'table'")
    return {
        name: read(path, f"SELECT * FROM {name}") for (name,) in tables if name != VERSION_TABLE
    }


async def upgrade(path):
    await (await open_database(f"sqlite:///{path}")).close()


def test_every_format_has_its_fixture():
    assert {path.stem for path in FIXTURES} == {f"format-{m.version}" for m in load_migrations()}


async def test_an_upgrade_keeps_every_row_and_ends_with_todays_schema(released, tmp_path):
    before = contents(released)
    assert all(before.values())
    await upgrade(released)
    assert contents(released) == before

    # This fails if a released migration has been edited.
    await upgrade(tmp_path / "new.db")
    schema = "SELECT name, sql FROM sqlite_master ORDER BY name"
    assert read(released, schema) == read(tmp_path / "new.db", schema)


@pytest.fixture
async def club(released, database_url):
    url = f"sqlite:///{released}"
    if database_url.startswith("postgres"):
        await copy_database(url, database_url, lambda done, total: None)
        url = database_url
    db = await open_database(url)
    club = Club(db)
    club.clock.now = STOPPED_AT
    yield await club.restarted()
    await db.close()


async def test_scores_and_settings_are_as_they_were_left(club):
    assert await club.board() == {"さくら": 6, "Bob": 6, "Alice": 3}
    assert await club.board(season=1) == {"Alice": 7}
    settings = await club.games.guilds.settings(GUILD)
    assert (settings.time_zone, settings.language, settings.negatives) == ("Asia/Tokyo", "ja", True)


async def test_every_game_goes_on(club):
    def running():
        games = [game for game in club.games.live() if game.phase is not Phase.OVER]
        return sorted(f"{game.request.mode} {game.phase}" for game in games)

    others = ["daily open", "endless open", "hunt open", "match between", "match challenge"]
    assert running() == [*others, "roll open", "roll open", "roll open"]

    club.wait(40)
    await club.solve(BOB)
    await club.solve(CAROL)
    await club.solve_daily(BOB)
    # Bob had given up the roll, which a hint had made worth 2; the daily puzzle is worth 3.
    assert await club.board() == {"Bob": 9, "さくら": 6, "Alice": 3, "Carol": 2}

    await club.tick(100)
    assert running() == ["endless between", "hunt open", "match open", "roll open"]
