"""What is typed in chat: answers and words as they come, and answers again after an outage."""

import logging
import re
from contextlib import suppress
from dataclasses import replace

import discord

from bot.chat.base_client import BaseBot
from bot.chat.clock import milliseconds, snowflake_at, stamp
from bot.chat.history import read_back
from bot.chat.incoming.greeting import Greeter
from bot.chat.outgoing.editor import channel_of, language_of
from bot.chat.outgoing.notes import is_public_hint
from bot.chat.outgoing.pacer import Claim, Priority
from bot.chat.outgoing.queues import OUTAGE, STALE
from bot.game.actions import Answer
from bot.game.events import Queued, SatOut, Scored
from bot.game.refusals import Refusal, Why
from bot.game.rules.answers import heard_since, heard_until
from bot.game.rules.fit import is_correct, is_plainly_chat, verdict_with_dice
from bot.game.state import DIRECT_MESSAGES, Game, Place, Player
from bot.present.admin.diagnosis import FATAL, UNREADABLE
from bot.present.play import refusals
from bot.present.play.feedback import Feedback, Mark, addressed, not_stored
from bot.present.play.notes import Note, looks_like_notes, on_roll
from bot.present.play.views import view
from bot.recent import Recent
from bot.service import typed_words
from bot.service.caller import Caller
from bot.service.engine.catch_up import Apply
from bot.service.engine.deciding import Outcome
from bot.service.playing import place_answered
from bot.service.scores import known_name, note_name
from bot.store.database import StoreError

log = logging.getLogger(__name__)

#: Without the Message Content intent, a word reaches the bot only together with a mention of it.
_MENTION = re.compile(r"<@[!&]?[0-9]+>")


