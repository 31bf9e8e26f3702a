"""Servers: their settings and season, and whether the bot is still in them."""

from collections.abc import Mapping
from typing import Any, assert_never

from bot.game.settings import SETTINGS, GuildSettings, ValueType
from bot.game.state import TERMINAL
from bot.store.database import Database, Statement
from solver import Level

#: Every table that holds a server's data.
TABLES = (
    *("games", "rounds", "finds", "ledger", "totals", "ratings", "best_times"),
    *("party_members", "owed_marks", "players", "dailies", "erased_dailies", "settings", "guilds"),
)


async def settings(db: Database, guild: int) -> GuildSettings:
    rows = await db.fetch(
        "SELECT season, name, value FROM guilds LEFT JOIN settings USING (guild_id) "
        "WHERE guild_id = $1",
        guild,
    )
    chosen = {name: _read(SETTINGS[name].type, text) for _, name, text in rows if name in SETTINGS}
    return GuildSettings(season=rows[0][0], **chosen) if rows else GuildSettings()


def add(guild: int) -> Statement:
    """Give the server a row, unless it has one."""
    sql = "INSERT INTO guilds (guild_id) VALUES ($1) ON CONFLICT (guild_id) DO NOTHING"
    return Statement(sql, (guild,))


def change(guild: int, changes: Mapping[str, Any]) -> list[Statement]:
    """Set some settings, by name. None puts one back to its default."""
    return [_set(guild, SETTINGS[name].name, value) for name, value in changes.items()]


def _set(guild: int, name: str, value: int | str | None) -> Statement:
    if value is None:
        return Statement("DELETE FROM settings WHERE guild_id = $1 AND name = $2", (guild, name))
    return Statement(
        """INSERT INTO settings (guild_id, name, value) VALUES ($1, $2, $3)
        ON CONFLICT (guild_id, name) DO UPDATE SET value = excluded.value""",
        (guild, name, str(int(value) if isinstance(value, bool) else value)),
    )


def _read(type_: ValueType, text: str) -> Any:
    match type_:
        case ValueType.SWITCH:
            return text == "1"
        case ValueType.SECONDS | ValueType.CHANNEL:
            return int(text)
        case ValueType.LEVEL:
            return Level(text)
        case ValueType.LANGUAGE | ValueType.TIME_ZONE:
            return text
    assert_never(type_)


def end_season(guild: int, season: int) -> Statement:
    """The whole write is refused unless that season is the current one."""
    sql = "UPDATE guilds SET season = season + 1 WHERE guild_id = $1 AND season = $2"
    return Statement(sql, (guild, season), guard=True)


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
