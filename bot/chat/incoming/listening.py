"""Answers typed in chat: as they come, and from the channel's history after an outage."""

import logging
from functools import partial

import discord

from bot.chat.base import BaseBot
from bot.chat.clock import milliseconds, snowflake_at, stamp
from bot.chat.incoming.greeting import Greeter
from bot.chat.incoming.history import read_back
from bot.chat.outgoing.lanes import STALE
from bot.chat.outgoing.notes import Note
from bot.chat.outgoing.pacer import Priority
from bot.chat.outgoing.sender import Channel
from bot.chat.outgoing.stage import channel_of, language_of, tellings_of
from bot.chat.recent import Recent
from bot.chat.scheduled.unseen import needs_showing, show_unseen
from bot.game.actions import Answer
from bot.game.play.answers import heard_since, heard_until, is_plainly_chat
from bot.game.refusals import Refusal, Why
from bot.game.settings import GuildSettings
from bot.game.state import DIRECT_MESSAGES, Game, Phase, Place, Player
from bot.present.admin.diagnosis import UNREADABLE
from bot.present.play import refusals
from bot.present.play.feedback import Feedback, Mark, addressed, not_stored
from bot.present.play.telling import Telling
from bot.present.reply import Reply
from bot.service.engine.lags import Apply
from bot.service.play.playing import overhearing
from bot.store.database import StoreError

log = logging.getLogger(__name__)


