"""Facts about this copy of the bot, rather than about any server."""

from bot.service.games import Games
from bot.store import meta
from bot.store.database import StoreError


async def database_answers(games: Games) -> bool:
    try:
        await games.db.check()
    except StoreError:
        return False
    return True


async def registered_commands(games: Games, where: str) -> str | None:
    """The digest of the commands that Discord was last given for `where`."""
    return await meta.get(games.db, f"commands of {where}")


async def note_registered_commands(games: Games, where: str, digest: str) -> None:
    await games.db.write([meta.put(f"commands of {where}", digest)])
