"""What is known of a player's progress: their solves, their looks, and their level in practice."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.game.learning import Learner
from bot.game.progress import Solve
from bot.game.state import Game
from bot.store.database import Database, Row, Statement, insert
from bot.store.games import dice_column
from solver import Level, Puzzle


class Past(NamedTuple):
    """What is known of a player who is about to score."""

    #: When they last looked at the puzzle's solutions, and their best unaided time at its level.
    looked: int | None
    best: int | None


def add(game: Game, player: int, at: int, season: int) -> Statement:
    """Does nothing if they have already solved the round."""
    round_ = game.round
    return insert(
        "solves",
        "DO NOTHING",
        game_id=game.id,
        number=round_.number,
        player_id=player,
        guild_id=game.guild,
        season=season,
        practice=int(not round_.deal.for_points),
        level=round_.deal.level.value,
        solved=at,
        solve_time=max(at - round_.started, 0),
        aided=int(round_.is_aided(player)),
    )


async def past_of(db: Database, game: Game, player: int) -> Past:
    """It is a single query, since every ✅ waits for it."""
    deal = game.round.deal
    (row,) = await db.fetch(
        """SELECT
            (SELECT seen FROM looks WHERE player_id = $1 AND dice = $2 AND target = $3),
            (SELECT min(solve_time) FROM solves WHERE guild_id = $4 AND player_id = $1
                AND practice = $5 AND level = $6 AND aided = 0)""",
        player,
        dice_column(deal.puzzle),
        deal.puzzle.target,
        game.guild,
        int(not deal.for_points),
        deal.level.value,
    )
    return Past(*row)


async def played_since(
    db: Database, guild: int, player: int, season: int, moment: int
) -> list[Solve]:
    """The player's solves for points of the season, and any others from that moment on."""
    where = "guild_id = $1 AND player_id = $2 AND practice = 0 AND (season = $3 OR solved >= $4)"
    return await _where(db, where, guild, player, season, moment)


async def practice_of(db: Database, player: int) -> list[Solve]:
    """The player's practice in every server, and in direct messages."""
    theirs = "SELECT guild_id FROM players WHERE player_id = $1"
    return await _where(db, f"guild_id IN ({theirs}) AND player_id = $1 AND practice = 1", player)


async def _where(db: Database, condition: str, *values: int) -> list[Solve]:
    found: list[Solve] = []

    def take(rows: Sequence[Row]) -> None:
        for level, season, at, time in rows:
            found.append(Solve(Level(level), season, at, time))

    # It is a scan because a keen player has tens of thousands.
    sql = f"SELECT level, season, solved, solve_time FROM solves WHERE {condition}"
    await db.scan(take, sql, *values)
    return found


def note_look(player: int, puzzle: Puzzle, at: int) -> Statement:
    return Statement(
        """INSERT INTO looks (player_id, dice, target, seen) VALUES ($1, $2, $3, $4)
        ON CONFLICT (player_id, dice, target) DO UPDATE SET seen = excluded.seen
        WHERE excluded.seen > looks.seen""",
        (player, dice_column(puzzle), puzzle.target, at),
    )


async def load_learner(db: Database, player: int) -> Learner:
    sql = "SELECT level, run, recent FROM learners WHERE player_id = $1"
    rows = await db.fetch(sql, player)
    if not rows:
        return Learner()
    level, run, recent = rows[0]
    return Learner(Level(level), run, tuple(map(_read_puzzle, recent.split())))


def save_learner(player: int, learner: Learner) -> Statement:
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