class Listener:
    def __init__(self, bot: BaseBot, greeter: Greeter) -> None:
        self._bot, self._greeter = bot, greeter
        self._games, self._sender, self._stage = bot.games, bot.sender, bot.stage
        #: The id and time of each message judged lately, since Discord can deliver one twice.
        self._heard: Recent[tuple[int, int], None] = Recent(5_000)

    async def hear(self, message: discord.Message) -> None:
        """A new or edited message. Nothing is awaited before an answer has joined its queue."""
        if not _is_by_a_person(message):
            return
        guild = message.guild.id if message.guild else DIRECT_MESSAGES
        channel, author = message.channel.id, message.author.id
        self._bot.clock.witness(message.id)
        self._games.chatter.note(channel, author, stamp(message.id))
        # It may be for a private game of its author's. Otherwise it is for the channel's game.
        place = overhearing(self._games, guild, channel, author, message.content) or Place(channel)
        game = self._games.game_at(place)
        may_be_answer = game is not None and not is_plainly_chat(game, message.content)
        if may_be_answer and await self._judge(place, message):
            return
        if self._greeter.is_called(message):
            await self._greeter.point_the_way(message)

    async def _judge(self, place: Place, message: discord.Message) -> bool:
        """False if the message turns out not to be an answer."""
        answer = _answer_in(message)
        delivery = answer.source, answer.at
        if delivery in self._heard:
            return True
        self._heard[delivery] = None
        try:
            outcome = await self._games.act(place, answer)
        except Exception as error:
            self._heard.pop(delivery, None)
            self._failed(place, message, error)
            return True
        tellings = tellings_of(outcome)
        self._mark(message, tellings, outcome.settings, explain=True)
        self._stage.show(tellings)
        return bool(tellings)

    async def replay(self, game: Game, apply: Apply) -> None:
        """Judge all that was said during the game's latest round, in order of time."""
        if game.latest is None and not needs_showing(game, self._games.now()):
            return
        history = [(_answer_in(message), message) for message in await self._said_during(game)]
        for answer, message in sorted(history, key=lambda pair: (pair[0].at, pair[0].source)):
            outcome = await apply(answer)
            tellings, delivery = tellings_of(outcome), (answer.source, answer.at)
            if delivery not in self._heard and _needs_mark(message, tellings):
                fresh = self._games.now() - answer.at < STALE
                self._mark(message, tellings, outcome.settings, explain=fresh)
            elif _has_mark(message, Mark.RIGHT) and any(each.scored for each in tellings):
                self._bot.owed_marks.given(message.id)
            self._heard[delivery] = None
            self._stage.show(tellings)

    async def _said_during(self, game: Game) -> list[discord.Message]:
        """The possible answers. This also posts any of the game's messages that is missing."""
        channel = channel_of(game)
        if self._sender.lacks(channel) & UNREADABLE:
            return []
        since = heard_since(game) if game.latest else stamp(game.id)
        # If a message of the bot's own may be missing, read to the end: it can follow any answer.
        until = None if needs_showing(game, self._games.now()) else heard_until(game)
        before = None if until is None else snowflake_at(until)
        source = self._bot.get_partial_messageable(channel.id, guild_id=game.guild or None)
        try:
            messages = await read_back(self._bot.gate, source, since, before)
        except discord.Forbidden as error:
            log.warning("Could not read channel %s back: %s", channel.id, error)
            messages = []
        except discord.NotFound:
            # The channel was deleted meanwhile. Not awaited: this runs in the game's own turn.
            self._bot.background.spawn(self._games.discard(game.place))
            return []
        show_unseen(self._bot, game, messages, await self._games.guilds.settings(game.guild))
        messages = list(filter(_is_by_a_person, messages))
        for message in messages:
            self._games.chatter.note(channel.id, message.author.id, stamp(message.id))
        return [message for message in messages if not is_plainly_chat(game, message.content)]

    def _mark(
        self,
        message: discord.Message,
        tellings: list[Telling],
        settings: GuildSettings,
        *,
        explain: bool,
    ) -> None:
        for telling in tellings:
            if feedback := telling.feedback:
                wanted = explain and (settings.reasons or not feedback.is_reason)
                if not wanted:
                    feedback = Feedback(feedback.mark)
                self._give(telling.game, message, feedback)

    def _give(self, game: Game, message: discord.Message, feedback: Feedback) -> None:
        """React with the mark, and put its line among the round's notes.

        Where the bot may not react, the mark is written out instead.
        """
        scored, channel = feedback.mark is Mark.RIGHT, channel_of(game)
        # Notes go in a new message with each round, and again after the game's last message, since
        # by then the old one has scrolled out of sight.
        latest = self._games.game_at(game.place) or game
        topic = latest.aim, latest.phase is Phase.OVER

        def say() -> None:
            note = _note(message, feedback)
            if scored and not feedback.line:
                self._sender.post(
                    channel, Reply(note.addressed), answering=message.id, priority=Priority.SCORE
                )
            else:
                self._bot.notes.add(channel, topic, note)

        self._sender.react(
            channel,
            message.id,
            feedback.mark.value,
            priority=Priority.SCORE if scored else Priority.FEEDBACK,
            over=partial(self._settle, message.id) if scored else None,
            otherwise=None if feedback.line else say,
            replacing=Mark.WRONG.value if scored and message.edited_at else None,
        )
        if feedback.line:
            say()

    def _settle(self, message: int, done: bool) -> None:
        if done:
            self._bot.owed_marks.given(message)

    async def give_owed_marks(self) -> None:
        """Give the ✅ to answers that an earlier process stored, but may not have marked."""
        for guild, channel, message in await self._bot.owed_marks.from_before(self._bot.owns):
            self._sender.react(
                Channel(guild, channel),
                message,
                Mark.RIGHT.value,
                priority=Priority.SCORE,
                over=partial(self._settle, message),
            )

    def _failed(self, place: Place, message: discord.Message, error: Exception) -> None:
        """Tell the player of trouble with their answer. An ordinary refusal gets no reaction."""
        game = self._games.game_at(place)
        if game is None or (isinstance(error, Refusal) and error.why is not Why.BUSY):
            return
        t = language_of(game, self._games.guilds.known(game.guild))
        if isinstance(error, StoreError | Refusal):
            log.error("An answer in channel %s was not stored: %r", place.id, error)
            # It is still in the channel, and will count from its own timestamp if it can.
            if not place.is_private:
                self._games.behind.add(place, self.replay)
            feedback = not_stored(t, error)
        else:
            log.error("An answer in channel %s could not be judged", place.id, exc_info=error)
            feedback = Feedback(Mark.TROUBLE, refusals.unexpected(t))
        # In a message of its own, since the player must not miss it.
        self._bot.notes.add(channel_of(game), (game.aim, Mark.TROUBLE), _note(message, feedback))


def _note(message: discord.Message, feedback: Feedback) -> Note:
    return Note(message.id, str(feedback), addressed(message.author.display_name, feedback))


def _is_by_a_person(message: discord.Message) -> bool:
    return not (message.author.bot or message.webhook_id or message.is_system())


def _answer_in(message: discord.Message) -> Answer:
    at = milliseconds(message.edited_at) if message.edited_at else stamp(message.id)
    player = Player(message.author.id, message.author.display_name)
    return Answer(player, at, text=message.content, source=message.id)


def _has_mark(message: discord.Message, mark: Mark) -> bool:
    return any(reaction.me and str(reaction.emoji) == mark for reaction in message.reactions)


def _needs_mark(message: discord.Message, tellings: list[Telling]) -> bool:
    """An answer that scored must have its ✅. Any other keeps whatever mark it got at the time."""
    scored = any(each.feedback and each.feedback.mark is Mark.RIGHT for each in tellings)
    return not any(_has_mark(message, mark) for mark in ([Mark.RIGHT] if scored else Mark))
