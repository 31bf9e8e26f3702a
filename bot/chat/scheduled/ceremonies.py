"""Discord's side of what follows a season's end. `service.seasons` explains the three steps."""

import asyncio
import logging
from contextlib import nullcontext
from functools import partial

import discord

from bot.chat.background import Background
from bot.chat.outgoing.announcer import Announcer
from bot.chat.outgoing.gate import Gate
from bot.chat.outgoing.pacer import Claim, Priority
from bot.chat.outgoing.queues import OUTAGE
from bot.chat.servers import server_locale, why_no_prize
from bot.game.results import Ceremony
from bot.game.settings import GuildSettings
from bot.service import seasons
from bot.service.engine.games import Games

log = logging.getLogger(__name__)

#: Thousands of months end at the same moment. Their ceremonies go this many at a time.
_AT_ONCE = 4
#: Discord's error code for somebody who is not in the server.
_UNKNOWN_MEMBER = 10007


class Ceremonies:
    def __init__(
        self,
        client: discord.Client,
        games: Games,
        announcer: Announcer,
        gate: Gate,
        background: Background,
    ) -> None:
        self._client, self._games, self._announcer = client, games, announcer
        self._gate, self._background = gate, background
        #: The servers with a ceremony under way. A server's ceremonies go one after another,
        #: so that the role ends up with the latest champions.
        self._busy: set[int] = set()
        self._few_at_once = asyncio.Semaphore(_AT_ONCE)

    def resume(self, guild: int, *, at_once: bool = False) -> None:
        """Do in the background whatever the server's ceremonies have left. If that fails, they stay
        stored, and the calendar calls this again. `at_once` is for an admin who is waiting.
        """
        # A server that is not known here is another process's, or is down. Its role would look as
        # if it had been deleted.
        server = self._client.get_guild(guild)
        if server and not server.unavailable and guild not in self._busy:
            self._busy.add(guild)
            self._background.spawn(self._run(server, at_once))

    async def _run(self, server: discord.Guild, at_once: bool) -> None:
        games, guild = self._games, server.id
        try:
            async with nullcontext() if at_once else self._few_at_once:
                for ceremony in await seasons.unfinished(games, guild):
                    await seasons.settle(games, ceremony, partial(self._has_left, guild))
                    if ceremony.channel:
                        await self._post(server, ceremony, ceremony.channel)
                    prize = _prize(server, await games.guilds.settings(guild))
                    await seasons.move_roles(games, ceremony, prize, partial(self._set_role, guild))
        except (discord.HTTPException, *OUTAGE) as error:
            log.warning("Will try again to move the champions' role in server %s: %r", guild, error)
        finally:
            self._busy.discard(guild)

    async def _has_left(self, guild: int, player: int) -> bool:
        """Only if Discord says so. Any other failure must not cost a player their place."""
        try:
            async with self._gate.permit(Claim(Priority.BACKGROUND, guild)):
                await self._client.http.get_member(guild, player)
        except (discord.HTTPException, *OUTAGE) as error:
            if getattr(error, "code", None) == _UNKNOWN_MEMBER:
                return True
            log.warning("Could not tell if a leader is still in server %s: %r", guild, error)
        return False

    async def _post(self, server: discord.Guild, ceremony: Ceremony, channel: int) -> None:
        settings = await self._games.guilds.settings(ceremony.guild)
        locale = ceremony.locale or server_locale(server, server.preferred_locale)
        post = await seasons.post_podium(
            self._games,
            ceremony,
            _where_to_post(server, channel, settings),
            locale or settings.announcer_locale,
        )
        self._announcer.send(post)

    async def _set_role(self, guild: int, player: int, role: int, held: bool) -> bool:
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


def _where_to_post(server: discord.Guild, channel: int, settings: GuildSettings) -> int:
    """If the channel for announcements has been deleted, where monthly seasons were set up."""
    deleted = server.get_channel_or_thread(channel) is None
    if deleted and channel == settings.daily_channel and settings.podium_channel:
        return settings.podium_channel
    return channel


def _prize(server: discord.Guild, settings: GuildSettings) -> int | None:
    """The champions' role, unless it is gone or has gained powers since it was chosen."""
    role = server.get_role(settings.champion_role or 0)
    return role.id if role and why_no_prize(role) is None else None
