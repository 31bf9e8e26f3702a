"""The two loops: one that ticks overdue games, and one for what the calendar brings."""

import logging

from discord.ext import tasks

from bot.chat.base import BaseBot
from bot.chat.outgoing.sender import Channel
from bot.chat.presence import Presence
from bot.chat.recent import Recent
from bot.game.state import Game, Place
from bot.present.language import language
from bot.present.play import daily as daily_words
from bot.service.daily import todays
from bot.store import dailies
from bot.store.database import StoreError

log = logging.getLogger(__name__)

#: So few read their history at once that a channel in which somebody is waiting soon gets a turn.
_CATCH_UPS_AT_ONCE = 15
#: How long a game is left alone after the database failed, and after any other error.
_AFTER_OUTAGE, _AFTER_FAULT = 2_000, 60_000


class Timers:
    def __init__(self, bot: BaseBot, presence: Presence) -> None:
        self._bot = bot
        self._presence = presence
        self._ticking: set[Place] = set()
        self._paused: Recent[Place, int] = Recent(10_000)
        self._announcing: set[int] = set()

    def start(self) -> None:
        self.tick.start()
        self.calendar.start()

    def stop(self) -> None:
        self.tick.cancel()
        self.calendar.cancel()

    @tasks.loop(seconds=0.5)
    async def tick(self) -> None:
        """Each game gets a task of its own, so a slow or broken one holds up no other."""
        bot = self._bot
        catch_ups = sum(map(bot.games.is_behind, self._ticking))
        for game in bot.games.overdue():
            place = game.place
            waiting = place in self._ticking or bot.clock.now() < self._paused.get(place, 0)
            if waiting or not bot.hears(game.guild):
                continue
            if bot.games.is_behind(place):
                catch_ups += 1
                if catch_ups > _CATCH_UPS_AT_ONCE:
                    continue
            self._ticking.add(place)
            bot.background.spawn(self._tick(game))

    async def _tick(self, game: Game) -> None:
        bot = self._bot
        try:
            bot.stage.show(await bot.games.tick(game.place))
        except StoreError as error:
            log.error("The game in channel %s waits for the database: %r", game.channel, error)
            self._paused[game.place] = bot.clock.now() + _AFTER_OUTAGE
        except Exception:
            log.exception("The game in channel %s is broken", game.channel)
            self._paused[game.place] = bot.clock.now() + _AFTER_FAULT
        finally:
            self._ticking.discard(game.place)

    @tasks.loop(seconds=15)
    async def calendar(self) -> None:
        """Open the day's puzzles, and deal with servers that have come or gone."""
        bot = self._bot
        try:
            await self._presence.store()
            due = await dailies.guilds_due(bot.db, bot.clock.now())
        except Exception:
            log.exception("Could not see what the calendar brings")
            return
        for guild in filter(self._presence.serves, due):
            try:
                await self._open_day(guild)
            except Exception:
                log.exception("Could not open the daily puzzle of server %s", guild)

    async def _open_day(self, guild: int) -> None:
        bot = self._bot
        daily = await todays(bot.games, guild, bot.clock.now())
        settings = await bot.games.guilds.settings(guild)
        tomorrow = dailies.set_due(guild, settings.end_of(daily.day))
        if settings.daily_channel is None or daily.announced:
            await bot.db.write([tomorrow])
            return
        if guild in self._announcing:
            return
        server = bot.get_guild(guild)
        t = language(settings.language or (server.preferred_locale.value if server else "en"))
        self._announcing.add(guild)

        async def record(message: int | None) -> None:
            try:
                announced = [dailies.set_announced(guild, daily.number)] if message else []
                await bot.db.write([*announced, tomorrow])
            finally:
                self._announcing.discard(guild)

        # Noted only once it is sent. After a crash in between, the nonce stops a second copy.
        bot.sender.post(
            Channel(guild, settings.daily_channel),
            daily_words.announcement(t, daily.number),
            nonce=f"daily{guild:x}{daily.number % 4096:03x}",
            then=lambda message: bot.background.spawn(record(message)),
        )
