"""Responding to an interaction in the ways, and within the time, that Discord allows."""

import asyncio
import contextlib
from collections.abc import Awaitable
from typing import Any, TypeAlias, TypeVar

import discord
from discord.http import Route
from discord.webhook.async_ import async_context, interaction_message_response_params

from bot.chat.base_client import BaseBot
from bot.chat.clock import stamp, ticks
from bot.chat.outgoing import payloads
from bot.chat.outgoing.queues import ATTEMPT, OUTAGE
from bot.chat.outgoing.sender import is_refused_upload
from bot.chat.permissions import lacks_of
from bot.present.admin.diagnosis import Lack
from bot.present.reply import Reply

Interaction: TypeAlias = discord.Interaction[BaseBot]

T = TypeVar("T")

#: Milliseconds that Discord waits for a response, before it tells the user that the bot has failed.
_LIFETIME = 3_000
#: Seconds after which Discord is told that a response is coming.
_PATIENCE = 1.8
#: Milliseconds after the interaction at which an unfinished upload is broken off, so that Discord
#: can still be told in time that a response is coming.
_LAST_MOMENT = 2_200
#: Seconds for a reply with files, which can be megabytes.
_UPLOAD = 120
#: Discord's code for a second response to one interaction.
_ALREADY_ANSWERED = 40_060
_CALLBACK = "/interactions/{webhook_id}/{webhook_token}/callback"


class _TooSlow(Exception):
    pass


def text_form(
    custom_id: str, field_id: str, words: tuple[str, str, str], max_length: int
) -> discord.ui.Modal:
    """A form with one line to fill in. `words` are its title, label and placeholder."""
    title, label, placeholder = words
    form = discord.ui.Modal(title=title, custom_id=custom_id)
    field: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id=field_id, placeholder=placeholder, max_length=max_length
    )
    form.add_item(discord.ui.Label(text=label, component=field))
    # Like a button, it is routed by its custom id, so discord.py need not remember it.
    form.stop()
    return form


def has_expired(interaction: Interaction) -> bool:
    """Whether it has come too late to be answered, as one does that is replayed after an outage."""
    return interaction.client.clock.now() - stamp(interaction.id) > _LIFETIME


