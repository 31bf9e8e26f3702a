"""Keeping a round's one message of notes where its players will see it.

The message is edited while it is near the bottom of its channel. Once it has scrolled away, the
next note has it posted again and the old one deleted. Where several rolls are open, all notes go in
the newest roll's message, and name the roll that they are about.

Notes are not in the outbox: they are worth saying only at once, and no point depends on them. Nor
are they stored. After a restart the message is found when the channel is read back.
"""

from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import TypeGuard

from bot.chat.clock import stamp
from bot.chat.outgoing.editor import channel_of, language_of
from bot.chat.outgoing.pacer import Priority
from bot.chat.outgoing.sender import Channel, Sender, new_nonce
from bot.game.events import Event, Hinted, Scored
from bot.game.outbox import is_news
from bot.game.settings import GuildSettings
from bot.game.state import Game, Place, RoundId
from bot.present.admin.diagnosis import Lack
from bot.present.markdown import code
from bot.present.play import announcements, notes
from bot.present.play.notes import Note, RoundNotes
from bot.present.reply import Reply
from bot.recent import Recent
from bot.service.engine.deciding import Outcome
from bot.service.engine.games import Games

#: The message is in sight while no more than this many follow it.
_IN_SIGHT = 5
#: The least time from one posting of the message to the next.
_BETWEEN_POSTS = 10_000
#: A line about an answer that is older than this has been read, and is not posted again.
_READ_AFTER = 30_000
#: How often posting is tried for a hint or a solver. Other lines soon go stale, and get one try.
_TRIES = 3
#: How many of a channel's latest messages are known. Some may yet be deleted.
_KNOWN = 20


@dataclass(slots=True)
class _Message:
    """A round's notes, and the state of the message that shows them."""

    place: Place
    round_id: RoundId
    channel: Channel
    notes: RoundNotes = field(default_factory=RoundNotes)
    id: int | None = None
    posted_at: int = 0
    #: It is on its way, and so cannot be edited yet.
    posting: bool = False
    #: How often posting has failed in a row. Such tries share a nonce, in case one got through.
    failures: int = 0
    nonce: str = ""


def is_public_hint(event: Event) -> TypeGuard[Hinted]:
    game = event.game
    return isinstance(event, Hinted) and game.uses_outbox and not game.mode.scoring.sealed


def _is_later_solver(event: Event) -> TypeGuard[Scored]:
    """A party's roll shows who is done, and a private game has only one player."""
    mode = event.game.mode
    is_shared = event.game.uses_outbox and not (mode.scoring.sealed or mode.private)
    return isinstance(event, Scored) and is_shared and not is_news(event)


