"""Each server's puzzle of the day, and who has solved it."""

from datetime import date

from bot.game.results import Board, Daily, Line, Recap, Streak
from bot.game.state import Game
from bot.store.boards import PAGE
from bot.store.database import Database, Statement
from bot.store.games import puzzle_columns, read_puzzle
from bot.store.moderation import BARRED

#: The largest number that a puzzle's column can hold.
_LAST_NUMBER = 2**31 - 1
#: SQL for the finds `f` of the server `$1` that solved a daily puzzle. Their indexes hold only
#: the rows with `daily <> 0`, and so are used only by a query that says that too.
DAILY_FINDS = "f.guild_id = $1 AND f.daily <> 0"


async def latest(db: Database, guild: int, before: int = _LAST_NUMBER) -> Daily | None:
    """The server's latest puzzle, or the latest before the one with that number."""
    rows = await db.fetch(
        """SELECT number, day, dice, target, fractions, negatives FROM dailies
        WHERE guild_id = $1 AND number < $2 ORDER BY number DESC LIMIT 1""",
        guild,
        before,
    )
    if not rows:
        return None
    number, day, *columns = rows[0]
    return Daily(number, date.fromisoformat(day), *read_puzzle(columns))


def add(guild: int, daily: Daily) -> Statement:
    """Does nothing if another request has already made that puzzle."""
    return Statement(
        """INSERT INTO dailies (guild_id, number, day, dice, target, fractions, negatives)
        VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (guild_id, number) DO NOTHING""",
        (guild, daily.number, str(daily.day), *puzzle_columns(daily.puzzle, daily.rules)),
    )


async def has_solved(db: Database, guild: int, player: int, number: int) -> bool:
    sql = f"SELECT 1 FROM finds f WHERE {DAILY_FINDS} AND player_id = $2 AND daily = $3"
    return bool(await db.fetch(sql, guild, player, number))


async def first_end(db: Database, guild: int, number: int) -> int | None:
    """When the puzzle's day ended in the time zone that it was made in; None unless it moved."""
    sql = "SELECT first_end FROM dailies WHERE guild_id = $1 AND number = $2"
    ((end,),) = await db.fetch(sql, guild, number)
    return None if end is None else int(end)


def move(guild: int, number: int, day: date, first_end: int) -> Statement:
    """Give a puzzle its day in a new time zone."""
    sql = "UPDATE dailies SET day = $3, first_end = $4 WHERE guild_id = $1 AND number = $2"
    return Statement(sql, (guild, number, str(day), first_end))


def expose(game: Game, solution: str, at: int) -> Statement:
    return Statement(
        """INSERT INTO exposed_solutions (guild_id, number, solution, exposed)
        VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING""",
        (game.guild, game.daily, solution, at),
    )


async def was_exposed(db: Database, game: Game, solution: str, before: int) -> bool:
    sql = """SELECT 1 FROM exposed_solutions
        WHERE guild_id = $1 AND number = $2 AND solution = $3 AND exposed < $4"""
    return bool(await db.fetch(sql, game.guild, game.daily, solution, before))


async def timed_and_shareable(db: Database, game: Game) -> tuple[bool, bool]:
    """Whether the game's find has a time on the boards, and whether it can still be shared."""
    rows = await db.fetch("SELECT timed, shared, voided FROM finds WHERE game_id = $1", game.id)
    if not rows:
        return False, False
    timed, shared, voided = rows[0]
    return bool(timed), not shared and not voided


def share(game: Game) -> Statement:
    """The write is refused if the result has been shared already."""
    sql = "UPDATE finds SET shared = 1 WHERE game_id = $1 AND shared = 0 AND voided = 0"
    return Statement(sql, (game.id,), guard=True)


def note_opened(guild: int, number: int, until: int) -> Statement:
    """Somebody has opened the puzzle, and can finish it until that moment."""
    sql = """UPDATE dailies SET open_until = $3
        WHERE guild_id = $1 AND number = $2 AND open_until < $3"""
    return Statement(sql, (guild, number, until))


async def open_until(db: Database, guild: int, number: int) -> int:
    """The latest moment given to `note_opened`, or 0."""
    sql = "SELECT open_until FROM dailies WHERE guild_id = $1 AND number = $2"
    ((until,),) = await db.fetch(sql, guild, number)
    return int(until)


def set_due(guild: int, at: int) -> Statement:
    """When the calendar should next look at the server's day; 0 for at once."""
    return Statement("UPDATE guilds SET daily_due = $2 WHERE guild_id = $1", (guild, at))


