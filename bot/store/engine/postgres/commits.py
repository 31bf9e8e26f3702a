"""Writing, and finding out what became of a COMMIT that got no answer."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from bot.store.database import Conflict, Statement, StoreError, Unconfirmed
from bot.store.engine.address import Server
from bot.store.engine.postgres.connections import FAILURES, Pooled, transaction

#: Seconds to keep asking what became of a commit.
PATIENCE = 3.0
#: Seconds between two tries.
_PAUSE = 0.1

# A ticket is a transaction's id, when it began, and when its server started. It comes as a notice,
# so that it can share BEGIN's round trip: asyncpg discards the rows of a query of several parts.
_TICKET = "jamaica ticket "
_SEND_TICKET = (
    f"DO $$ BEGIN RAISE INFO '{_TICKET}% % %', txid_current(), date_part('epoch', now())::numeric,"
    " date_part('epoch', pg_postmaster_start_time())::numeric; END $$"
)
# After a crash or a failover, an id that never reached the disk is given out again. Until then it
# lies in the future, and afterwards its status is another transaction's. A crash that the main
# process survives shows only in the statistics, which recovery resets.
_READ_STATUS = """
    SELECT CASE WHEN $1 >= txid_current() THEN 'aborted' ELSE txid_status($1) END,
        abs(date_part('epoch', pg_postmaster_start_time()) - $3) < 0.001
        AND coalesce(date_part('epoch', stats_reset), 0) < $2
    FROM pg_stat_bgwriter"""
# The server may not know that the connection is gone, and go on waiting for the COMMIT.
_END_TRANSACTION = """
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE backend_xid::text = ($1::bigint % 4294967296)::text
        AND state = 'idle in transaction' AND usename = session_user"""


class Write:
    """One write, over all the attempts at it."""

    def __init__(self, server: Server, begin: str, statements: Sequence[Statement]) -> None:
        self._server, self._begin, self._statements = server, begin, statements
        self._ticket: list[str] = []
        self._committing = False

    async def attempt(self, connection: Pooled) -> None:
        self._ticket = []
        connection.add_log_listener(self._take_ticket)
        try:
            await connection.execute(self._begin + _SEND_TICKET)
            for sql, args, guard in self._statements:
                status = await connection.execute(sql, *args)
                if guard and status.endswith(" 0"):
                    raise Conflict(sql)
        except Exception:
            with suppress(*FAILURES):
                await connection.execute("ROLLBACK")
            raise
        finally:
            with suppress(*FAILURES):
                connection.remove_log_listener(self._take_ticket)
        self._committing = True
        await connection.execute("COMMIT")

    async def was_stored(self) -> bool:
        """Whether the attempt that has just failed was stored all the same.

        Raises `Unconfirmed` if that cannot be learnt, since trying again could score it twice.
        """
        if not self._committing:
            return False
        self._committing = False
        status = None
        if self._ticket:
            with suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE):
                    while (status := await self._status()) == "in progress":  # noqa: ASYNC110
                        await asyncio.sleep(_PAUSE)
        if status not in ("committed", "aborted"):
            raise Unconfirmed("the commit was not confirmed, and may or may not have been stored")
        return status == "committed"

    def _take_ticket(self, connection: Any, notice: Any) -> None:
        if notice.message.startswith(_TICKET):
            self._ticket = notice.message.removeprefix(_TICKET).split()

    async def _status(self) -> str | None:
        """What became of the commit: "in progress" if it is too soon to say, None if unknowable."""
        transaction_id, *times = self._ticket
        status: str | None = "in progress"
        with suppress(StoreError):
            # Not from the pool, whose connections may all be waiting for this transaction's locks.
            async with transaction(self._server) as connection:
                ticket = (int(transaction_id), *map(float, times))
                [(status, same_run)] = await connection.fetch(_READ_STATUS, *ticket)
                if not same_run and status != "aborted":
                    status = None
                if status == "in progress":
                    await connection.execute(_END_TRANSACTION, int(transaction_id))
        return status
