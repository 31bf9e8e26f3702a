"""Deleting many rows a few at a time, so that no other write waits long for the database."""

import asyncio
import math
from time import monotonic

from bot.store.database import Conflict, Database, Statement, Value

ROWS = 250
#: For each table that can grow large, columns by which an index finds one row, or very few.
KEYS = {
    "games": "place_id, owner, slot",
    "rounds": "game_id, number",
    "finds": "game_id, number, player_id, solution",
    "ledger": "guild_id, player_id, entered",
    "totals": "guild_id, player_id, season, period",
    "ratings": "guild_id, player_id, season",
    "best_times": "guild_id, player_id, season",
    "solves": "game_id, number, player_id",
    "party_members": "game_id, player_id",
    "dailies": "guild_id, number",
    "players": "guild_id, player_id",
}


def piece(table: str, where: str, *args: Value) -> Statement:
    """Delete some of the rows that match. Its write is refused if there are none."""
    # Neither database can be relied on to take a LIMIT on DELETE itself.
    some = f"SELECT {KEYS[table]} FROM {table} WHERE {where} LIMIT {ROWS}"
    return Statement(f"DELETE FROM {table} WHERE ({KEYS[table]}) IN ({some})", args, guard=True)


async def repeat(db: Database, statements: list[Statement], deadline: float = math.inf) -> bool:
    """Write the statements until refused. False if `monotonic` reaches `deadline` first."""
    while (began := monotonic()) < deadline:
        try:
            await db.write(statements)
        except Conflict:
            return True
        # Leave the database to others for half of the time. The busier it is, the longer the rest.
        await asyncio.sleep(monotonic() - began)
    return False