class Notes:
    def __init__(self, games: Games, sender: Sender) -> None:
        self._games, self._sender = games, sender
        self._messages: Recent[Place, _Message] = Recent(20_000)
        #: For each channel that has had notes, the ids of its latest messages, in order.
        self._latest: Recent[int, list[int]] = Recent(20_000)
        #: Those that are to be posted as soon as enough time has passed since they last were.
        self._waiting: dict[Place, _Message] = {}

    def saw(self, channel: int, message: int) -> None:
        """Anybody's message, the bot's own included. Its text is not needed."""
        if (latest := self._latest.get(channel)) is not None:
            latest[:] = sorted({*latest, message})[-_KNOWN:]

    def saw_deleted(self, channel: int, messages: Collection[int]) -> None:
        if (latest := self._latest.get(channel)) is not None:
            latest[:] = (message for message in latest if message not in messages)

    def recover(self, game: Game, found: dict[int, str], history: Sequence[int]) -> None:
        """Take up the notes that were `found`, by id, among the messages that were read back."""
        since = game.kept_rounds[0].round.started
        ids = sorted(id_ for id_ in found if stamp(id_) >= since)
        message = self._message_of(game)
        for id_ in history[:_KNOWN]:
            self.saw(game.channel, id_)
        if not ids or message.id or message.posting:
            return
        *older, message.id = ids
        message.posted_at, message.notes = stamp(message.id), RoundNotes.read(found[message.id])
        for id_ in older:  # The bot stopped between posting one and deleting the other.
            self._sender.delete(message.channel, id_)

    def add(self, game: Game, note: Note) -> None:
        """`game` is as of the round that the note is about."""
        message = self._message_of(game)
        message.notes.add(note)
        self._update(message)

    def roll_to_name(self, game: Game) -> str:
        """Nothing for the newest roll, which a note is taken to be about."""
        latest = self._games.game_at(game.place) or game
        is_newest = game.latest is None or latest.round_id == game.round_id
        return "" if is_newest else code(game.round.deal.puzzle)

    def add_solvers(self, outcome: Outcome) -> None:
        for scored in filter(_is_later_solver, outcome.events):
            game = scored.game
            # In a hunt, a find in chat and the ✅ on it say all that its line would.
            is_plain = scored.in_chat and not game.mode.scoring.once_a_round
            if is_plain and self._sender.may_react(channel_of(game)):
                continue
            message, t = self._message_of(game), language_of(game, outcome.settings)
            message.notes.add_solver(notes.solver(t, scored, self.roll_to_name(game)))
            self._update(message)

    def add_hint(self, hinted: Hinted, settings: GuildSettings) -> None:
        self._update(self._with_hint(hinted, settings))

    async def reply_with_hint(
        self,
        hinted: Hinted,
        settings: GuildSettings,
        respond: Callable[[Reply], Awaitable[int | None]],
    ) -> bool:
        """If the notes are due to be posted, post them as the reply to whoever asked for the hint.

        Otherwise they are edited, and this returns False.
        """
        message = self._with_hint(hinted, settings)
        if message.posting or not self._is_due(message):
            self._update(message)
            return False
        self._begin_posting(message)
        text, id_ = message.notes.text, None
        try:
            id_ = await respond(Reply(text))
        finally:
            self._posted(message, id_, text)
        return True

    def _with_hint(self, hinted: Hinted, settings: GuildSettings) -> _Message:
        game, message = hinted.game, self._message_of(hinted.game)
        message.notes.add_hint(announcements.hint(language_of(game, settings), game, hinted.player))
        return message

    def _message_of(self, game: Game) -> _Message:
        latest = self._games.game_at(game.place) or game
        message, channel = self._messages.pop(game.place, None), channel_of(latest)
        if message is None or (message.round_id, message.channel) != (latest.round_id, channel):
            message = _Message(game.place, latest.round_id, channel)
        # Each is taken out and put back, so that it counts as the newest.
        self._messages[game.place] = message
        self._latest[channel.id] = self._latest.pop(channel.id, [])
        return message

    def _has_scrolled_away(self, message: _Message) -> bool:
        latest = self._latest.get(message.channel.id, ())
        return sum(id_ > (message.id or 0) for id_ in latest) > _IN_SIGHT

    def _is_due(self, message: _Message) -> bool:
        """Whether it is to be posted now, rather than edited."""
        if message.id is None:
            return True
        may_post = self._games.now() >= message.posted_at + _BETWEEN_POSTS
        return may_post and self._has_scrolled_away(message)

    def _update(self, message: _Message) -> None:
        if message.posting:
            return
        if self._is_due(message):
            self._post(message)
            return
        self._edit(message)
        if self._has_scrolled_away(message):
            self._waiting[message.place] = message

    def _edit(self, message: _Message) -> None:
        assert message.id is not None
        edited = message.id

        def gone() -> None:
            if message.id == edited:
                message.id = None
                self._update(message)

        lasting = message.notes.hint or message.notes.solvers
        priority = Priority.EDIT if lasting else Priority.FEEDBACK
        reply = Reply(message.notes.text)
        self._sender.edit(message.channel, edited, lambda: reply, priority=priority, gone=gone)

    def post_waiting(self) -> None:
        """For the timer loop."""
        for place, message in list(self._waiting.items()):
            latest = self._games.game_at(place)
            if latest and latest.round_id != message.round_id:
                # Under a newer roll, they would seem to be about that one.
                del self._waiting[place]
            elif self._games.now() >= message.posted_at + _BETWEEN_POSTS:
                self._post(message)

    def _begin_posting(self, message: _Message) -> None:
        now, lines = self._games.now(), message.notes.lines
        message.posting, message.posted_at = True, now
        self._waiting.pop(message.place, None)
        lines[:] = [line for line in lines if now - line.at < _READ_AFTER]
        # A solver who has since had their data deleted must not be named in a new message.
        if game := self._games.game_at(message.place):
            known = {None, *(find.player for each in game.kept_rounds for find in each.round.finds)}
            message.notes.solvers = [each for each in message.notes.solvers if each.player in known]

    def _post(self, message: _Message) -> None:
        self._begin_posting(message)
        text, line = message.notes.text, message.notes.only_line
        if not text:  # No line is still worth moving.
            message.posting = False
            return
        if Lack.HISTORY in self._sender.lacks(message.channel):
            line = None  # The bot may not reply here.
        if not message.failures:
            message.nonce = new_nonce()
        # A nonce that Discord knows brings back the earlier message, with its earlier text.
        shown = None if message.failures else text
        self._sender.say(
            message.channel,
            Reply(line.alone if line else text),
            answering=line.message if line else None,
            nonce=message.nonce,
            then=lambda id_: self._posted(message, id_, shown),
        )

    def _posted(self, message: _Message, id_: int | None, text: str | None) -> None:
        """`id_` is None if it was not posted. `text` is what the notes said when it was sent."""
        message.posting = False
        if id_ is None:
            message.failures += 1
            if message.id:
                self._edit(message)
            if (message.notes.hint or message.notes.solvers) and message.failures < _TRIES:
                self._waiting[message.place] = message
            return
        if message.id and message.id != id_:
            self._sender.delete(message.channel, message.id)
        message.id, message.posted_at, message.failures = id_, self._games.now(), 0
        if message.notes.text != text:
            self._update(message)
