"""What both drivers promise."""

import asyncio
import random

import pytest

from bot.store.database import SCAN_ROWS, SCANS_AT_ONCE, Conflict, Statement, StoreError
from bot.store.drivers.connect import open_database
from tests.support.notes import NOTES, add, ids

FROM_ID = "SELECT id FROM notes WHERE id >= $1 ORDER BY id"
MANY = 2 * SCAN_ROWS + 1


@pytest.fixture(params=["sqlite", "postgres", "pgbouncer"])
def database_url(request):
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
async def notes(database_url):
    database = await open_database(database_url, NOTES)
    yield database
    await database.close()


async def test_the_bundled_migrations_make_an_empty_ledger(database):
    assert await database.fetch("SELECT count(*) FROM ledger") == [(0,)]


async def test_values_come_back_as_they_went_in(notes):
    rows = [(-(2**63), "ジャマイカ 🎲'; --", 0.1), (2**63 - 1, None, 1766647248.123456)]
    await notes.write([Statement("INSERT INTO notes VALUES ($1, $2, $3)", row) for row in rows])
    assert await notes.fetch("SELECT * FROM notes ORDER BY id") == rows


async def test_placeholders_go_by_number_and_are_left_alone_in_quotes(notes):
    await notes.write([add(1, "a")])
    sql = "SELECT 'it''s $1' -- don't\n FROM notes WHERE body = $2 AND id = $1 AND id <= $1"
    assert await notes.fetch(sql, 1, "a") == [("it's $1",)]


@pytest.mark.parametrize(
    "template",
    [
        "UPDATE notes SET body = 'new' WHERE id = 1 AND body = 'old'",
        "WITH one AS (SELECT 1) DELETE FROM notes WHERE id IN (SELECT * FROM one) RETURNING id",
        "INSERT INTO notes (id) VALUES (2) ON CONFLICT DO NOTHING",
    ],
    ids=["update", "with", "upsert"],
)
async def test_a_guard_that_changes_no_row_undoes_its_write(notes, template):
    guarded = Statement(template, guard=True)
    await notes.write([add(1, "old"), guarded])
    with pytest.raises(Conflict):
        await notes.write([add(9), guarded])
    assert 9 not in await ids(notes)


async def test_each_statement_of_a_write_sees_those_before_it(notes):
    """PostgreSQL's driver sends some together. SQLite runs each by itself, and must agree."""
    append = """INSERT INTO notes (id, body) VALUES ($1, $2)
        ON CONFLICT (id) DO UPDATE SET body = notes.body || excluded.body"""
    count = "INSERT INTO notes (id, at) VALUES ($1, (SELECT count(*) FROM notes))"
    quoted = "INSERT INTO notes (id, body) VALUES ($1, '$1')"
    await notes.write(
        [
            *(add(n, f"{n}") for n in range(1, 31)),
            *(Statement(append, (30, letter)) for letter in "abc"),
            add(31),
            Statement(count, (32,)),
            add(33),
            Statement(quoted, (34,)),
            *[Statement("UPDATE notes SET body = body || $1 WHERE id = 1", ("!",))] * 2,
        ]
    )
    assert await notes.fetch("SELECT id, body, at FROM notes ORDER BY id") == [
        (1, "1!!", None),
        *((n, f"{n}", None) for n in range(2, 30)),
        (30, "30abc", None),
        (31, "", None),
        (32, None, 31),
        (33, "", None),
        (34, "$1", None),
    ]


async def test_the_same_guard_twice_is_checked_twice(notes):
    once = Statement("DELETE FROM notes WHERE id = $1", (1,), guard=True)
    with pytest.raises(Conflict):
        await notes.write([add(1), add(2), once, once])
    assert await ids(notes) == []


