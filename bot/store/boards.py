"""Reading scores: leaderboards, one player's figures, and the rows of an export."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import NamedTuple

from bot.game.play.answers import IMPOSSIBLE
from bot.game.rating import ESTABLISHED
from bot.game.reports import Board, Line, Measure, Ranking, SeasonScore, Stats, Times
from bot.store.database import Database, Row, Value
from solver import Level

PAGE = 10
CHART_DAYS = 90


class _Source(NamedTuple):
    """The rows of a board, as parts of a query over a table that is always called `s`."""

    table: str
    column: str
    where: str
    args: tuple[Value, ...]
    lowest_first: bool = False
    provisional: str = "0"

    def select(self, rest: str) -> str:
        """A query for the fields of a `Line` but its rank, with `rest` after its conditions."""
        name = "SELECT name FROM players p WHERE p.guild_id = $1 AND p.player_id = s.player_id"
        return f"""SELECT player_id, ({name}), {self.column}, {self.provisional}
            FROM {self.table} s WHERE guild_id = $1 AND {self.where} {rest}"""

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
            # A streak lives until a puzzle of an earlier day has gone by unsolved.
            yesterday = "SELECT max(number) FROM dailies WHERE guild_id = $1 AND day < $2"
            where = f"streak > 0 AND last_daily >= coalesce(({yesterday}), 0)"
            return _Source("players", "streak", where, (guild, str(ranking.today)))


async def board(db: Database, ranking: Ranking, asker: int, page: int = 0) -> Board:
    """One page, on which ties share a rank, and the asker's own line."""
    source = _source(ranking)
    order = f"ORDER BY {source.column} {'ASC' if source.lowest_first else 'DESC'}, player_id"
    rows = await db.fetch(
        source.select(f"{order} LIMIT {PAGE + 1} OFFSET {source.next_argument}"),
        *source.args,
        page * PAGE,
    )
    lines: list[Line] = []
    for position, row in enumerate(rows[:PAGE], page * PAGE + 1):
        if lines:
            rank = lines[-1].rank if lines[-1].value == row[2] else position
        else:
            rank = await _rank(db, source, row[2]) if page else 1
        lines.append(_line(rank, row))
    own = next((line for line in lines if line.player == asker), None)
    return Board(lines, own or await line_of(db, ranking, asker), page, len(rows) > PAGE)


async def line_of(db: Database, ranking: Ranking, player: int) -> Line | None:
    source = _source(ranking)
    rows = await db.fetch(
        source.select(f"AND player_id = {source.next_argument}"), *source.args, player
    )
    return _line(await _rank(db, source, rows[0][2]), rows[0]) if rows else None


async def _rank(db: Database, source: _Source, value: int) -> int:
    better = f"{source.column} {'<' if source.lowest_first else '>'} {source.next_argument}"
    # `better` comes first so that SQLite bounds its index scan by it, and not by "> 0".
    ((ahead,),) = await db.fetch(
        f"""SELECT count(*) FROM {source.table} s
        WHERE guild_id = $1 AND {better} AND {source.where}""",
        *source.args,
        value,
    )
    return int(ahead) + 1


def _line(rank: int, row: Row) -> Line:
    player, name, value, provisional = row
    return Line(rank, player, name, value, bool(provisional))


async def stats(db: Database, guild: int, season: int, today: date, player: int) -> Stats:
    lines = {}
    for by in Measure:
        if line := await line_of(db, Ranking(guild, season, today, by), player):
            lines[by] = line
    # The median is the mean of the two middle times, which for an odd count are the same one.
    # It is a scan because a keen player has tens of thousands of solves.
    times: list[Row] = []
    await db.scan(
        times.extend,
        """SELECT level, max(solves), min(solve_time),
            (max(CASE WHEN position = (solves + 1) / 2 THEN solve_time END)
                + max(CASE WHEN position = solves / 2 + 1 THEN solve_time END)) / 2
        FROM (
            SELECT level, solve_time, count(*) OVER (PARTITION BY level) AS solves,
                row_number() OVER (PARTITION BY level ORDER BY solve_time) AS position
            FROM finds f JOIN rounds USING (game_id, number)
            WHERE f.guild_id = $1 AND player_id = $2 AND season = $3 AND won = 1 AND scoring = 1
                AND solution <> $4
        ) AS solved GROUP BY level""",
        guild,
        player,
        season,
        IMPOSSIBLE,
    )
    # So is this, for which SQLite may go through the whole season's totals.
    days: list[Row] = []
    await db.scan(
        days.extend,
        f"""SELECT period, CAST(sum(points) OVER (ORDER BY period) AS BIGINT) FROM totals
        WHERE guild_id = $1 AND player_id = $2 AND season = $3 AND period LIKE 'day %'
        ORDER BY period DESC LIMIT {CHART_DAYS}""",
        guild,
        player,
        season,
    )
    return Stats(
        lines,
        {Level(level): Times(*figures) for level, *figures in times},
        [(date.fromisoformat(key.removeprefix("day ")), total) for key, total in reversed(days)],
    )


async def season_scores(
    db: Database, guild: int, season: int, take: Callable[[Sequence[SeasonScore]], None]
) -> None:
    """Hand over everybody who scored or was rated in the season, best first, a few at a time."""
    # Grouped and not joined: with stale statistics, PostgreSQL can take minutes over such a join.
    await db.scan(
        lambda rows: take([SeasonScore(*row) for row in rows]),
        """SELECT rank() OVER (ORDER BY coalesce(max(points), 0) DESC) AS ranked, max(name),
            player_id, coalesce(max(points), 0), coalesce(max(wins), 0), max(rating),
            max(solve_time)
        FROM (
            SELECT player_id, name, CAST(NULL AS BIGINT) AS points, CAST(NULL AS BIGINT) AS wins,
                CAST(NULL AS INTEGER) AS rating, CAST(NULL AS BIGINT) AS solve_time
            FROM players WHERE guild_id = $1
            UNION ALL SELECT player_id, NULL, points, wins, NULL, NULL FROM totals
            WHERE guild_id = $1 AND season = $2 AND period = 'all'
            UNION ALL SELECT player_id, NULL, NULL, NULL, rating, NULL FROM ratings
            WHERE guild_id = $1 AND season = $2
            UNION ALL SELECT player_id, NULL, NULL, NULL, NULL, solve_time FROM best_times
            WHERE guild_id = $1 AND season = $2
        ) AS figures
        GROUP BY player_id HAVING count(name) > 0 AND count(points) + count(rating) > 0
        ORDER BY ranked, player_id""",
        guild,
        season,
    )
