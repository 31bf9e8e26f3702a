"""A SQLite file as a whole: connecting to it, keeping it private, locking it, looking at it.

Everything here blocks, so on an event loop it runs in a thread.
"""

import logging
import os
import re
import sqlite3
import stat
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from bot.store.database import StoreError
from bot.store.drivers.errors import Damaged, NotADatabase, NotFound, Unwritable
from bot.store.drivers.migrate import READ_VERSION, is_ours

log = logging.getLogger(__name__)

#: How long a process that is starting waits for another one's upgrade.
STARTUP_PATIENCE = 30.0
#: Each commit is flushed to disk, and deleted rows are overwritten.
FOR_WRITING = ("PRAGMA synchronous = FULL", "PRAGMA secure_delete = ON")
_OWNER_ONLY = 0o600
_PLACEHOLDER = re.compile(r"""('[^']*'|"[^"]*"|--[^\n]*)|\$(?=[0-9])""")


class Locked(StoreError):
    """Another connection is in the way, and a later try may succeed."""


def connect(path: Path, mode: str, timeout: float = STARTUP_PATIENCE) -> sqlite3.Connection:
    """A connection that begins no transaction of its own accord. `mode` is ro, rw or rwc.

    With rwc the file is for its owner alone, and SQLite gives its side files the same mode. Any
    thread may use the connection, but only one at a time.
    """
    if mode == "rwc":
        with suppress(FileExistsError):
            path.touch(_OWNER_ONLY, exist_ok=False)
        make_private(path)
    # A Windows share comes out as `file://server/...`, and SQLite refuses a hostname there. Written
    # as `file:////server/...`, it is read as a path.
    location = path.as_uri().removeprefix("file://")
    uri = f"file://{'' if location.startswith('/') else '//'}{location}?mode={mode}"
    connection = sqlite3.connect(
        uri, uri=True, timeout=timeout, isolation_level=None, check_same_thread=False
    )
    # By default, one byte that is not UTF-8 fails the whole query, sound rows and all.
    connection.text_factory = lambda data: data.decode(errors="replace")
    return connection


def make_private(file: Path) -> None:
    """Let only its owner read the file, if it exists."""
    try:
        status = file.lstat()
        if stat.S_ISREG(status.st_mode) and stat.S_IMODE(status.st_mode) != _OWNER_ONLY:
            file.chmod(_OWNER_ONLY)
    except FileNotFoundError:
        pass
    except OSError as error:
        # It is another user's, or on a disk that has no modes. That is no reason to stop play.
        log.warning("Could not make %s private: %s", file, error.strerror)


def beside(path: Path, pattern: str) -> list[Path]:
    """The files whose name is that of `path`, and then something that matches `pattern`."""
    name = re.compile(re.escape(path.name) + pattern)
    return sorted(file for file in path.parent.glob("*") if name.fullmatch(file.name))


def parts_of(path: Path) -> list[Path]:
    """The database, the side files that it has or may have, and its lock files."""
    side_files = (Path(f"{path}-{suffix}") for suffix in ("wal", "shm", "journal"))
    return [path, *side_files, *_lock_files(path)]


def _lock_files(path: Path) -> list[Path]:
    """That of its `WriteLock`, which it may not have yet, and those of its bots."""
    return [Path(f"{path}-lock"), *beside(path, r"(\..+)?\.lock")]


def identity(file: Path) -> tuple[int, int] | None:
    """What tells a file from another that has taken its name."""
    try:
        status = file.stat()
    except FileNotFoundError:
        return None
    return status.st_dev, status.st_ino


