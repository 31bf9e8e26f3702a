"""Everything that the bot sends to a channel, other than replies to commands and buttons."""

import secrets
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import discord

from bot.chat.background import Background
from bot.chat.clock import Clock
from bot.chat.outgoing import payloads
from bot.chat.outgoing.lanes import Job, Lanes
from bot.chat.permissions import lacks_in
from bot.chat.recent import Recent
from bot.present.admin.diagnosis import FATAL, Lack
from bot.present.reply import MAX_TEXT, Reply

#: Feedback that has waited this long is no longer worth sending.
STALE = 10_000
#: Discord allows about five messages in five seconds. Notes leave two of them for the game.
NOTE_MESSAGES, NOTE_WINDOW = 3, 5_500
NOTE_LINES = 6
#: How long a refusal that the cache did not predict is believed.
_DENIED_FOR = 300_000
_BLOCKED_BY_USER = 90_001


class Channel(NamedTuple):
    guild: int
    id: int


class Note(NamedTuple):
    """A line about one answer: as a reply to it, and as it reads among lines for others."""

    about: int
    alone: str
    addressed: str


@dataclass(slots=True)
class _Notes:
    """A channel's notes: those not yet sent, and the latest message that holds some."""

    waiting: deque[Note] = field(default_factory=lambda: deque(maxlen=NOTE_LINES))
    sent_at: deque[int] = field(default_factory=lambda: deque(maxlen=NOTE_MESSAGES))
    message: int = 0
    lines: list[str] = field(default_factory=list)


class Sender:
    """Nothing here waits: each method queues its request and returns."""

    def __init__(self, client: discord.Client, background: Background, clock: Clock) -> None:
        self._client = client
        self._clock = clock
        self._lanes = Lanes(background, clock.now)
        self._edits: Recent[int, Reply] = Recent(10_000)
        self._notes: Recent[int, _Notes] = Recent(1_000)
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
    ) -> None:
        """`then` gets the message's id, or None if it could not be sent."""
        # Discord drops a second message with the same nonce, so a retry cannot post twice.
        nonce = nonce or secrets.token_hex(8)
        message = None

        async def run() -> None:
            nonlocal message
            message = await self._send(channel, reply, answering, nonce)

        self._lanes.add(("post", channel.id), Job(run, over=then and (lambda: then(message))))

    def edit(self, channel: Channel, message: int, reply: Reply) -> None:
        """Of several edits that are waiting, only the last is made."""
        self._edits[message] = reply

        async def run() -> None:
            if (latest := self._edits.get(message)) is None:
                return
            try:
                if Lack.VIEW not in self.lacks(channel):
                    await self._message(channel, message).edit(**payloads.editing(latest))
            except (discord.NotFound, discord.Forbidden):
                pass  # It was deleted or locked; the game goes on without it.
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

        stale_at = None if urgent else self._clock.now() + STALE
        self._lanes.add(("react", channel.id), Job(run, stale_at))

    def note(self, channel: Channel, note: Note) -> None:
        """Notes that come quickly share a message, so they never use up the rate limit."""
        notes = self._notes.get(channel.id)
        if notes is None:
            notes = self._notes[channel.id] = _Notes()
        now = self._clock.now()
        notes.waiting.append(note)
        job = Job(lambda: self._send_notes(channel, notes), now + STALE)
        self._lanes.add(("post", channel.id), job)

    async def _send_notes(self, channel: Channel, notes: _Notes) -> None:
        waiting, now = list(notes.waiting), self._clock.now()
        notes.waiting.clear()
        if not waiting:
            return
        lines = [note.addressed for note in waiting]
        # With the allowance of messages used up, add to the latest one by editing it.
        if len(notes.sent_at) == NOTE_MESSAGES and now - notes.sent_at[0] < NOTE_WINDOW:
            notes.lines = _fitting([*notes.lines, *lines][-NOTE_LINES:])
            if notes.message:
                self.edit(channel, notes.message, Reply("\n".join(notes.lines)))
            return
        notes.sent_at.append(now)
        notes.lines, notes.message = _fitting(lines), 0
        if len(waiting) == 1 and Lack.HISTORY not in self.lacks(channel):
            message = await self._send(channel, Reply(waiting[0].alone), waiting[0].about)
        else:
            message = await self._send(channel, Reply("\n".join(notes.lines)), None)
        notes.message = message or 0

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


def _fitting(lines: list[str]) -> list[str]:
    """The newest lines that fit in one message."""
    while len(lines) > 1 and sum(len(line) + 1 for line in lines) > MAX_TEXT:
        lines = lines[1:]
    return lines
