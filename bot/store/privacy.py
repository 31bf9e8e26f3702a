"""One player's data, in every server: handing it over, and deleting it."""

from bot.game.play.forgetting import knows
from bot.game.state import Place
from bot.store import games
from bot.store.database import Database, Statement

#: The columns that a player is given, for every table with a `player_id`. `players` comes last,
#: because the others are searched by way of it.
COLUMNS = {
    "finds": "guild_id season game_id number expression found solve_time points won",
    "ledger": "guild_id season entered day points wins reason source",
    "totals": "guild_id season period points wins",
    "ratings": "guild_id season mu sigma rating rounds",
    "best_times": "guild_id season solve_time",
    "players": "guild_id name streak last_daily",
}
_THEIRS = "player_id = $1 AND guild_id IN (SELECT guild_id FROM players WHERE player_id = $1)"


async def data_of(db: Database, player: int) -> dict[str, list[dict[str, object]]]:
    data = {}
    for table, names in COLUMNS.items():
        columns = names.split()
        rows = await db.fetch(f"SELECT {', '.join(columns)} FROM {table} WHERE {_THEIRS}", player)
        data[table] = [dict(zip(columns, row, strict=True)) for row in rows]
    data["games"] = [{"place_id": place.id} for place in await places_naming(db, player)]
    return data


async def places_naming(db: Database, player: int) -> list[Place]:
    """The places whose latest game knows the player, or may do but cannot be read."""
    # The same digits can be part of a stranger's id or name.
    candidates = await games.containing(db, str(player))
    return [place for place, game in candidates.items() if game is None or knows(game, player)]


def erase(player: int) -> list[Statement]:
    return [Statement(f"DELETE FROM {table} WHERE {_THEIRS}", (player,)) for table in COLUMNS]
