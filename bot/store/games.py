"""Games, and the rounds, finds and members that they leave behind."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from bot.game.events import Scored
from bot.game.modes import MODES
from bot.game.results import AskedPuzzle, PartyResult, Solver
from bot.game.standings import team_of
from bot.game.state import Find, Game, Place, RoundId
from bot.store import codec, damage, scores
from bot.store.damage import SELECT_GAMES, GameRow
from bot.store.database import Database, Row, Statement, StoreError, insert
from solver import Puzzle, Rules

log = logging.getLogger(__name__)

_AT_PLACE = "place_id = $1 AND owner = $2 AND slot = $3"


class Stored(NamedTuple):
    """A place's latest game. Version 0 means that there is no row."""

    game: Game | None
    version: int


async def load(db: Database, place: Place) -> Stored:
    """A damaged game is set aside, which leaves the place empty."""
    rows = await db.fetch(f"{SELECT_GAMES} WHERE {_AT_PLACE}", *place)
    return await _stored(db, GameRow(*rows[0])) if rows else Stored(None, 0)


async def recent(db: Database, ended_since: int) -> list[Stored]:
    """The games that are running, or have only just ended. Damaged ones are set aside."""
    found = []
    for row in await db.fetch(f"{SELECT_GAMES} WHERE ended IS NULL OR ended >= $1", ended_since):
        try:
            found.append(await _stored(db, GameRow(*row)))
        except StoreError as error:
            # The other games must still resume. The next use of this place tries again.
            log.error("The game in %s is damaged, and could not be set aside: %s", row[0], error)
    return [stored for stored in found if stored.game]


async def _stored(db: Database, row: GameRow) -> Stored:
    try:
        return Stored(row.read(), row.version)
    except ValueError as error:
        reason = str(error)
    await damage.set_aside(db, row, reason)
    return Stored(None, 0)


def save(game: Game, version: int) -> Statement:
    """Write over `version`. The whole write is refused if that has been replaced or deleted."""
    ended = game.finished_at
    if version:
        sql = f"""UPDATE games SET guild_id = $4, version = $5, ended = $6, format = $7,
            state = $8 WHERE {_AT_PLACE} AND version + 1 = $5"""
    else:
        sql = """INSERT INTO games (place_id, owner, slot, guild_id, version, ended, format, state)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
            ON CONFLICT (place_id, owner, slot) DO NOTHING"""
    values = (*game.place, game.guild, version + 1, ended, codec.FORMAT, codec.encode(game))
    return Statement(sql, values, guard=True)


def delete(place: Place) -> Statement:
    return Statement(f"DELETE FROM games WHERE {_AT_PLACE}", place)


def delete_rounds(guild: int, channel: int) -> Statement:
    sql = "DELETE FROM rounds WHERE guild_id = $1 AND daily = 0 AND channel_id = $2"
    return Statement(sql, (guild, channel))


def add_round(game: Game) -> Statement:
    deal = game.round.deal
    return insert(
        "rounds",
        game_id=game.id,
        number=game.round.number,
        guild_id=game.guild,
        channel_id=game.channel,
        mode=game.mode.name,
        daily=game.daily,
        dice=dice_column(deal.puzzle),
        target=deal.puzzle.target,
        fractions=int(deal.rules.fractions),
        negatives=int(deal.rules.negatives),
        level=deal.level.value,
        scoring=int(deal.for_points),
        started=game.round.started,
    )


def add_find(scored: Scored, season: int) -> Statement:
    game, find, round_ = scored.game, scored.find, scored.game.round
    points = scored.earned if round_.deal.for_points else 0
    return insert(
        "finds",
        game_id=game.id,
        number=round_.number,
        player_id=find.player,
        solution=find.key,
        guild_id=game.guild,
        season=season,
        expression=find.expression,
        found=find.at,
        solve_time=round_.time_of(find),
        points=points,
        won=int(find.won),
        timed=int(scored.timed),
        solo=points if scored.solo else 0,
        withheld=scored.withheld,
        daily=game.daily,
    )


_ROUND = "SELECT game_id, number, dice, target, fractions, negatives FROM rounds"