async def test_one_of_fifty_rivals_wins(notes):
    await notes.write([add(0, "open")])
    win = Statement("UPDATE notes SET body = 'won' WHERE id = 0 AND body = 'open'", guard=True)
    writes = [notes.write([add(n), win]) for n in range(1, 51)]
    outcomes = await asyncio.gather(*writes, return_exceptions=True)
    assert sum(isinstance(outcome, Conflict) for outcome in outcomes) == 49
    assert await ids(notes) == [0, outcomes.index(None) + 1]


async def test_a_failed_write_is_undone_alone_and_raises_only_store_errors(notes):
    broken = [add(0), add(2**64), add(99, "\ud800"), add(99, object()), Statement("NONSENSE")]
    await notes.write([add(0)])
    writes = [w for n, bad in enumerate(broken, 1) for w in ([add(n)], [add(-n), bad])]
    outcomes = await asyncio.gather(*map(notes.write, writes), return_exceptions=True)
    assert [type(outcome) for outcome in outcomes] == [type(None), StoreError] * len(broken)
    assert await ids(notes) == [0, 1, 2, 3, 4, 5]


async def test_a_failed_read_raises_a_store_error(notes):
    for sql, *args in [("SELECT * FROM nowhere",), ("SELECT 1 FROM notes WHERE id = $1", 2**64)]:
        with pytest.raises(StoreError):
            await notes.fetch(sql, *args)


async def test_reads_never_see_half_a_write(notes):
    """Each writer waits for its last write, so none has to queue for a connection and time out."""

    async def write_pairs(numbers):
        for n in numbers:
            await notes.write([add(n), add(-n)])

    writing = asyncio.gather(*(write_pairs(range(first, 201, 4)) for first in range(1, 5)))
    while not writing.done():
        assert sum(await ids(notes)) == 0
    await writing
    assert len(await ids(notes)) == 400


async def test_a_cancelled_write_is_whole_or_absent_and_spares_the_others(notes):
    chance = random.Random(1)
    tasks = {n: asyncio.create_task(notes.write([add(n), add(-n)])) for n in range(1, 61)}
    for n in chance.sample(sorted(tasks), 20):
        await asyncio.sleep(chance.choice([0, 0, 0.002]))
        tasks[n].cancel()
    await asyncio.wait(tasks.values())
    stored = set(await ids(notes))
    assert all(-n in stored for n in stored)
    assert {n for n, task in tasks.items() if not task.cancelled()} <= stored


async def test_closing_finishes_the_waiting_writes_and_refuses_later_ones(database_url, notes):
    writing = asyncio.gather(*(notes.write([add(n)]) for n in range(40)))
    await asyncio.sleep(0)
    await notes.close()
    await writing
    for late in (notes.write([add(99)]), ids(notes)):
        with pytest.raises(StoreError):
            await late
    again = await open_database(database_url, NOTES)
    stored = await ids(again)
    await again.close()
    assert stored == list(range(40))


async def test_scanned_rows_come_a_few_at_a_time_however_many_scans_there_are(notes):
    await notes.write([add(n) for n in range(MANY)])
    scans = [[] for _ in range(12)]
    await asyncio.gather(*(notes.scan(handfuls.append, FROM_ID, 0) for handfuls in scans))
    for handfuls in scans:
        assert list(map(len, handfuls)) == [SCAN_ROWS, SCAN_ROWS, 1]
        assert [id for rows in handfuls for (id,) in rows] == list(range(MANY))


async def test_a_scan_that_fails_or_is_cancelled_leaves_no_old_snapshot_behind(notes):
    await notes.write([add(n) for n in range(MANY)])

    def cancel(rows):
        asyncio.current_task().cancel()

    for _ in range(SCANS_AT_ONCE):
        with pytest.raises(StoreError, match="nowhere"):
            await notes.scan(print, "SELECT * FROM nowhere")
        with pytest.raises(asyncio.CancelledError):
            await asyncio.create_task(notes.scan(cancel, FROM_ID, 0))
    await notes.write([add(MANY)])
    rows = []
    for _ in range(SCANS_AT_ONCE):
        await notes.scan(rows.extend, FROM_ID, MANY)
    assert rows == [(MANY,)] * SCANS_AT_ONCE
