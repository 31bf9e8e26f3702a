"""The PostgreSQL driver: a pool of connections that outlives a restart of the server."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any, Self, TypeAlias, TypeVar

import asyncpg

from bot.store.database import (
    SCAN_ROWS,
    SCANS_AT_ONCE,
    Conflict,
    Row,
    Statement,
    StoreError,
    TakeRows,
    Value,
)
from bot.store.engine import postgres_server
from bot.store.engine.address import Server
from bot.store.engine.migrate import READ_VERSION, Migration
from bot.store.engine.postgres_server import FAILURES, describe

POOL_SIZE = 10
#: Seconds to wait for a connection or a lock. It is under the 3 seconds that Discord allows for
#: answering an interaction, and over the 1 second that PostgreSQL takes to notice a deadlock.
WAIT_TIMEOUT = 2.0
#: Seconds for a whole read or write, or for each step of a scan.
WORK_TIMEOUT = 15.0
ATTEMPTS = 3

_Connection: TypeAlias = "asyncpg.pool.PoolConnectionProxy[asyncpg.Record]"
#: The errors that mean that the connection is gone.
_LOST = (
    ConnectionError,
    asyncpg.PostgresConnectionError,
    asyncpg.AdminShutdownError,
    asyncpg.CrashShutdownError,
    # asyncpg raises this when the server has said that it is closing the connection, but the socket
    # has not closed yet.
    asyncpg.InternalClientError,
)

T = TypeVar("T")


class PostgresDatabase:
    def __init__(self, pool: "asyncpg.Pool[asyncpg.Record]") -> None:
        self._pool = pool
        self._closed = False
        # Scans must leave most of the pool to the games.
        self._scans = asyncio.Semaphore(SCANS_AT_ONCE)
        self._running: set[asyncio.Future[None]] = set()

    @classmethod
    async def open(cls, server: Server, migrations: Sequence[Migration]) -> Self:
        async with postgres_server.session(server) as connection, connection.transaction():
            await postgres_server.upgrade(server, connection, migrations)
        pool = asyncpg.create_pool(
            server.dsn, min_size=0, max_size=POOL_SIZE, init=_configure, reset=_keep_settings
        )
        await pool
        return cls(pool)

    async def fetch(self, sql: str, *args: Value) -> Sequence[Row]:
        records = await self._run(lambda connection: connection.fetch(sql, *args))
        return [tuple(record) for record in records]

    async def scan(self, take: TakeRows, sql: str, *args: Value) -> None:
        async with self._scans:
            await self._run(lambda connection: _scan(connection, take, sql, args), timed=False)

    async def write(self, statements: Sequence[Statement]) -> None:
        """If the connection breaks during COMMIT, this raises although the write may be stored."""
        await self._run(lambda connection: _transact(connection, statements))

    async def check(self) -> None:
        await self.fetch(READ_VERSION)

    async def close(self) -> None:
        self._closed = True
        try:
            with suppress(*FAILURES):
                if self._running:
                    await asyncio.wait(self._running)
                await asyncio.wait_for(self._pool.close(), WAIT_TIMEOUT)
        finally:
            self._pool.terminate()

    async def _run(self, job: Callable[[_Connection], Awaitable[T]], *, timed: bool = True) -> T:
        if self._closed:
            raise StoreError("the database is closed")
        finished = asyncio.get_running_loop().create_future()
        self._running.add(finished)
        try:
            return await self._persist(job, WORK_TIMEOUT if timed else None)
        except FAILURES as error:
            raise StoreError(describe(error)) from error
        finally:
            self._running.discard(finished)
            finished.set_result(None)

    async def _persist(self, job: Callable[[_Connection], Awaitable[T]], limit: float | None) -> T:
        """Run the job, retrying after a deadlock or a lost connection.

        Both undo the transaction, so a retry cannot store anything twice. The exception, a
        connection lost during COMMIT, is not retried: `_transact` turns it into a `StoreError`.
        """
        for _ in range(ATTEMPTS - 1):
            try:
                async with self._connection(limit) as connection:
                    return await job(connection)
            except asyncpg.TransactionRollbackError:
                pass  # A deadlock. Undoing this transaction has let the other one go ahead.
            except _LOST:
                # After a restart of the server, the idle connections are as dead as this one.
                await self._pool.expire_connections()
        async with self._connection(limit) as connection:
            return await job(connection)

    @asynccontextmanager
    async def _connection(self, limit: float | None) -> AsyncIterator[_Connection]:
        connection = await self._pool.acquire(timeout=WAIT_TIMEOUT)
        try:
            async with asyncio.timeout(limit):
                yield connection
        except (TimeoutError, asyncio.CancelledError, *_LOST):
            # Drop the connection, which makes the server undo the transaction. A ROLLBACK would
            # mean waiting for a server that may have stopped answering.
            with suppress(asyncpg.InterfaceError):
                connection.terminate()
            raise
        finally:
            # The job may have succeeded. An error raised here would make `_persist` run it again.
            with suppress(*FAILURES):
                await self._pool.release(connection)


async def _configure(connection: Any) -> None:
    """Set up a new connection: time limits, and commits that wait for the disk.

    The server enforces the time limits too, or it would keep holding locks for a vanished client.
    """
    await connection.execute(
        f"SET lock_timeout = {WAIT_TIMEOUT * 1000:.0f};"
        f"SET statement_timeout = {WORK_TIMEOUT * 1000:.0f};"
        f"SET idle_in_transaction_session_timeout = {WORK_TIMEOUT * 1000:.0f};"
        "SELECT set_config('synchronous_commit', 'on', false)"
        " WHERE current_setting('synchronous_commit') = 'off'"
    )


async def _keep_settings(connection: Any) -> None:
    """Does nothing. The pool's default reset would cost a round trip and undo `_configure`."""


async def _scan(connection: _Connection, take: TakeRows, sql: str, args: Sequence[Value]) -> None:
    """The time limit begins anew with each handful of rows, so a scan may be of any length."""
    begun = False
    try:
        async with asyncio.timeout(WORK_TIMEOUT) as limit:
            transaction = connection.transaction(readonly=True)
            await transaction.start()
            cursor = await connection.cursor(sql, *args)
            while records := await cursor.fetch(SCAN_ROWS):
                begun = True
                take([tuple(record) for record in records])
                limit.reschedule(asyncio.get_running_loop().time() + WORK_TIMEOUT)
            await transaction.commit()
    except BaseException as error:
        # Dropping the connection ends the transaction without waiting for the server.
        with suppress(asyncpg.InterfaceError):
            connection.terminate()
        if begun and isinstance(error, FAILURES):
            # Trying again would hand over the same rows twice.
            raise StoreError(describe(error)) from error
        raise


async def _transact(connection: _Connection, statements: Sequence[Statement]) -> None:
    await connection.execute("BEGIN")
    try:
        for sql, args, guard in statements:
            status = await connection.execute(sql, *args)
            if guard and status.endswith(" 0"):
                raise Conflict(sql)
    except Exception:
        with suppress(*FAILURES):
            await connection.execute("ROLLBACK")
        raise
    try:
        await connection.execute("COMMIT")
    except _LOST as error:
        # It may have been stored, so trying again could score it twice.
        raise StoreError(f"the commit was not confirmed: {describe(error)}") from error
