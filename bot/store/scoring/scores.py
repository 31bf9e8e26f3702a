"""Writing scores: the ledger with its totals, names, best times, streaks and ratings.

Every write of a player's scores begins with `set_name` or `lock_player`. Both lock the player's
row until the commit, which keeps the write apart from a deletion of their data.
"""

from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from bot.game.modes import SPARE_EVERY
from bot.game.rating import Skill
from bot.game.reports import Period
from bot.game.settings import GuildSettings
from bot.game.state import Player
from bot.store.database import Database, Statement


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
    who = (guild, settings.season, entry.player)
    return [
        Statement(
            """INSERT INTO ledger
                (guild_id, season, player_id, entered, day, points, wins, reason, source, admin_id)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)""",
            (
                *who,
                entry.at,
                str(day),
                entry.points,
                entry.wins,
                entry.reason,
                entry.source,
                entry.admin,
            ),
        ),
        Statement(
            """INSERT INTO totals (guild_id, season, player_id, points, wins, period)
            VALUES ($1, $2, $3, $4, $5, $6), ($1, $2, $3, $4, $5, $7),
                ($1, $2, $3, $4, $5, $8), ($1, $2, $3, $4, $5, $9)
            ON CONFLICT (guild_id, player_id, season, period) DO UPDATE
            SET points = totals.points + excluded.points, wins = totals.wins + excluded.wins""",
            (*who, entry.points, entry.wins, *(period.key(day) for period in Period)),
        ),
    ]


def set_name(guild: int, player: Player) -> Statement:
    return Statement(
        """INSERT INTO players (guild_id, player_id, name) VALUES ($1, $2, $3)
        ON CONFLICT (guild_id, player_id) DO UPDATE SET name = excluded.name
        WHERE players.name <> excluded.name""",
        (guild, player.id, player.name),
    )


async def name_of(db: Database, guild: int, player: int) -> str | None:
    sql = "SELECT name FROM players WHERE guild_id = $1 AND player_id = $2"
    rows = await db.fetch(sql, guild, player)
    return str(rows[0][0]) if rows else None


def lock_player(guild: int, player: Player) -> Statement:
    """Add the player if they are new, and otherwise leave the name that they last scored under."""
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
    """A spare day covers one missed puzzle.

    Every seventh day in a row earns one, if none is held.
    """
    unsolved = "guild_id = $1 AND player_id = $2 AND last_daily < $3"
    covered = "spare = 1 AND last_daily + 2 = $3"
    steps = (
        f"""streak = CASE WHEN last_daily + 1 = $3 OR {covered} THEN streak + 1 ELSE 1 END,
        spared = CASE WHEN {covered} THEN $3 ELSE spared END,
        spare = CASE WHEN last_daily + 1 = $3 THEN spare ELSE 0 END""",
        f"""last_daily = $3, spare = CASE WHEN streak % {SPARE_EVERY} = 0 THEN 1 ELSE spare END,
        best_streak = CASE WHEN streak > best_streak THEN streak ELSE best_streak END""",
    )
    sql = "UPDATE players SET {} WHERE " + unsolved
    return [Statement(sql.format(step), (guild, player, daily)) for step in steps]


async def skills(
    db: Database, guild: int, season: int, players: Collection[int]
) -> dict[int, Skill]:
    marks = ", ".join(f"${number}" for number in range(3, len(players) + 3))
    rows = await db.fetch(
        f"""SELECT player_id, mu, sigma FROM ratings
        WHERE guild_id = $1 AND season = $2 AND player_id IN ({marks})""",
        guild,
        season,
        *players,
    )
    return {player: Skill(mu, sigma) for player, mu, sigma in rows}


def set_skill(guild: int, season: int, player: Player, skill: Skill) -> list[Statement]:
    return [
        lock_player(guild, player),
        Statement(
            """INSERT INTO ratings (guild_id, season, player_id, mu, sigma, rating, rounds)
            VALUES ($1, $2, $3, $4, $5, $6, 1)
            ON CONFLICT (guild_id, player_id, season) DO UPDATE
            SET mu = excluded.mu, sigma = excluded.sigma, rating = excluded.rating,
                rounds = ratings.rounds + 1""",
            (guild, season, player.id, skill.mu, skill.sigma, skill.rating),
        ),
    ]
