import asyncio
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from bot.store.database import Statement
from bot.store.drivers import connect, errors, sqlite_file
from bot.store.drivers.address import locate
from bot.store.drivers.backup import back_up
from bot.store.drivers.connect import open_database
from bot.store.drivers.migrate import Migration, load_migrations
from tests.support.loopback.waiting import until
from tests.support.notes import NOTES, add, visit
from tests.support.postgres import execute

DOUBLE = Migration(2, "-- Twice; no more.\nUPDATE notes SET id = id * 2, body = ';' -- the end")
BROKEN = Migration(3, "CREATE TABLE half (id BIGINT); SELECT * FROM nowhere;")


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_migrations_are_read_in_order(tmp_path):
    for name in ["0002_b.sql", "0001_a.sql", "__init__.py", "0002_b.sql~"]:
        (tmp_path / name).write_text(name)
    assert load_migrations(tmp_path) == [Migration(1, "0001_a.sql"), Migration(2, "0002_b.sql")]


@pytest.mark.parametrize("names", [[], ["0001_a", "0003_c"], ["0001_a", "0001_b"]])
def test_missing_or_repeated_migrations_are_refused(tmp_path, names):
    for name in names:
        (tmp_path / f"{name}.sql").touch()
    with pytest.raises(errors.NoMigrations):
        load_migrations(tmp_path)


async def test_openers_that_start_together_migrate_once(database_url):
    seeded = [Migration(1, NOTES[0].sql + "; INSERT INTO notes (id) VALUES (1)")]
    for migrations, id in [(seeded, 1), ([*seeded, DOUBLE], 2)]:
        visits = (visit(database_url, migrations=migrations) for _ in range(4))
        assert await asyncio.gather(*visits) == [[(id,)]] * 4


async def test_a_failed_upgrade_leaves_what_the_old_release_opens(database_url, tmp_path):
    await visit(database_url, add(1))
    with pytest.raises(errors.MigrationFailed, match="nowhere"):
        await open_database(database_url, [*NOTES, DOUBLE, BROKEN])
    assert await visit(database_url, Statement("CREATE TABLE half (id BIGINT)")) == [(1,)]
    assert not list(tmp_path.glob("*before*"))


async def test_a_newer_release_is_refused(database_url):
    await visit(database_url, migrations=[*NOTES, DOUBLE])
    with pytest.raises(errors.NewerRelease) as caught:
        await open_database(database_url, NOTES)
    assert (caught.value.version, caught.value.known) == (2, 1)


@pytest.mark.parametrize("state", ["closed", "crashed", "restored"])
async def test_a_newer_file_is_left_byte_for_byte(sqlite_url, tmp_path, state):
    path, folder = locate(sqlite_url), tmp_path / "newer"
    folder.mkdir()
    newer = await open_database(sqlite_url, [*NOTES, DOUBLE])
    await newer.write([add(1)])
    if state == "crashed":
        for file in tmp_path.glob("jamaica.db*"):
            shutil.copy(file, folder)
    await newer.close()
    if state == "closed":
        shutil.copy(path, folder)
    if state == "restored":
        back_up(sqlite_url, folder / path.name)
    # The -shm file is an index that any reader rebuilds; it holds no data.
    before = contents(folder) | {"jamaica.db-shm": b""}
    with pytest.raises(errors.NewerRelease):
        await open_database(f"sqlite:///{folder / path.name}", NOTES)
    assert contents(folder) | {"jamaica.db-shm": b""} == before


async def test_a_file_is_backed_up_before_an_upgrade_and_only_then(sqlite_url, tmp_path):
    await visit(sqlite_url, add(1))
    await visit(sqlite_url)
    assert sorted(contents(tmp_path)) == ["jamaica.db", "jamaica.db-lock"]
    (tmp_path / "jamaica.db.before-v2").write_text("from an earlier try")
    assert await visit(sqlite_url, migrations=[*NOTES, DOUBLE]) == [(2,)]
    assert await visit(f"{sqlite_url}.before-v2-2") == [(1,)]
    assert contents(tmp_path)["jamaica.db.before-v2"] == b"from an earlier try"


async def test_a_server_keeps_its_old_rows_aside_before_an_upgrade(postgres_url):
    await visit(postgres_url, add(1))
    assert await visit(postgres_url, migrations=[*NOTES, DOUBLE]) == [(2,)]
    assert execute(postgres_url, "SELECT id FROM jamaica_before_v2.notes") == [(1,)]


