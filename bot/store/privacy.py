"""One player's data, in every server: handing it over, and deleting it. `tables` says where."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TypeAlias

from bot.game.classwork import work_in
from bot.game.rules.forgetting import knows
from bot.game.state import Phase, Place, Player
from bot.store import erasures, games, scores, tables
from bot.store.damage import SELECT_GAMES, GameRow
from bot.store.database import Database, Row, Statement, Value
from bot.store.tables import GAMES, TABLES, Table, Whose

#: A function that is given a table's name and some of a player's rows in it.
TakeData: TypeAlias = Callable[[str, Sequence[dict[str, object]]], None]

#: The big tables are indexed by server first, and `players` says which servers to look in.
_IN_THEIR_SERVERS = "guild_id IN (SELECT guild_id FROM players WHERE player_id = $1)"
#: A row that mentions a player holds other players' data too, so only these are handed over.
_WHERE_IT_IS = ("guild_id", "place_id", "channel_id")
_MENTIONING = [table for table in TABLES if table.mentions and table is not GAMES]


async def data_of(db: Database, player: int, take: TakeData) -> None:
    """Hand over the player's rows, a few at a time and table by table."""
    columns = await asyncio.to_thread(tables.columns)

    def theirs(table: Table) -> list[str]:
        left_out = ("player_id", "fingerprint", *table.withheld)
        return [name for name in columns[table.name] if name not in left_out]

    async def read(title: str, names: Sequence[str], source: str, who: Value = player) -> None:
        def name_columns(rows: Sequence[Row]) -> None:
            take(title, [dict(zip(names, row, strict=True)) for row in rows])

        await db.scan(name_columns, f"SELECT {', '.join(names)} FROM {source}", who)

    for table in tables.holding(Whose.PLAYER):
        take(table.name, [])  # These tables are listed even if the player has no rows in them.
        servers = f" AND {_IN_THEIR_SERVERS}" if Whose.SERVER in table.whose else ""
        await read(table.name, theirs(table), f"{table.name} WHERE player_id = $1{servers}")
    # What they did as an admin, without naming the players to whom they did it.
    as_admin = f"ledger WHERE admin_id = $1 AND {_IN_THEIR_SERVERS}"
    await read("entries_made_as_admin", ["guild_id", "entered", "points", "reason"], as_admin)
    take(GAMES.name, [await _in_game(db, at, player) for at in await places_naming(db, player)])
    for table in _MENTIONING:
        names = [name for name in _WHERE_IT_IS if name in columns[table.name]]
        await read(table.name, names, f"{table.name} WHERE {table.mentions}")
    if fingerprint := await erasures.fingerprint(db, player):
        for table in tables.holding(Whose.FINGERPRINT):
            source = f"{table.name} WHERE fingerprint = $1"
            await read(table.name, theirs(table), source, fingerprint)


async def _in_game(db: Database, place: Place, player: int) -> dict[str, object]:
    """Where the game is, with any hints and mistakes that have yet to reach `pupil_work`."""
    game = (await games.load(db, place)).game
    if not (game and game.mode.has_report and game.phase is Phase.OPEN):
        return {"place_id": place.id}
    work = work_in(game, player)
    return {"place_id": place.id, "hints": work.hints, "mistakes": " ".join(work.mistakes)}


async def places_naming(db: Database, player: int) -> list[Place]:
    """The places whose latest game knows the player, or may do but is damaged."""
    rows: list[Row] = []
    await db.scan(rows.extend, f"{SELECT_GAMES} WHERE {GAMES.mentions}", player)
    # The search is only for the id's digits, which can also be part of another id or of a name.
    # So each game that it finds is checked.
    places = []
    for row in (GameRow(*columns) for columns in rows):
        try:
            if knows(row.read(), player):
                places.append(row.place)
        except ValueError:
            places.append(row.place)
        await asyncio.sleep(0)  # There may be hundreds, and other servers must not wait for them.
    return places


def erase_outside_servers(player: int) -> list[Statement]:
    return [
        Statement(f"DELETE FROM {table.name} WHERE player_id = $1", (player,))
        for table in tables.holding(Whose.PLAYER)
        if Whose.SERVER not in table.whose
    ]


def erase_mentions(player: int) -> list[Statement]:
    """Delete the shared rows that the player cannot be edited out of, such as a damaged game."""
    return [
        Statement(f"DELETE FROM {table.name} WHERE {table.mentions}", (player,))
        for table in _MENTIONING
    ]


async def guilds_of(db: Database, player: int) -> list[int]:
    """The servers in which the player has scores."""
    sql = "SELECT guild_id FROM players WHERE player_id = $1 ORDER BY guild_id"
    return [guild for (guild,) in await db.fetch(sql, player)]


async def erase_history(db: Database, guild: int, player: int) -> None:
    """Delete the bulk of the player's rows in one server, so that `erase` is a short write."""
    for table in tables.holding(Whose.MEMBER):
        # Their row of `players` stays until `erase`, so that a deletion cut short finds the rest.
        if table.key and table.name != "players":
            piece = tables.delete_some(table, "guild_id = $1 AND player_id = $2", guild, player)
            await tables.write_until_refused(db, [_lock(guild, player), piece])


def erase(guild: int, player: int) -> list[Statement]:
    """Delete the player's scores in one server."""
    theirs = "guild_id = $1 AND player_id = $2"
    deletions = (
        Statement(f"DELETE FROM {table.name} WHERE {theirs}", (guild, player))
        for table in tables.holding(Whose.MEMBER)
    )
    unsigned = "UPDATE ledger SET admin_id = NULL WHERE guild_id = $1 AND admin_id = $2"
    return [_lock(guild, player), *deletions, Statement(unsigned, (guild, player))]


def _lock(guild: int, player: int) -> Statement:
    """A deletion begins as every write of a score does, by locking the player's row of `players`.

    PostgreSQL runs writes side by side. With the lock, a point that lands meanwhile is either
    deleted whole or stored whole afterwards, and the two writes cannot deadlock.
    """
    return scores.lock_player(guild, Player(player, ""))
