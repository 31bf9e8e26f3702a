"""Copying a SQLite database to PostgreSQL, in one transaction that is undone if a check fails."""

import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from bot.store.drivers import sqlite_file
from bot.store.drivers.address import Server, locate
from bot.store.drivers.claim import keeping_bots_out
from bot.store.drivers.connect import require_asyncpg
from bot.store.drivers.errors import CopyMismatch, HoldsData, NotFound, StillRunning, WrongDirection
from bot.store.drivers.migrate import Migration, load_migrations, pending, quoted
from bot.store.tables import TABLES, Whose, is_copied

if TYPE_CHECKING:
    from bot.store.drivers.postgres.connections import Connection

CHUNK = 5_000


async def copy_database(
    source_url: str,
    target_url: str,
    progress: Callable[[int, int], None],
    migrations: Sequence[Migration] | None = None,
) -> dict[str, int]:
    """Copy a snapshot of the source, which is only read. Returns each table's number of rows.

    `progress` is called with the rows copied so far and the rows in all. Reading SQLite blocks the
    event loop here, so this is for the command line and not for a running bot.
    """
    path = locate(source_url)
    if not isinstance(path, Path) or not isinstance(server := locate(target_url), Server):
        raise WrongDirection
    require_asyncpg(server)
    from bot.store.drivers.postgres.connections import transaction
    from bot.store.drivers.postgres.server import upgrade

    migrations = migrations or load_migrations()
    with keeping_bots_out(path, StillRunning), sqlite_file.looking_at(path) as source:
        version = sqlite_file.version_of(path, source)
        if not version:
            raise NotFound(str(path))
        pending(path, version, migrations)
        async with transaction(server) as target:
            await _clear(server, target, migrations)
            # Create the tables at the source's version, not the latest, so that its rows fit. The
            # bot applies any later migrations when it next starts.
            await upgrade(server, target, migrations[:version])
            return await _copy_tables(source, server, target, progress)


async def _clear(server: Server, target: "Connection", migrations: Sequence[Migration]) -> None:
    """Drop the tables left in the target if the bot was started on it once as a trial.

    Raises `HoldsData` if any has rows, other than those that only describe the installation.
    """
    from bot.store.drivers.postgres.server import tables, version_of

    pending(server, await version_of(server, target), migrations)
    no_data = {table.name for table in TABLES if table.whose in (Whose.INSTALLATION, Whose.LOCAL)}
    for table in await tables(target):
        await target.execute(f"LOCK TABLE {quoted(table)}")
        has_rows = await target.fetchval(f"SELECT EXISTS (TABLE {quoted(table)})")
        if has_rows and table not in no_data:
            raise HoldsData(str(server))
        await target.execute(f"DROP TABLE {quoted(table)}")


async def _copy_tables(
    source: sqlite3.Connection,
    server: Server,
    target: "Connection",
    progress: Callable[[int, int], None],
) -> dict[str, int]:
    counts = {
        table: source.execute(f"SELECT count(*) FROM {quoted(table)}").fetchone()[0]
        for table in sqlite_file.tables(source)
        if is_copied(table)
    }
    done, total = 0, sum(counts.values())
    for table in counts:
        rows = source.execute(f"SELECT * FROM {quoted(table)}")
        columns = [column[0] for column in rows.description]
        while chunk := rows.fetchmany(CHUNK):
            try:
                await target.copy_records_to_table(table, records=chunk, columns=columns)
            except (TypeError, ValueError, OverflowError) as error:
                # SQLite lets any value into any column; PostgreSQL does not.
                raise CopyMismatch(str(server), table) from error
            done += len(chunk)
            progress(done, total)
        checksum = _checksum(source, table)
        if [tuple(row) for row in await target.fetch(checksum)] != list(source.execute(checksum)):
            raise CopyMismatch(str(server), table)
    return counts


def _checksum(source: sqlite3.Connection, table: str) -> str:
    """A query for the table's count of rows, and the total of each column of whole numbers."""
    columns = source.execute("SELECT name, type FROM pragma_table_info(?)", (table,))
    whole = [quoted(name) for name, kind in columns if "INT" in kind.upper()]
    # The high and low 32 bits are summed separately, since a sum of Discord ids overflows 64 bits.
    sums = [f"sum({name} {operator} {2**32})" for name in whole for operator in "/%"]
    return f"SELECT {', '.join(['count(*)', *sums])} FROM {quoted(table)}"
