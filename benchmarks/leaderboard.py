"""How long a leaderboard takes, with the rank of an asker who is last of 10,000 players.

    python -m benchmarks.leaderboard [--only sqlite|postgres]

Two servers' worth of history, of 1,000,000 and of 10,000,000 ledger rows, go into a database
each, which takes minutes and gigabytes of temporary disk. The two are asked in turn, so that a
busy machine slows both alike.
"""

import argparse
import asyncio
import statistics
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from datetime import date, timedelta

from bot.game.results import Period, Ranking
from bot.game.settings import GuildSettings
from bot.game.state import Player
from bot.store import boards, scores
from bot.store.database import Database, Statement
from bot.store.drivers.connect import open_database
from tests.support import postgres

PLAYERS, ROWS = 10_000, 1_000_000
TARGET_MS, TARGET_RATIO = 5, 2
GUILD = 1 << 60
ASKER = Player(PLAYERS, "Newcomer")
TODAY = date(2025, 12, 31)
DAYS, FINDS_A_DAY, PLAYERS_A_WRITE, SAMPLES = 365, 10, 100, 300

#: Each player scores on some days of the year, ten times a day. The asker has not begun.
VISITS = f"""INSERT INTO visits
    SELECT player_id, day, week, month, 1 + (player_id * 31 + n * n) % 5
    FROM players, calendar
    WHERE player_id > $1 AND player_id <= $2 AND player_id <> {ASKER.id}
        AND (n + player_id) % {DAYS} < $3"""
LEDGER = f"""INSERT INTO ledger
    SELECT {GUILD}, 1, player_id, 0, substr(visits.day, 5), points, 1, 'roll', 0, NULL
    FROM visits CROSS JOIN (SELECT n FROM calendar WHERE n < {FINDS_A_DAY}) AS repeats"""
_PERIODS = " UNION ALL ".join(
    f"SELECT player_id, {period} AS period, points FROM visits"
    for period in ("day", "week", "month", "'all'")
)
TOTALS = f"""INSERT INTO totals
    SELECT {GUILD}, player_id, 1, period, sum(points) * {FINDS_A_DAY},
        count(*) * {FINDS_A_DAY}
    FROM ({_PERIODS}) AS entries GROUP BY player_id, period ORDER BY player_id"""


async def fill(db: Database, rows: int) -> None:
    """In bulk, what `scores.enter` would have written one point at a time."""
    periods = "day TEXT, week TEXT, month TEXT"
    statements = [
        Statement(f"CREATE TABLE calendar (n INTEGER, {periods})"),
        Statement(f"CREATE TABLE visits (player_id BIGINT, {periods}, points INTEGER)"),
        *(scores.set_name(GUILD, Player(n, f"Player {n}")) for n in range(1, PLAYERS)),
    ]
    for n in range(DAYS):
        day = TODAY - timedelta(days=n)
        keys = (period.key(day) for period in (Period.TODAY, Period.WEEK, Period.MONTH))
        statements.append(Statement("INSERT INTO calendar VALUES ($1, $2, $3, $4)", (n, *keys)))
    for start in range(0, len(statements), 1_000):
        await db.write(statements[start : start + 1_000])

    days_played = rows // PLAYERS // FINDS_A_DAY
    for first in range(0, PLAYERS, PLAYERS_A_WRITE):
        visits = Statement(VISITS, (first, first + PLAYERS_A_WRITE, days_played))
        await db.write([visits, *map(Statement, (LEDGER, TOTALS, "DELETE FROM visits"))])
    entry = scores.Entry(ASKER.id, GuildSettings().end_of(TODAY) - 1, 1, 0, "roll", 0)
    await db.write([scores.set_name(GUILD, ASKER), *scores.enter(GUILD, GuildSettings(), entry)])


async def milliseconds(db: Database) -> float:
    began = time.perf_counter()
    board = await boards.board(db, Ranking(GUILD, 1, TODAY), ASKER.id)
    took = time.perf_counter() - began
    assert board.own is not None and board.own.rank == PLAYERS and len(board.lines) == boards.PAGE
    return took * 1000


async def measure(name: str, urls: list[str]) -> bool:
    async with AsyncExitStack() as stack:
        databases = []
        for url, rows in zip(urls, (ROWS, 10 * ROWS), strict=True):
            db = await open_database(url)
            stack.push_async_callback(db.close)
            await fill(db, rows)
            if name == "PostgreSQL":
                # What autovacuum would have done in the year that the rows took to arrive.
                await db.fetch("VACUUM ANALYZE totals, players")
            databases.append(db)
        samples = [[await milliseconds(db) for db in databases] for _ in range(SAMPLES)]
    small, large = map(statistics.median, zip(*samples, strict=True))
    print(
        f"{name:10} {small:.2f} ms with {ROWS:,} rows, {large:.2f} ms with ten times as many "
        f"({large / small:.2f} ×), medians of {SAMPLES}",
        flush=True,
    )
    return small < TARGET_MS and large <= TARGET_RATIO * small


def main() -> None:
    parser = argparse.ArgumentParser(description="Time a leaderboard over a long history.")
    parser.add_argument("--only", choices=("sqlite", "postgres"))
    only, met = parser.parse_args().only, True
    if only != "postgres":
        with tempfile.TemporaryDirectory() as folder:
            urls = [f"sqlite:///{folder}/{size}.db" for size in ("small", "large")]
            met &= asyncio.run(measure("SQLite", urls))
    if only == "postgres" or (only is None and postgres.find_binaries()):
        with postgres.PostgresServer() as server:
            urls = [postgres.create_database(server.url) for _ in range(2)]
            met &= asyncio.run(measure("PostgreSQL", urls))
    if not met:
        sys.exit(f"Missed: under {TARGET_MS} ms, and at most {TARGET_RATIO} × that.")


if __name__ == "__main__":
    main()
