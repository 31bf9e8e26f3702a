"""One player's data, in every server: handing it over, and deleting it."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TypeAlias

from bot.game.play.forgetting import knows
from bot.game.state import Place, Player
from bot.store import erasures, pieces
from bot.store.database import Database, Row, Statement, Value
from bot.store.play.damage import SELECT_GAMES, STATE, GameRow
from bot.store.scoring import scores

#: A function that is given a table's name and some of a player's rows in it.
TakeData: TypeAlias = Callable[[str, Sequence[dict[str, object]]], None]

#: The columns that a player is given, for every table with both a server and a player.
COLUMNS = {
    "finds": "guild_id season game_id number expression found solve_time points won timed voided "
    "shared solo withheld",
    "ledger": "guild_id season entered day points wins reason source",
    "totals": "guild_id season period points wins",
    "ratings": "guild_id season mu sigma rating rounds",
    "best_times": "guild_id season solve_time",
    "solves": "guild_id season game_id number practice level solved solve_time aided",
    "champions": "guild_id role_id",
    "party_members": "guild_id game_id team",
    "owed_marks": "guild_id channel_id message_id",
    "players": "guild_id name streak last_daily best_streak spare spared",
}
#: The same for the tables that know a player by their fingerprint.
_BY_FINGERPRINT = {"erasures": "erased_at", "erased_dailies": "guild_id number", "bars": "guild_id"}
#: The same for those that know a player but no server.
_EVERYWHERE = {"looks": "dice target seen", "learners": "level run recent"}
#: The big tables are indexed by server first, and `players` says which servers to look in.
_IN_THEIR_SERVERS = "guild_id IN (SELECT guild_id FROM players WHERE player_id = $1)"
#: The games that may know a player. A damaged one can have lost its owner's id from its state.
_MENTIONS = f"owner = $1 OR {STATE} LIKE $2"
#: The tables in which one player can have a great many rows.
_HISTORY = ("finds", "ledger", "solves", "party_members")


async def data_of(db: Database, player: int, take: TakeData) -> None:
    """Hand over the player's rows, a few at a time and table by table."""

    async def read(table: str, names: str, where: str, *args: Value, title: str = "") -> None:
        columns = names.split()

        def name_columns(rows: Sequence[Row]) -> None:
            take(title or table, [dict(zip(columns, row, strict=True)) for row in rows])

        sql = f"SELECT {', '.join(columns)} FROM {table} WHERE {where}"
        await db.scan(name_columns, sql, *args)

    for table, names in COLUMNS.items():
        take(table, [])  # These tables are listed even if the player has no rows in them.
        await read(table, names, f"player_id = $1 AND {_IN_THEIR_SERVERS}", player)
    for table, names in _EVERYWHERE.items():
        take(table, [])
        await read(table, names, "player_id = $1", player)
    # What they did as an admin, without naming the players to whom they did it.
    as_admin = f"admin_id = $1 AND {_IN_THEIR_SERVERS}"
    names = "guild_id entered points reason"
    await read("ledger", names, as_admin, player, title="entries_made_as_admin")
    # A game also holds other players' data, so only where it is gets handed over.
    take("games", [{"place_id": place.id} for place in await places_naming(db, player)])
    await read("damaged_games", "guild_id place_id", _MENTIONS, player, f"%{player}%")
    if fingerprint := await erasures.fingerprint(db, player):
        for table, names in _BY_FINGERPRINT.items():
            await read(table, names, "fingerprint = $1", fingerprint)


async def places_naming(db: Database, player: int) -> list[Place]:
    """The places whose latest game knows the player, or may do but is damaged."""
    rows: list[Row] = []
    await db.scan(rows.extend, f"{SELECT_GAMES} WHERE {_MENTIONS}", player, f"%{player}%")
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
        Statement(f"DELETE FROM {table} WHERE player_id = $1", (player,)) for table in _EVERYWHERE
    ]


def erase_damaged(player: int) -> Statement:
    """A game that has been set aside cannot be edited, so it goes whole."""
    return Statement(f"DELETE FROM damaged_games WHERE {_MENTIONS}", (player, f"%{player}%"))


async def guilds_of(db: Database, player: int) -> list[int]:
    """The servers in which the player has scores."""
    sql = "SELECT guild_id FROM players WHERE player_id = $1 ORDER BY guild_id"
    return [guild for (guild,) in await db.fetch(sql, player)]


async def erase_history(db: Database, guild: int, player: int) -> None:
    """Delete the bulk of the player's rows in one server, so that `erase` is a short write."""
    for table in _HISTORY:
        piece = pieces.piece(table, "guild_id = $1 AND player_id = $2", guild, player)
        await pieces.repeat(db, [piece])


def erase(guild: int, player: int) -> list[Statement]:
    """Delete the player's scores in one server.

    It begins as every write of a score does, by locking their row of `players`. So on PostgreSQL
    a point that lands meanwhile is either deleted whole, or stored whole afterwards.
    """
    deletions = (
        Statement(f"DELETE FROM {table} WHERE guild_id = $1 AND player_id = $2", (guild, player))
        for table in COLUMNS
    )
    unsigned = "UPDATE ledger SET admin_id = NULL WHERE guild_id = $1 AND admin_id = $2"
    return [
        scores.lock_player(guild, Player(player, "")),
        *deletions,
        Statement(unsigned, (guild, player)),
    ]
