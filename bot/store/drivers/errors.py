"""Why a database could not be opened, backed up or copied. No field ever holds a password."""

from dataclasses import dataclass
from typing import Literal

from bot.store.database import StoreError


@dataclass(eq=False)
class SetupError(StoreError):
    """Something that the host has to put right. `where` is a path or a URL without its password."""

    where: str

    def __str__(self) -> str:
        return repr(self)


@dataclass(eq=False)
class BadUrl(StoreError):
    """The URL is malformed. It is not kept, since its password could not be found and hidden."""

    flaw: Literal["scheme", "path", "postgres"]

    def __str__(self) -> str:
        return repr(self)


@dataclass(eq=False)
class BadOption(StoreError):
    """The name of an option in the URL that can be neither followed nor safely ignored."""

    option: str

    def __str__(self) -> str:
        return repr(self)


class NeedsRootFile(BadOption):
    """The option cannot be combined with the system's root certificates."""


class NoMigrations(StoreError):
    """The installation lacks some or all of its SQL files."""


class WrongDirection(StoreError):
    """A copy goes from SQLite to PostgreSQL."""


class MissingExtra(SetupError):
    """asyncpg is not installed."""


class NotFound(SetupError):
    """There is no database to read."""


class NotADatabase(SetupError):
    """The path holds something that SQLite does not recognise."""


class ForeignDatabase(SetupError):
    """The database has tables, and they are not Jamaica's."""


class Unwritable(SetupError):
    """The file or its folder may not be written."""


@dataclass(eq=False)
class NoRoom(SetupError):
    """A copy would not fit on its disk, with room to spare for the game."""

    mebibytes_needed: int

    def __str__(self) -> str:
        return f"No space left for {self.where}, which needs {self.mebibytes_needed} MiB free"


class NoRights(SetupError):
    """The PostgreSQL user may not create tables, or the server is read-only."""


class AlreadyRunning(SetupError):
    """A bot is running on the SQLite file."""


class EarlierReleaseRunning(SetupError):
    """The database needs an upgrade, which would break the bot that is running on it."""


@dataclass(eq=False)
class OtherApplication(SetupError):
    """The database is bound to the Discord application `owner`, and the token is `asker`'s."""

    owner: int
    asker: int


@dataclass(eq=False)
class OtherServers(SetupError):
    """The database is not bound yet, and the token's application is in too few of its servers."""

    asker: int
    shared: int
    servers: int


class StillRunning(SetupError):
    """A bot is writing to the source of a copy, and its next points would be left behind."""


class NeedsSqlite(SetupError):
    """Only a SQLite file can be backed up."""


class LiveDatabase(SetupError):
    """The backup would replace a database that is in use."""


class AlreadyExists(SetupError):
    """The backup would replace a file."""


class IsAFolder(SetupError):
    """A backup was given a folder's name, where it needs a file's."""


class HoldsData(SetupError):
    """The target of a copy is not empty."""


@dataclass(eq=False)
class Unreachable(SetupError):
    """The PostgreSQL server does not let us in."""

    reason: str


class NotAnswering(Unreachable):
    """It cannot be found, or is down, starting or full. Any of those may pass by itself."""


@dataclass(eq=False)
class TlsFailed(SetupError):
    """The connection could not be made as secure as the URL demands."""

    reason: str


class PublicWithoutTls(TlsFailed):
    """The URL does not ask for TLS, but the server's address is on the internet."""


class NotVerified(TlsFailed):
    """The server could not prove who it is, which `channel_binding=require` asks of it."""


@dataclass(eq=False)
class ServerFailed(SetupError):
    """The PostgreSQL server or its pooler let us in, and then failed a request."""

    reason: str


@dataclass(eq=False)
class Damaged(SetupError):
    reason: str


@dataclass(eq=False)
class NewerRelease(SetupError):
    version: int
    known: int


@dataclass(eq=False)
class MigrationFailed(SetupError):
    """A migration failed and was rolled back, so the database is as it was before."""

    reason: str


@dataclass(eq=False)
class CopyMismatch(SetupError):
    """A table's count or sums differed after copying, so the copy was undone."""

    table: str