class Responder:
    def __init__(self, interaction: Interaction) -> None:
        self.interaction = interaction
        self.bot = interaction.client
        self.bot.clock.witness(interaction.id)
        self.expired = has_expired(interaction)
        self._responding = asyncio.Lock()
        self._responded = False
        self._replaces_message = False
        #: While Discord shows "thinking", whether it does so in private.
        self._thinking_privately: bool | None = None
        self._timer = asyncio.get_running_loop().call_later(
            _PATIENCE, lambda: self.bot.background.spawn(self.defer(private=True))
        )
        if self.expired:
            self._timer.cancel()
        # Closing the bot waits for the background tasks, and so for this reply.
        if task := asyncio.current_task():
            self.bot.background.adopt(task)

    @property
    def by_command(self) -> bool:
        return self.interaction.type is discord.InteractionType.application_command

    @property
    def by_button(self) -> bool:
        return self.interaction.type is discord.InteractionType.component

    @property
    def on_private_message(self) -> bool:
        """Whether the button, or the one that opened the form, is on a private message."""
        return bool(self.interaction.message and self.interaction.message.flags.ephemeral)

    def lacks(self) -> set[Lack]:
        if self.interaction.guild_id is None:
            return set()
        return lacks_of(self.interaction.app_permissions, self.interaction.channel)

    async def _first_response(self, request: Awaitable[T]) -> T | None:
        """None if Discord had a response already.

        It can apply a response and still report a 502. discord.py then repeats the request, and is
        told that it is a second one, so that error means success.
        """
        try:
            result = await request
        except discord.HTTPException as error:
            if error.code != _ALREADY_ANSWERED:
                raise
            result = None
        self._responded = True
        return result

    async def defer(self, *, private: bool) -> None:
        self._timer.cancel()
        async with self._responding:
            if not self._responded:
                await self._first_response(self._thinking(private))
                self._thinking_privately = private

    def _thinking(self, private: bool) -> Awaitable[object]:
        return self.interaction.response.defer(ephemeral=private, thinking=True)

    async def show_form(self, form: discord.ui.Modal) -> None:
        self._timer.cancel()
        await self._first_response(self.interaction.response.send_modal(form))

    async def whisper(self, text: str) -> None:
        await self.reply(Reply(text, private=True))

    async def reply(
        self, reply: Reply, *, files_needed: bool = False, at_most_once: bool = False
    ) -> int | None:
        """Returns the message's id. Pictures are left out where Discord will not take them.

        A follow-up has no nonce, so when discord.py repeats one after a 502 it can show twice. With
        `at_most_once` none is sent, and None tells the caller to post the message in the channel.
        """
        self._timer.cancel()
        files = files_needed or Lack.ATTACH not in self.lacks()
        async with self._responding, asyncio.timeout(_UPLOAD if reply.files else ATTEMPT):
            try:
                return await self._reply(reply, at_most_once, files=files)
            except discord.HTTPException as error:
                if files_needed or not (files and reply.files and is_refused_upload(error)):
                    raise
                return await self._reply(reply, at_most_once, files=False)

    def reply_in_place(self) -> None:
        """Have the next reply, if it is private, replace the message whose button was pressed."""
        self._replaces_message = self.on_private_message

    async def _reply(self, reply: Reply, at_most_once: bool, *, files: bool) -> int | None:
        if self._responded:
            return await self._follow_up(reply, at_most_once, files=files)
        if self._replaces_message and reply.private and self.interaction.message:
            await self._update_message(payloads.editing(reply, files=files))
            return self.interaction.message.id
        try:
            if message := await self._respond(reply, files=files):
                return message
        except _TooSlow:
            if await self._first_response(self._thinking(reply.private)):
                self._thinking_privately = reply.private
                return await self._follow_up(reply, at_most_once, files=files)
        # A response has arrived after all, but Discord's word of it did not.
        arrived = await self.interaction.original_response()
        if not arrived.flags.loading:
            return arrived.id
        self._thinking_privately = arrived.flags.ephemeral
        return await self._follow_up(reply, at_most_once, files=files)

    async def _follow_up(self, reply: Reply, at_most_once: bool, *, files: bool) -> int | None:
        """Reply to an interaction that has had its first response, perhaps only "thinking"."""
        if self._thinking_privately == reply.private:
            changes = payloads.editing(reply, files=files)
            filled_in = await self.interaction.edit_original_response(**changes)
            self._thinking_privately = None
            return filled_in.id
        # A "thinking" message cannot change from private to public, or back. It is filled in with
        # something else and deleted, and the reply is a message of its own.
        has_placeholder = self._thinking_privately is not None
        if has_placeholder:
            await self.interaction.edit_original_response(content="…")
        message: discord.WebhookMessage | None = None
        if not at_most_once:
            message = await self.interaction.followup.send(
                wait=True, ephemeral=reply.private, **payloads.sending(reply, files=files)
            )
        if has_placeholder:
            self._thinking_privately = None
            self.bot.background.spawn(self._delete_placeholder())
        return message.id if message else None

    async def _respond(self, reply: Reply, *, files: bool) -> int | None:
        """Raises `_TooSlow` if an upload is still going when Discord is about to stop waiting."""
        arguments, asked = payloads.sending(reply, files=files), ticks()
        left = (stamp(self.interaction.id) + _LAST_MOMENT - self.bot.clock.now()) / 1000
        try:
            async with asyncio.timeout(max(left, 0) if "files" in arguments else None):
                response = await self._first_response(
                    self.interaction.response.send_message(ephemeral=reply.private, **arguments)
                )
        except TimeoutError:
            raise _TooSlow from None
        if response is None or response.message_id is None:
            return None
        self.bot.clock.observe(response.message_id, asked)
        return response.message_id

    async def _delete_placeholder(self) -> None:
        with contextlib.suppress(discord.HTTPException, *OUTAGE):
            await self.interaction.delete_original_response()

    async def replace(self, reply: Reply) -> None:
        """Put the reply in place of the message whose button was pressed."""
        self._timer.cancel()
        async with self._responding:
            if not self._responded:
                await self._update_message(payloads.editing(reply))
                return
        await self.reply(reply)

    async def rewrite_private(self, reply: Reply | None = None) -> None:
        """Change the private message whose button was pressed, or just take its buttons off.

        Discord allows that only in response to a press, so it must come before any reply.
        """
        async with self._responding:
            if self.on_private_message and not (self._responded or self._replaces_message):
                self._timer.cancel()
                await self._update_message(payloads.editing(reply) if reply else {"view": None})

    async def _update_message(self, changes: dict[str, Any]) -> None:
        """Respond by changing the message whose button was pressed.

        Every tap on a keypad ends here. discord.py's `edit_message` would have Discord send the
        whole message back, and then parse it.
        """
        interaction = self.interaction
        body = interaction_message_response_params(
            type=discord.InteractionResponseType.message_update.value,
            previous_allowed_mentions=self.bot.allowed_mentions,
            **changes,
        )
        route = Route("POST", _CALLBACK, webhook_id=interaction.id, webhook_token=interaction.token)
        request = async_context.get().request(
            route,
            interaction._session,
            payload=body.payload,
            multipart=body.multipart,
            files=body.files,
        )
        await self._first_response(request)

    async def acknowledge_silently(self) -> bool:
        """False if that cannot be done: only a button's press may go without a reply."""
        self._timer.cancel()
        async with self._responding:
            if not self.by_button or self._responded:
                return False
            await self._first_response(self.interaction.response.defer())
            return True
