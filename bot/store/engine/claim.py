"""Keeping a second copy of the bot from answering everything twice."""

import glob
import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from bot.store.engine import sqlite_file
from bot.store.engine.address import locate
from bot.store.engine.errors import AlreadyRunning, SetupError, StillRunning

#: Seconds to wait for the lock. With no wait, two processes that start in the same instant could
#: block each other and both give up.
_PATIENCE = 0.25
#: A lock's name has this many digits of the hash of its bot's token.
_DIGITS = 8


@contextmanager
def claim(url: str, token: str) -> Iterator[None]:
    """Be the only process that serves this bot from this SQLite file, or raise `AlreadyRunning`.

    The claim is a SQLite lock on an empty file beside the database, one file for each bot token.
    Such a lock works on every system and is released even if the process is killed. Being on a
    separate file, it does not block backups or other readers of the database.

    With PostgreSQL this does nothing, since several processes are meant to share it.
    """
    path = locate(url)
    if not isinstance(path, Path):
        yield
        return
    sqlite_file.make_room(path)
    bot = hashlib.sha256(token.encode(errors="replace")).hexdigest()[:_DIGITS]
    with _locked(Path(f"{path}.{bot}.lock"), AlreadyRunning(str(path))):
        yield


@contextmanager
def keeping_bots_out(path: Path) -> Iterator[None]:
    """Keep every bot that has run on this file from starting, by holding all their locks.

    Raises `StillRunning` if one of them is running already.
    """
    with ExitStack() as held:
        for lock in path.parent.glob(f"{glob.escape(path.name)}.{'[0-9a-f]' * _DIGITS}.lock"):
            held.enter_context(_locked(lock, StillRunning(str(path))))
        yield


@contextmanager
def _locked(lock: Path, if_taken: SetupError) -> Iterator[None]:
    with sqlite_file.explained(lock):
        connection = sqlite_file.connect(lock, "rwc", _PATIENCE)
    with closing(connection):
        with sqlite_file.explained(lock):
            try:
                connection.execute("PRAGMA journal_mode = MEMORY")
                connection.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if sqlite_file.error_code(error) == sqlite3.SQLITE_BUSY:
                    raise if_taken from None
                raise
        yield