class Listener:
    def __init__(self, bot: BaseBot, greeter: Greeter) -> None:
        self._bot, self._greeter = bot, greeter
        self._games, self._sender = bot.games, bot.sender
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
        if await self._obey(guild, message):
            return
        place = place_answered(self._games, guild, channel, author, message.content)
        game = self._games.game_at(place)
        may_be_answer = game is not None and not is_plainly_chat(game, message.content)
        if may_be_answer and await self._judge(place, message):
            return
        if self._greeter.is_called(message):
            await self._greeter.point_the_way(message)

    async def _obey(self, guild: int, message: discord.Message) -> bool:
        """False unless it is a word that stands for a button. Till that is known, nothing waits."""
        text = message.content
        if self._greeter.is_called(message):
            text = _MENTION.sub("", text, count=1)
        if message.edited_at or (word := typed_words.word_in(text)) is None:
            return False
        player = Player(message.author.id, message.author.display_name)
        caller = Caller(message.id, guild, message.channel.id, player, stamp(message.id))
        game = typed_words.game_meant(self._games, caller, word)
        if game is None or self._sender.lacks(channel_of(game)) & FATAL:
            return False
        if (caller.id, caller.at) in self._heard:
            return True
        self._heard[caller.id, caller.at] = None
        t = language_of(game, self._games.guilds.known(guild))
        try:
            self._show_obeyed(message, await typed_words.obey(self._games, caller, word))
        except Refusal as refusal:
            self._give(game, message, Feedback(Mark.NOT_NOW, refusals.refusal(t, refusal)))
        except StoreError as error:
            log.error("A word in channel %s was not stored: %r", caller.channel, error)
            self._give(game, message, not_stored(t))
        return True

    def _show_obeyed(self, message: discord.Message, outcome: Outcome) -> None:
        """What the button would have said in private goes in the round's notes."""
        self._bot.announcer.show(outcome)
        for event in outcome.events:
            game = event.game
            if is_public_hint(event):
                self._sender.mark(channel_of(game), message.id, Mark.HINT, None)
                self._bot.notes.add_hint(event, outcome.settings)
            elif isinstance(event, SatOut | Queued):
                mark = Mark.GAVE_UP if isinstance(event, SatOut) else Mark.NOT_NOW
                line = view(language_of(game, outcome.settings), event, direct=True).note
                self._give(game, message, Feedback(mark, line.removeprefix(mark).strip()))

    async def _judge(self, place: Place, message: discord.Message) -> bool:
        """False if the message turns out not to be an answer."""
        answer = _answer_in(message)
        delivery = answer.source, answer.at
        if delivery in self._heard:
            return True
        self._heard[delivery] = None
        is_known = _has_played_as(self._games.game_at(place), answer.player)
        try:
            outcome = await self._games.act(place, answer)
        except Exception as error:
            self._heard.pop(delivery, None)
            self._failed(place, message, error)
            return True
        self._show(message, outcome, explain=True)
        # Scoring has stored the name already, and so has an earlier answer under that name.
        is_known = is_known or any(isinstance(event, Scored) for event in outcome.events)
        if outcome.events and not is_known:
            with suppress(StoreError):
                await note_name(self._games, outcome.events[0].game.guild, answer.player)
        return bool(outcome.events)

    async def replay(self, game: Game, apply: Apply) -> None:
        """Judge all that was said during the place's open rolls, in order of time."""
        history = [(_answer_in(message), message) for message in await self._said_during(game)]
        names: dict[int, str] = {}
        for answer, message in sorted(history, key=lambda pair: (pair[0].at, pair[0].source)):
            player = answer.player.id
            if name := names.get(player) or await self._nickname(game, answer):
                names[player] = name
                answer = replace(answer, player=Player(player, name))
            outcome, delivery = await apply(answer), (answer.source, answer.at)
            if delivery in self._heard or any(_has_mark(message, mark) for mark in Mark):
                self._bot.announcer.show(outcome)  # It keeps the mark that it got at the time.
            else:
                self._show(message, outcome, explain=self._games.now() - answer.at < STALE)
            self._heard[delivery] = None

    async def _nickname(self, game: Game, answer: Answer) -> str | None:
        """A message that is read back has only its author's account name, not their nickname."""
        player = answer.player.id
        name = game.names.get(player) or await known_name(self._games, game.guild, player)
        # It takes a request, so Discord is asked only about a name that may go on the boards.
        may_score = any(
            is_correct(verdict_with_dice(each, answer.text)) for each in game.kept_rounds
        )
        if name is None and may_score and (guild := self._bot.get_guild(game.guild)):
            with (
                suppress(discord.HTTPException, *OUTAGE),
                self._bot.gate.on_behalf_of(Claim(Priority.RESULT, guild.id)),
            ):
                return (await guild.fetch_member(player)).display_name
        return name

    async def _said_during(self, game: Game) -> list[discord.Message]:
        """The messages that may be answers to the game."""
        channel = channel_of(game)
        if not game.kept_rounds or self._sender.lacks(channel) & UNREADABLE:
            return []
        until = heard_until(game)
        before = None if until is None else snowflake_at(until)
        source = self._bot.get_partial_messageable(channel.id, guild_id=game.guild or None)
        try:
            messages = await read_back(self._bot.gate, source, heard_since(game), before)
        except discord.Forbidden as error:
            log.warning("Could not read channel %s back: %s", channel.id, error)
            return []
        except discord.NotFound:
            # The channel was deleted meanwhile. Not awaited: this runs in the game's own turn.
            self._bot.background.spawn(self._games.discard(game.place))
            return []
        own = (each for each in messages if each.author == self._bot.user)
        notes = {each.id: each.content for each in own if _holds_notes(each)}
        self._bot.notes.recover(game, notes, [message.id for message in messages])
        answers = []
        for message in filter(_is_by_a_person, messages):
            author, text = message.author.id, message.content
            self._games.chatter.note(channel.id, author, stamp(message.id))
            if not is_plainly_chat(game, text) and game.place == place_answered(
                self._games, game.guild, channel.id, author, text
            ):
                answers.append(message)
        return answers

    def _show(self, message: discord.Message, outcome: Outcome, *, explain: bool) -> None:
        """Mark the answer, add its line to the round's notes, and announce what it led to."""
        self._bot.announcer.show(outcome)
        for event in outcome.events:
            t = language_of(event.game, outcome.settings)
            if feedback := view(t, event, direct=False).feedback:
                # ⏰ says too little by itself, so it gets its line however old the answer is.
                timely = explain or feedback.mark is Mark.LATE
                wanted = timely and (outcome.settings.reasons or not feedback.is_reason)
                self._give(event.game, message, feedback if wanted else Feedback(feedback.mark))

    def _give(self, game: Game, message: discord.Message, feedback: Feedback) -> None:
        """Where the bot may not react, the mark is written out instead."""
        channel = channel_of(game)

        def say() -> None:
            self._note(game, message, feedback)

        # A ✅ is not given here. It was stored with its point, and the outbox delivers it.
        if feedback.mark is not Mark.RIGHT:
            self._sender.mark(channel, message.id, feedback.mark, None if feedback.line else say)
        if feedback.line:
            say()

    def _failed(self, place: Place, message: discord.Message, error: Exception) -> None:
        """Tell the player of trouble with their answer. An ordinary refusal gets no reaction."""
        game = self._games.game_at(place)
        if game is None or (isinstance(error, Refusal) and error.why is not Why.BUSY):
            return
        t = language_of(game, self._games.guilds.known(game.guild))
        if isinstance(error, StoreError | Refusal):
            log.error("An answer in channel %s was not stored: %r", place.id, error)
            # It is still in the channel, and will count from its own timestamp if it can.
            if game.uses_outbox:
                self._games.behind.add(place, self.replay)
            feedback = not_stored(t)
        else:
            log.error("An answer in channel %s could not be judged", place.id, exc_info=error)
            feedback = Feedback(Mark.TROUBLE, refusals.unexpected(t))
        self._note(game, message, feedback)

    def _note(self, game: Game, message: discord.Message, feedback: Feedback) -> None:
        t = language_of(game, self._games.guilds.known(game.guild))
        feedback = on_roll(t, feedback, self._bot.notes.roll_to_name(game))
        author, now = message.author, self._games.now()
        named = addressed(author.display_name, feedback)
        self._bot.notes.add(game, Note(author.id, message.id, now, str(feedback), named))


def _has_played_as(game: Game | None, player: Player) -> bool:
    rounds = game.kept_rounds if game else ()
    return any(each.names.get(player.id) == player.name for each in rounds)


def _holds_notes(own: discord.Message) -> bool:
    """They never have buttons, and are the reply to a command or button only with a hint."""
    may_be = not own.interaction_metadata or own.content.startswith(Mark.HINT)
    return may_be and not own.components and looks_like_notes(own.content)


def _is_by_a_person(message: discord.Message) -> bool:
    return not (message.author.bot or message.webhook_id or message.is_system())


def _answer_in(message: discord.Message) -> Answer:
    at = milliseconds(message.edited_at) if message.edited_at else stamp(message.id)
    player = Player(message.author.id, message.author.display_name)
    return Answer(player, at, text=message.content, source=message.id)


def _has_mark(message: discord.Message, mark: Mark) -> bool:
    return any(reaction.me and str(reaction.emoji) == mark for reaction in message.reactions)
