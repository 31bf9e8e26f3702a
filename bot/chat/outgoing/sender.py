"""Everything that the bot sends to a channel, other than replies to commands and buttons."""

import asyncio
import secrets
from collections.abc import Callable
from typing import NamedTuple

import discord

from bot.chat.background import Background
from bot.chat.clock import Clock
from bot.chat.outgoing import payloads
from bot.chat.outgoing.lanes import Job, Lanes
from bot.chat.permissions import lacks_in
from bot.chat.recent import Recent
from bot.present.admin.diagnosis import FATAL, Lack
from bot.present.reply import Reply

#: Feedback that has waited this long is no longer worth sending.
STALE = 10_000
#: Seconds from one unhurried edit of a message to the next.
_BETWEEN_EDITS = 2
#: How long a refusal that the cache did not predict is believed.
_DENIED_FOR = 300_000
_BLOCKED_BY_USER = 90_001


class Channel(NamedTuple):
    guild: int
    id: int


class Sender:
    """Nothing here waits: each method queues its request and returns."""

    def __init__(self, client: discord.Client, background: Background, clock: Clock) -> None:
        self._client = client
        self._clock = clock
        self._lanes = Lanes(background, clock.now)
        self._edits: Recent[int, Reply] = Recent(10_000)
        #: The messages that were edited just now, and whether each has another edit waiting.
        self._resting: dict[int, bool] = {}
        self._denied: Recent[int, dict[Lack, int]] = Recent(10_000)

    def lacks(self, channel: Channel) -> set[Lack]:
        lacks = lacks_in(self._client, *channel)
        if denied := self._denied.get(channel.id):
            lacks.update(lack for lack, until in denied.items() if self._clock.now() < until)
        return lacks

    def deny(self, channel: Channel, lack: Lack) -> None:
        """Discord has said 403; too many of those get the host's address banned."""
        until = self._clock.now() + _DENIED_FOR
        self._denied[channel.id] = self._denied.get(channel.id, {}) | {lack: until}

    def permissions_changed(self, channels: list[int]) -> None:
        for channel in channels:
            self._denied.pop(channel, None)

    def post(
        self,
        channel: Channel,
        reply: Reply,
        *,
        answering: int | None = None,
        nonce: str | None = None,
        then: Callable[[int | None], None] | None = None,
        urgent: bool = True,
    ) -> None:
        """`then` gets the message's id, or None if it could not be sent."""
        # Discord drops a second message with the same nonce, so a retry cannot post twice.
        nonce = nonce or secrets.token_hex(8)
        message = None

        async def run() -> None:
            nonlocal message
            message = await self._send(channel, reply, answering, nonce)

        self._lanes.add(
            ("post", channel.id), Job(run, self._stale_at(urgent), then and (lambda: then(message)))
        )

    def edit(
        self,
        channel: Channel,
        message: int,
        reply: Reply,
        *,
        gone: Callable[[], None] | None = None,
    ) -> None:
        """Of several edits that are waiting, only the last is made.

        `gone` is called if the message turns out to have been deleted.
        """
        self._edits[message] = reply
        self._queue_edit(channel, message, gone)

    def edit_unhurried(self, channel: Channel, message: int, reply: Reply) -> None:
        """However often this is called, the message is edited only every few seconds."""
        self._edits[message] = reply
        if message in self._resting:
            self._resting[message] = True
        else:
            self._edit_and_rest(channel, message)

    def _edit_and_rest(self, channel: Channel, message: int) -> None:
        def wake() -> None:
            if self._resting.pop(message):
                self._edit_and_rest(channel, message)

        self._queue_edit(channel, message, None)
        self._resting[message] = False
        asyncio.get_running_loop().call_later(_BETWEEN_EDITS, wake)

    def _queue_edit(self, channel: Channel, message: int, gone: Callable[[], None] | None) -> None:
        async def run() -> None:
            if (latest := self._edits.get(message)) is None:
                return
            try:
                if Lack.VIEW not in self.lacks(channel):
                    await self._message(channel, message).edit(**payloads.editing(latest))
            except (discord.NotFound, discord.Forbidden):
                # It was deleted or locked; the game goes on without it.
                if gone:
                    gone()
            if self._edits.get(message) is latest:
                del self._edits[message]

        self._lanes.add(("edit", channel.id), Job(run))

    def react(
        self,
        channel: Channel,
        message: int,
        mark: str,
        *,
        urgent: bool,
        otherwise: Callable[[], None],
        replacing: str | None = None,
    ) -> None:
        """`otherwise` is called where the bot may not react."""

        async def run() -> None:
            if self.lacks(channel) & {Lack.VIEW, Lack.REACT, Lack.HISTORY}:
                return otherwise()
            target = self._message(channel, message)
            try:
                await target.add_reaction(mark)
            except discord.Forbidden as error:
                if error.code != _BLOCKED_BY_USER:
                    self.deny(channel, Lack.REACT)
                return otherwise()
            if replacing and self._client.user:
                await target.remove_reaction(replacing, self._client.user)
            return None

        self._lanes.add(("react", channel.id), Job(run, self._stale_at(urgent)))

    def _stale_at(self, urgent: bool) -> int | None:
        return None if urgent else self._clock.now() + STALE

    async def _send(
        self, channel: Channel, reply: Reply, answering: int | None, nonce: str | None = None
    ) -> int | None:
        lacks = self.lacks(channel)
        if lacks & FATAL:
            return None
        arguments = payloads.sending(reply, files=Lack.ATTACH not in lacks)
        if answering and Lack.HISTORY not in lacks:
            arguments["reference"] = discord.MessageReference(
                message_id=answering, channel_id=channel.id, fail_if_not_exists=False
            )
        if nonce:
            arguments["nonce"] = nonce
        try:
            target = self._client.get_partial_messageable(channel.id)
            message: discord.Message = await target.send(**arguments)
        except discord.NotFound:
            self.deny(channel, Lack.VIEW)
            return None
        except discord.Forbidden:
            # Discord does not say which permission is missing. Try again without the picture, then
            # without replying, and only then conclude that nothing can be sent here.
            extras = {"files": Lack.ATTACH, "reference": Lack.HISTORY}
            self.deny(channel, next((extras[x] for x in extras if x in arguments), Lack.SEND))
            return await self._send(channel, reply, answering, nonce)
        return message.id

    def _message(self, channel: Channel, message: int) -> discord.PartialMessage:
        return self._client.get_partial_messageable(channel.id).get_partial_message(message)