class WriteLock:
    """Held for every write and every checkpoint, by any thread of any of Jamaica's processes.

    SQLite's own locks let one connection make a checkpoint while another writes, and up to version
    3.51.2 that can corrupt the database. This lock is a transaction on the empty file
    `jamaica.db-lock`, which works on every system and ends even if the process is killed.
    """

    def __init__(self, database: Path, timeout: float) -> None:
        self._file = Path(f"{database}-lock")
        self._timeout = timeout
        # This process's threads wait here, which is fairer than SQLite's polling and never fails.
        self._threads = threading.Lock()
        self._connection: sqlite3.Connection | None = None
        self._opened: tuple[int, int] | None = None

    @contextmanager
    def held(self) -> Iterator[None]:
        """Raises `Locked` if another process keeps the lock for longer than the timeout."""
        with self._threads:
            with explained(self._file):
                connection = self._connected()
                connection.execute("BEGIN IMMEDIATE")
            try:
                yield
            finally:
                connection.rollback()

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _connected(self) -> sqlite3.Connection:
        # If the host has deleted the file, the next process will lock a new one. So must this one.
        if self._connection is None or identity(self._file) != self._opened:
            self.close()
            connection = connect(self._file, "rwc", self._timeout)
            connection.execute("PRAGMA journal_mode = MEMORY")
            self._connection, self._opened = connection, identity(self._file)
        return self._connection


@lru_cache(maxsize=512)
def numbered(sql: str) -> str:
    """`$1` becomes `?1`, except inside quotes and comments."""
    return _PLACEHOLDER.sub(lambda found: found[1] or "?", sql)


def error_code(error: Exception) -> int:
    """SQLite's primary result code, or 0 if the error did not come from SQLite itself."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn what SQLite and the file system raise into what the host can act on."""
    try:
        yield
    except PermissionError as error:
        raise Unwritable(str(path)) from error
    except UnicodeDecodeError as error:
        # SQLite's complaint quoted the garbled bytes, so Python could not even read it.
        raise Damaged(str(path), error.object.decode("ascii", "replace")) from error
    except (sqlite3.Error, OSError) as error:
        match error_code(error):
            case sqlite3.SQLITE_NOTADB:
                raise NotADatabase(str(path)) from error
            case sqlite3.SQLITE_CORRUPT:
                raise Damaged(str(path), str(error)) from error
            case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY:
                raise Unwritable(str(path)) from error
            case sqlite3.SQLITE_BUSY:
                raise Locked(f"{path}: {error}") from error
        raise StoreError(f"{path}: {error}") from error


def check_writable(path: Path) -> None:
    """Refuse a file that could not be written or created. SQLite needs its folder too.

    Its lock files count as well, since they are root's if Jamaica was once run with `sudo`.
    """
    with explained(path):
        if path.is_dir():
            raise NotADatabase(str(path))
        folder = next((parent for parent in path.parents if parent.exists()), path.parent)
        if not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK):
            raise Unwritable(str(path))
        for part in (path, *_lock_files(path)):
            if part.exists() and not os.access(part, os.R_OK | os.W_OK):
                raise Unwritable(str(part))


def make_room(path: Path) -> None:
    """Check that `path` can be written, and create its folder if that is missing."""
    check_writable(path)
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)


@contextmanager
def looking_at(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection that reads one snapshot, and leaves the file and its folder as they were."""
    with explained(path):
        if not path.is_file():
            raise NotFound(str(path))
        # SQLite would take a file of one byte for an empty database, and write over it.
        if path.stat().st_size == 1:
            raise NotADatabase(str(path))
        # If there is a write-ahead log, perhaps left by a crash, open read-only: a writable
        # connection would merge the log into the file on closing. If there is none, open writable:
        # a read-only connection would create an empty log and be unable to remove it.
        # Neither needs the `WriteLock`, even if a bot starts meanwhile: SQLite makes a checkpoint
        # on closing only when it holds the whole file, with no other connection open.
        mode = "ro" if Path(f"{path}-wal").exists() else "rw"
        with closing(connect(path, mode)) as connection:
            connection.execute("PRAGMA query_only = ON")
            connection.execute("BEGIN")
            yield connection


def tables(connection: sqlite3.Connection) -> list[str]:
    listing = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
    return sorted(name for (name,) in connection.execute(listing))


def version_of(path: Path, connection: sqlite3.Connection) -> int:
    if not is_ours(path, tables(connection)):
        return 0
    return int(connection.execute(READ_VERSION).fetchone()[0])


def check_integrity(path: Path, connection: sqlite3.Connection, *, quick: bool = False) -> None:
    """A quick check reads every page, but does not compare the indexes with their tables."""
    check = "quick_check" if quick else "integrity_check"
    (finding,) = connection.execute(f"PRAGMA {check}(1)").fetchone()
    if finding != "ok":
        raise Damaged(str(path), " ".join(finding.split()))
