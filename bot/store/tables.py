"""Every table says here, once, whose data it holds and how long that is kept.

A player's download and deletion (`privacy`), a server's erasure (`guilds`), expiry and `copy-db`
all follow from this list. So a new table needs one line in `TABLES`, and a new column needs none.
A test fails on a table that is missing here, or whose columns contradict its line.
"""

import asyncio
import math
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import closing
from enum import Flag, auto
from functools import cache
from time import monotonic
from typing import NamedTuple

from bot.game.classwork import REPORT_LASTS
from bot.game.daily_card import REMINDER_LASTS
from bot.store import erasures
from bot.store.database import Conflict, Database, Statement, Value
from bot.store.drivers.migrate import VERSION_TABLE, load_migrations

_DAY = 24 * 3_600_000
ROWS = 250


class Whose(Flag):
    #: The server's in `guild_id`. The rows go when that server's data is erased.
    SERVER = auto()
    #: The player's in `player_id`. The rows are in their download, and go when they delete it.
    PLAYER = auto()
    #: A player's in one server. It is found through their row of `players`, which must exist.
    MEMBER = SERVER | PLAYER
    #: The player's whose `fingerprint` it has. It is in their download, but outlives a deletion.
    FINGERPRINT = auto()
    #: Nobody's, but it belongs with the rest of the data, so `copy-db` copies it.
    INSTALLATION = auto()
    #: Nobody's, and true only of this database or the processes on it. `copy-db` leaves it behind.
    LOCAL = auto()


class Expiry(NamedTuple):
    #: The column with the moment to count from. Where it is NULL, `drop_expired` fills it in.
    since: str
    milliseconds: int
    #: For a table that needs more than a DELETE: the statements, given the last moment to drop.
    statements: Callable[[Database, int], Awaitable[list[Statement]]] | None = None


class Table(NamedTuple):
    name: str
    whose: Whose
    #: Without one, the rows are kept for as long as their owner's other data.
    expiry: Expiry | None = None
    #: For a table that can grow large, and so is deleted a few rows at a time: columns by which an
    #: index finds one row, or very few.
    key: str = ""
    #: Columns that identify somebody else, and so are left out of a player's download.
    withheld: tuple[str, ...] = ()
    #: For rows that several players share: SQL that is true if one may mention the player `$1`.
    #: Their download says only where such a row is, and their deletion removes it whole.
    mentions: str = ""


def id_in(column: str) -> str:
    """SQL that is true if the column's text has the digits of the player `$1`."""
    # SQLite lets any value into any column, so a damaged one may not even be text.
    return f"CAST({column} AS TEXT) LIKE '%' || CAST(CAST($1 AS BIGINT) AS TEXT) || '%'"


async def _old_assignment(db: Database, before: int) -> list[Statement]:
    """Delete one that ended by then. It can have thousands of rows, so the others wait."""
    rows = await db.fetch("SELECT id FROM assignments WHERE ends <= $1 LIMIT 1", before)
    if not rows:
        return []
    its_id = (rows[0][0],)
    parts = ("pupil_work", "assignment_puzzles", "setters")
    deletions = [
        Statement(f"DELETE FROM {part} WHERE assignment_id = $1", its_id) for part in parts
    ]
    return [*deletions, Statement("DELETE FROM assignments WHERE id = $1", its_id)]


#: A damaged game can have lost its owner's id from its state.
_IN_A_GAME = f"owner = $1 OR {id_in('state')}"

#: The exception to `mentions`: a player is edited out of a game, which goes on for the others.
GAMES = Table("games", Whose.SERVER, key="place_id, owner, slot", mentions=_IN_A_GAME)