def set_due_if_played(guild: int, at: int) -> Statement:
    """Have the server's day looked at again then, if it has daily puzzles at all."""
    return Statement(
        """UPDATE guilds SET daily_due = $2
        WHERE guild_id = $1 AND (daily_due IS NOT NULL OR EXISTS (
            SELECT 1 FROM settings WHERE guild_id = $1 AND name = 'daily_channel'
        ))""",
        (guild, at),
    )


async def guilds_due(db: Database, now: int) -> list[int]:
    rows = await db.fetch(
        "SELECT guild_id FROM guilds WHERE daily_due <= $1 AND left_at IS NULL", now
    )
    return [guild for (guild,) in rows]


async def streak(db: Database, guild: int, player: int) -> Streak:
    sql = """SELECT streak, best_streak, spare, spared, last_daily FROM players
        WHERE guild_id = $1 AND player_id = $2"""
    rows = await db.fetch(sql, guild, player)
    if not rows:
        return Streak()
    days, best, spare, spared_on, last_daily = rows[0]
    just_spared = last_daily > 0 and spared_on == last_daily
    return Streak(days, max(best, days), bool(spare), just_spared)


async def streak_before(db: Database, guild: int, player: int, number: int) -> Streak:
    """The streak that solving that puzzle would carry on. Its spare day is one not yet needed."""
    sql = """SELECT streak, best_streak, last_daily + spare - $3 FROM players
        WHERE guild_id = $1 AND player_id = $2 AND last_daily + spare + 1 >= $3"""
    rows = await db.fetch(sql, guild, player, number)
    return next((Streak(days, best, spare=ahead >= 0) for days, best, ahead in rows), Streak())


def solves_of(number: str) -> str:
    """FROM and WHERE for a daily puzzle's finds, unless void or barred. `number` is SQL."""
    return f"""FROM finds f WHERE {DAILY_FINDS} AND f.daily = {number}
        AND f.voided = 0 AND f.player_id NOT IN ({BARRED})"""


async def count_solves(db: Database, guild: int, number: int) -> int:
    ((count,),) = await db.fetch(f"SELECT count(*) {solves_of('$2')}", guild, number)
    return int(count)


async def was_opened(db: Database, guild: int, number: int) -> bool:
    sql = "SELECT 1 FROM rounds WHERE guild_id = $1 AND daily = $2 LIMIT 1"
    return bool(await db.fetch(sql, guild, number))


async def has_unfinished(db: Database, guild: int, number: int) -> bool:
    """Whether anybody opened the puzzle and has not solved it."""
    sql = """SELECT 1 FROM rounds r WHERE guild_id = $1 AND daily = $2
        AND NOT EXISTS (SELECT 1 FROM finds f WHERE f.game_id = r.game_id) LIMIT 1"""
    return bool(await db.fetch(sql, guild, number))


async def recap(db: Database, guild: int, daily: Daily) -> Recap:
    solutions = await db.fetch(
        f"""SELECT min(expression), count(*) AS finders {solves_of("$2")}
        GROUP BY solution ORDER BY finders DESC, min(found)""",
        guild,
        daily.number,
    )
    unsolved = await db.fetch(
        f"""SELECT number FROM dailies d WHERE guild_id = $1 AND number <= $2
        AND NOT EXISTS (SELECT 1 {solves_of("d.number")}) ORDER BY number DESC LIMIT 1""",
        guild,
        daily.number,
    )
    fastest = (await board(db, guild, daily.number, asker=0)).lines
    return Recap(
        daily,
        solvers=sum(count for _, count in solutions),
        fastest=fastest[0] if fastest else None,
        solutions=[(expression, count) for expression, count in solutions],
        run=daily.number - (unsolved[0][0] if unsolved else 0),
    )


async def board(db: Database, guild: int, number: int, asker: int) -> Board:
    """The fastest solvers of one day's puzzle, and the asker wherever they stand.

    Every solver is shown this, so it sorts nothing but the lines that it returns.
    """
    timed = f"{solves_of('$2')} AND f.timed = 1"
    rows = await db.fetch(
        f"""SELECT 1 + (SELECT count(*) {timed} AND f.solve_time < shown.solve_time),
            p.player_id, name, solve_time
        FROM (
            SELECT * FROM (
                SELECT player_id, solve_time, found {timed} ORDER BY solve_time, found LIMIT {PAGE}
            ) AS fastest
            UNION SELECT player_id, solve_time, found {timed} AND player_id = $3
        ) AS shown JOIN players p ON p.guild_id = $1 AND p.player_id = shown.player_id
        ORDER BY solve_time, found, p.player_id""",
        guild,
        number,
        asker,
    )
    lines = [Line(rank, player, name, time, False) for rank, player, name, time in rows]
    own = next((line for line in lines if line.player == asker), None)
    return Board(lines[:PAGE], own, page=0, more=False)
