"""Saying hello to a new server, and pointing the way for whoever mentions the bot."""

import discord

from bot.chat.base import BaseBot
from bot.chat.outgoing.pacer import Priority
from bot.chat.outgoing.sender import Channel
from bot.chat.recent import Recent
from bot.game.state import DIRECT_MESSAGES, Place
from bot.present.about import greetings
from bot.present.admin.diagnosis import FATAL
from bot.present.language import Language, language

#: The least time between two pointers in one channel.
_COOLDOWN = 60_000


class Greeter:
    def __init__(self, bot: BaseBot) -> None:
        self._bot = bot
        #: The servers that need no hello. Discord can announce one as joined that is not new.
        self._known: set[int] = set()
        self._pointed: Recent[int, int] = Recent(10_000)

    def session_began(self) -> None:
        self._known.update(guild.id for guild in self._bot.guilds)

    def left(self, guild: discord.Guild) -> None:
        self._known.discard(guild.id)

    async def say_hello(self, guild: discord.Guild) -> None:
        """In the server's channel for welcomes, or else the first in which the bot may speak."""
        bot = self._bot
        if guild.id in self._known:
            return
        self._known.add(guild.id)
        candidates = filter(None, (guild.system_channel, *guild.text_channels))
        channels = (Channel(guild.id, channel.id) for channel in candidates)
        if channel := next((each for each in channels if not bot.sender.lacks(each) & FATAL), None):
            hello = greetings.hello(await self._language(guild))
            bot.sender.post(
                channel, hello, nonce=f"hello{guild.id:x}", priority=Priority.BACKGROUND
            )

    def is_called(self, message: discord.Message) -> bool:
        """By a mention of the bot or its own role. Replying to its message is not enough."""
        if "<@" not in message.content or message.edited_at or self._bot.user is None:
            return False
        role = message.guild.self_role if message.guild else None
        return self._bot.user.id in message.raw_mentions or bool(
            role and role.id in message.raw_role_mentions
        )

    async def point_the_way(self, message: discord.Message) -> None:
        bot, now = self._bot, self._bot.clock.now()
        channel = Channel(
            message.guild.id if message.guild else DIRECT_MESSAGES, message.channel.id
        )
        if now < self._pointed.get(channel.id, 0):
            return
        self._pointed[channel.id] = now + _COOLDOWN
        reply = greetings.pointer(
            await self._language(message.guild), bot.games.game_at(Place(channel.id))
        )
        bot.sender.post(channel, reply, answering=message.id, priority=Priority.FEEDBACK)

    async def _language(self, guild: discord.Guild | None) -> Language:
        if guild is None:
            return language("en")
        settings = await self._bot.games.guilds.settings(guild.id)
        return language(settings.language or guild.preferred_locale.value)
