"""Homework sets and paced parties, their puzzles, and each pupil's work on them."""

from collections.abc import Sequence

from bot.game.classwork import MAX_PUPILS, Assignment, Pupil, SetPuzzle, Work
from bot.game.mistakes import Mistake
from bot.store.database import Database, Row, Statement, insert
from bot.store.games import dice_column, puzzle_columns, read_puzzle
from solver import Puzzle
from solver.tutoring.restricted import OPERATORS

#: Past this many characters, a pupil's further mistakes on one puzzle are not listed.
_LONGEST_MISTAKES = 2_000
_SELECT = """SELECT id, a.guild_id, channel_id, set_number, created, ends, operators, player_id,
    locale, card FROM assignments a LEFT JOIN setters ON assignment_id = id"""
#: The puzzles of open homework that have the dice $1 and the target $2, at the moment $3.
_SET_FOR_HOME = """assignment_puzzles JOIN assignments ON id = assignment_id
    WHERE dice = $1 AND target = $2 AND set_number > 0 AND ends > $3"""


def add(assignment: Assignment) -> list[Statement]:
    """Its setter's row of `players` must be locked first."""
    row = insert(
        "assignments",
        id=assignment.id,
        guild_id=assignment.guild,
        channel_id=assignment.channel,
        set_number=assignment.set_number,
        created=assignment.created,
        ends=assignment.ends,
        operators="".join(assignment.operators),
        locale=assignment.locale,
    )
    if assignment.setter is None:
        return [row]
    setter = insert(
        "setters",
        assignment_id=assignment.id,
        guild_id=assignment.guild,
        player_id=assignment.setter,
    )
    return [row, setter]


def add_puzzle(guild: int, assignment: int, number: int, puzzle: SetPuzzle) -> Statement:
    return Statement(
        """INSERT INTO assignment_puzzles
        (guild_id, assignment_id, number, dice, target, fractions, negatives)
        VALUES ($1, $2, $3, $4, $5, $6, $7)""",
        (guild, assignment, number, *puzzle_columns(*puzzle)),
    )


def set_end(assignment: int, ends: int) -> Statement:
    return Statement("UPDATE assignments SET ends = $2 WHERE id = $1", (assignment, ends))


def note_card(assignment: int, message: int) -> Statement:
    return Statement("UPDATE assignments SET card = $2 WHERE id = $1", (assignment, message))


def _assignment(row: Row) -> Assignment:
    stored = Assignment(*row)
    return stored._replace(operators=tuple(sign for sign in OPERATORS if sign in stored.operators))


async def load(db: Database, guild: int, assignment: int) -> Assignment | None:
    rows = await db.fetch(f"{_SELECT} WHERE id = $1 AND a.guild_id = $2", assignment, guild)
    return _assignment(rows[0]) if rows else None


async def open_sets(db: Database, guild: int, at: int) -> list[Assignment]:
    """Oldest first."""
    sql = f"{_SELECT} WHERE a.guild_id = $1 AND set_number > 0 AND ends > $2 ORDER BY set_number"
    return [_assignment(row) for row in await db.fetch(sql, guild, at)]


async def last_set_number(db: Database, guild: int) -> int:
    sql = "SELECT coalesce(max(set_number), 0) FROM assignments WHERE guild_id = $1"
    return int((await db.fetch(sql, guild))[0][0])


async def puzzles_of(db: Database, assignment: int) -> dict[int, SetPuzzle]:
    sql = """SELECT number, dice, target, fractions, negatives FROM assignment_puzzles
        WHERE assignment_id = $1 ORDER BY number"""
    rows = await db.fetch(sql, assignment)
    return {number: SetPuzzle(*read_puzzle(columns)) for number, *columns in rows}


