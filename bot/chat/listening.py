"""Answers typed in chat: as they come, and from the channel's history after an outage."""

import logging

import discord

from bot.chat.base import BaseBot
from bot.chat.clock import milliseconds, snowflake_at, stamp
from bot.chat.history import History
from bot.chat.outgoing.sender import STALE, Channel, Note
from bot.chat.outgoing.stage import channel_of, language_of, tellings_of
from bot.chat.recent import Recent
from bot.game.actions import Answer
from bot.game.events import Rolled
from bot.game.play.answers import heard_until, is_plainly_chat
from bot.game.refusals import Refusal, Why
from bot.game.settings import GuildSettings
from bot.game.state import Game, Phase, Place, Player
from bot.present.admin.diagnosis import Lack
from bot.present.play import refusals
from bot.present.play.feedback import Feedback, Mark, addressed, not_stored
from bot.present.play.telling import Telling, tell
from bot.present.presses import OpenForm
from bot.present.reply import Reply
from bot.service.games import Apply
from bot.store.database import StoreError

log = logging.getLogger(__name__)


class Listener:
    def __init__(self, bot: BaseBot) -> None:
        self._bot = bot
        self._games, self._sender, self._stage = bot.games, bot.sender, bot.stage
        self._history = History(bot.clock.now)
        #: The id and time of each message judged lately, since Discord can deliver one twice.
        self._heard: Recent[tuple[int, int], None] = Recent(5_000)

    async def hear(self, message: discord.Message) -> None:
        """Judge a new or edited message. Nothing is awaited before it has joined the queue."""
        place = Place(message.channel.id)
        game = self._games.game_at(place)
        if game is None or not _may_be_answer(message, game):
            return
        answer = _answer_in(message)
        key = answer.source, answer.at
        if key in self._heard:
            return
        self._heard[key] = None
        try:
            outcome = await self._games.act(place, answer)
        except Exception as error:
            self._heard.pop(key, None)
            self._failed(place, message, error)
        else:
            tellings = tellings_of(outcome)
            self._mark(message, tellings, outcome.settings, explain=True)
            self._stage.show(tellings)

    async def replay(self, game: Game, apply: Apply) -> None:
        """Judge all that was said during the game's latest round, in order of time."""
        if game.latest is None:
            return
        history = [(_answer_in(message), message) for message in await self._said_during(game)]
        for answer, message in sorted(history, key=lambda pair: (pair[0].at, pair[0].source)):
            outcome = await apply(answer)
            tellings, key = tellings_of(outcome), (answer.source, answer.at)
            if key not in self._heard and _needs_mark(message, tellings):
                fresh = self._games.now() - answer.at < STALE
                self._mark(message, tellings, outcome.settings, explain=fresh)
            self._heard[key] = None
            self._stage.show(tellings)

    async def _said_during(self, game: Game) -> list[discord.Message]:
        round_, channel = game.round, channel_of(game)
        if self._sender.lacks(channel) & {Lack.VIEW, Lack.HISTORY}:
            return []
        before = None if (until := heard_until(game)) is None else snowflake_at(until)
        source = self._bot.get_partial_messageable(channel.id, guild_id=game.guild or None)
        try:
            messages = await self._history.read(source, round_.started, before)
        except discord.Forbidden:
            self._sender.deny(channel, Lack.HISTORY)
            messages = []
        except discord.NotFound:
            # The channel was deleted meanwhile. Not awaited: this runs in the game's own turn.
            self._bot.background.spawn(self._games.discard(game.place))
            return []
        self._show_if_unseen(game, messages, await self._games.guilds.settings(game.guild))
        return [message for message in messages if _may_be_answer(message, game)]

    def _show_if_unseen(
        self, game: Game, messages: list[discord.Message], settings: GuildSettings
    ) -> None:
        """A crash can come before a stored roll is posted, or before its message is noted."""
        if game.phase is not Phase.OPEN or game.round.message is not None:
            return
        rolled, button = (
            tell(Rolled(game), language_of(game, settings)),
            OpenForm.of(game).custom_id,
        )
        own = [m for m in messages if m.author == self._bot.user and button in _buttons_on(m)]
        if own:
            self._stage.posted(rolled, own[-1].id)
        elif game.round.closes is None or self._games.now() < game.round.closes:
            self._stage.announce(rolled)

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
                if feedback.mark is Mark.RIGHT or not wanted:
                    feedback = Feedback(feedback.mark)
                self._give(channel_of(telling.game), message, feedback)

    def _give(self, channel: Channel, message: discord.Message, feedback: Feedback) -> None:
        """React with the mark, and reply with its line. With no leave to react, reply with both."""
        scored = feedback.mark is Mark.RIGHT

        def say() -> None:
            note = _note(message, feedback)
            if scored:
                self._sender.post(channel, Reply(note.addressed), answering=message.id)
            else:
                self._sender.note(channel, note)

        self._sender.react(
            channel,
            message.id,
            feedback.mark.value,
            urgent=scored,
            otherwise=(lambda: None) if feedback.line else say,
            replacing=Mark.WRONG.value if scored and message.edited_at else None,
        )
        if feedback.line:
            say()

    def _failed(self, place: Place, message: discord.Message, error: Exception) -> None:
        game = self._games.game_at(place)
        if game is None or (isinstance(error, Refusal) and error.why is not Why.BUSY):
            return
        t = language_of(game, self._games.guilds.known(game.guild))
        if isinstance(error, StoreError | Refusal):
            log.error("An answer in channel %s was not stored: %r", place.id, error)
            # It is still in the channel, and will count from its own timestamp if it can.
            self._games.fall_behind(place, self.replay)
            feedback = not_stored(t)
        else:
            log.error("An answer in channel %s could not be judged", place.id, exc_info=error)
            feedback = Feedback(Mark.TROUBLE, refusals.unexpected(t))
        self._sender.note(channel_of(game), _note(message, feedback))


def _note(message: discord.Message, feedback: Feedback) -> Note:
    return Note(message.id, str(feedback), addressed(message.author.display_name, feedback))


def _may_be_answer(message: discord.Message, game: Game) -> bool:
    if is_plainly_chat(game, message.content):
        return False
    return not (message.author.bot or message.webhook_id or message.is_system())


def _answer_in(message: discord.Message) -> Answer:
    at = milliseconds(message.edited_at) if message.edited_at else stamp(message.id)
    player = Player(message.author.id, message.author.display_name)
    return Answer(player, at, text=message.content, source=message.id)


def _needs_mark(message: discord.Message, tellings: list[Telling]) -> bool:
    """An answer that scored must have its ✅. Any other keeps whatever mark it got at the time."""
    marks = {str(reaction.emoji) for reaction in message.reactions if reaction.me}
    scored = any(each.feedback and each.feedback.mark is Mark.RIGHT for each in tellings)
    return Mark.RIGHT not in marks if scored else not marks


def _buttons_on(message: discord.Message) -> set[str | None]:
    """Their custom ids."""
    rows = (row for row in message.components if isinstance(row, discord.ActionRow))
    return {button.custom_id for row in rows for button in row.children}
