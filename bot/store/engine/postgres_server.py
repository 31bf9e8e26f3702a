"""A PostgreSQL database as a whole: reaching it, looking at it, upgrading it."""

import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from itertools import count
from typing import TypeAlias

import asyncpg

from bot.store.database import StoreError
from bot.store.engine.address import Server
from bot.store.engine.errors import BadUrl, MigrationFailed, Unreachable
from bot.store.engine.migrate import READ_VERSION, Migration, is_ours, pending, quoted

log = logging.getLogger(__name__)

CONNECT_TIMEOUT = 10.0
#: All that asyncpg raises. Time-outs and broken sockets are OSErrors.
FAILURES = (
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    OSError,
    UnicodeError,
)
_MIGRATION_LOCK = int.from_bytes(b"jamaica")

Connection: TypeAlias = "asyncpg.Connection[asyncpg.Record]"


def describe(error: Exception) -> str:
    """The first line of the error's message. Later lines may quote a player's data."""
    return str(error).partition("\n")[0] or type(error).__name__


@asynccontextmanager
async def session(server: Server) -> AsyncIterator[Connection]:
    """One connection without time limits, for long jobs."""
    try:
        connection = await asyncpg.connect(server.dsn, timeout=CONNECT_TIMEOUT)
    except (ValueError, OverflowError, IndexError):
        # The driver's message is dropped, because it could quote the URL and its password.
        raise BadUrl("postgres") from None
    except FAILURES as error:
        raise Unreachable(str(server), describe(error)) from None
    try:
        yield connection
    except FAILURES as error:
        raise StoreError(f"{server}: {describe(error)}") from error
    finally:
        connection.terminate()


async def tables(connection: Connection) -> list[str]:
    """The tables of the current schema, except those that belong to an extension."""
    rows = await connection.fetch(
        "SELECT relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace"
        " WHERE relkind IN ('r', 'p') AND nspname = current_schema()"
        " AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND deptype = 'e')"
    )
    return sorted(row[0] for row in rows)


async def version_of(server: Server, connection: Connection) -> int:
    if not is_ours(server, await tables(connection)):
        return 0
    return int(await connection.fetchval(READ_VERSION))


async def may_write(connection: Connection) -> bool:
    """Whether the server takes writes, and this user may create tables."""
    return bool(
        await connection.fetchval(
            "SELECT has_schema_privilege(current_schema(), 'CREATE')"
            " AND current_setting('transaction_read_only') = 'off'"
        )
    )


async def upgrade(server: Server, connection: Connection, migrations: Sequence[Migration]) -> None:
    """Create the tables or bring them up to date, within the caller's transaction."""
    # Processes that start together take turns, so that only the first one runs the migrations.
    await connection.execute("SELECT pg_advisory_xact_lock($1)", _MIGRATION_LOCK)
    version = await version_of(server, connection)
    missing = pending(server, version, migrations)
    try:
        backup = await _set_aside(connection, version) if version and missing else None
        for migration in missing:
            await connection.execute(migration.script)
    except asyncpg.PostgresError as error:
        raise MigrationFailed(str(server), describe(error)) from error
    if backup:
        log.warning(
            "Upgraded the database. The old rows are in the schema %s; drop it once all is well.",
            backup,
        )


async def _set_aside(connection: Connection, version: int) -> str:
    """Copy every table's rows into a new schema, and return its name.

    That guards against a migration that does the wrong thing. It does not guard against losing
    the server, which is `pg_dump`'s job.
    """
    taken = {row[0] for row in await connection.fetch("SELECT nspname FROM pg_namespace")}
    names = (f"jamaica_before_v{version + 1}" + (f"_{n}" if n > 1 else "") for n in count(1))
    schema = next(name for name in names if name not in taken)
    originals = [quoted(table) for table in await tables(connection)]
    # Other processes may still be writing. Block them, so that the copies agree with each other.
    await connection.execute(f"LOCK TABLE {', '.join(originals)} IN EXCLUSIVE MODE")
    await connection.execute(f"CREATE SCHEMA {schema}")
    for table in originals:
        await connection.execute(f"CREATE TABLE {schema}.{table} AS TABLE {table}")
    return schema
