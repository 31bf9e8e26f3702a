"""Reading scores: leaderboards, one player's figures, and the rows of an export.

A barred player keeps their scores, but every query here leaves them out, and ranks without them.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from bot.game.rating import ESTABLISHED
from bot.game.results import Board, Line, Measure, Ranking, SeasonScore
from bot.game.rules.answers import IMPOSSIBLE
from bot.store.database import Database, Row, Value
from bot.store.moderation import BARRED

PAGE = 10
#: Where, in a row of `_Source.select`, the value that is ranked stands.
_VALUE = 2
#: The board of daily puzzles ranks by one number: `_A_PUZZLE` for each that was solved, less the
#: time taken. A puzzle with no time counts as `_UNTIMED`, more than years of real times add up to.
_A_PUZZLE, _UNTIMED = 10**15, 10**11


class _Source(NamedTuple):
    """The rows of a board, as parts of a query over a table that is always called `s`."""

    table: str
    column: str
    where: str
    args: tuple[Value, ...]
    lowest_first: bool = False
    provisional: str = "0"
    #: The table is a query that adds the board up on the spot.
    slow: bool = False

    def select(self, rest: str) -> str:
        """A query for the fields of a `Line` but its rank, with `rest` after its conditions."""
        name = "SELECT name FROM players p WHERE p.guild_id = $1 AND p.player_id = s.player_id"
        return f"""SELECT player_id, ({name}), {self.column}, {self.provisional}
            FROM {self.table} s WHERE guild_id = $1 AND {self.where}
            AND player_id NOT IN ({BARRED}) {rest}"""

    @property
    def next_argument(self) -> str:
        """The placeholder for one more argument, after `args`."""
        return f"${len(self.args) + 1}"


def _source(ranking: Ranking) -> _Source:
    guild, season = ranking.guild, ranking.season
    match ranking.by:
        case Measure.POINTS | Measure.WINS:
            column, period = ranking.by.value, ranking.period.key(ranking.today)
            where = f"season = $2 AND period = $3 AND {column} > 0"
            return _Source("totals", column, where, (guild, season, period))
        case Measure.RATING:
            new = f"rounds < {ESTABLISHED}"
            return _Source("ratings", "rating", "season = $2", (guild, season), provisional=new)
        case Measure.FASTEST:
            args = (guild, season)
            return _Source("best_times", "solve_time", "season = $2", args, lowest_first=True)
        case Measure.STREAK:
            # A streak lives until one earlier day's puzzle goes unsolved, or two with a spare day.
            yesterday = "SELECT max(number) FROM dailies WHERE guild_id = $1 AND day < $2"
            where = f"streak > 0 AND last_daily + spare >= coalesce(({yesterday}), 0)"
            return _Source("players", "streak", where, (guild, str(ranking.today)))
        case Measure.DAILIES:
            merit = f"{_A_PUZZLE} - CASE WHEN timed = 1 THEN solve_time ELSE {_UNTIMED} END"
            table = f"""(SELECT d.guild_id, player_id, CAST(sum({merit}) AS BIGINT) AS merit
                FROM dailies d JOIN rounds r ON r.guild_id = d.guild_id AND r.daily = d.number
                JOIN finds f ON f.game_id = r.game_id AND f.number = r.number
                WHERE d.guild_id = $1 AND season = $2 AND day >= $3 AND voided = 0
                GROUP BY d.guild_id, player_id)"""
            since = str(ranking.period.first_day(ranking.today))
            return _Source(table, "merit", "merit > 0", (guild, season, since), slow=True)


async def _read(db: Database, source: _Source, sql: str, *args: Value) -> Sequence[Row]:
    """A slow board is read by a scan, so that it does not hold up the reads that answers need."""
    if not source.slow:
        return await db.fetch(sql, *source.args, *args)
    rows: list[Row] = []
    await db.scan(rows.extend, sql, *source.args, *args)
    return rows


async def board(db: Database, ranking: Ranking, asker: int, page: int = 0) -> Board:
    """One page, on which ties share a rank, and the asker's own line."""
    source = _source(ranking)
    order = f"ORDER BY {source.column} {'ASC' if source.lowest_first else 'DESC'}, player_id"
    sql = source.select(f"{order} LIMIT {PAGE + 1} OFFSET {source.next_argument}")
    rows = await _read(db, source, sql, page * PAGE)
    lines: list[Line] = []
    previous = None
    for position, row in enumerate(rows[:PAGE], page * PAGE + 1):
        value = row[_VALUE]
        if value == previous:
            rank = lines[-1].rank
        elif page and not lines:
            rank = await _rank(db, source, value)  # It may tie with lines of the page before.
        else:
            rank = position
        lines.append(_line(ranking, rank, row))
        previous = value
    own = next((line for line in lines if line.player == asker), None)
    return Board(lines, own or await line_of(db, ranking, asker), page, len(rows) > PAGE)


