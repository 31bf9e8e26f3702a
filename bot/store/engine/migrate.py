"""Which migrations there are, and which of them a database still needs.

Each driver applies all that are pending in one transaction, so that a failed upgrade leaves a
database that the previous release still opens.
"""

import re
from collections.abc import Collection, Sequence
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import NamedTuple

from bot.store.engine.errors import ForeignDatabase, NewerRelease, NoMigrations

#: One row for each migration applied. Its name also marks a database as Jamaica's.
VERSION_TABLE = "jamaica_migrations"
READ_VERSION = f"SELECT coalesce(max(version), 0) FROM {VERSION_TABLE}"


class Migration(NamedTuple):
    version: int
    sql: str

    @property
    def script(self) -> str:
        """The SQL, with the statements that record it as applied."""
        return (
            f"CREATE TABLE IF NOT EXISTS {VERSION_TABLE} (version INTEGER PRIMARY KEY);\n"
            f"INSERT INTO {VERSION_TABLE} VALUES ({self.version});\n{self.sql}\n;"
        )


def load_migrations(folder: Traversable | None = None) -> list[Migration]:
    """The files `0001_name.sql`, `0002_name.sql` ... of `folder`, by default the bundled ones."""
    found = sorted(
        Migration(int(file.name[:4]), file.read_text(encoding="utf-8"))
        for file in (folder or files("migrations")).iterdir()
        if re.fullmatch(r"[0-9]{4}_.+\.sql", file.name)
    )
    versions = [migration.version for migration in found]
    if not found or versions != list(range(1, len(found) + 1)):
        raise NoMigrations(f"expected migrations numbered from 1 without gaps, found {versions}")
    return found


def is_ours(where: object, tables: Collection[str]) -> bool:
    """True if the tables are Jamaica's, False if there are none. Else raises `ForeignDatabase`."""
    if tables and VERSION_TABLE not in tables:
        raise ForeignDatabase(str(where))
    return bool(tables)


def pending(where: object, version: int, migrations: Sequence[Migration]) -> Sequence[Migration]:
    """What a database at `version` still needs. One from a newer release is refused."""
    if version > len(migrations):
        raise NewerRelease(str(where), version, len(migrations))
    return migrations[version:]


def quoted(name: str) -> str:
    """The name of a table or column, as SQL."""
    return '"' + name.replace('"', '""') + '"'
