"""One player's data, in every server: handing it over, and deleting it."""

from bot.game.play.forgetting import knows
from bot.game.state import Place, Player
from bot.store import erasures, games, scores
from bot.store.database import Database, Statement, Value

#: The columns that a player is given, for every table with both a server and a player.
COLUMNS = {
    "finds": "guild_id season game_id number expression found solve_time points won",
    "ledger": "guild_id season entered day points wins reason source",
    "totals": "guild_id season period points wins",
    "ratings": "guild_id season mu sigma rating rounds",
    "best_times": "guild_id season solve_time",
    "party_members": "guild_id game_id team",
    "owed_marks": "guild_id channel_id message_id",
    "players": "guild_id name streak last_daily",
}
#: The same for the tables that know a player by their fingerprint.
_AFTER_DELETION = {"erasures": "erased_at", "erased_dailies": "guild_id number"}
#: The big tables are indexed by server first, and `players` says which servers to look in.
_THEIRS = "player_id = $1 AND guild_id IN (SELECT guild_id FROM players WHERE player_id = $1)"


async def data_of(db: Database, player: int) -> dict[str, list[dict[str, object]]]:
    data = {table: await _rows(db, table, COLUMNS[table], _THEIRS, player) for table in COLUMNS}
    data["looks"] = await _rows(db, "looks", "dice target seen", "player_id = $1", player)
    data["games"] = [{"place_id": place.id} for place in await places_naming(db, player)]
    if fingerprint := await erasures.fingerprint(db, player):
        for table, names in _AFTER_DELETION.items():
            if rows := await _rows(db, table, names, "fingerprint = $1", fingerprint):
                data[table] = rows
    return data


async def _rows(
    db: Database, table: str, names: str, where: str, value: Value
) -> list[dict[str, object]]:
    columns = names.split()
    rows = await db.fetch(f"SELECT {', '.join(columns)} FROM {table} WHERE {where}", value)
    return [dict(zip(columns, row, strict=True)) for row in rows]


async def places_naming(db: Database, player: int) -> list[Place]:
    """The places whose latest game knows the player, or may do but cannot be read."""
    # The search is only for the id's digits, which can also be part of another id or of a name.
    # So each game that it finds is checked.
    candidates = await games.containing(db, str(player))
    return [place for place, game in candidates.items() if game is None or knows(game, player)]


async def guilds_of(db: Database, player: int) -> list[int]:
    """The servers in which the player has scores."""
    sql = "SELECT guild_id FROM players WHERE player_id = $1 ORDER BY guild_id"
    return [guild for (guild,) in await db.fetch(sql, player)]


def erase(guild: int, player: int) -> list[Statement]:
    """Delete the player's scores in one server.

    It begins as every write of a score does, by locking their row of `players`. So on PostgreSQL
    a point that lands meanwhile is either deleted whole, or stored whole afterwards.
    """
    deletions = (
        Statement(f"DELETE FROM {table} WHERE guild_id = $1 AND player_id = $2", (guild, player))
        for table in COLUMNS
    )
    return [scores.lock_player(guild, Player(player, "")), *deletions]
