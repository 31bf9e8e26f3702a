"""Servers: their settings, and whether the bot is still in them."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

from bot.game.settings import GuildSettings
from bot.game.state import TERMINAL
from bot.store.database import Database, Statement, Value
from solver import Level

_COLUMNS = [field.name for field in fields(GuildSettings)]
_FLAGS = [field.name for field in fields(GuildSettings) if field.type is bool]

#: Every table that holds a server's data.
TABLES = (
    *("games", "rounds", "finds", "ledger", "totals", "ratings", "best_times"),
    *("players", "dailies", "guilds"),
)


async def settings(db: Database, guild: int) -> GuildSettings | None:
    rows = await db.fetch(f"SELECT {', '.join(_COLUMNS)} FROM guilds WHERE guild_id = $1", guild)
    if not rows:
        return None
    values = dict(zip(_COLUMNS, rows[0], strict=True))
    values["level"] = values["level"] and Level(values["level"])
    values.update({flag: bool(values[flag]) for flag in _FLAGS})
    return GuildSettings(**values)


def add(guild: int) -> Statement:
    """Give the server a row with the default settings, unless it has one."""
    marks = ", ".join(f"${number}" for number in range(1, len(_COLUMNS) + 2))
    return Statement(
        f"""INSERT INTO guilds (guild_id, {", ".join(_COLUMNS)}) VALUES ({marks})
        ON CONFLICT (guild_id) DO NOTHING""",
        (guild, *map(_stored, asdict(GuildSettings()).values())),
    )


def change(guild: int, changes: Mapping[str, Any]) -> Statement:
    """Set some settings, named as the fields of `GuildSettings`."""
    columns = [column for column in _COLUMNS if column in changes]
    assignments = ", ".join(f"{column} = ${number}" for number, column in enumerate(columns, 2))
    return Statement(
        f"UPDATE guilds SET {assignments} WHERE guild_id = $1",
        (guild, *(_stored(changes[column]) for column in columns)),
    )


def _stored(value: Value) -> Value:
    if isinstance(value, bool):
        return int(value)
    return value.value if isinstance(value, Level) else value


async def departures(db: Database) -> dict[int, int | None]:
    """Each known server, and when the bot was removed from it, if it was."""
    rows = await db.fetch("SELECT guild_id, left_at FROM guilds WHERE guild_id > $1", TERMINAL)
    return {row[0]: row[1] for row in rows}


async def left_before(db: Database, moment: int) -> list[int]:
    rows = await db.fetch("SELECT guild_id FROM guilds WHERE left_at <= $1", moment)
    return [guild for (guild,) in rows]


def set_left(guild: int, at: int | None) -> Statement:
    return Statement("UPDATE guilds SET left_at = $2 WHERE guild_id = $1", (guild, at))


def erase(guild: int) -> list[Statement]:
    return [Statement(f"DELETE FROM {table} WHERE guild_id = $1", (guild,)) for table in TABLES]
