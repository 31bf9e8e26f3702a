"""What an admin sees of one player, can take back, and can bar them from.

A bar outlives its player's deletion, so `bars` names a fingerprint, and that table decides. A query
cannot match a fingerprint to an id, so the boards go by a copy, `players.barred`.
"""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from bot.game.modes import MODES
from bot.game.results import Correction, Result
from bot.game.rules.answers import IMPOSSIBLE
from bot.game.state import RoundId
from bot.store import erasures
from bot.store.database import Database, Statement
from bot.store.scores import Entry

#: The reasons of the ledger entries that admins make. Any other is the name of a mode.
CORRECTION, VOID, RESET, BAR, UNBAR = "correction", "void", "reset", "bar", "unbar"
_BY_ADMINS = f"'{CORRECTION}', '{VOID}', '{RESET}', '{BAR}', '{UNBAR}'"

_THEIRS = "guild_id = $1 AND season = $2 AND player_id = $3"
_FINDS = """FROM finds f JOIN rounds r ON r.game_id = f.game_id AND r.number = f.number
    WHERE f.guild_id = $1 AND season = $2 AND player_id = $3 AND scoring = 1"""
#: SQL for the ids of the barred players of the server `$1`.
BARRED = "SELECT player_id FROM players WHERE guild_id = $1 AND barred = 1"


class PlayerSeason(NamedTuple):
    """A player in one season of one server."""

    guild: int
    season: int
    player: int


class Earned(NamedTuple):
    points: int
    wins: int
    day: date


async def results(db: Database, who: PlayerSeason, skip: int, count: int) -> list[Result]:
    """Newest first."""
    rows = await db.fetch(
        f"""SELECT f.game_id, f.number, found, channel_id, solve_time, points, won, mode, voided
        {_FINDS} ORDER BY found DESC LIMIT $4 OFFSET $5""",
        *who,
        count,
        skip,
    )
    return [
        Result(RoundId(game, number), at, channel, time, points, _is_win(won, mode), bool(voided))
        for game, number, at, channel, time, points, won, mode, voided in rows
    ]


def _is_win(won: int, mode: str) -> bool:
    return bool(won) and not MODES[mode].private


async def corrections(db: Database, who: PlayerSeason, count: int) -> list[Correction]:
    """Newest first, in any season. A reset has an entry for each day, and is given as one."""
    rows = await db.fetch(
        f"""SELECT entered, reason, sum(points), name FROM ledger l
        LEFT JOIN players p ON p.guild_id = l.guild_id AND p.player_id = l.admin_id
        WHERE l.guild_id = $1 AND l.player_id = $2 AND reason IN ({_BY_ADMINS})
        GROUP BY source, entered, reason, name ORDER BY entered DESC, source DESC LIMIT $3""",
        who.guild,
        who.player,
        count,
    )
    return [Correction(*row) for row in rows]


async def earned_by(db: Database, who: PlayerSeason, played_in: RoundId, at: int) -> Earned | None:
    """What a result that has not been voided put in the ledger."""
    rows = await db.fetch(
        f"""SELECT points, won, mode, (
            SELECT min(day) FROM ledger
            WHERE {_THEIRS} AND entered = found AND reason NOT IN ({_BY_ADMINS})
        ) {_FINDS} AND f.game_id = $4 AND f.number = $5 AND found = $6 AND voided = 0""",
        *who,
        *played_in,
        at,
    )
    if not rows:
        return None
    points, won, mode, day = rows[0]
    return Earned(points, int(_is_win(won, mode)), date.fromisoformat(day))


def void(who: PlayerSeason, played_in: RoundId, at: int) -> list[Statement]:
    """Take a find off the boards of times. The whole write is refused if it is void already."""
    in_round = f"{_THEIRS} AND game_id = $4 AND number = $5"
    return [
        Statement(
            f"""UPDATE finds SET voided = 1, timed = 0
            WHERE {in_round} AND found = $6 AND voided = 0""",
            (*who, *played_in, at),
            guard=True,
        ),
        Statement(f"DELETE FROM solves WHERE {in_round} AND solved = $6", (*who, *played_in, at)),
        Statement(f"DELETE FROM best_times WHERE {_THEIRS}", who),
        Statement(
            f"""INSERT INTO best_times (guild_id, season, player_id, solve_time)
            SELECT f.guild_id, season, player_id, min(solve_time) {_FINDS}
            AND won = 1 AND timed = 1 AND solution <> $4 GROUP BY f.guild_id, season, player_id""",
            (*who, IMPOSSIBLE),
        ),
    ]


def reset(who: PlayerSeason, entry: Entry) -> list[Statement]:
    """Take the player off every board, with a ledger entry against each day that they scored."""
    return [
        Statement(
            f"""INSERT INTO ledger
                (guild_id, season, player_id, entered, day, points, wins, reason, source, admin_id)
            SELECT guild_id, season, player_id, CAST($4 AS BIGINT), day, -sum(points), -sum(wins),
                '{RESET}', CAST($5 AS BIGINT), CAST($6 AS BIGINT)
            FROM ledger WHERE {_THEIRS} GROUP BY guild_id, season, player_id, day
            HAVING sum(points) <> 0 OR sum(wins) <> 0""",
            (*who, entry.at, entry.source, entry.admin),
        ),
        Statement(f"UPDATE finds SET voided = 1, timed = 0 WHERE {_THEIRS}", who),
        Statement(f"DELETE FROM solves WHERE {_THEIRS} AND practice = 0", who),
        *(
            Statement(f"DELETE FROM {table} WHERE {_THEIRS}", who)
            for table in ("totals", "ratings", "best_times")
        ),
        Statement(
            "UPDATE players SET streak = 0, spare = 0 WHERE guild_id = $1 AND player_id = $2",
            (who.guild, who.player),
        ),
    ]


async def voided_in(db: Database, round_: RoundId) -> set[int]:
    """The players who have had an answer of that round taken back, by a void or a reset."""
    sql = "SELECT player_id FROM finds WHERE game_id = $1 AND number = $2 AND voided = 1"
    return {player for (player,) in await db.fetch(sql, *round_)}


def set_bar(guild: int, fingerprint: str, *, barred: bool) -> Statement:
    """The whole write is refused if that is how things stand already."""
    if barred:
        sql = "INSERT INTO bars (guild_id, fingerprint) VALUES ($1, $2) ON CONFLICT DO NOTHING"
    else:
        sql = "DELETE FROM bars WHERE guild_id = $1 AND fingerprint = $2"
    return Statement(sql, (guild, fingerprint), guard=True)


def mark(guild: int, player: int, *, barred: bool) -> Statement:
    """Take the player off the boards, or put them back."""
    sql = "UPDATE players SET barred = $3 WHERE guild_id = $1 AND player_id = $2"
    return Statement(sql, (guild, player, int(barred)))


async def barred_among(db: Database, guild: int, players: Iterable[int]) -> set[int]:
    """Those of the players who are barred, even if nothing else is stored about them."""
    rows = await db.fetch("SELECT fingerprint FROM bars WHERE guild_id = $1", guild)
    if not rows:
        return set()
    barred = {fingerprint for (fingerprint,) in rows}
    theirs = await erasures.fingerprints(db, players)
    return {player for player, fingerprint in theirs.items() if fingerprint in barred}
