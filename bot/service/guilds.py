"""A server's settings, its current season, and the end of its data."""

from collections.abc import AsyncIterator, Callable, Container
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from time import monotonic
from typing import Any

from bot.game.results import Ceremony
from bot.game.settings import STORED, GuildSettings, Seasons
from bot.recent import Recent
from bot.service.engine.turns import Turns
from bot.store import dailies, guilds, seasons
from bot.store.database import Conflict, Database, Statement
from bot.store.guilds import add as add_guild

#: How long a server's data outlives the bot's removal from it.
KEPT_AFTER_LEAVING = 30 * 24 * 3_600_000
#: Seconds that one call of `erase_departed` may take, since its caller has other work too.
ERASING_AT_A_TIME = 10.0
#: The most servers whose settings are kept in memory.
_CACHED = 20_000


class Guilds:
    """Only the process that serves a guild changes its settings, so they can be cached."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._cache: Recent[int, GuildSettings] = Recent(_CACHED)
        self._turns = Turns()

    async def settings(self, guild: int) -> GuildSettings:
        """The server's settings, from memory if possible.

        A server can take the bot back when its data is half erased. Every use case asks for the
        settings before it writes, so this is where the erasure is finished, for a fresh start.
        """
        if (settings := self._cache.get(guild)) is None:
            # Read in turn with changes. Otherwise a slow read could finish after a change, and
            # cache the settings from before it.
            async with self._turns.at(guild):
                settings = await self._read(guild)
        return settings

    async def _read(self, guild: int) -> GuildSettings:
        """Call this in the server's turn."""
        while (settings := await guilds.settings(self._db, guild)) is None:
            await guilds.erase(self._db, guild)
        self._cache[guild] = settings
        return settings

    @asynccontextmanager
    async def changing(self, guild: int) -> AsyncIterator[GuildSettings]:
        """For a write that changes what `settings` returns. It gives them as they stand.

        Nothing else changes them during the block, so what it writes can safely depend on them.
        The block must not itself call `settings`, which may wait for it.
        """
        async with self._turns.at(guild):
            try:
                yield self._cache.get(guild) or await self._read(guild)
            finally:
                self._cache.pop(guild, None)

    def known(self, guild: int) -> GuildSettings:
        """The settings as last read, or the defaults: for when the database is failing."""
        return self._cache.get(guild) or GuildSettings()

    async def change(self, guild: int, now: int, **changes: Any) -> GuildSettings:
        """Set some settings, by name, and return them all. One out of bounds is a ValueError."""
        for name, value in changes.items():
            if not STORED[name].allows(value):
                raise ValueError(f"{name} cannot be {value}")
        if not changes:
            return await self.settings(guild)
        async with self.changing(guild) as old:
            statements = [
                guilds.add(guild),
                *guilds.change(guild, changes),
                *await self._move_calendar(guild, old, replace(old, **changes), now),
                # A new hour, channel or time zone applies to the day's card at once.
                dailies.set_due_if_played(guild, 0),
            ]
            await self._db.write(statements)
        return await self.settings(guild)

    async def _move_calendar(
        self, guild: int, old: GuildSettings, new: GuildSettings, now: int
    ) -> list[Statement]:
        """A new time zone must bring neither an extra daily puzzle nor an extra end of a month."""
        season_due = None
        if new.seasons is Seasons.MONTHLY and old.season_due:
            season_due = new.start_of(old.day_of(old.season_due))
        elif new.seasons is Seasons.MONTHLY:
            season_due = new.next_month(now)
        statements = [seasons.set_due(guild, season_due)]
        if new.time_zone != old.time_zone and (daily := await dailies.latest(self._db, guild)):
            # The latest puzzle lasts until the first new midnight that does not cut it short.
            end = await dailies.first_end(self._db, guild, daily.number) or old.end_of(daily.day)
            if daily.number == 1 and not await dailies.was_opened(self._db, guild, daily.number):
                # The server is only being set up, and its first day should not last for two.
                end = new.end_of(new.day_of(now))
            statements.append(dailies.move(guild, daily.number, new.day_of(end - 1), end))
        return statements

    async def note_presence(
        self, present: Container[int], concerns: Callable[[int], bool], now: int
    ) -> None:
        """Record which servers have removed the bot, or taken it back, since this last ran.

        Only the servers that `concerns` accepts are looked at: the others are another shard's.
        """
        statements = [
            guilds.set_left(guild, None if guild in present else now)
            for guild, left_at in (await guilds.departures(self._db)).items()
            if concerns(guild) and (guild in present) != (left_at is None)
        ]
        if statements:
            await self._db.write(statements)

    async def erase_departed(self, concerns: Callable[[int], bool], now: int) -> list[int]:
        """Erase the servers that removed the bot long enough ago, and name those that are done.

        A large server takes several calls. Any process goes on with an erasure that has begun.
        """
        deadline, long_ago = monotonic() + ERASING_AT_A_TIME, now - KEPT_AFTER_LEAVING
        for guild in filter(concerns, await guilds.left_before(self._db, long_ago)):
            await self._begin_erasure(guild, long_ago)
        begun = await guilds.being_erased(self._db)
        return [guild for guild in begun if await guilds.erase(self._db, guild, deadline)]

    async def _begin_erasure(self, guild: int, left_before: int) -> None:
        # Not `changing`: if another process has just begun, that would wait for the whole erasure.
        async with self._turns.at(guild):
            try:
                await self._db.write([guilds.begin_erasure(guild, left_before)])
            finally:
                self._cache.pop(guild, None)


async def current_settings(db: Database, guilds: Guilds, guild: int, now: int) -> GuildSettings:
    """The server's settings, with the season that `now` belongs to.

    A monthly season ends at midnight, but the calendar looks only now and then, and not at all
    while the bot is down. So whatever is about to read or store a score ends an overdue one itself.
    """
    await end_if_due(db, guilds, guild, now)
    return await guilds.settings(guild)


async def end_if_due(
    db: Database, guilds: Guilds, guild: int, now: int, locale: str = ""
) -> Ceremony | None:
    """End a monthly season whose time has come. If nobody scored in it, it gets no podium."""
    if not _is_due(await guilds.settings(guild), now):
        return None
    async with guilds.changing(guild) as settings:
        # Somebody else may have ended it while this waited for its turn.
        if _is_due(settings, now):
            played = await seasons.anybody_scored(db, guild, settings.season)
            channel = (settings.daily_channel or settings.podium_channel) if played else None
            ceremony = Ceremony(guild, settings.season, now, channel, locale)
            with suppress(Conflict):
                await start_next(db, settings, ceremony)
                return ceremony
    return None


def _is_due(settings: GuildSettings, now: int) -> bool:
    return settings.season_due is not None and settings.season_due <= now


async def start_next(db: Database, settings: GuildSettings, ceremony: Ceremony) -> None:
    """Call this within `Guilds.changing`. Raises `Conflict` if that season has ended already."""
    due = settings.season_due and max(settings.season_due, settings.next_month(ceremony.ended))
    await db.write([add_guild(ceremony.guild), *seasons.end(ceremony, due)])