async def test_the_old_rows_go_30_days_after_they_are_first_seen(
    server_url, postgres_url, monkeypatch
):
    def dates():
        sql = "SELECT nspname, obj_description(oid) FROM pg_namespace WHERE nspname ~ 'before'"
        return dict(execute(postgres_url, sql))

    await visit(server_url, add(1))
    await visit(server_url, migrations=[*NOTES, DOUBLE])
    execute(
        postgres_url,
        "CREATE SCHEMA jamaica_before_v2_2 CREATE TABLE jamaica_migrations (version INTEGER)",
        "CREATE SCHEMA jamaica_before_v7 CREATE TABLE recipes (name TEXT)",
    )
    monkeypatch.setattr(connect, "_COPIES_PAUSE", 0.01)
    dropping = asyncio.create_task(connect.keep_dropping_old_copies(server_url))
    try:
        first = await until(lambda: dates()["jamaica_before_v2"] and dates())
        words, _, date = first["jamaica_before_v2"].rpartition(" ")
        left = datetime.fromisoformat(date) - datetime.now(UTC)
        assert abs(left - timedelta(days=30)) < timedelta(hours=1)
        passed = f"{words} 2020-01-01T00:00:00+00:00"
        execute(postgres_url, f"COMMENT ON SCHEMA jamaica_before_v2 IS '{passed}'")
        await until(lambda: "jamaica_before_v2" not in dates())
    finally:
        dropping.cancel()
        await asyncio.wait([dropping])
    assert dates() == {"jamaica_before_v2_2": f"{words} {date}", "jamaica_before_v7": None}


async def test_another_programs_file_is_left_alone(sqlite_url, tmp_path):
    with closing(sqlite3.connect(locate(sqlite_url))) as other:
        other.execute("CREATE TABLE recipes (name)")
    before = contents(tmp_path)
    with pytest.raises(errors.ForeignDatabase):
        await open_database(sqlite_url, NOTES)
    assert contents(tmp_path) == before


async def test_another_programs_tables_on_a_server_are_refused(postgres_url):
    execute(postgres_url, "CREATE TABLE recipes (name TEXT)")
    with pytest.raises(errors.ForeignDatabase):
        await open_database(postgres_url, NOTES)


@pytest.mark.parametrize("text", [b"\n", b"x", b"Shopping list\n" * 100], ids=len)
async def test_a_file_that_is_no_database_is_left_alone(sqlite_url, tmp_path, text):
    locate(sqlite_url).write_bytes(text)
    with pytest.raises(errors.NotADatabase):
        await open_database(sqlite_url, NOTES)
    assert contents(tmp_path) == {"jamaica.db": text}


async def test_a_garbled_schema_is_reported_as_damage(sqlite_url):
    await visit(sqlite_url)
    path = locate(sqlite_url)
    path.write_bytes(path.read_bytes().replace(b"TABLE notes", b"\xffABLE notes"))
    with pytest.raises(errors.Damaged):
        await open_database(sqlite_url, NOTES)


async def test_a_folder_is_no_database_and_a_file_is_no_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(errors.NotADatabase):
        await open_database(f"sqlite:///{tmp_path}", NOTES)
    with pytest.raises(errors.Unwritable):
        await open_database(f"sqlite:///{tmp_path}/file/a.db", NOTES)


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="this user can write anywhere")
async def test_an_unwritable_folder_is_refused(sqlite_url, tmp_path):
    tmp_path.chmod(0o500)
    with pytest.raises(errors.Unwritable):
        await open_database(sqlite_url, NOTES)


async def test_a_check_up_names_a_lock_file_that_is_another_users(sqlite_url, monkeypatch):
    await (await open_database(sqlite_url, NOTES)).close()
    # Not by its mode, which would not stop root.
    monkeypatch.setattr(os, "access", lambda file, _: not str(file).endswith("-lock"))
    with pytest.raises(errors.Unwritable, match="-lock"):
        sqlite_file.check_writable(locate(sqlite_url))


async def test_the_lock_file_of_a_database_with_a_longer_name_is_not_in_the_way(
    tmp_path, monkeypatch
):
    (tmp_path / "a.db2-lock").touch()
    monkeypatch.setattr(os, "access", lambda file, _: not str(file).endswith("2-lock"))
    assert await visit(f"sqlite:///{tmp_path}/a.db", add(1)) == [(1,)]


async def test_a_relative_path_with_odd_characters_is_created_as_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert await visit("sqlite:///新しい folder/100%41 #1.db", add(1)) == [(1,)]
    assert sorted(contents(tmp_path / "新しい folder")) == ["100%41 #1.db", "100%41 #1.db-lock"]


async def test_postgresql_without_its_driver_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "asyncpg", None)
    with pytest.raises(errors.MissingExtra):
        await open_database("postgresql://127.0.0.1/game", NOTES)
