"""The loops that tick overdue games, keep the clock right, and turn the calendar."""

import logging
from collections.abc import Awaitable, Callable, Coroutine
from datetime import datetime, timedelta
from itertools import islice
from typing import Any

import discord
from discord.ext import tasks

from bot.chat.base import BaseBot
from bot.chat.incoming.presence import Presence
from bot.chat.outgoing.stage import tellings_of
from bot.chat.recent import Recent
from bot.chat.scheduled.calendar import Calendar
from bot.game.state import Game, Place
from bot.store.database import StoreError

log = logging.getLogger(__name__)

#: How many games are ticked at once, so that thousands falling due together cannot fill the
#: database's queue ahead of players' answers. Games that must read their channel back are slow, and
#: so have places of their own. Nobody is waiting to see a private game expire.
_AT_ONCE = {"in channels": 16, "behind": 15, "private": 1}
#: The most games of one of those kinds that are lined up at a time.
_LINED_UP = 1_000
#: How long a game is left alone after the database failed, and after any other error.
_AFTER_OUTAGE, _AFTER_FAULT = 2_000, 60_000


class _Every(tasks.Loop[Callable[[], Coroutine[Any, Any, None]]]):
    """discord.py's loop sleeps until a time of day, and so stops if the host's clock steps back."""

    def __init__(self, seconds: float, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        unset = discord.utils.MISSING
        super().__init__(work, seconds, unset, unset, unset, None, True, None)

    def _try_sleep_until(self, dt: datetime) -> Awaitable[None]:
        wakes = discord.utils.utcnow() + timedelta(seconds=self.seconds or 0)
        return super()._try_sleep_until(wakes)  # type: ignore[no-any-return]


class Timers:
    def __init__(self, bot: BaseBot, presence: Presence) -> None:
        self._bot = bot
        calendar = Calendar(bot, presence)
        self._loops = [
            _Every(0.5, self._tick_overdue),
            _Every(2, self._keep_house),
            _Every(15, calendar.turn_days),
            _Every(15, calendar.tidy),
        ]
        #: For each kind of game in `_AT_ONCE`: those lined up, and how many tasks are at work.
        self._lines: dict[str, dict[Place, Game]] = {kind: {} for kind in _AT_ONCE}
        self._working = dict.fromkeys(_AT_ONCE, 0)
        self._ticking: set[Place] = set()
        self._paused: Recent[Place, int] = Recent(10_000)

    def start(self) -> None:
        for loop in self._loops:
            loop.start()

    def stop(self) -> None:
        for loop in self._loops:
            loop.cancel()
        for line in self._lines.values():
            line.clear()

    async def _tick_overdue(self) -> None:
        games = self._bot.games
        games.let_finished_go()
        for game in filter(self._is_ready, games.overdue()):
            self._line_up("behind" if game.place in games.behind else "in channels", game)
        for game in islice(filter(self._is_ready, games.overdue(private=True)), _LINED_UP):
            self._line_up("private", game)

    def _is_ready(self, game: Game) -> bool:
        bot, place = self._bot, game.place
        if place in self._ticking or bot.clock.now() < self._paused.get(place, 0):
            return False
        return bot.hears(game.guild)

    def _line_up(self, kind: str, game: Game) -> None:
        if len(self._lines[kind]) < _LINED_UP:
            self._lines[kind][game.place] = game
        if self._working[kind] < _AT_ONCE[kind]:
            self._working[kind] += 1
            self._bot.background.spawn(self._work_through(kind))

    async def _work_through(self, kind: str) -> None:
        line = self._lines[kind]
        try:
            while line:
                if self._is_ready(game := line.pop(next(iter(line)))):
                    await self._tick(game)
        finally:
            self._working[kind] -= 1

    async def _tick(self, game: Game) -> None:
        bot = self._bot
        self._ticking.add(game.place)
        try:
            outcome = await bot.games.tick(game.place)
            if not game.mode.private:
                bot.stage.show(tellings_of(outcome))
        except StoreError as error:
            log.error("The game in channel %s waits for the database: %r", game.channel, error)
            self._paused[game.place] = bot.clock.now() + _AFTER_OUTAGE
        except Exception:
            log.exception("The game in channel %s is broken", game.channel)
            self._paused[game.place] = bot.clock.now() + _AFTER_FAULT
        finally:
            self._ticking.discard(game.place)

    async def _keep_house(self) -> None:
        if self._bot.clock.in_doubt:
            await self._bot.clock.set_by_discord()
        await self.store_marks()

    async def store_marks(self) -> None:
        try:
            await self._bot.owed_marks.store()
        except StoreError as error:
            log.warning("Could not record which marks were given: %r", error)
