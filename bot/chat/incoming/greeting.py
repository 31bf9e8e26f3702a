"""Saying hello to a new server, and pointing the way for whoever mentions the bot."""

import discord

from bot.chat.base_client import BaseBot
from bot.chat.interactions.registering import with_command_links
from bot.chat.outgoing.editor import language_of
from bot.chat.outgoing.sender import Channel
from bot.game.outbox import Hello
from bot.game.state import DIRECT_MESSAGES, Game, Place
from bot.present import help
from bot.present.admin.diagnosis import FATAL
from bot.present.language import Language, language
from bot.recent import Recent

#: The least time between two pointers in one channel.
_COOLDOWN = 60_000


class Greeter:
    def __init__(self, bot: BaseBot) -> None:
        self._bot = bot
        #: The servers that need no hello. Discord can announce one as joined that is not new.
        self._known: set[int] = set()
        #: By channel, when its next pointer may be sent.
        self._quiet_until: Recent[int, int] = Recent(10_000)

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
        usable = (channel for channel in channels if not bot.sender.lacks(channel) & FATAL)
        if channel := next(usable, None):
            hello = Hello(guild.preferred_locale.value)
            bot.announcer.send(await bot.announcer.outbox.add(guild.id, channel.id, hello))

    def is_called(self, message: discord.Message) -> bool:
        """By a mention of the bot or its own role. Replying to its message is not enough."""
        if "<@" not in message.content or message.edited_at or self._bot.user is None:
            return False
        role = message.guild.self_role if message.guild else None
        by_role = role is not None and role.id in message.raw_role_mentions
        return by_role or self._bot.user.id in message.raw_mentions

    async def point_the_way(self, message: discord.Message) -> None:
        bot, now = self._bot, self._bot.clock.now()
        guild = message.guild.id if message.guild else DIRECT_MESSAGES
        channel = Channel(guild, message.channel.id)
        if now < self._quiet_until.get(channel.id, 0):
            return
        self._quiet_until[channel.id] = now + _COOLDOWN
        game = bot.games.game_at(Place(channel.id))
        t = with_command_links(bot, await self._language(message.guild, game))
        reply = help.pointer(t, game)
        bot.sender.say(channel, reply, message.id)

    async def _language(self, guild: discord.Guild | None, game: Game | None) -> Language:
        """That of the channel's game, whose buttons the pointer may name."""
        settings = await self._bot.games.guilds.settings(guild.id if guild else DIRECT_MESSAGES)
        if game:
            return language_of(game, settings)
        return language(settings.language or (guild.preferred_locale.value if guild else "en"))
