"""Keeping a second copy of the bot from answering everything twice."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from bot.store import sqlite_file
from bot.store.address import locate
from bot.store.errors import AlreadyRunning

#: Lets two processes that ask in the same instant settle on one, rather than both giving up.
_PATIENCE = 0.25


@contextmanager
def claim(url: str, token: str) -> Iterator[None]:
    """Be the only process that serves this bot from this SQLite file, or raise `AlreadyRunning`.

    The lock is SQLite's own, on an empty file beside the database. So it works on every system,
    ends with the process however that ends, and is in the way of nobody who only wants the data.
    PostgreSQL is meant to be shared, and there this does nothing.
    """
    path = locate(url)
    with ExitStack() as held:
        if isinstance(path, Path):
            sqlite_file.make_room(path)
            fingerprint = hashlib.sha256(token.encode(errors="replace")).hexdigest()[:8]
            lock = Path(f"{path}.{fingerprint}.lock")
            with sqlite_file.explained(lock):
                connection = sqlite_file.connect(lock, "rwc", _PATIENCE)
                _lock(held.enter_context(closing(connection)), path)
        yield


def _lock(connection: sqlite3.Connection, database: Path) -> None:
    try:
        connection.execute("PRAGMA journal_mode = MEMORY")
        connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if sqlite_file.error_code(error) == sqlite3.SQLITE_BUSY:
            raise AlreadyRunning(str(database)) from None
        raise