def enrol(assignment: Assignment, player: int) -> list[Statement]:
    """Give a pupil a row for each puzzle. The write is refused if the set is full."""
    # On PostgreSQL this also locks the set, so two pupils cannot both take its last place.
    lock = "UPDATE assignments SET ends = ends WHERE id = $1"
    rows = """INSERT INTO pupil_work (assignment_id, player_id, number, guild_id, looked)
        SELECT assignment_id, CAST($2 AS BIGINT), number, guild_id, (
            SELECT count(*) FROM looks l
            WHERE player_id = $2 AND l.dice = p.dice AND l.target = p.target AND seen >= $3
        ) FROM assignment_puzzles p WHERE assignment_id = $1 ON CONFLICT DO NOTHING"""
    count = "SELECT count(*) FROM pupil_work WHERE assignment_id = $1 AND number = 1"
    return [
        Statement(lock, (assignment.id,)),
        Statement(rows, (assignment.id, player, assignment.created)),
        Statement(f"{lock} AND ({count}) <= {MAX_PUPILS}", (assignment.id,), guard=True),
    ]


def add_work(guild: int, assignment: int, number: int, player: int, work: Work) -> Statement:
    """Add one round's work to what the pupil has done on that puzzle before."""
    once = ("solution", "expression", "solve_time")
    updates = [
        "shown = excluded.shown",
        *(f"{name} = coalesce(pupil_work.{name}, excluded.{name})" for name in once),
        *(
            f"{name} = CASE WHEN excluded.{name} > pupil_work.{name} "
            f"THEN excluded.{name} ELSE pupil_work.{name} END"
            for name in ("hints", "looked")
        ),
        f"mistakes = CASE WHEN length(pupil_work.mistakes) < {_LONGEST_MISTAKES} "
        "THEN pupil_work.mistakes || excluded.mistakes ELSE pupil_work.mistakes END",
    ]
    return insert(
        "pupil_work",
        f"(assignment_id, number, player_id) DO UPDATE SET {', '.join(updates)}",
        assignment_id=assignment,
        number=number,
        player_id=player,
        guild_id=guild,
        shown=work.shown,
        solution=work.solution,
        expression=work.expression or None,
        solve_time=work.time,
        hints=work.hints,
        mistakes="".join(f"{mistake} " for mistake in work.mistakes),
        looked=int(work.looked),
    )


def note_look(player: int, puzzle: Puzzle, at: int) -> Statement:
    """On every open set, in any server, in which the player has yet to solve that puzzle."""
    return Statement(
        f"""UPDATE pupil_work SET looked = 1 WHERE player_id = $4 AND solution IS NULL
        AND (assignment_id, number) IN (SELECT assignment_id, number FROM {_SET_FOR_HOME})""",
        (dice_column(puzzle), puzzle.target, at, player),
    )


async def is_set_for_home(db: Database, guild: int, player: int, puzzle: Puzzle, at: int) -> bool:
    """Whether it is in open homework of that server, or in any that the player has started."""
    sql = f"""SELECT 1 FROM {_SET_FOR_HOME} AND (assignments.guild_id = $4 OR EXISTS (
        SELECT 1 FROM pupil_work WHERE assignment_id = id AND number = 1 AND player_id = $5
    ))"""
    return bool(await db.fetch(sql, dice_column(puzzle), puzzle.target, at, guild, player))


_WORK = """SELECT player_id, name, number, shown, solution, expression, solve_time, hints, mistakes,
    looked FROM pupil_work JOIN players USING (guild_id, player_id)"""


def _add_rows(pupils: dict[int, Pupil], rows: Sequence[Row]) -> None:
    for player, name, number, shown, key, expression, time, hints, mistakes, looked in rows:
        if player not in pupils:
            pupils[player] = Pupil(player, name, {})
        made = tuple(map(Mistake, mistakes.split()))
        work = Work(shown, key, expression or "", time, hints, made, bool(looked))
        pupils[player].work[number] = work


async def every_pupil(db: Database, assignment: int) -> dict[int, Pupil]:
    pupils: dict[int, Pupil] = {}
    sql = f"{_WORK} WHERE assignment_id = $1"
    await db.scan(lambda rows: _add_rows(pupils, rows), sql, assignment)
    return pupils


async def one_pupil(db: Database, assignment: Assignment, player: int) -> dict[int, Pupil]:
    """Empty if they have not started."""
    pupils: dict[int, Pupil] = {}
    sql = f"{_WORK} WHERE guild_id = $1 AND player_id = $2 AND assignment_id = $3"
    _add_rows(pupils, await db.fetch(sql, assignment.guild, player, assignment.id))
    return pupils
