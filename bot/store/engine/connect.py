"""From a URL to a database that is ready to use."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from importlib.util import find_spec
from pathlib import Path

from bot.store.database import Database, Row
from bot.store.engine import sqlite_file
from bot.store.engine.address import Server, locate
from bot.store.engine.errors import MissingExtra, NoRights
from bot.store.engine.migrate import Migration, load_migrations, pending
from bot.store.engine.sqlite import SqliteDatabase


async def open_database(url: str, migrations: Sequence[Migration] | None = None) -> Database:
    """Open the database, creating and migrating it as needed. The caller must close it."""
    address = locate(url)
    migrations = migrations or load_migrations()
    if isinstance(address, Path):
        return await SqliteDatabase.open(address, migrations)
    require_asyncpg(address)
    from bot.store.engine.postgres import PostgresDatabase

    return await PostgresDatabase.open(address, migrations)


async def examine(url: str) -> int:
    """The database's version, 0 if it is yet to be made, without changing or creating anything.

    Raises what `open_database` would, and `Damaged` if a SQLite file fails its integrity check.
    """
    address = locate(url)
    if isinstance(address, Path):
        version = await asyncio.to_thread(_examine_file, address)
    else:
        version = await _examine_server(address)
    pending(address, version, load_migrations())
    return version


async def peek(url: str, sql: str) -> AsyncIterator[Row]:
    """A query's rows, from a database that is neither upgraded nor changed in any other way.

    Reading SQLite blocks the event loop here, so this is for the command line only.
    """
    address = locate(url)
    if isinstance(address, Path):
        with sqlite_file.looking_at(address) as file:
            for row in file.execute(sql):
                yield row
        return
    from bot.store.engine import postgres_server

    async with postgres_server.session(address) as server, server.transaction(readonly=True):
        async for record in server.cursor(sql):
            yield tuple(record)


def require_asyncpg(server: Server) -> None:
    if find_spec("asyncpg") is None:
        raise MissingExtra(str(server))


def _examine_file(path: Path) -> int:
    sqlite_file.check_writable(path)
    if not path.exists():
        return 0
    with sqlite_file.looking_at(path) as connection:
        version = sqlite_file.version_of(path, connection)
        sqlite_file.check_integrity(path, connection)
        return version


async def _examine_server(server: Server) -> int:
    require_asyncpg(server)
    from bot.store.engine import postgres_server

    async with postgres_server.session(server) as connection:
        if not await postgres_server.may_write(connection):
            raise NoRights(str(server))
        return await postgres_server.version_of(server, connection)
