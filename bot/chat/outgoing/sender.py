"""Everything that the bot sends to a channel, other than replies to commands and buttons."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from typing import NamedTuple

import discord

from bot.chat.clock import Clock, snowflake_at
from bot.chat.outgoing import payloads
from bot.chat.outgoing.lanes import OUTAGE, Job, Lanes
from bot.chat.outgoing.pacer import Priority
from bot.chat.permissions import lacks_in
from bot.chat.recent import Recent
from bot.present.admin.diagnosis import FATAL, UNREADABLE, Lack
from bot.present.reply import Reply

log = logging.getLogger(__name__)

#: How long Discord is trusted to drop a second message with the same nonce.
_NONCE_LASTS = 90_000
#: Discord's clock and the bot's may differ by this much.
_CLOCK_ERROR = 1_000
#: How many messages are searched for one that may have been posted already.
_SEARCHED = 100
#: Seconds from one unhurried edit of a message to the next.
_BETWEEN_EDITS = 2
#: After Discord refuses what the cached permissions allow, how long the bot goes without it.
_DENIED_FOR = 300_000
#: Discord's codes for a lasting lack. Any other 403, such as for a locked thread or a user who has
#: blocked the bot, concerns only its own request.
_NO_ACCESS, _NO_PERMISSION, _NO_HISTORY_TO_REPLY = 50_001, 50_013, 160_002


class Channel(NamedTuple):
    guild: int
    id: int


class Sender:
    """Nothing here waits: each method queues its request and returns."""

    def __init__(self, client: discord.Client, lanes: Lanes, clock: Clock) -> None:
        self._client = client
        self._clock = clock
        self._lanes = lanes
        #: By message, the latest edit that has not been made yet.
        self._edits: Recent[int, Reply] = Recent(10_000)
        #: The messages that were edited just now, and whether each has another edit waiting.
        self._just_edited: dict[int, bool] = {}
        #: By channel, each lack that was learnt from a refusal, and when to forget it.
        self._denied: Recent[int, dict[Lack, int]] = Recent(10_000)

    def lacks(self, channel: Channel) -> set[Lack]:
        lacks = lacks_in(self._client, *channel)
        if denied := self._denied.get(channel.id):
            lacks.update(lack for lack, until in denied.items() if self._clock.now() < until)
        return lacks

    def _refused(self, channel: Channel, error: discord.Forbidden, needed: Lack) -> bool:
        """Whether a lack was learnt from it. `needed` is the likeliest permission to be missing.

        The same request is then not made again, since too many 403s get the host's address banned.
        """
        log.warning("Discord refused a request in channel %s: %s", channel.id, error)
        lacks = {_NO_ACCESS: Lack.VIEW, _NO_PERMISSION: needed, _NO_HISTORY_TO_REPLY: Lack.HISTORY}
        if error.code in lacks:
            self._deny(channel, lacks[error.code])
        return error.code in lacks

    def _deny(self, channel: Channel, lack: Lack) -> None:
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
        priority: Priority = Priority.RESULT,
        maybe_posted_since: int | None = None,
        given_up: Callable[[], None] | None = None,
    ) -> None:
        """`then` gets the message's id, or None if it could not be sent.

        `maybe_posted_since` is when an attempt was made that may have posted it after all.
        `given_up` is called in place of `then` if Discord was failing for as long as it was tried.
        """
        # Discord drops a second message with the same nonce, which covers the retries that
        # discord.py makes within seconds. Before a later one, the channel is searched.
        nonce = nonce or secrets.token_hex(8)
        message = None

        async def run() -> None:
            nonlocal message, maybe_posted_since
            began = self._clock.now()
            if maybe_posted_since is not None:
                nonce_expired = began - maybe_posted_since > _NONCE_LASTS
                if nonce_expired and self.lacks(channel) & UNREADABLE:
                    # Nothing can show whether it was posted, and twice would be worse than never.
                    return
                if message := await self._find_posted(channel, reply, maybe_posted_since):
                    return
            try:
                message = await self._send(channel, reply, answering, nonce)
            except OUTAGE:
                maybe_posted_since = maybe_posted_since or began
                raise

        def over(done: bool) -> None:
            if given_up and not done:
                given_up()
            elif then:
                then(message)

        self._add("post", channel, Job(run, priority, over))

    async def _find_posted(self, channel: Channel, reply: Reply, since: int) -> int | None:
        if self.lacks(channel) & UNREADABLE:
            return None
        source, text = self._client.get_partial_messageable(channel.id), reply.text.strip()
        after = snowflake_at(since - _CLOCK_ERROR)
        try:
            async for message in source.history(limit=_SEARCHED, after=after):
                if message.author == self._client.user and message.content == text:
                    return message.id
        except discord.Forbidden as error:
            log.warning("Could not read channel %s back: %s", channel.id, error)
        return None

    def edit(
        self,
        channel: Channel,
        message: int,
        reply: Reply,
        *,
        priority: Priority = Priority.EDIT,
        gone: Callable[[], None] | None = None,
    ) -> None:
        """Of several edits that are waiting, only the last is made.

        `gone` is called if the message turns out to have been deleted.
        """
        self._edits[message] = reply
        self._queue_edit(channel, message, priority, gone)

    def edit_unhurried(self, channel: Channel, message: int, reply: Reply) -> None:
        """However often this is called, the message is edited only every few seconds."""
        self._edits[message] = reply
        if message in self._just_edited:
            self._just_edited[message] = True
        else:
            self._edit_and_wait(channel, message)

    def _edit_and_wait(self, channel: Channel, message: int) -> None:
        def wake() -> None:
            if self._just_edited.pop(message):
                self._edit_and_wait(channel, message)

        self._queue_edit(channel, message, Priority.EDIT, None)
        self._just_edited[message] = False
        asyncio.get_running_loop().call_later(_BETWEEN_EDITS, wake)

    def _queue_edit(
        self, channel: Channel, message: int, priority: Priority, gone: Callable[[], None] | None
    ) -> None:
        async def run() -> None:
            if (latest := self._edits.get(message)) is None:
                return
            try:
                if Lack.VIEW not in self.lacks(channel):
                    await self._message(channel, message).edit(**payloads.editing(latest))
            except discord.Forbidden as error:
                self._refused(channel, error, Lack.SEND)
            except discord.NotFound:
                # It was deleted, and the game goes on without it.
                if gone:
                    gone()
            if self._edits.get(message) is latest:
                del self._edits[message]

        self._add("edit", channel, Job(run, priority))

    def react(
        self,
        channel: Channel,
        message: int,
        mark: str,
        *,
        priority: Priority,
        otherwise: Callable[[], None] | None = None,
        replacing: str | None = None,
        over: Callable[[bool], None] | None = None,
    ) -> None:
        """`otherwise` is called where the bot may not react.

        `replacing` is an earlier mark to take off. For `over`, see `Job`.
        """

        async def run() -> None:
            if not await self._react(channel, message, mark):
                if otherwise:
                    otherwise()
            elif replacing and self._client.user:
                await self._message(channel, message).remove_reaction(replacing, self._client.user)

        self._add("react", channel, Job(run, priority, over))

    async def _react(self, channel: Channel, message: int, mark: str) -> bool:
        if self.lacks(channel) & {Lack.VIEW, Lack.REACT, Lack.HISTORY}:
            return False
        try:
            await self._message(channel, message).add_reaction(mark)
        except discord.Forbidden as error:
            self._refused(channel, error, Lack.REACT)
            return False
        return True

    def _add(self, route: str, channel: Channel, job: Job) -> None:
        self._lanes.add((route, channel.id), channel.guild, job)

    async def _send(
        self, channel: Channel, reply: Reply, answering: int | None, nonce: str
    ) -> int | None:
        lacks = self.lacks(channel)
        if lacks & FATAL:
            return None
        arguments = payloads.sending(reply, files=Lack.ATTACH not in lacks)
        if answering and Lack.HISTORY not in lacks:
            arguments["reference"] = discord.MessageReference(
                message_id=answering, channel_id=channel.id, fail_if_not_exists=False
            )
        try:
            target = self._client.get_partial_messageable(channel.id)
            message: discord.Message = await target.send(nonce=nonce, **arguments)
        except discord.NotFound:
            self._deny(channel, Lack.VIEW)
            return None
        except discord.Forbidden as error:
            # Discord does not say which permission is missing. Try again without the picture, then
            # without replying, and only then conclude that nothing can be sent here.
            extras = {"files": Lack.ATTACH, "reference": Lack.HISTORY}
            needed = next((extras[extra] for extra in extras if extra in arguments), Lack.SEND)
            if self._refused(channel, error, needed) and self.lacks(channel) != lacks:
                return await self._send(channel, reply, answering, nonce)
            return None
        return message.id

    def _message(self, channel: Channel, message: int) -> discord.PartialMessage:
        return self._client.get_partial_messageable(channel.id).get_partial_message(message)
