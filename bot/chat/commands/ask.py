"""One use of a command, button or form, and the reply to it."""

import asyncio
import contextlib
import logging
from typing import TypeAlias

import discord

from bot.chat.base import BaseBot
from bot.chat.clock import stamp, ticks
from bot.chat.outgoing import payloads
from bot.chat.outgoing.lanes import ATTEMPT, OUTAGE
from bot.chat.outgoing.stage import channel_of, tellings_of
from bot.chat.permissions import lacks_of
from bot.game.refusals import Refusal
from bot.game.settings import GuildSettings
from bot.game.state import DIRECT_MESSAGES, Player
from bot.present.admin.diagnosis import Lack
from bot.present.language import Language, language
from bot.present.play import feedback, refusals
from bot.present.play.telling import Telling
from bot.present.reply import Problem, Reply
from bot.service.outcome import Outcome
from bot.service.visit import Visit
from bot.store.database import StoreError

log = logging.getLogger(__name__)

Interaction: TypeAlias = discord.Interaction[BaseBot]

#: Discord wants a response within 3 seconds. After this many, it is told that one is coming.
_PATIENCE = 1.8
_ALREADY_ANSWERED = 40_060


class Ask:
    def __init__(self, interaction: Interaction) -> None:
        self.interaction = interaction
        self.bot = interaction.client
        self.games = self.bot.games
        self.bot.clock.witness(interaction.id)
        #: The language of private replies.
        self.t = language(interaction.locale.value)
        self.visit = Visit(
            id=interaction.id,
            guild=interaction.guild_id or DIRECT_MESSAGES,
            channel=interaction.channel_id or 0,
            player=Player(interaction.user.id, interaction.user.display_name),
            at=stamp(interaction.id),
            locale=(interaction.guild_locale or interaction.locale).value,
            moderator=interaction.permissions.manage_messages,
        )
        self._responding = asyncio.Lock()
        #: While Discord shows "thinking", whether it does so in private.
        self._thinking_privately: bool | None = None
        self._timer = asyncio.get_running_loop().call_later(
            _PATIENCE, lambda: self.bot.background.spawn(self.defer(private=True))
        )
        # Closing the bot waits for the background tasks, and so for this reply.
        if task := asyncio.current_task():
            self.bot.background.adopt(task)

    @classmethod
    def of(cls, interaction: Interaction) -> "Ask":
        """The same one each time, so that the error handler knows what has been sent already."""
        if "ask" not in interaction.extras:
            interaction.extras["ask"] = cls(interaction)
        ask: Ask = interaction.extras["ask"]
        return ask

    @property
    def by_button(self) -> bool:
        return self.interaction.type is discord.InteractionType.component

    @property
    def on_private_message(self) -> bool:
        """Whether the button, or the one that opened the form, is on a private message."""
        return bool(self.interaction.message and self.interaction.message.flags.ephemeral)

    async def settings(self) -> GuildSettings:
        return await self.games.guilds.settings(self.visit.guild)

    async def public_language(self) -> Language:
        return language((await self.settings()).language or self.visit.locale)

    def lacks(self) -> set[Lack]:
        if self.interaction.guild_id is None:
            return set()
        thread = isinstance(self.interaction.channel, discord.Thread)
        return lacks_of(self.interaction.app_permissions, thread=thread)

    async def defer(self, *, private: bool) -> None:
        self._timer.cancel()
        async with self._responding:
            if not self.interaction.response.is_done():
                await self.interaction.response.defer(ephemeral=private, thinking=True)
                self._thinking_privately = private

    async def show_form(self, form: discord.ui.Modal) -> None:
        self._timer.cancel()
        await self.interaction.response.send_modal(form)

    async def whisper(self, text: str) -> None:
        await self.reply(Reply(text, private=True))

    async def reply(self, reply: Reply, *, files_needed: bool = False) -> int | None:
        """Returns the message's id. Pictures are left out where the bot may not attach files."""
        self._timer.cancel()
        files = files_needed or Lack.ATTACH not in self.lacks()
        arguments = payloads.sending(reply, files=files)
        arguments["ephemeral"] = reply.private
        async with self._responding, asyncio.timeout(ATTEMPT):
            if not self.interaction.response.is_done():
                asked = ticks()
                made = (await self.interaction.response.send_message(**arguments)).message_id
                if made:
                    self.bot.clock.observe(made, asked)
                return made
            # The first follow-up fills in the "thinking" message, and is then as private or public
            # as that was. If that is wrong for this reply, fill it in with something else first.
            mismatched = self._thinking_privately not in (None, reply.private)
            if mismatched:
                await self.interaction.edit_original_response(content="…")
            self._thinking_privately = None
            message: discord.WebhookMessage = await self.interaction.followup.send(
                wait=True, **arguments
            )
            if mismatched:
                self.bot.background.spawn(self._delete_placeholder())
            return message.id

    async def _delete_placeholder(self) -> None:
        with contextlib.suppress(discord.HTTPException, *OUTAGE):
            await self.interaction.delete_original_response()

    async def replace(self, reply: Reply) -> None:
        """Put the reply in place of the message whose button was pressed."""
        self._timer.cancel()
        async with self._responding:
            if not self.interaction.response.is_done():
                await self.interaction.response.edit_message(**payloads.editing(reply))
                return
        await self.reply(reply)

    async def rewrite_private(self, reply: Reply | None = None) -> None:
        """Change the private message whose button was pressed, or just take its buttons off.

        Discord allows that only in response to a press, so it must come before any reply.
        """
        async with self._responding:
            if self.on_private_message and not self.interaction.response.is_done():
                self._timer.cancel()
                changes = payloads.editing(reply) if reply else {"view": None}
                await self.interaction.response.edit_message(**changes)

    async def tell(self, outcome: Outcome) -> None:
        """Show all that the asker's action led to.

        An interaction needs one reply, but an action can have several events: a new roll can end
        the round before it, for instance. One event is chosen for the reply, and the others are
        posted in the channel, before or after it, in the order in which they happened.
        """
        stage, tellings = self.bot.stage, tellings_of(outcome, self.t)
        stage.refresh(tellings)
        if ended := [each for each in tellings if each.ends_round and each.game.mode.private]:
            await self.rewrite_private(stage.roll_now(ended[0]))
        chosen = self._choose_reply(tellings)
        if chosen is None:
            await self._acknowledge()
            return
        index, reply = chosen
        for earlier in tellings[:index]:
            stage.announce(earlier)
        try:
            await self._reply_or_post(tellings[index], reply)
        finally:
            for later in tellings[index + 1 :]:
                stage.announce(later)

    def _choose_reply(self, tellings: list[Telling]) -> tuple[int, Reply] | None:
        """The game that the asker opened, or else the first event with anything to say."""
        opening = [index for index, telling in enumerate(tellings) if telling.opens]
        for index in opening or range(len(tellings)):
            telling = tellings[index]
            if personal := telling.feedback or telling.aside:
                return index, Reply(str(personal), private=True)
            if message := self.bot.stage.message(telling):
                return index, message
        return None

    async def _acknowledge(self) -> None:
        """There is nothing to show: the asker moved a game along, and its timer brings the roll."""
        self._timer.cancel()
        async with self._responding:
            if self.by_button and not self.interaction.response.is_done():
                await self.interaction.response.defer()
                return
        await self.whisper(feedback.roll_coming(self.t))

    async def _reply_or_post(self, telling: Telling, reply: Reply) -> None:
        stage, began = self.bot.stage, self.bot.clock.now()
        try:
            stage.posted(telling, await self.reply(reply))
        except (discord.HTTPException, *OUTAGE) as error:
            if reply.private or getattr(error, "code", None) == _ALREADY_ANSWERED:
                raise
            # The game has moved on all the same, so the channel must still hear of it.
            log.warning("Could not reply to a command, so posting instead: %r", error)
            channel = channel_of(telling.game)
            self.bot.sender.post(
                channel, reply, then=lambda made: stage.posted(telling, made), in_doubt_since=began
            )

    async def fail(self, error: BaseException) -> None:
        """Tell the asker, in private, why it did not work."""
        if isinstance(error, Problem):
            text = str(error)
        elif isinstance(error, Refusal):
            text = refusals.refusal(self.t, error)
        elif isinstance(error, StoreError):
            log.error("The database failed", exc_info=error)
            text = str(feedback.not_stored(self.t))
        else:
            log.error("A command or button failed", exc_info=error)
            text = refusals.unexpected(self.t)
        try:
            await self.whisper(text)
        except (discord.HTTPException, *OUTAGE) as failure:
            log.warning("Could not tell a user of a failure: %r", failure)
