"""Copies of a SQLite database: making them while the bot goes on writing, and deleting old ones.

- `jamaica.db.daily-2026-03-14` is a daily backup, and `jamaica.db.before-v3` is made before an
  upgrade. `_delete_old` says when they go.
- `jamaica.db.rescued` is saved if the database is deleted while in use. It is never deleted, and
  nor is a file made by `jamaica backup`.

A host can give `jamaica backup` any name, so a name alone never gets a file deleted. Each copy says
in its own header what kind it is and when its time began (`_Stamp`), which also survives being
moved to another disk. Everything here blocks, except `keep_backups`.
"""

import asyncio
import logging
import math
import os
import re
import shutil
import sqlite3
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

from bot.store.database import StoreError
from bot.store.drivers import sqlite_file
from bot.store.drivers.address import locate
from bot.store.drivers.errors import (
    AlreadyExists,
    IsAFolder,
    LiveDatabase,
    NeedsSqlite,
    NoRoom,
    NotFound,
)
from bot.store.drivers.sqlite_file import beside
from bot.store.tables import Whose, holding

log = logging.getLogger(__name__)

MINUTE = 60_000
DAY = 24 * 60 * MINUTE
DAILY_BACKUPS = 7
KEPT_FOR = 30 * DAY
#: Seconds between two looks at what is due.
LOOK_EVERY = 3600.0
#: Bytes of the disk that a backup leaves free for the game.
SPARE_ROOM = 32 * 2**20
#: How many of SQLite's steps pass between two looks at whether to stop: a megabyte's work or so.
_STEPS = 50_000

# What follows the database's name. A name that is taken gets a number: see `_unused_name`.
_DAILY_NAME = r"\.daily-[0-9-]+"
_BEFORE_UPGRADE_NAME = r"\.before-v[0-9]+(-[0-9]+)?"
_RESCUED_NAME = r"\.rescued(-[0-9]+)?"
_ANY_NAME = f"({_DAILY_NAME}|{_BEFORE_UPGRADE_NAME}|{_RESCUED_NAME})"
#: What follows a copy's name while it is being written.
_DRAFT_NAME = r"\.[a-z0-9_]{8}\.partial(-journal|-wal|-shm)?"

_DAILY, _BEFORE_UPGRADE, _PERMANENT = (int.from_bytes(kind) for kind in (b"JamD", b"JamU", b"JamP"))


class _Stamp(NamedTuple):
    """Kept in SQLite's `application_id` and, in whole minutes, its `user_version`."""

    kind: int
    #: When a daily backup was made, or a pre-upgrade copy first seen. 0 if it has not been.
    since: int = 0


def back_up(url: str, destination: Path, *, replace: bool = False) -> Path:
    """Write a consistent snapshot of the database to one file, and return that file's full path."""
    path = locate(url)
    if not isinstance(path, Path):
        raise NeedsSqlite(str(path))
    with sqlite_file.explained(destination):
        destination = destination.expanduser().resolve()
        if not path.is_file():
            raise NotFound(str(path))
        if _is_live(destination, path):
            raise LiveDatabase(str(destination))
        if destination.is_dir():
            raise IsAFolder(str(destination))
        if destination.exists() and not replace:
            raise AlreadyExists(str(destination))
        sqlite_file.make_room(destination)
        _delete_drafts(destination, "")
    _copy(path, destination, _Stamp(_PERMANENT), SPARE_ROOM)
    return destination


def _is_live(destination: Path, path: Path) -> bool:
    """Whether `destination` is one of this database's working files, or another database in use.

    A `-wal` file beside it means that a database there is open, or was when its process crashed.
    """
    parts = sqlite_file.parts_of(path)
    if destination in parts or Path(f"{destination}-wal").exists():
        return True
    if re.fullmatch(f".*{_DRAFT_NAME}", destination.name):
        return True
    return destination.exists() and any(p.exists() and p.samefile(destination) for p in parts)


def save_before_upgrade(path: Path, new_version: int) -> Path:
    with sqlite_file.explained(path):
        _delete_drafts(path, _BEFORE_UPGRADE_NAME)
    destination = _unused_name(path, f"before-v{new_version}")
    _copy(path, destination, _Stamp(_BEFORE_UPGRADE), spare=0)
    return destination


def rescue(path: Path, connection: sqlite3.Connection) -> Path:
    """Save a database that was at `path`, and can still be read through a connection to it."""
    destination = _unused_name(path, "rescued")
    with sqlite_file.explained(destination), _draft_of(destination) as draft:
        connection.execute("VACUUM INTO ?", (str(draft),))
        _put_stamp(draft, _Stamp(_PERMANENT))
    return destination


