"""Where each player has got to in practice."""

from bot.game.learning import Learner
from bot.store.database import Database, Statement
from solver import Level, Puzzle


async def load(db: Database, player: int) -> Learner:
    sql = "SELECT level, run, recent FROM learners WHERE player_id = $1"
    rows = await db.fetch(sql, player)
    if not rows:
        return Learner()
    level, run, recent = rows[0]
    return Learner(Level(level), run, tuple(map(_read_puzzle, recent.split())))


def save(player: int, learner: Learner) -> Statement:
    recent = " ".join(map(_puzzle_text, learner.recent))
    return Statement(
        """INSERT INTO learners (player_id, level, run, recent) VALUES ($1, $2, $3, $4)
        ON CONFLICT (player_id) DO UPDATE
        SET level = excluded.level, run = excluded.run, recent = excluded.recent""",
        (player, learner.level.value, learner.run, recent),
    )


def _puzzle_text(puzzle: Puzzle) -> str:
    """As in `22456:23`."""
    return f"{''.join(map(str, puzzle.dice))}:{puzzle.target}"


def _read_puzzle(text: str) -> Puzzle:
    dice, target = text.split(":")
    return Puzzle(tuple(map(int, dice)), int(target))
