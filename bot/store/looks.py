"""Which puzzles' solutions or hints a player has lately been shown."""

from bot.store.database import Database, Statement
from bot.store.games import dice_column
from solver import Puzzle


def note(player: int, puzzle: Puzzle, at: int) -> Statement:
    return Statement(
        """INSERT INTO looks (player_id, dice, target, seen) VALUES ($1, $2, $3, $4)
        ON CONFLICT (player_id, dice, target) DO UPDATE SET seen = excluded.seen
        WHERE excluded.seen > looks.seen""",
        (player, dice_column(puzzle), puzzle.target, at),
    )


async def last_seen(db: Database, player: int, puzzle: Puzzle) -> int | None:
    sql = "SELECT seen FROM looks WHERE player_id = $1 AND dice = $2 AND target = $3"
    rows = await db.fetch(sql, player, dice_column(puzzle), puzzle.target)
    return int(rows[0][0]) if rows else None


def erase(player: int) -> Statement:
    return Statement("DELETE FROM looks WHERE player_id = $1", (player,))


async def expiring(db: Database, before: int) -> list[Statement]:
    """Statements that drop the looks taken before that moment, if there are any."""
    old = await db.fetch("SELECT 1 FROM looks WHERE seen <= $1 LIMIT 1", before)
    return [Statement("DELETE FROM looks WHERE seen <= $1", (before,))] if old else []
