"""Writing scores: the ledger with its totals, names, best times, streaks and ratings.

Every write of a player's scores begins with `set_name` or `lock_player`. Both lock the player's
row until the commit, which keeps the write apart from a deletion of their data.
"""

from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from bot.game.modes import SPARE_EVERY
from bot.game.results import Period
from bot.game.settings import GuildSettings
from bot.game.state import Player
from bot.store.database import Database, Statement, insert


class Entry(NamedTuple):
    player: int
    at: int
    points: int
    wins: int
    reason: str
    source: int
    admin: int | None = None
    #: The day that it counts toward, if not that of `at`.
    day: date | None = None


def enter(guild: int, settings: GuildSettings, entry: Entry) -> list[Statement]:
    """A ledger entry, and the totals of its day, week, month and season."""
    day = entry.day or settings.day_of(entry.at)
    periods = (period.key(day) for period in Period)
    totals = Statement(
        """INSERT INTO totals (guild_id, season, player_id, points, wins, period)
        VALUES ($1, $2, $3, $4, $5, $6), ($1, $2, $3, $4, $5, $7),
            ($1, $2, $3, $4, $5, $8), ($1, $2, $3, $4, $5, $9)
        ON CONFLICT (guild_id, player_id, season, period) DO UPDATE
        SET points = totals.points + excluded.points, wins = totals.wins + excluded.wins""",
        (guild, settings.season, entry.player, entry.points, entry.wins, *periods),
    )
    return [add_to_ledger(guild, settings, entry._replace(day=day)), totals]


def add_to_ledger(guild: int, settings: GuildSettings, entry: Entry) -> Statement:
    """This leaves the totals alone, so an entry with any points or wins goes through `enter`."""
    return insert(
        "ledger",
        guild_id=guild,
        season=settings.season,
        player_id=entry.player,
        entered=entry.at,
        day=str(entry.day or settings.day_of(entry.at)),
        points=entry.points,
        wins=entry.wins,
        reason=entry.reason,
        source=entry.source,
        admin_id=entry.admin,
    )


def set_name(guild: int, player: Player) -> Statement:
    return Statement(
        """INSERT INTO players (guild_id, player_id, name) VALUES ($1, $2, $3)
        ON CONFLICT (guild_id, player_id) DO UPDATE SET name = excluded.name
        WHERE players.name <> excluded.name""",
        (guild, player.id, player.name),
    )


def rename(guild: int, player: Player) -> Statement:
    """Unlike `set_name`, this never adds a player, and so cannot undo a deletion."""
    sql = "UPDATE players SET name = $3 WHERE guild_id = $1 AND player_id = $2"
    return Statement(sql, (guild, player.id, player.name))


async def name_of(db: Database, guild: int, player: int) -> str | None:
    sql = "SELECT name FROM players WHERE guild_id = $1 AND player_id = $2"
    rows = await db.fetch(sql, guild, player)
    return str(rows[0][0]) if rows else None


def lock_player(guild: int, player: Player) -> Statement:
    """Add the player if they are new, and otherwise leave their stored name alone."""
    # PostgreSQL locks the row for DO UPDATE even when nothing is updated, but not for DO NOTHING.
    return Statement(
        """INSERT INTO players (guild_id, player_id, name) VALUES ($1, $2, $3)
        ON CONFLICT (guild_id, player_id) DO UPDATE SET name = players.name WHERE 1 = 0""",
        (guild, player.id, player.name),
    )


_SEASON_TOTAL = "guild_id = $1 AND season = $2 AND player_id = $3 AND period = 'all'"


async def total(db: Database, guild: int, season: int, player: int) -> int:
    rows = await db.fetch(f"SELECT points FROM totals WHERE {_SEASON_TOTAL}", guild, season, player)
    return int(rows[0][0]) if rows else 0


def require_not_negative(guild: int, season: int, player: int) -> Statement:
    """The whole write is refused if it has left the player's season below zero."""
    sql = f"UPDATE totals SET points = points WHERE {_SEASON_TOTAL} AND points >= 0"
    return Statement(sql, (guild, season, player), guard=True)


def offer_time(guild: int, season: int, player: int, solve_time: int) -> Statement:
    """Keep the time if it is the player's best."""
    return Statement(
        """INSERT INTO best_times (guild_id, season, player_id, solve_time) VALUES ($1, $2, $3, $4)
        ON CONFLICT (guild_id, player_id, season) DO UPDATE SET solve_time = excluded.solve_time
        WHERE excluded.solve_time < best_times.solve_time""",
        (guild, season, player, solve_time),
    )


def extend_streak(guild: int, player: int, daily: int) -> list[Statement]:
    """Count a solved daily puzzle toward the player's streak.

    A spare day covers one missed puzzle. Every seventh day in a row earns one, if none is held.
    """
    not_yet_counted = "guild_id = $1 AND player_id = $2 AND last_daily < $3"
    in_a_row = "last_daily + 1 = $3"
    covered = "spare = 1 AND last_daily + 2 = $3"
    extend = f"""UPDATE players SET
        streak = CASE WHEN {in_a_row} OR {covered} THEN streak + 1 ELSE 1 END,
        spared = CASE WHEN {covered} THEN $3 ELSE spared END,
        spare = CASE WHEN {in_a_row} THEN spare ELSE 0 END
        WHERE {not_yet_counted}"""
    # A statement of its own, because it needs the new streak.
    reward = f"""UPDATE players SET last_daily = $3,
        spare = CASE WHEN streak % {SPARE_EVERY} = 0 THEN 1 ELSE spare END,
        best_streak = CASE WHEN streak > best_streak THEN streak ELSE best_streak END
        WHERE {not_yet_counted}"""
    return [Statement(sql, (guild, player, daily)) for sql in (extend, reward)]


async def ratings(
    db: Database, guild: int, season: int, players: Collection[int]
) -> dict[int, int]:
    placeholders = ", ".join(f"${number}" for number in range(3, len(players) + 3))
    rows = await db.fetch(
        f"""SELECT player_id, rating FROM ratings
        WHERE guild_id = $1 AND season = $2 AND player_id IN ({placeholders})""",
        guild,
        season,
        *players,
    )
    return {row[0]: row[1] for row in rows}


def set_rating(guild: int, season: int, player: Player, rating: int) -> list[Statement]:
    """This also counts one more rated round."""
    return [
        lock_player(guild, player),
        Statement(
            """INSERT INTO ratings (guild_id, season, player_id, rating, rounds)
            VALUES ($1, $2, $3, $4, 1)
            ON CONFLICT (guild_id, player_id, season) DO UPDATE
            SET rating = excluded.rating, rounds = ratings.rounds + 1""",
            (guild, season, player.id, rating),
        ),
    ]
