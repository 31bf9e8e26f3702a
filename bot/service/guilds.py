"""A server's settings, seasons and corrections, and the end of its data."""

from collections.abc import Callable, Container
from typing import Any

from bot.game.settings import GuildSettings
from bot.game.state import Player
from bot.service.turns import Turns
from bot.store import dailies, guilds, scores
from bot.store.database import Database, Statement

#: How long a server's data outlives the bot's removal from it.
KEPT_AFTER_LEAVING = 30 * 24 * 3_600_000
_CACHED = 20_000


class Guilds:
    """Only the process that serves a guild changes its settings, so they can be cached."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._cache: dict[int, GuildSettings] = {}
        self._turns = Turns()

    async def settings(self, guild: int) -> GuildSettings:
        if (settings := self._cache.get(guild)) is None:
            # In turn with changes, or a slow read could put back what one has just replaced.
            async with self._turns.at(guild):
                settings = await guilds.settings(self._db, guild) or GuildSettings()
                if len(self._cache) >= _CACHED:
                    del self._cache[next(iter(self._cache))]
                self._cache[guild] = settings
        return settings

    def known(self, guild: int) -> GuildSettings:
        """The settings as last read, or the defaults: for when the database is failing."""
        return self._cache.get(guild) or GuildSettings()

    async def change(self, guild: int, **changes: Any) -> GuildSettings:
        """Set some fields of `GuildSettings`, and return them all."""
        if changes:
            statements = [guilds.add(guild), guilds.change(guild, changes)]
            await self._write(guild, [*statements, dailies.set_due_if_played(guild)])
        return await self.settings(guild)

    async def correct(
        self, guild: int, player: Player, points: int, *, at: int, source: int
    ) -> None:
        entry = scores.Entry(player.id, at, points, 0, "correction", source)
        entered = scores.enter(guild, await self.settings(guild), entry)
        await self._db.write([guilds.add(guild), scores.set_name(guild, player), *entered])

    async def note_presence(
        self, present: Container[int], concerns: Callable[[int], bool], now: int
    ) -> None:
        """Catch up with removals and returns that happened while the bot was not listening."""
        statements = [
            guilds.set_left(guild, None if guild in present else now)
            for guild, left_at in (await guilds.departures(self._db)).items()
            if concerns(guild) and (guild in present) != (left_at is None)
        ]
        if statements:
            await self._db.write(statements)

    async def erase_departed(self, concerns: Callable[[int], bool], now: int) -> list[int]:
        """Delete the data of servers that removed the bot long enough ago, and name them."""
        gone = await guilds.left_before(self._db, now - KEPT_AFTER_LEAVING)
        erased = list(filter(concerns, gone))
        for guild in erased:
            await self._write(guild, guilds.erase(guild))
        return erased

    async def _write(self, guild: int, statements: list[Statement]) -> None:
        async with self._turns.at(guild):
            try:
                await self._db.write(statements)
            finally:
                self._cache.pop(guild, None)
