"""Where each player has got to in practice."""

from bot.game.learning import Learner
from bot.store.database import Database, Statement
from solver import Level, Puzzle


async def load(db: Database, player: int) -> Learner:
    sql = "SELECT level, run, recent FROM learners WHERE player_id = $1"
    for level, run, recent in await db.fetch(sql, player):
        pairs = (each.split(":") for each in recent.split())
        puzzles = (Puzzle(tuple(map(int, dice)), int(target)) for dice, target in pairs)
        return Learner(Level(level), run, tuple(puzzles))
    return Learner()


def save(player: int, learner: Learner) -> Statement:
    recent = " ".join(f"{''.join(map(str, each.dice))}:{each.target}" for each in learner.recent)
    return Statement(
        """INSERT INTO learners (player_id, level, run, recent) VALUES ($1, $2, $3, $4)
        ON CONFLICT (player_id) DO UPDATE
        SET level = excluded.level, run = excluded.run, recent = excluded.recent""",
        (player, learner.level.value, learner.run, recent),
    )
