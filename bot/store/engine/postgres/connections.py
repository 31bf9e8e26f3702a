"""Reaching a PostgreSQL server, directly or through a pooler.

A pooler such as PgBouncer lends out one of its connections for one transaction at a time. Settings
and named prepared statements stay with that connection: our next transaction would miss them, and
somebody else's would meet them. So behind a pooler, nothing may outlive its transaction.
"""

import re
import ssl
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any, NamedTuple, TypeAlias

import asyncpg

from bot.store.engine.address import Server
from bot.store.engine.errors import BadOption, BadUrl, ServerFailed, TlsFailed, Unreachable

#: All that asyncpg raises. Time-outs and broken sockets are OSErrors.
FAILURES = (
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    OSError,
    UnicodeError,
)
#: How PostgreSQL and PgBouncer turn down a setting that they do not know.
_UNKNOWN_SETTING = (asyncpg.UndefinedObjectError, asyncpg.ProtocolViolationError)

Connection: TypeAlias = "asyncpg.Connection[asyncpg.Record]"
Pooled: TypeAlias = "asyncpg.pool.PoolConnectionProxy[asyncpg.Record]"


class Route(NamedTuple):
    """What a first connection has shown about the way to the server."""

    #: For `asyncpg.connect`, without the settings that were turned down.
    arguments: dict[str, Any]
    ignored: list[str]
    through_pooler: bool


def describe(error: Exception) -> str:
    """The first line of the error's message. Later lines may quote a player's data."""
    return str(error).partition("\n")[0] or type(error).__name__


def setting(server: Server, values: Mapping[str, str], *, local: bool) -> str:
    """SQL that sets the URL's search path and `values`: if `local`, for this transaction only.

    It also makes commits wait for the disk, where the server's default is not to.
    """
    if path := server.options.search_path:
        values = {**values, "search_path": path}
    calls = [f"set_config('{name}', {_literal(value)}, {local})" for name, value in values.items()]
    durable = (
        "CASE current_setting('synchronous_commit')"
        f" WHEN 'off' THEN set_config('synchronous_commit', 'on', {local}) END"
    )
    return f"SELECT {', '.join([*calls, durable])};"


def _literal(text: str) -> str:
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'"


@asynccontextmanager
async def transaction(server: Server, *, readonly: bool = False) -> AsyncIterator[Connection]:
    """One transaction on a connection of its own, without time limits, for long jobs."""
    connection, _ = await _connect(server)
    async with _using(server, connection, readonly=readonly):
        yield connection


async def find_route(server: Server) -> Route:
    connection, settings = await _connect(server)
    async with _using(server, connection, readonly=True):
        # A pooler greets a client with a made-up process id, having no one process to name.
        direct = await connection.fetchval("SELECT pg_backend_pid()") == connection.get_server_pid()
    options = server.options
    ignored = sorted({*options.ignored, *options.for_server} - settings.keys())
    return Route(_arguments(server, settings), ignored, options.pooled or not direct)


@asynccontextmanager
async def _using(server: Server, connection: Connection, *, readonly: bool) -> AsyncIterator[None]:
    """Commit if the block succeeds. Otherwise dropping the connection undoes its work."""
    try:
        await connection.transaction(readonly=readonly).start()
        await connection.execute(setting(server, {}, local=True))
        yield
        await connection.execute("COMMIT")
    except FAILURES as error:
        raise ServerFailed(str(server), describe(error)) from error
    finally:
        connection.terminate()


def _arguments(server: Server, settings: dict[str, str]) -> dict[str, Any]:
    return {
        "timeout": server.options.connect_timeout,
        "server_settings": settings,
        # None leaves it to the URL. True means verify-full, against the system's roots.
        "ssl": server.options.system_roots or None,
    }


async def _connect(server: Server) -> tuple[Connection, dict[str, str]]:
    """A connection that is safe behind a pooler, and those of the URL's settings that it took."""
    settings = dict(server.options.for_server)
    while True:
        try:
            arguments = _arguments(server, settings)
            return await asyncpg.connect(server.dsn, statement_cache_size=0, **arguments), settings
        except (*FAILURES, ValueError, OverflowError, IndexError) as error:
            name = _setting_named(error, settings)
            if name is None:
                raise _explained(server, error) from None
            if not isinstance(error, _UNKNOWN_SETTING):
                raise BadOption(name) from None
            del settings[name]


def _setting_named(error: Exception, settings: Mapping[str, str]) -> str | None:
    """The setting that the server has turned down, if that is what the error is about."""
    if isinstance(error, asyncpg.PostgresSyntaxError) and "options" in settings:
        return "options"
    if isinstance(error, (*_UNKNOWN_SETTING, asyncpg.InvalidParameterValueError)):
        for name in map(re.escape, settings):
            if found := re.search(rf'"({name})"|parameter(?::| in) ({name})(?![\w.-])', str(error)):
                return found[1] or found[2]
    return None


def _explained(server: Server, error: Exception) -> Exception:
    reason = describe(error)
    has_files = server.options.for_asyncpg.keys() & {"sslrootcert", "sslcert", "sslkey", "sslcrl"}
    if (
        isinstance(error, ssl.SSLError)
        or (has_files and isinstance(error, FileNotFoundError))
        or reason.startswith("root certificate file")
        or reason.endswith("rejected SSL upgrade")
    ):
        return TlsFailed(str(server), reason)
    if isinstance(error, ValueError | OverflowError | IndexError):
        # The driver's message is dropped, because it could quote the URL and its password.
        return BadUrl("postgres")
    return Unreachable(str(server), reason)