#: In the order of erasure.
TABLES = (
    GAMES,
    Table("damaged_games", Whose.SERVER, Expiry("noticed", 30 * _DAY), mentions=_IN_A_GAME),
    Table("rounds", Whose.SERVER, key="game_id, number"),
    Table("finds", Whose.MEMBER, key="game_id, number, player_id, solution"),
    Table("ledger", Whose.MEMBER, key="guild_id, player_id, entered", withheld=("admin_id",)),
    Table("totals", Whose.MEMBER, key="guild_id, player_id, season, period"),
    Table("ratings", Whose.MEMBER, key="guild_id, player_id, season"),
    Table("best_times", Whose.MEMBER, key="guild_id, player_id, season"),
    Table("solves", Whose.MEMBER, key="game_id, number, player_id"),
    Table("party_members", Whose.MEMBER, key="game_id, player_id"),
    # These two, and `assignment_puzzles`, also go when their assignment expires.
    Table("pupil_work", Whose.MEMBER, key="assignment_id, number, player_id"),
    Table("setters", Whose.MEMBER),
    Table("champions", Whose.MEMBER),
    Table("podiums", Whose.MEMBER),
    Table("reminders", Whose.MEMBER, Expiry("played", REMINDER_LASTS)),
    # After every other table of members, since their rows are found through this one.
    Table("players", Whose.MEMBER, key="guild_id, player_id"),
    Table("bars", Whose.SERVER | Whose.FINGERPRINT),
    Table("erased_dailies", Whose.SERVER | Whose.FINGERPRINT),
    # A row goes as soon as Discord has taken the role. The expiry is for one that it never does.
    Table("role_removals", Whose.SERVER | Whose.FINGERPRINT, Expiry("requested", 30 * _DAY)),
    # A row goes when it is delivered, or given up after a day.
    Table("outbox", Whose.SERVER, mentions=id_in("content")),
    Table("failed_posts", Whose.SERVER, Expiry("failed", 7 * _DAY)),
    Table("failed_cards", Whose.SERVER, Expiry("failed", 7 * _DAY)),
    Table("assignment_puzzles", Whose.SERVER),
    Table("assignments", Whose.SERVER, Expiry("ends", REPORT_LASTS, _old_assignment)),
    Table("ceremonies", Whose.SERVER),
    Table("dailies", Whose.SERVER, key="guild_id, number"),
    Table("exposed_solutions", Whose.SERVER),
    Table("settings", Whose.SERVER),
    Table("guilds", Whose.SERVER),
    # Two days is longer than any daily puzzle stays open.
    Table("looks", Whose.PLAYER, Expiry("seen", 2 * _DAY)),
    Table("learners", Whose.PLAYER),
    Table("erasures", Whose.FINGERPRINT, Expiry("erased_at", _DAY, erasures.expiring)),
    Table("meta", Whose.INSTALLATION),
    Table("leases", Whose.LOCAL),
    Table("writes", Whose.LOCAL),
    Table(VERSION_TABLE, Whose.LOCAL),
)


def holding(whose: Whose) -> list[Table]:
    """The tables with such data. A member's counts as both a server's and a player's."""
    return [table for table in TABLES if whose in table.whose]


def is_copied(name: str) -> bool:
    """Whether `copy-db` copies that table. It does copy one that only an older format has."""
    return all(table.name != name for table in holding(Whose.LOCAL))


@cache
def columns() -> dict[str, list[str]]:
    """The columns of each table. The first call takes some milliseconds, so make it in a thread.

    SQLite and PostgreSQL have no common way to ask for them. But they run the same migrations, so
    an empty database in memory answers for both.
    """
    sql = """SELECT tables.name, columns.name
        FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
        WHERE tables.type = 'table' ORDER BY columns.cid"""
    found: dict[str, list[str]] = {}
    with closing(sqlite3.connect(":memory:")) as empty:
        for migration in load_migrations():
            empty.executescript(migration.script)
        for table, column in empty.execute(sql):
            found.setdefault(table, []).append(column)
    return found


async def drop_expired(db: Database, now: int) -> None:
    """Delete whatever has been kept for its time. With nothing to do, this writes nothing."""
    statements = []
    for table in TABLES:
        if table.expiry:
            statements += await _expiring(db, table.name, table.expiry, now)
    if statements:
        await db.write(statements)


async def _expiring(db: Database, table: str, expiry: Expiry, now: int) -> list[Statement]:
    since, before = expiry.since, now - expiry.milliseconds
    if expiry.statements:
        return await expiry.statements(db, before)
    statements = []
    if await db.fetch(f"SELECT 1 FROM {table} WHERE {since} IS NULL LIMIT 1"):
        statements.append(
            Statement(f"UPDATE {table} SET {since} = $1 WHERE {since} IS NULL", (now,))
        )
    if await db.fetch(f"SELECT 1 FROM {table} WHERE {since} <= $1 LIMIT 1", before):
        statements.append(Statement(f"DELETE FROM {table} WHERE {since} <= $1", (before,)))
    return statements


def delete_some(table: Table, where: str, *args: Value) -> Statement:
    """Delete some of the rows that match. Its write is refused if there are none."""
    # Neither database can be relied on to take a LIMIT on DELETE itself.
    some = f"SELECT {table.key} FROM {table.name} WHERE {where} LIMIT {ROWS}"
    return Statement(f"DELETE FROM {table.name} WHERE ({table.key}) IN ({some})", args, guard=True)


async def write_until_refused(
    db: Database, statements: list[Statement], deadline: float = math.inf
) -> bool:
    """Write the statements until refused. False if `monotonic` reaches `deadline` first."""
    while (began := monotonic()) < deadline:
        try:
            await db.write(statements)
        except Conflict:
            return True
        # Leave the database to others for half of the time. The busier it is, the longer the rest.
        await asyncio.sleep(monotonic() - began)
    return False