async def line_of(db: Database, ranking: Ranking, player: int) -> Line | None:
    source = _source(ranking)
    rows = await _read(db, source, source.select(f"AND player_id = {source.next_argument}"), player)
    return _line(ranking, await _rank(db, source, rows[0][_VALUE]), rows[0]) if rows else None


async def _rank(db: Database, source: _Source, value: int) -> int:
    is_better = f"{'<' if source.lowest_first else '>'} {source.next_argument}"
    rows = f"FROM {source.table} s WHERE guild_id = $1"
    # The comparison comes first so that SQLite bounds its index scan by it, and not by "> 0".
    count = f"SELECT count(*) {rows} AND {source.column} {is_better} AND {source.where}"
    if source.slow:
        sql = f"{count} AND player_id NOT IN ({BARRED})"
    else:
        # Looking up the few who are barred is quicker than checking each of thousands of rows.
        theirs = f"SELECT {source.column} {rows} AND {source.where} AND player_id = b.player_id"
        sql = f"SELECT ({count}) - count(*) FROM ({BARRED}) AS b WHERE ({theirs}) {is_better}"
    ((ahead,),) = await _read(db, source, sql, value)
    return int(ahead) + 1


def _line(ranking: Ranking, rank: int, row: Row) -> Line:
    player, name, value, provisional = row
    if ranking.by is not Measure.DAILIES:
        return Line(rank, player, name, value, bool(provisional))
    solved = (value + _A_PUZZLE - 1) // _A_PUZZLE  # Rounded up, since the time was taken off.
    time = solved * _A_PUZZLE - value
    return Line(rank, player, name, solved, False, time if time < _UNTIMED else None)


async def season_scores(
    db: Database, guild: int, season: int, take: Callable[[Sequence[SeasonScore]], None]
) -> None:
    """Hand over everybody who scored or was rated in the season, best first, a few at a time.

    The board of best times has only those of wins, and in a class the same few pupils win. So here
    a player's time is that of their quickest answer that scored, whether or not it won.
    """
    # Grouped and not joined: with stale statistics, PostgreSQL can take minutes over such a join.
    await db.scan(
        lambda rows: take([SeasonScore(*row) for row in rows]),
        """SELECT rank() OVER (ORDER BY coalesce(max(points), 0) DESC) AS ranked, max(name),
            player_id, coalesce(max(points), 0), coalesce(max(wins), 0), max(rating),
            min(solve_time)
        FROM (
            SELECT player_id, name, CAST(NULL AS BIGINT) AS points, CAST(NULL AS BIGINT) AS wins,
                CAST(NULL AS INTEGER) AS rating, CAST(NULL AS BIGINT) AS solve_time
            FROM players WHERE guild_id = $1 AND barred = 0
            UNION ALL SELECT player_id, NULL, points, wins, NULL, NULL FROM totals
            WHERE guild_id = $1 AND season = $2 AND period = 'all'
            UNION ALL SELECT player_id, NULL, NULL, NULL, rating, NULL FROM ratings
            WHERE guild_id = $1 AND season = $2
            UNION ALL SELECT player_id, NULL, NULL, NULL, NULL, solve_time FROM best_times
            WHERE guild_id = $1 AND season = $2
            UNION ALL SELECT player_id, NULL, NULL, NULL, NULL, min(solve_time) FROM finds
            WHERE guild_id = $1 AND season = $2 AND timed = 1 AND points + withheld > 0
                AND solution <> $3 GROUP BY player_id
        ) AS figures
        GROUP BY player_id HAVING count(name) > 0 AND count(points) + count(rating) > 0
        ORDER BY ranked, player_id""",
        guild,
        season,
        IMPOSSIBLE,
    )