async def past_round(db: Database, guild: int, round_: RoundId) -> AskedPuzzle | None:
    where = "WHERE game_id = $1 AND number = $2 AND guild_id = $3"
    return _asked_puzzle(await db.fetch(f"{_ROUND} {where}", *round_, guild))


async def latest_round(db: Database, guild: int, channel: int) -> AskedPuzzle | None:
    """The channel's latest public round. `daily = 0` is there for the index."""
    public = ", ".join(f"'{mode.name}'" for mode in MODES.values() if not mode.private)
    where = f"WHERE guild_id = $1 AND daily = 0 AND channel_id = $2 AND mode IN ({public})"
    order = "ORDER BY started DESC, game_id DESC, number DESC LIMIT 1"
    return _asked_puzzle(await db.fetch(f"{_ROUND} {where} {order}", guild, channel))


def _asked_puzzle(rows: Sequence[Row]) -> AskedPuzzle | None:
    if not rows:
        return None
    game, number, *columns = rows[0]
    puzzle, rules = read_puzzle(columns)
    return AskedPuzzle(puzzle, rules, RoundId(game, number))


async def finders(db: Database, round_: RoundId) -> dict[str, list[str]]:
    """For each solution that was found in the round, the names of those who scored with it."""
    rows = await db.fetch(
        """SELECT solution, name FROM finds JOIN players USING (guild_id, player_id)
        WHERE game_id = $1 AND number = $2 ORDER BY found""",
        round_.game,
        round_.number,
    )
    names: dict[str, list[str]] = {}
    for solution, name in rows:
        names.setdefault(solution, []).append(name)
    return names


def puzzle_columns(puzzle: Puzzle, rules: Rules) -> tuple[str, int, int, int]:
    """Values for the columns dice, target, fractions and negatives."""
    return dice_column(puzzle), puzzle.target, int(rules.fractions), int(rules.negatives)


def dice_column(puzzle: Puzzle) -> str:
    return " ".join(map(str, puzzle.dice))


def read_puzzle(columns: Row) -> tuple[Puzzle, Rules]:
    dice, target, fractions, negatives = columns
    return Puzzle(tuple(map(int, dice.split())), target), Rules(bool(fractions), bool(negatives))


def add_members(game: Game) -> list[Statement]:
    sql = "INSERT INTO party_members (game_id, player_id, guild_id, team) VALUES ($1, $2, $3, $4)"
    statements = []
    for player in game.members:
        statements.append(scores.lock_player(game.guild, game.player(player)))
        statements.append(Statement(sql, (game.id, player, game.guild, team_of(game, player))))
    return statements


def settle_find(game: Game, find: Find) -> Statement:
    """Add to a stored find what it gained when its round ended."""
    return Statement(
        """UPDATE finds SET points = points + $4, won = $5
        WHERE game_id = $1 AND number = $2 AND player_id = $3""",
        (*game.round_id, find.player, len(find.bonuses), int(find.won)),
    )


async def solvers(db: Database, guild: int, round_: RoundId) -> list[Solver]:
    """Fastest first, and without any who are barred."""
    rows = await db.fetch(
        """SELECT name, solve_time, expression, points
        FROM finds JOIN players USING (guild_id, player_id)
        WHERE game_id = $1 AND number = $2 AND guild_id = $3 AND barred = 0
        ORDER BY found, player_id""",
        *round_,
        guild,
    )
    return [Solver(*row) for row in rows]


async def party_results(db: Database, guild: int, game: int) -> list[PartyResult]:
    """Most points first, and without any who are barred."""
    rows = await db.fetch(
        """SELECT name, team, coalesce(sum(points), 0) AS earned, count(points) AS solved
        FROM party_members m
        JOIN players p ON p.guild_id = m.guild_id AND p.player_id = m.player_id
        LEFT JOIN finds f ON f.game_id = m.game_id AND f.player_id = m.player_id
        WHERE m.game_id = $1 AND m.guild_id = $2 AND barred = 0
        GROUP BY m.player_id, name, team ORDER BY earned DESC, solved DESC, m.player_id""",
        game,
        guild,
    )
    return [PartyResult(*row) for row in rows]
