"""Backing up a SQLite database while the bot goes on writing to it."""

from pathlib import Path

from bot.store.engine import sqlite_file
from bot.store.engine.address import locate
from bot.store.engine.errors import AlreadyExists, LiveDatabase, NeedsSqlite, NotFound

_COMPANIONS = ("-wal", "-shm", "-journal")


def back_up(url: str, destination: Path, *, replace: bool = False) -> Path:
    """Write one moment of the database to a file that can stand in for it; return its full path."""
    path = locate(url)
    if not isinstance(path, Path):
        raise NeedsSqlite(str(path))
    with sqlite_file.explained(destination):
        destination = destination.expanduser().resolve()
        if not path.is_file():
            raise NotFound(str(path))
        if _is_live(destination, path):
            raise LiveDatabase(str(destination))
        if destination.is_dir() or (destination.exists() and not replace):
            raise AlreadyExists(str(destination))
    sqlite_file.make_room(destination)
    sqlite_file.snapshot(path, destination)
    return destination


def _is_live(destination: Path, path: Path) -> bool:
    """Whether it is part of this database, or of any other that is open or that crashed."""
    parts = [path, *(Path(f"{path}{suffix}") for suffix in _COMPANIONS)]
    if destination in parts or Path(f"{destination}-wal").exists():
        return True
    return destination.exists() and any(p.exists() and p.samefile(destination) for p in parts)
