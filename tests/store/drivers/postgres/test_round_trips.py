"""How few round trips a write takes. That it comes out the same is in `test_database.py`."""

from bot.store.database import Statement
from bot.store.drivers.connect import open_database
from bot.store.drivers.migrate import Migration
from bot.store.drivers.postgres import round_trips
from tests.support.club import Club
from tests.support.notes import WRITES_TABLE
from tests.support.table import ALICE


class Counting:
    def __init__(self, connection):
        self._connection, self.trips = connection, 0

    def __getattr__(self, name):
        self.trips += 1
        return getattr(self._connection, name)


async def test_a_win_and_any_number_of_deletions_take_few_round_trips(postgres_url, monkeypatch):
    execute, writes = round_trips.execute, []

    async def counted(connection, statements):
        await execute(counting := Counting(connection), statements)
        writes.append((len(statements), counting.trips))

    db = await open_database(postgres_url)
    try:
        club = Club(db)
        await club.start()
        monkeypatch.setattr(round_trips, "execute", counted)
        await club.solve(ALICE)
        await db.write([Statement("DELETE FROM outbox WHERE id = $1", (n,)) for n in range(50)])
    finally:
        await db.close()
    (statements, trips), *_, deletions = writes
    assert statements >= 10 and trips == 3
    assert deletions == (50, 1)


async def test_joined_inserts_run_in_order_so_that_locks_are_taken_in_order(postgres_url):
    tables = "".join(f"CREATE TABLE {t} (n INT, turn INT DEFAULT nextval('turns'));" for t in "abc")
    schema = Migration(1, f"{WRITES_TABLE} CREATE SEQUENCE turns; {tables}")
    db = await open_database(postgres_url, [schema])
    try:
        await db.write(
            [Statement(f"INSERT INTO {t} (n) VALUES ($1)", (n,)) for n, t in enumerate("cabac", 1)]
        )
        rows = await db.fetch("TABLE a UNION TABLE b UNION TABLE c ORDER BY n")
    finally:
        await db.close()
    assert rows == [(n, n) for n in range(1, 6)]
