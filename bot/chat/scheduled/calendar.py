"""What the passing days bring: daily puzzles, the ends of months, and data that expires."""

import logging
from collections.abc import Awaitable, Callable

from bot.chat.base import BaseBot
from bot.chat.incoming.presence import Presence
from bot.chat.locales import server_locale
from bot.chat.outgoing.pacer import Priority
from bot.chat.outgoing.sender import Channel
from bot.present.language import language
from bot.present.play.modes import daily as daily_words
from bot.service import privacy, seasons
from bot.service.play import daily

log = logging.getLogger(__name__)


class Calendar:
    def __init__(self, bot: BaseBot, presence: Presence) -> None:
        self._bot = bot
        self._presence = presence
        self._announcing: set[int] = set()

    async def tidy(self) -> None:
        """Deal with servers that have come or gone. This can take many seconds."""
        try:
            await self._presence.store()
            await privacy.drop_what_has_expired(self._bot.games)
        except Exception:
            log.exception("Could not tidy the database")

    async def turn_days(self) -> None:
        bot = self._bot
        try:
            await self._for_each(await seasons.guilds_due(bot.games), self._end_month)
            for ceremony in await seasons.unfinished(bot.games):
                if self._presence.serves(ceremony.guild):
                    bot.ceremonies.hold(ceremony, resumed=True)
            await self._for_each(await daily.guilds_due(bot.games), self._open_day)
        except Exception:
            log.exception("Could not see what the calendar brings")

    async def _for_each(self, guilds: list[int], work: Callable[[int], Awaitable[None]]) -> None:
        for guild in filter(self._presence.serves, guilds):
            try:
                await work(guild)
            except Exception:
                log.exception("Could not turn the calendar of server %s", guild)

    def _locale(self, guild: int) -> str | None:
        server = self._bot.get_guild(guild)
        return server_locale(server, server.preferred_locale if server else None)

    async def _end_month(self, guild: int) -> None:
        await seasons.end_month(self._bot.games, guild, self._locale(guild))

    async def _open_day(self, guild: int) -> None:
        bot = self._bot
        if guild in self._announcing or (due := await daily.open_day(bot.games, guild)) is None:
            return
        settings = bot.games.guilds.known(guild)
        t = language(settings.language or self._locale(guild) or settings.announcer_locale)
        reply = daily_words.announcement(t, due.daily.number, due.recap, settings.daily_role)
        self._announcing.add(guild)

        async def record(message: int | None) -> None:
            try:
                await daily.finish_opening(bot.games, guild, due.daily, announced=bool(message))
            finally:
                self._announcing.discard(guild)

        # Noted only once it is sent. After a crash in between, the nonce stops a second copy.
        bot.sender.post(
            Channel(guild, due.channel),
            reply,
            nonce=f"daily{guild:x}{due.daily.number % 4096:03x}",
            then=lambda message: bot.background.spawn(record(message)),
            priority=Priority.BACKGROUND,
        )
