"""The two loops: one that ticks overdue games, and one for what the calendar brings."""

import logging

from discord.ext import tasks

from bot.chat.base import BaseBot
from bot.chat.outgoing.sender import Channel
from bot.chat.outgoing.stage import tellings_of
from bot.chat.presence import Presence
from bot.chat.recent import Recent
from bot.game.state import Game, Place
from bot.present.language import language
from bot.present.play import daily as daily_words
from bot.service import daily, privacy
from bot.store.database import StoreError

log = logging.getLogger(__name__)

#: The most games that the timer has reading their channels back at once. A game in which somebody
#: moves catches up without the timer, and should find few such readings in its way.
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
        bot.games.let_finished_go()
        catch_ups = sum(place in bot.games.behind for place in self._ticking)
        for game in bot.games.overdue():
            place = game.place
            waiting = place in self._ticking or bot.clock.now() < self._paused.get(place, 0)
            if waiting or not bot.hears(game.guild):
                continue
            if place in bot.games.behind:
                catch_ups += 1
                if catch_ups > _CATCH_UPS_AT_ONCE:
                    continue
            self._ticking.add(place)
            bot.background.spawn(self._tick(game))

    async def _tick(self, game: Game) -> None:
        bot = self._bot
        try:
            bot.stage.show(tellings_of(await bot.games.tick(game.place)))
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
            await privacy.drop_what_has_expired(bot.games)
            due = await daily.guilds_due(bot.games)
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
        to_announce = await daily.open_day(bot.games, guild)
        if to_announce is None or guild in self._announcing:
            return
        todays, channel = to_announce
        settings = bot.games.guilds.known(guild)
        server = bot.get_guild(guild)
        t = language(settings.language or (server.preferred_locale.value if server else "en"))
        self._announcing.add(guild)

        async def record(message: int | None) -> None:
            try:
                await daily.finish_opening(bot.games, guild, todays, announced=bool(message))
            finally:
                self._announcing.discard(guild)

        # Noted only once it is sent. After a crash in between, the nonce stops a second copy.
        bot.sender.post(
            Channel(guild, channel),
            daily_words.announcement(t, todays.number),
            nonce=f"daily{guild:x}{todays.number % 4096:03x}",
            then=lambda message: bot.background.spawn(record(message)),
        )
