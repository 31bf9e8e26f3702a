"""The loops that tick overdue games, retry posts, keep the clock, and bring each new day."""

import logging
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import islice
from typing import Any

import discord
from discord.ext import tasks

from bot.chat.base_client import BaseBot
from bot.chat.incoming.presence import Presence
from bot.chat.servers import server_locale
from bot.game.state import Game, Place
from bot.recent import Recent
from bot.service import daily, privacy, seasons
from bot.store.database import StoreError

log = logging.getLogger(__name__)

#: The most games that wait in one queue. The others are still overdue at the next check.
_MOST_QUEUED = 1_000
#: How long a game is left alone after the database failed, and after any other error.
_AFTER_OUTAGE, _AFTER_FAULT = 2_000, 60_000
#: Seconds between two clearings of the posts that have been delivered.
KEEP_HOUSE_EVERY = 2.0


@dataclass(slots=True)
class _Queue:
    """Overdue games of one kind.

    Only a few are ticked at once, so that thousands which fall due together cannot fill the
    database's queue ahead of players' answers.
    """

    at_once: int
    games: dict[Place, Game] = field(default_factory=dict)
    #: How many tasks are working through it.
    workers: int = 0


class _Every(tasks.Loop[Callable[[], Coroutine[Any, Any, None]]]):
    """A loop that always sleeps for its interval.

    discord.py's own sleeps until a time of day, and so stalls if the host's clock steps back.
    """

    def __init__(self, seconds: float, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        unset = discord.utils.MISSING
        super().__init__(
            work,
            seconds,
            hours=unset,
            minutes=unset,
            time=unset,
            count=None,
            reconnect=True,
            name=None,
        )

    def _try_sleep_until(self, dt: datetime) -> Awaitable[None]:
        wakes = discord.utils.utcnow() + timedelta(seconds=self.seconds or 0)
        return super()._try_sleep_until(wakes)  # type: ignore[no-any-return]


class Timers:
    def __init__(self, bot: BaseBot, presence: Presence) -> None:
        self._bot = bot
        calendar = Calendar(bot, presence)
        self._loops = [
            _Every(0.5, self._tick_overdue),
            _Every(KEEP_HOUSE_EVERY, self._keep_house),
            _Every(15, calendar.do_what_is_due),
            _Every(15, calendar.tidy),
        ]
        self._in_channels = _Queue(at_once=16)
        #: Reading a channel back is slow, so games that are behind must not hold up the others.
        self._behind = _Queue(at_once=15)
        #: Nobody is waiting to see a private game expire.
        self._private = _Queue(at_once=1)
        self._ticking: set[Place] = set()
        #: When each game whose tick has failed may be tried again.
        self._paused: Recent[Place, int] = Recent(10_000)

    def start(self) -> None:
        for loop in self._loops:
            loop.start()

    def stop(self) -> None:
        for loop in self._loops:
            loop.cancel()
        for queue in (self._in_channels, self._behind, self._private):
            queue.games.clear()

    async def _tick_overdue(self) -> None:
        games = self._bot.games
        games.let_finished_go()
        self._bot.announcer.retry()
        for game in filter(self._is_ready, games.overdue()):
            self._add(self._behind if game.place in games.behind else self._in_channels, game)
        for game in islice(filter(self._is_ready, games.overdue(private=True)), _MOST_QUEUED):
            self._add(self._private, game)

    def _is_ready(self, game: Game) -> bool:
        bot, place = self._bot, game.place
        if place in self._ticking or bot.clock.now() < self._paused.get(place, 0):
            return False
        return bot.hears(game.guild)

    def _add(self, queue: _Queue, game: Game) -> None:
        if len(queue.games) < _MOST_QUEUED:
            queue.games[game.place] = game
        if queue.workers < queue.at_once:
            queue.workers += 1
            self._bot.background.spawn(self._work_through(queue))

    async def _work_through(self, queue: _Queue) -> None:
        try:
            while queue.games:
                oldest = queue.games.pop(next(iter(queue.games)))
                if self._is_ready(oldest):
                    await self._tick(oldest)
        finally:
            queue.workers -= 1

    async def _tick(self, game: Game) -> None:
        bot = self._bot
        self._ticking.add(game.place)
        try:
            bot.announcer.show(await bot.games.tick(game.place))
        except StoreError as error:
            log.error("The game in channel %s waits for the database: %r", game.channel, error)
            self._paused[game.place] = bot.clock.now() + _AFTER_OUTAGE
        except Exception:
            log.exception("The game in channel %s is broken", game.channel)
            self._paused[game.place] = bot.clock.now() + _AFTER_FAULT
        finally:
            self._ticking.discard(game.place)

    async def _keep_house(self) -> None:
        if self._bot.clock.needs_setting:
            await self._bot.clock.set_by_discord()
        await self.clear_delivered()

    async def clear_delivered(self) -> None:
        try:
            await self._bot.announcer.outbox.clear_delivered()
        except StoreError as error:
            log.warning("Could not record which messages were delivered: %r", error)


class Calendar:
    def __init__(self, bot: BaseBot, presence: Presence) -> None:
        self._bot = bot
        self._presence = presence

    async def tidy(self) -> None:
        """Deal with servers that have come or gone. This can take many seconds."""
        try:
            await self._presence.store()
            await privacy.drop_what_has_expired(self._bot.games)
        except Exception:
            log.exception("Could not tidy the database")

    async def do_what_is_due(self) -> None:
        bot = self._bot
        try:
            await self._for_each(await seasons.guilds_due(bot.games), self._end_month)
            for ceremony in await seasons.unfinished(bot.games):
                if self._presence.serves(ceremony.guild):
                    bot.ceremonies.resume(ceremony.guild)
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
        await seasons.end_month(self._bot.games, guild, self._locale(guild))

    async def _open_day(self, guild: int) -> None:
        for post in await daily.open_day(self._bot.games, guild, self._locale(guild)):
            self._bot.announcer.send(post)
