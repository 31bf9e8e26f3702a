"""What follows a season's end: its podium is posted, and the champions' role changes hands."""

import asyncio
import logging
from contextlib import nullcontext
from enum import Enum, auto
from functools import partial

import discord

from bot.chat.background import Background
from bot.chat.outgoing.gate import Gate
from bot.chat.outgoing.pacer import Claim, Priority
from bot.chat.outgoing.sender import Channel, Sender
from bot.chat.roles import why_no_prize
from bot.game.reports import Ceremony
from bot.game.settings import GuildSettings
from bot.present.language import language
from bot.present.scores.seasons import podium
from bot.service import seasons
from bot.service.engine.games import Games

log = logging.getLogger(__name__)

#: Thousands of months end at the same moment. Their ceremonies go this many at a time.
_AT_ONCE = 4


class Cause(Enum):
    #: An admin has just ended the season, and is waiting, so this one does not queue.
    ASKED_FOR = auto()
    MONTH_ENDED = auto()
    #: It was found unfinished in the store, so its podium may have been posted already.
    RESUMED = auto()


class Ceremonies:
    def __init__(
        self,
        client: discord.Client,
        games: Games,
        sender: Sender,
        gate: Gate,
        background: Background,
    ) -> None:
        self._client, self._games, self._sender = client, games, sender
        self._gate, self._background = gate, background
        #: The servers with a ceremony under way. A server's ceremonies go one after another,
        #: so that the role ends up with the latest champions.
        self._busy: set[int] = set()
        self._few_at_once = asyncio.Semaphore(_AT_ONCE)
        self._drawing = asyncio.Lock()

    def hold(self, ceremony: Ceremony, cause: Cause) -> None:
        """Start it in the background. If that fails, it stays stored for the calendar to resume."""
        if ceremony.guild not in self._busy:
            self._busy.add(ceremony.guild)
            self._background.spawn(self._hold(ceremony, cause))

    async def _hold(self, ceremony: Ceremony, cause: Cause) -> None:
        guild = ceremony.guild
        try:
            async with nullcontext() if cause is Cause.ASKED_FOR else self._few_at_once:
                # It is read again, since another attempt may have got further since it was listed.
                for each in await seasons.unfinished(self._games, guild):
                    its_cause = cause if each == ceremony else Cause.RESUMED
                    if each.channel and not await self._post(each, each.channel, its_cause):
                        return
                    prize = await self._prize(guild)
                    await seasons.crown(self._games, each, prize, partial(self.set_role, guild))
        finally:
            self._busy.discard(guild)

    async def _post(self, ceremony: Ceremony, channel: int, cause: Cause) -> bool:
        """False if an outage at Discord outlasted every attempt."""
        settings = await self._games.guilds.settings(ceremony.guild)
        report = await seasons.podium_of(self._games, ceremony)
        # One picture at a time leaves the interpreter mostly free for play.
        async with self._drawing:
            t = language(settings.language or ceremony.locale)
            reply = await asyncio.to_thread(podium, t, report)
        settled = asyncio.Queue[bool]()
        self._sender.post(
            self._where_to_post(ceremony.guild, channel, settings),
            reply,
            nonce=f"s{ceremony.guild:x}n{ceremony.season:x}",
            then=lambda message: settled.put_nowait(True),
            given_up=lambda: settled.put_nowait(False),
            priority=Priority.RESULT if cause is Cause.ASKED_FOR else Priority.BACKGROUND,
            maybe_posted_since=ceremony.ended if cause is Cause.RESUMED else None,
        )
        if not await settled.get():
            return False
        await seasons.note_posted(self._games, ceremony)
        return True

    def _where_to_post(self, guild: int, channel: int, settings: GuildSettings) -> Channel:
        """If the channel for announcements has been deleted, where monthly seasons were set up."""
        server = self._client.get_guild(guild)
        deleted = server is not None and server.get_channel_or_thread(channel) is None
        if deleted and channel == settings.daily_channel and settings.podium_channel:
            return Channel(guild, settings.podium_channel)
        return Channel(guild, channel)

    async def _prize(self, guild: int) -> int | None:
        """The champions' role, unless it is gone or has gained powers since it was chosen."""
        settings = await self._games.guilds.settings(guild)
        server = self._client.get_guild(guild)
        role = server and server.get_role(settings.champion_role or 0)
        return role.id if role and why_no_prize(role) is None else None

    async def set_role(self, guild: int, player: int, role: int, held: bool) -> bool:
        """False if Discord refuses. A player or a role that is gone needs nothing done."""
        change = self._client.http.add_role if held else self._client.http.remove_role
        try:
            async with self._gate.permit(Claim(Priority.BACKGROUND, guild)):
                await change(guild, player, role, reason="Jamaica: season champion")
        except discord.NotFound:
            pass
        except discord.Forbidden as error:
            log.warning("Could not move the champions' role in server %s: %s", guild, error)
            return False
        return True
