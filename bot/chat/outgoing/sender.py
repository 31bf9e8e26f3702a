"""The requests that the bot makes in a channel, within the permissions that it has there.

`send`, `find`, `rewrite` and `react` each make one attempt, for the outbox. The rest queue a
request that may be lost without harm, such as a ❌, and return at once.

Requests go straight to discord.py's HTTP client. Its usual methods would build a whole `Message`
from each response, where only the id is wanted.
"""

import asyncio
import logging
import random
from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus
from typing import Any, NamedTuple

import discord
from discord.http import MultipartParameters, handle_message_parameters

from bot.chat.clock import Clock, snowflake_at
from bot.chat.history import read_page
from bot.chat.outgoing import payloads
from bot.chat.outgoing.pacer import Priority
from bot.chat.outgoing.queues import Job, RequestQueues
from bot.chat.permissions import lacks_in
from bot.game.outbox import Failure
from bot.present.admin.diagnosis import FATAL, UNREADABLE, Lack
from bot.present.reply import MAX_TEXT, Reply
from bot.recent import Recent

log = logging.getLogger(__name__)

#: Discord's clock and the bot's may differ by this much.
_CLOCK_ERROR = 1_000
#: How many pages of 100 messages are searched for one that may have been posted already.
_PAGES_SEARCHED = 10
#: Seconds from one unhurried edit of a message to the next.
_BETWEEN_EDITS = 2
#: After Discord refuses what the cached permissions allow, how long the bot goes without it.
_DENIED_FOR = 300_000
#: Discord's codes for a lasting lack. Any other 403, such as for a locked thread or a user who has
#: blocked the bot, concerns only its own request.
_NO_ACCESS, _NO_PERMISSION, _NO_HISTORY_TO_REPLY = 50_001, 50_013, 160_002
_UNKNOWN_CHANNEL, _UPLOADS_LIMITED = 10_003, 400_001


class Channel(NamedTuple):
    guild: int
    id: int