def rescued_copies(path: Path) -> list[Path]:
    """The copies that were saved because the database was deleted or replaced while in use."""
    return beside(path, _RESCUED_NAME)


def copies_of(path: Path) -> list[Path]:
    """Whatever has the name of a copy that the bot makes by itself, finished or not."""
    return beside(path, f"{_ANY_NAME}({_DRAFT_NAME})?")


async def keep_backups(url: str, now: Callable[[], int]) -> None:
    """Make the daily backups and delete old copies, until cancelled. `now` gives milliseconds.

    For PostgreSQL this returns at once. Only the one bot that serves the database may run it.
    """
    path = locate(url)
    if not isinstance(path, Path):
        return
    stop = threading.Event()
    with _logged("delete unfinished copies of the database", path, stop):
        await asyncio.to_thread(_delete_drafts, path, _ANY_NAME)
    try:
        while True:
            await asyncio.to_thread(tend, path, now(), stop)
            await asyncio.sleep(LOOK_EVERY)
    finally:
        # Cancelling does not reach a thread. This makes it give up its draft, and delete it.
        stop.set()


def tend(path: Path, now: int, stop: threading.Event | None = None) -> None:
    """Do whatever is due at that moment. What fails is logged, and left for the next time."""
    stop = stop or threading.Event()
    with _logged("look through the copies of the database", path, stop):
        for file in rescued_copies(path):
            log.warning(
                "%s was rescued when the database was deleted or replaced. Players' deletions do "
                "not reach it, so delete it once you have restored it or do not need it.",
                file,
            )
        for file in beside(path, _BEFORE_UPGRADE_NAME):
            with _logged("note the pre-upgrade copy", file, stop):
                _note_first_sight(file, now)
    with _logged("delete old copies of the database", path, stop):
        _delete_old(path, now)  # First, since the backup may need the room.
    with _logged("make the daily backup", path, stop):
        if _is_backup_due(path, now):
            today = datetime.fromtimestamp(now / 1000, UTC).date()
            destination = _unused_name(path, f"daily-{today}")
            _copy(path, destination, _Stamp(_DAILY, now), SPARE_ROOM, stop.is_set)
            log.info("Backed up the database as %s.", destination)
            _delete_old(path, now)


@contextmanager
def _logged(job: str, path: Path, stop: threading.Event) -> Iterator[None]:
    try:
        with sqlite_file.explained(path):
            yield
    except StoreError as error:
        if not stop.is_set():
            log.error("Could not %s: %s", job, error)


def _is_backup_due(path: Path, now: int) -> bool:
    made = _stamped(path, _DAILY_NAME, _DAILY).values()
    if any(abs(now - moment) < DAY - MINUTE for moment in made):
        return False
    # Even with no scores left, an old copy needs a newer one before it can go.
    if made or _stamped(path, _BEFORE_UPGRADE_NAME, _BEFORE_UPGRADE):
        return True
    with sqlite_file.looking_at(path) as connection:
        scores = {table.name for table in holding(Whose.PLAYER)} & {*sqlite_file.tables(connection)}
        return any(connection.execute(f"SELECT 1 FROM {name}").fetchone() for name in scores)


def _delete_old(path: Path, now: int) -> None:
    made = _stamped(path, _DAILY_NAME, _DAILY)
    if not made:
        return
    newest_first = sorted(made, key=made.__getitem__, reverse=True)
    # This is the newest, unless the clock has been wrong and some seem to be from the future.
    latest = min(made, key=lambda file: abs(now - made[file]))
    old = [
        file
        for rank, file in enumerate(newest_first)
        if file != latest and (rank >= DAILY_BACKUPS or now - made[file] >= KEPT_FOR)
    ]
    # A daily backup gets its name only after it has passed its check.
    for file, seen in _stamped(path, _BEFORE_UPGRADE_NAME, _BEFORE_UPGRADE).items():
        if seen and now - seen >= KEPT_FOR and made[latest] >= seen:
            old.append(file)
    for file in old:
        file.unlink(missing_ok=True)
        log.info("Deleted the old copy %s.", file)


def _note_first_sight(file: Path, now: int) -> None:
    """Start the 30 days of a pre-upgrade copy."""
    stamp, seen = _read_stamp(file), _Stamp(_BEFORE_UPGRADE, now)
    if stamp == _Stamp(_BEFORE_UPGRADE):
        _put_stamp(file, seen)
    elif stamp == _Stamp(0) and _is_copy_of_format_1(file):
        _put_stamp(file, seen)
        # It was copied page by page, with whatever deletions had left in the pages.
        _copy(file, file, seen, SPARE_ROOM)


