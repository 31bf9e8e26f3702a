"""The ✅ marks that have been earned and not yet given, so that a restart loses none."""

from collections.abc import Iterable

from bot.game.reports import OwedMark
from bot.game.state import Find, Game
from bot.store.database import Database, Statement


def owe(game: Game, find: Find) -> Statement:
    """Does nothing if the message is owed one already: it can score again after an edit."""
    return Statement(
        """INSERT INTO owed_marks (message_id, channel_id, guild_id, player_id)
        VALUES ($1, $2, $3, $4) ON CONFLICT (message_id) DO NOTHING""",
        (find.source, game.channel, game.guild, find.player),
    )


def settle(messages: Iterable[int]) -> list[Statement]:
    sql = "DELETE FROM owed_marks WHERE message_id = $1"
    return [Statement(sql, (message,)) for message in messages]


async def owed(db: Database) -> list[OwedMark]:
    sql = "SELECT guild_id, channel_id, message_id FROM owed_marks ORDER BY message_id"
    return [OwedMark(*row) for row in await db.fetch(sql)]
