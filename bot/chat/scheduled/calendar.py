"""What the passing days bring: daily puzzles, the ends of months, and data that expires."""

import logging
from collections.abc import Awaitable, Callable

from bot.chat.base import BaseBot
from bot.chat.incoming.presence import Presence
from bot.chat.locales import server_locale
from bot.chat.outgoing.pacer import Priority
from bot.chat.outgoing.sender import Channel
from bot.chat.scheduled.ceremonies import Cause
from bot.game.reports import Daily
from bot.present.admin.diagnosis import UNREADABLE
from bot.present.language import language
from bot.present.play.modes import daily as daily_words
from bot.service import privacy, seasons
from bot.service.play import daily
from bot.store.database import StoreError

log = logging.getLogger(__name__)

#: A nonce has at most 25 characters, so only the end of the puzzle's number goes in it.
_NUMBERS_IN_A_NONCE = 16**3


class Calendar:
    def __init__(self, bot: BaseBot, presence: Presence) -> None:
        self._bot = bot
        self._presence = presence
        #: The servers whose announcement is on its way.
        self._announcing: set[int] = set()
        #: By server, the puzzle whose announcement was posted but could not be recorded as such.
        self._unrecorded: dict[int, Daily] = {}
        #: When this calendar first ran. An earlier process may have posted what fell due before.
        self._began: int | None = None

    async def tidy(self) -> None:
        """Deal with servers that have come or gone. This can take many seconds."""
        try:
            await self._presence.store()
            await privacy.drop_what_has_expired(self._bot.games)
        except Exception:
            log.exception("Could not tidy the database")

    async def do_what_is_due(self) -> None:
        bot = self._bot
        self._began = self._began or bot.clock.now()
        try:
            await self._for_each(await seasons.guilds_due(bot.games), self._end_month)
            for ceremony in await seasons.unfinished(bot.games):
                if self._presence.serves(ceremony.guild):
                    bot.ceremonies.hold(ceremony, Cause.RESUMED)
            await self._for_each(await daily.guilds_due(bot.games), self._open_day)
        except Exception:
            log.exception("Could not see what the calendar brings")

    async def _for_each(self, guilds: list[int], work: Callable[[int], Awaitable[None]]) -> None:
        for guild in filter(self._presence.serves, guilds):
            try:
                await work(guild)
            except Exception:
                log.exception("Could not follow the calendar of server %s", guild)

    def _locale(self, guild: int) -> str | None:
        server = self._bot.get_guild(guild)
        return server_locale(server, server.preferred_locale if server else None)

    async def _end_month(self, guild: int) -> None:
        if ceremony := await seasons.end_month(self._bot.games, guild, self._locale(guild)):
            self._bot.ceremonies.hold(ceremony, Cause.MONTH_ENDED)

    async def _open_day(self, guild: int) -> None:
        bot = self._bot
        if guild in self._announcing:
            return
        if guild in self._unrecorded:
            await self._record(guild, self._unrecorded[guild], announced=True)
            return
        if news := await daily.open_day(bot.games, guild):
            self._announce(guild, news)

    def _announce(self, guild: int, news: daily.Announcement) -> None:
        bot = self._bot
        settings, channel = bot.games.guilds.known(guild), Channel(guild, news.channel)
        t = language(settings.language or self._locale(guild) or settings.announcer_locale)
        reply = daily_words.announcement(t, news.daily.number, news.recap, settings.daily_role)
        self._announcing.add(guild)

        def sent(message: int | None) -> None:
            bot.background.spawn(self._record(guild, news.daily, announced=bool(message)))

        # An announcement is recorded only after it is sent. An earlier process may have crashed in
        # between, so the channel is searched for its post. Where the bot cannot read the channel,
        # only the nonce stops a second copy.
        search = news.due < (self._began or 0) and not bot.sender.lacks(channel) & UNREADABLE
        bot.sender.post(
            channel,
            reply,
            nonce=f"daily{guild:x}{news.daily.number % _NUMBERS_IN_A_NONCE:03x}",
            then=sent,
            priority=Priority.BACKGROUND,
            maybe_posted_since=news.due if search else None,
        )

    async def _record(self, guild: int, puzzle: Daily, *, announced: bool) -> None:
        if announced:
            self._unrecorded[guild] = puzzle
        try:
            await daily.finish_opening(self._bot.games, guild, puzzle, announced=announced)
            self._unrecorded.pop(guild, None)
        except StoreError as error:
            log.warning("Could not note the daily announcement of server %s: %r", guild, error)
        finally:
            self._announcing.discard(guild)
