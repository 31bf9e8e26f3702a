"""Facts about this copy of the bot, rather than about any server."""

from bot.service.engine.games import Games
from bot.store.database import StoreError


async def database_answers(games: Games) -> bool:
    try:
        await games.db.check()
    except StoreError:
        return False
    return True