class Undeliverable(Exception):
    """Trying again would not help."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure)
        self.failure = failure


def is_refused_upload(error: discord.HTTPException) -> bool:
    return error.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE or error.code == _UPLOADS_LIMITED


def new_nonce() -> str:
    """It need only differ from the others of the last few minutes, and is no secret."""
    return f"{random.getrandbits(64):x}"


def _is_passing(error: discord.HTTPException) -> bool:
    return error.status == HTTPStatus.TOO_MANY_REQUESTS or error.status >= 500


class Sender:
    def __init__(self, client: discord.Client, requests: RequestQueues, clock: Clock) -> None:
        self._client = client
        self._clock = clock
        self._requests = requests
        #: By message, what words the latest edit that has not been made yet.
        self._edits: Recent[int, Callable[[], Reply]] = Recent(10_000)
        #: The messages that were edited just now, and whether each has another edit waiting.
        self._just_edited: dict[int, bool] = {}
        #: By channel, each lack that was learnt from a refusal, and when to forget it.
        self._denied: Recent[int, dict[Lack, int]] = Recent(10_000)

    def lacks(self, channel: Channel) -> set[Lack]:
        lacks = lacks_in(self._client, *channel)
        if denied := self._denied.get(channel.id):
            lacks.update(lack for lack, until in denied.items() if self._clock.now() < until)
        return lacks

    def may_react(self, channel: Channel) -> bool:
        return not self.lacks(channel) & {Lack.VIEW, Lack.REACT, Lack.HISTORY}

    def _refused(self, channel: Channel, error: discord.HTTPException, needed: Lack) -> bool:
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

    async def send(
        self, channel: Channel, reply: Reply, nonce: str, answering: int | None = None
    ) -> int:
        """Returns the message's id. Raises `Undeliverable`, or in an outage as discord.py does."""
        lacks = self.lacks(channel)
        if lacks & FATAL:
            raise Undeliverable(Failure.NO_ACCESS if Lack.VIEW in lacks else Failure.REFUSED)
        arguments = payloads.sending(reply, files=Lack.ATTACH not in lacks)
        if answering and Lack.HISTORY not in lacks:
            arguments["message_reference"] = discord.MessageReference(
                message_id=answering, channel_id=channel.id, fail_if_not_exists=False
            ).to_dict()
        try:
            with self._body(nonce=nonce, **arguments) as body:
                return int((await self._client.http.send_message(channel.id, params=body))["id"])
        except discord.NotFound:
            raise Undeliverable(Failure.CHANNEL_GONE) from None
        except discord.HTTPException as error:
            if _is_passing(error):
                raise
            if "files" in arguments and is_refused_upload(error):
                return await self.send(channel, replace(reply, files=()), nonce, answering)
            # Discord does not say which permission is missing. Try again without the picture, then
            # without replying, and only then conclude that nothing can be sent here.
            extras = {"files": Lack.ATTACH, "message_reference": Lack.HISTORY}
            needed = next((extras[extra] for extra in extras if extra in arguments), Lack.SEND)
            if self._refused(channel, error, needed) and self.lacks(channel) != lacks:
                return await self.send(channel, reply, nonce, answering)
            raise Undeliverable(Failure.REFUSED) from None

    async def find(
        self,
        channel: Channel,
        reply: Reply,
        since: int,
        answering: int | None = None,
        other_than: Container[int] = (),
        *,
        by_first_line: bool = False,
    ) -> int | None:
        """The bot's first message with that text since that moment, if there is one.

        A later one can be a later post's, as when two matches in a row have the same podium.
        """
        if self.lacks(channel) & UNREADABLE:
            return None
        source = self._client.get_partial_messageable(channel.id)
        lines = slice(1 if by_first_line else None)
        text = reply.text[:MAX_TEXT].strip().split("\n")[lines]
        after = snowflake_at(since - _CLOCK_ERROR).id
        # Sending will then show whether the channel is gone or closed.
        with suppress(discord.Forbidden, discord.NotFound):
            for _ in range(_PAGES_SEARCHED):
                page = await read_page(source, after=after)
                for message in reversed(page.messages):
                    is_same = message.content.split("\n")[lines] == text
                    is_own = message.author == self._client.user and is_same
                    # Discord makes a follow-up, or the response to a button, into a reply by
                    # itself. So what a message replies to matters only if one was asked for.
                    answers = message.reference.message_id if message.reference else None
                    is_in_place = answering is None or answers in (None, answering)
                    if is_own and is_in_place and message.id not in other_than:
                        return message.id
                if page.next is None:
                    break
                after = page.next
        return None

    async def rewrite(self, channel: Channel, message: int, reply: Reply) -> bool:
        """False if the message has been deleted. Raises as `send` does."""
        if Lack.VIEW in self.lacks(channel):
            raise Undeliverable(Failure.NO_ACCESS)
        self._edits.pop(message, None)  # An older edit that is still waiting must not undo this.
        try:
            await self._edit_now(channel, message, reply)
        except discord.NotFound as error:
            if error.code == _UNKNOWN_CHANNEL:
                raise Undeliverable(Failure.CHANNEL_GONE) from None
            return False
        except discord.HTTPException as error:
            if _is_passing(error):
                raise
            self._refused(channel, error, Lack.SEND)
            raise Undeliverable(Failure.REFUSED) from None
        return True

    async def react(
        self, channel: Channel, message: int, mark: str, replacing: str | None = None
    ) -> bool:
        """False where the bot may not react. `replacing` is an earlier mark to take off."""
        if not self.may_react(channel):
            return False
        try:
            await self._client.http.add_reaction(channel.id, message, mark)
            if replacing:
                await self._client.http.remove_own_reaction(channel.id, message, replacing)
        except discord.HTTPException as error:
            if _is_passing(error):
                raise
            if not isinstance(error, discord.NotFound):  # A message that was deleted needs no mark.
                self._refused(channel, error, Lack.REACT)
                return False
        return True

    def say(
        self,
        channel: Channel,
        reply: Reply,
        answering: int | None = None,
        then: Callable[[int | None], None] | None = None,
        nonce: str | None = None,
    ) -> None:
        """Post a line of feedback. `then` gets the message's id, or None if it was not sent."""
        message = None

        async def run() -> None:
            nonlocal message
            with suppress(Undeliverable):
                message = await self.send(channel, reply, nonce or new_nonce(), answering)

        self._add("post", channel, Job(run, Priority.FEEDBACK, then and (lambda _: then(message))))

    def mark(
        self, channel: Channel, message: int, mark: str, otherwise: Callable[[], None] | None
    ) -> None:
        """Mark an answer that has not scored. `otherwise` is called where the bot may not react."""

        async def run() -> None:
            if not await self.react(channel, message, mark) and otherwise:
                otherwise()

        self._add("react", channel, Job(run, Priority.FEEDBACK))

    def edit(
        self,
        channel: Channel,
        message: int,
        word: Callable[[], Reply],
        *,
        priority: Priority = Priority.EDIT,
        gone: Callable[[], None] | None = None,
    ) -> None:
        """Of several edits that are waiting, only the last is worded and made.

        `gone` is called if the message turns out to have been deleted.
        """
        self._edits[message] = word
        self._queue_edit(channel, message, priority, gone)

    def delete(self, channel: Channel, message: int) -> None:
        """One of the bot's own, which needs no permission."""

        async def run() -> None:
            if Lack.VIEW not in self.lacks(channel):
                await self._client.http.delete_message(channel.id, message)

        self._edits.pop(message, None)
        self._add("delete", channel, Job(run, Priority.EDIT))

    def edit_unhurried(self, channel: Channel, message: int, word: Callable[[], Reply]) -> None:
        """However often this is called, the message is edited only every few seconds."""
        self._edits[message] = word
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
                    await self._edit_now(channel, message, latest())
            except discord.Forbidden as error:
                self._refused(channel, error, Lack.SEND)
            except discord.NotFound:
                # It was deleted, and the game goes on without it.
                if gone:
                    gone()
            if self._edits.get(message) is latest:
                del self._edits[message]

        self._add("edit", channel, Job(run, priority))

    def _add(self, route: str, channel: Channel, job: Job) -> None:
        self._requests.add((route, channel.id), channel.guild, job)

    async def _edit_now(self, channel: Channel, message: int, reply: Reply) -> None:
        with self._body(**payloads.editing(reply)) as body:
            await self._client.http.edit_message(channel.id, message, params=body)

    def _body(self, **arguments: Any) -> MultipartParameters:
        no_pings = self._client.allowed_mentions
        return handle_message_parameters(previous_allowed_mentions=no_pings, **arguments)
