"""Each server's puzzle of the day, and who has solved it."""

from datetime import date

from bot.game.reports import Board, Daily, Line
from bot.store.boards import PAGE
from bot.store.database import Database, Statement
from bot.store.games import puzzle_columns, read_puzzle


async def latest(db: Database, guild: int) -> Daily | None:
    rows = await db.fetch(
        """SELECT number, day, announced, dice, target, fractions, negatives FROM dailies
        WHERE guild_id = $1 ORDER BY number DESC LIMIT 1""",
        guild,
    )
    if not rows:
        return None
    number, day, announced, *columns = rows[0]
    return Daily(number, date.fromisoformat(day), *read_puzzle(columns), bool(announced))


def add(guild: int, daily: Daily) -> Statement:
    """Does nothing if another request has already made that puzzle."""
    return Statement(
        """INSERT INTO dailies (guild_id, number, day, dice, target, fractions, negatives)
        VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (guild_id, number) DO NOTHING""",
        (guild, daily.number, str(daily.day), *puzzle_columns(daily.puzzle, daily.rules)),
    )


def set_announced(guild: int, number: int) -> Statement:
    sql = "UPDATE dailies SET announced = 1 WHERE guild_id = $1 AND number = $2"
    return Statement(sql, (guild, number))


def set_due(guild: int, at: int) -> Statement:
    """When the calendar should next look at the server's day; 0 for at once."""
    return Statement("UPDATE guilds SET daily_due = $2 WHERE guild_id = $1", (guild, at))


def set_due_if_played(guild: int) -> Statement:
    """Have the server's day looked at again now, if it has daily puzzles at all."""
    return Statement(
        """UPDATE guilds SET daily_due = 0
        WHERE guild_id = $1 AND (daily_due IS NOT NULL OR EXISTS (
            SELECT 1 FROM settings WHERE guild_id = $1 AND name = 'daily_channel'
        ))""",
        (guild,),
    )


async def guilds_due(db: Database, now: int) -> list[int]:
    rows = await db.fetch(
        "SELECT guild_id FROM guilds WHERE daily_due <= $1 AND left_at IS NULL", now
    )
    return [guild for (guild,) in rows]


async def streak(db: Database, guild: int, player: int) -> int:
    """The run of daily puzzles that ended with the player's latest solve."""
    sql = "SELECT streak FROM players WHERE guild_id = $1 AND player_id = $2"
    rows = await db.fetch(sql, guild, player)
    return int(rows[0][0]) if rows else 0


async def board(db: Database, guild: int, number: int, asker: int) -> Board:
    """The fastest solvers of one day's puzzle."""
    rows = await db.fetch(
        f"""SELECT ranked, player_id, name, solve_time, position FROM (
            SELECT rank() OVER (ORDER BY solve_time) AS ranked, f.player_id, name, solve_time,
                row_number() OVER (ORDER BY solve_time, found) AS position
            FROM rounds r
            JOIN finds f ON f.game_id = r.game_id AND f.number = r.number
            JOIN players p ON p.guild_id = r.guild_id AND p.player_id = f.player_id
            WHERE r.guild_id = $1 AND r.daily = $2
        ) AS solvers WHERE position <= {PAGE} OR player_id = $3 ORDER BY position""",
        guild,
        number,
        asker,
    )
    lines = [Line(rank, player, name, time, False) for rank, player, name, time, _ in rows]
    own = next((line for line in lines if line.player == asker), None)
    return Board(lines[:PAGE], own, 0, False)
