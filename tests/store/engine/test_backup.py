import asyncio
from itertools import count

import pytest

from bot.store.engine import errors
from bot.store.engine.address import locate
from bot.store.engine.backup import back_up
from bot.store.engine.connect import open_database
from tests.support.notes import NOTES, add, ids, visit


async def test_a_backup_taken_during_writes_restores_one_moment(sqlite_url, tmp_path):
    live = await open_database(sqlite_url, NOTES)
    await live.write([add(n, "x" * 500) for n in range(-2000, 2001)])
    destination = tmp_path / "backups" / "monday.db"
    backing_up = asyncio.create_task(asyncio.to_thread(back_up, sqlite_url, destination))
    numbers = count(2001)
    while not backing_up.done():
        n = next(numbers)
        await live.write([add(n), add(-n)])
    await live.close()
    assert list(destination.parent.iterdir()) == [await backing_up]

    destination.replace(locate(sqlite_url))
    restored = [id for (id,) in await visit(sqlite_url)]
    assert restored[-1] >= 2000
    assert restored == list(range(-restored[-1], restored[-1] + 1))


@pytest.mark.parametrize("name", ["jamaica.db", "jamaica.db-wal", "hard-link", "other.db"])
async def test_not_even_force_replaces_a_database_in_use(sqlite_url, tmp_path, name):
    live = await open_database(sqlite_url, NOTES)
    other = await open_database(f"sqlite:///{tmp_path}/other.db", NOTES)
    try:
        await other.write([add(2)])
        await live.write([add(1)])
        (tmp_path / "hard-link").hardlink_to(locate(sqlite_url))
        with pytest.raises(errors.LiveDatabase):
            back_up(sqlite_url, tmp_path / name, replace=True)
        assert await ids(live) == [1]
    finally:
        await live.close()
        await other.close()


async def test_a_damaged_database_does_not_replace_a_good_backup(sqlite_url, tmp_path):
    await visit(sqlite_url, *(add(n, "x" * 500) for n in range(100)))
    good = back_up(sqlite_url, tmp_path / "backup.db").read_bytes()
    path = locate(sqlite_url)
    path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096)
    with pytest.raises(errors.Damaged, match=r"jamaica\.db"):
        back_up(sqlite_url, tmp_path / "backup.db", replace=True)
    assert (tmp_path / "backup.db").read_bytes() == good
    assert sorted(file.name for file in tmp_path.iterdir()) == ["backup.db", "jamaica.db"]
