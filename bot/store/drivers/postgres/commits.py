"""Writing, and finding out what became of a COMMIT that got no answer.

If the connection breaks during COMMIT, the write may or may not have been stored. Reporting a
failure could lose a point, and trying again could score it twice. So every transaction stores a
random id of its own in the table `writes`, and after such a break the driver asks whether that id
is there. It asks for as long as the server is away, so no caller ever has to allow for a doubt.

An id is of no use once its write's outcome is known, and a later write deletes it. The SQL for
all this travels with BEGIN, so it costs no round trip.
"""

import asyncio
import logging
import secrets
from collections.abc import Sequence
from contextlib import suppress

from bot.store.database import Statement, StoreError
from bot.store.drivers.address import Server
from bot.store.drivers.postgres import round_trips
from bot.store.drivers.postgres.connections import FAILURES, Pooled, transaction

log = logging.getLogger(__name__)

#: How many ids that are no longer needed are deleted together.
IDS_AT_ONCE = 100
#: Seconds for the server to say whether an id is stored, and seconds between two tries.
ASK_TIMEOUT = 5.0
_PAUSE = 0.25

_NOW = "CAST(date_part('epoch', now()) AS BIGINT)"
#: Each process leaves its last few ids behind. Another may still be asking about a recent one.
DELETE_ABANDONED_IDS = f"DELETE FROM writes WHERE made < {_NOW} - 30 * 86400"
# The server may not know that the connection is gone, and go on holding the transaction's locks
# while it waits for the COMMIT. The transaction is found by the advisory lock on its id.
_END_TRANSACTION = """
    SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND (classid::bigint << 32 | objid::bigint) = $1
        AND state = 'idle in transaction' AND usename = session_user"""
# A SELECT would say "not stored" of a commit that is still under way, and so would a replica that
# lags. An INSERT waits for the first, and is refused by the second.
_TRY_ID = "INSERT INTO writes (id, made) VALUES ($1, 0) ON CONFLICT (id) DO NOTHING RETURNING 1"


class Commits:
    """What the writes to one database share."""

    def __init__(self, server: Server, begin: str) -> None:
        self._server = server
        self._begin = begin
        #: The ids that are stored and no longer needed.
        self._spent: list[int] = []
        self._closing = False

    def opening(self, write_id: int) -> tuple[str, list[int]]:
        """The SQL that begins a write, and the spent ids that it deletes."""
        sql = (
            f"{self._begin}SELECT pg_advisory_xact_lock({write_id});"
            f"INSERT INTO writes (id, made) VALUES ({write_id}, {_NOW});"
        )
        if len(self._spent) < IDS_AT_ONCE:
            return sql, []
        spent, self._spent = self._spent, []
        return f"{sql}DELETE FROM writes WHERE id IN ({', '.join(map(str, spent))})", spent

    def delete_later(self, ids: Sequence[int]) -> None:
        self._spent += ids

    def stop_asking(self) -> None:
        self._closing = True

    async def is_stored(self, write_id: int) -> bool:
        """Ask until the server says. Raises `StoreError` only if the database is closed first."""
        warned = False
        while True:
            with suppress(StoreError, TimeoutError):
                async with asyncio.timeout(ASK_TIMEOUT):
                    return await self._ask(write_id)
            if self._closing:
                raise StoreError("the database was closed before a commit could be confirmed")
            if not warned:
                log.warning("A commit got no answer. Waiting for PostgreSQL to say how it ended.")
                warned = True
            await asyncio.sleep(_PAUSE)

    async def _ask(self, write_id: int) -> bool:
        # Not from the pool, whose connections may all be waiting for that transaction's locks.
        async with transaction(self._server) as connection:
            await connection.execute("SET LOCAL lock_timeout = '1s'")
            await connection.execute(_END_TRANSACTION, write_id)
            if not await connection.fetchval(_TRY_ID, write_id):
                return True
            # This commit's answer may be lost too, and the next try must not find the id.
            await connection.execute("DELETE FROM writes WHERE id = $1", write_id)
            return False


class Write:
    """One write, over all the attempts at it."""

    def __init__(self, commits: Commits, statements: Sequence[Statement]) -> None:
        self._commits = commits
        self._statements = statements
        #: The id of the attempt whose COMMIT has been sent and not answered.
        self._unanswered: int | None = None

    async def attempt(self, connection: Pooled) -> None:
        write_id = secrets.randbits(63)
        opening, spent = self._commits.opening(write_id)
        try:
            await self._apply(connection, opening)
            self._unanswered = write_id
            await connection.execute("COMMIT")
        except BaseException:
            self._commits.delete_later(spent)
            raise
        self._unanswered = None
        self._commits.delete_later([write_id])

    async def was_stored(self) -> bool:
        """Whether the attempt that has just failed was stored all the same."""
        write_id, self._unanswered = self._unanswered, None
        if write_id is None or not await self._commits.is_stored(write_id):
            return False
        self._commits.delete_later([write_id])
        return True

    async def _apply(self, connection: Pooled, opening: str) -> None:
        try:
            await connection.execute(opening)
            await round_trips.execute(connection, self._statements)
        except Exception:
            with suppress(*FAILURES):
                await connection.execute("ROLLBACK")
            raise
