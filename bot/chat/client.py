"""The bot: Discord's events, each handed to the part that deals with it."""

import logging
from collections.abc import Callable
from concurrent.futures import Executor
from random import Random
from typing import Any

import discord

from bot.chat import server_cache
from bot.chat.base_client import BaseBot
from bot.chat.commands.tree import Tree, note_user
from bot.chat.incoming.greeting import Greeter
from bot.chat.incoming.listening import Listener
from bot.chat.incoming.presence import Presence
from bot.chat.interactions.context import Context, Interaction
from bot.chat.interactions.registering import learn_command_ids, register_if_changed
from bot.chat.outgoing.queues import OUTAGE
from bot.chat.permissions import invite_link
from bot.chat.scheduled.timers import Timers
from bot.chat.workers import process_pool
from bot.config import Config
from bot.game.state import DIRECT_MESSAGES, Place
from bot.service.playing import note_deleted
from bot.store.database import Database

log = logging.getLogger(__name__)

#: Seconds that closing waits for answers in hand and messages in the queue.
_WIND_DOWN = 3
_PRESSES = (discord.InteractionType.component, discord.InteractionType.modal_submit)
_MESSAGES = ("MESSAGE_CREATE", "MESSAGE_UPDATE")
_PRIVATE = discord.MessageFlags.ephemeral.flag


class Jamaica(BaseBot):
    def __init__(
        self,
        config: Config,
        db: Database,
        rng: Random,
        make_pool: Callable[[], Executor] = process_pool,
        *,
        reads_chat: bool = True,
    ) -> None:
        super().__init__(config, db, rng, make_pool, reads_chat=reads_chat)
        self.tree = Tree(self)
        self._presence = Presence(self)
        self.timers = Timers(self, self._presence)
        self._greeter = Greeter(self)
        self._listener = Listener(self, self._greeter)
        # After a suspension every round looks overdue. Read the channels back before ending any,
        # so that answers which were sent in time still count.
        self.clock.on_jump_forward = lambda: self._fall_behind(self.owns)

    async def setup_hook(self) -> None:
        assert self.application_id is not None
        log.info("Invite the bot to a server with %s", invite_link(self.application_id))
        if self.config.gateway_url and self.shard_count is None:
            # Left to ask for the count itself, discord.py would also take Discord's address.
            self.shard_count, _, _ = await self.http.get_bot_gateway()
        await self.games.resume(self.owns)
        await self._register_commands()
        await self.announcer.resume(self.owns)
        self.timers.start()

    async def _register_commands(self) -> None:
        guild = self.config.dev_guild_id
        try:
            if self.owns(guild or DIRECT_MESSAGES):
                await register_if_changed(self.tree, guild)
            else:
                await learn_command_ids(self, guild)
        except discord.Forbidden:
            log.error("Cannot register commands in DEV_GUILD_ID: invite the bot to that server")
        except (discord.HTTPException, *OUTAGE):
            log.exception("Could not register the slash commands; the next start will try again")

    async def close(self) -> None:
        if not self.winding_down:
            self.winding_down = True
            self.timers.stop()
            await self.background.finish(_WIND_DOWN, lambda: self.games.turns.busy)
            await self.timers.clear_delivered()
            self.workers.close()
        await super().close()

    def screen(self, event: str, data: Any) -> bool:
        """Spare discord.py the parsing, and the keeping, of what the bot has no use for."""
        if event == "MESSAGE_CREATE" and not data.get("flags", 0) & _PRIVATE:
            self.notes.saw(int(data["channel_id"]), int(data["id"]))
        elif event == "INTERACTION_CREATE" and "message" in data:
            data["message"].pop("components", None)
        elif event == "GUILD_CREATE":
            server_cache.drop_names(data)
        # Discord sends back every message that the bot posts or edits.
        return event not in _MESSAGES or not data["author"].get("bot")

    def parsed(self, event: str, data: Any) -> None:
        if event == "GUILD_CREATE" and (guild := self.get_guild(int(data["id"]))):
            server_cache.share_overwrites(guild)

    async def on_message(self, message: discord.Message) -> None:
        # What comes while closing is read back from the channel at the next start.
        if not self.winding_down:
            await self._listener.hear(message)

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        # Discord also sends this for a link's preview or a pin, which are not new answers.
        if event.message.edited_at:
            await self.on_message(event.message)

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        self.notes.saw_deleted(event.channel_id, [event.message_id])
        await note_deleted(self.games, event.channel_id, [event.message_id])

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        self.notes.saw_deleted(event.channel_id, event.message_ids)
        await note_deleted(self.games, event.channel_id, event.message_ids)

    async def on_app_command_completion(self, interaction: Interaction, command: object) -> None:
        await note_user(Context.of(interaction))

    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type in _PRESSES:
            await self.tree.press(interaction)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        self._presence.session_begins(shard_id or 0)
        await super().before_identify_hook(shard_id, initial=initial)

    async def on_shard_connect(self, shard: int) -> None:
        """Discord replays nothing to a new session, so each game must read its channel back.

        This runs before the session's first message is heard.
        """
        self._greeter.session_began()
        self._fall_behind(lambda guild: self.shard_of(guild) == shard)
        self.connected.add(shard)

    def _fall_behind(self, concerns: Callable[[int], bool]) -> None:
        """Have the games in the servers concerned read back what they have missed."""
        for game in self.games.live():
            if concerns(game.guild) and game.uses_outbox:
                self.games.behind.add(game.place, self._listener.replay)

    async def on_shard_resumed(self, shard: int) -> None:
        self.connected.add(shard)

    async def on_shard_disconnect(self, shard: int) -> None:
        self.connected.discard(shard)

    async def on_shard_ready(self, shard: int) -> None:
        self._presence.all_listed(shard)
        self.unavailable.update(
            guild.id for guild in self.guilds if guild.shard_id == shard and guild.unavailable
        )
        log.info("Shard %s is ready", shard)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        self._presence.changed()
        self.sender.permissions_changed([channel.id for channel in guild.channels])
        await self.on_guild_available(guild)
        await self._greeter.say_hello(guild)
        if guild.id == self.config.dev_guild_id:
            # A server's own commands are deleted when it removes the bot.
            await self._register_commands()

    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        self.unavailable.add(guild.id)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        if guild.id in self.unavailable:
            self._fall_behind(lambda other: other == guild.id)
            self.unavailable.discard(guild.id)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self._presence.changed()
        self._greeter.left(guild)
        self.unavailable.discard(guild.id)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._channel_gone(channel.id)

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._channel_gone(event.thread_id)

    async def _channel_gone(self, channel: int) -> None:
        if self.games.game_at(Place(channel)):
            await self.games.discard(Place(channel))

    async def on_guild_channel_update(
        self, before: discord.abc.GuildChannel, after: discord.abc.GuildChannel
    ) -> None:
        self.sender.permissions_changed([after.id])

    async def on_guild_role_update(self, before: discord.Role, after: discord.Role) -> None:
        self.sender.permissions_changed([channel.id for channel in after.guild.channels])