def _is_copy_of_format_1(file: Path) -> bool:
    """The only pre-upgrade copy that has no stamp. Any other file without one is the host's own."""
    if not re.fullmatch(r"\.before-v2(-[0-9]+)?", file.suffix):
        return False
    with sqlite_file.looking_at(file) as connection:
        return sqlite_file.version_of(file, connection) == 1


def _stamped(path: Path, name: str, kind: int) -> dict[Path, int]:
    """The copies with both that name and that kind of stamp, and when the time of each began."""
    stamps = {file: _read_stamp(file) for file in beside(path, name)}
    return {file: stamp.since for file, stamp in stamps.items() if stamp and stamp.kind == kind}


def _read_stamp(file: Path) -> _Stamp | None:
    """None if the file cannot be read as a database."""
    with suppress(StoreError), sqlite_file.looking_at(file) as connection:
        (kind,) = connection.execute("PRAGMA application_id").fetchone()
        (minutes,) = connection.execute("PRAGMA user_version").fetchone()
        return _Stamp(kind, minutes * MINUTE)
    return None


def _put_stamp(file: Path, stamp: _Stamp) -> None:
    """Committing it also flushes the whole file to disk."""
    minutes = -(-stamp.since // MINUTE)  # Rounded up, so that nothing goes early.
    with closing(sqlite_file.connect(file, "rw")) as connection:
        connection.executescript(
            f"PRAGMA synchronous = FULL; BEGIN; PRAGMA application_id = {stamp.kind};"
            f"PRAGMA user_version = {minutes}; COMMIT"
        )


def _copy(
    path: Path,
    destination: Path,
    stamp: _Stamp,
    spare: int,
    stopped: Callable[[], bool] = lambda: False,
) -> None:
    """Copy one moment of a sound database, leaving at least `spare` bytes of the disk free.

    VACUUM INTO copies rows, not pages, so the copy has nothing that was deleted.
    """
    ran_out = False

    def has_room(needed: int = 0) -> bool:
        return shutil.disk_usage(destination.parent).free >= needed + spare

    def must_stop() -> bool:
        nonlocal ran_out
        ran_out = not has_room()  # Something else may be filling the disk too.
        return ran_out or stopped()

    with sqlite_file.explained(destination), _draft_of(destination) as draft:
        with sqlite_file.looking_at(path) as source:
            if not sqlite_file.version_of(path, source):
                raise NotFound(str(path))
            size = _bytes_in_use(source)
            no_room = NoRoom(str(destination), math.ceil((size + spare) / 2**20))
            if not has_room(size):
                raise no_room
            # A read of the live database holds up its checkpoints, so the full check is left for
            # the copy. This one finds the damage that copying could hide, such as a lost page.
            source.set_progress_handler(stopped, _STEPS)
            sqlite_file.check_integrity(path, source, quick=True)
            source.rollback()
            source.execute("PRAGMA query_only = OFF")
            source.set_progress_handler(must_stop, _STEPS)
            try:
                source.execute("VACUUM INTO ?", (str(draft),))
            except sqlite3.OperationalError as error:
                raise (no_room if ran_out else StoreError(f"{destination}: {error}")) from error
        with sqlite_file.looking_at(draft) as copy:
            copy.set_progress_handler(stopped, _STEPS)
            sqlite_file.check_integrity(path, copy)
        _put_stamp(draft, stamp)


def _bytes_in_use(connection: sqlite3.Connection) -> int:
    sql = """SELECT (page_count - freelist_count) * page_size
        FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
    return int(connection.execute(sql).fetchone()[0])


@contextmanager
def _draft_of(destination: Path) -> Iterator[Path]:
    """An empty file, for its owner alone, that becomes `destination` if the block succeeds."""
    handle, name = tempfile.mkstemp(".partial", f"{destination.name}.", destination.parent)
    os.close(handle)
    draft = Path(name)
    try:
        yield draft
        draft.replace(destination)
    finally:
        draft.unlink(missing_ok=True)
        Path(f"{draft}-journal").unlink(missing_ok=True)


def _delete_drafts(path: Path, name: str) -> None:
    """Delete what a process left if it was killed while it wrote a copy of that name."""
    for draft in beside(path, name + _DRAFT_NAME):
        draft.unlink(missing_ok=True)


def _unused_name(path: Path, label: str) -> Path:
    names = (Path(f"{path}.{label}" + (f"-{n}" if n > 1 else "")) for n in count(1))
    return next(name for name in names if not name.exists())
