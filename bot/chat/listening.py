"""Answers typed in chat: as they come, and from the channel's history after an outage."""

import logging

import discord

from bot.chat.base import BaseBot
from bot.chat.clock import milliseconds, snowflake_at, stamp
from bot.chat.history import History
from bot.chat.outgoing.sender import STALE, Channel, Note
from bot.chat.outgoing.stage import channel_of, language_of
from bot.chat.recent import Recent
from bot.game import events
from bot.game.actions import Answer
from bot.game.events import Refusal, Why
from bot.game.modes import mode_of
from bot.game.play.answers import JUST_MISSED
from bot.game.settings import GuildSettings
from bot.game.state import Game, Phase, Place, Player
from bot.present.admin.diagnosis import Lack
from bot.present.play import feedback
from bot.present.play.feedback import Feedback
from bot.present.reply import Reply
from bot.service.games import Apply, Outcome
from bot.store.database import StoreError
from solver.reading.message import has_too_few_dice

log = logging.getLogger(__name__)


class Listener:
    def __init__(self, bot: BaseBot) -> None:
        self._bot = bot
        self._games, self._sender, self._stage = bot.games, bot.sender, bot.stage
        self._history = History(bot.clock.now)
        self._heard: Recent[tuple[int, int], None] = Recent(5_000)

    async def hear(self, message: discord.Message) -> None:
        """Judge a new or edited message. Nothing is awaited before it has its place in line."""
        place = Place(message.channel.id)
        game = self._games.game_at(place)
        if game is None or _is_plainly_chat(message.content, game) or not _from_a_player(message):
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
            self._mark(message, outcome, explain=True)
            self._stage.show(outcome)

    async def replay(self, game: Game, apply: Apply) -> None:
        """Judge all that was said during the game's latest round, in order of time."""
        if game.latest is None:
            return
        history = [(_answer_in(message), message) for message in await self._said_during(game)]
        for answer, message in sorted(history, key=lambda pair: (pair[0].at, pair[0].source)):
            outcome = await apply(answer)
            key, marks = (answer.source, answer.at), _own_marks(message)
            scored = any(isinstance(e, events.Scored | events.Redelivered) for e in outcome.events)
            if key not in self._heard and (feedback.RIGHT not in marks if scored else not marks):
                self._mark(message, outcome, explain=self._games.now() - answer.at < STALE)
            self._heard[key] = None
            self._stage.show(outcome)

    async def _said_during(self, game: Game) -> list[discord.Message]:
        round_, channel = game.round, channel_of(game)
        if self._sender.lacks(channel) & {Lack.VIEW, Lack.HISTORY}:
            return []
        before = None
        if round_.closes is not None and mode_of(game).rests_after is None:
            before = snowflake_at(round_.closes + round_.deal.grace + JUST_MISSED)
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
        return list(filter(_from_a_player, messages))

    def _show_if_unseen(
        self, game: Game, messages: list[discord.Message], settings: GuildSettings
    ) -> None:
        """A crash can come between storing a roll and posting it, or just after."""
        if game.phase is not Phase.OPEN or game.round.message is not None:
            return
        puzzle = str(game.round.deal.puzzle)
        own = [m for m in messages if m.author == self._bot.user and puzzle in m.content]
        if own:
            self._stage.posted(events.Rolled(game), own[-1].id)
        elif game.round.closes is None or self._games.now() < game.round.closes:
            self._stage.announce(events.Rolled(game), settings)

    def _mark(self, message: discord.Message, outcome: Outcome, *, explain: bool) -> None:
        for event in outcome.events:
            note = feedback.feedback(language_of(event.game, outcome.settings), event)
            if note is None:
                continue
            wanted = outcome.settings.reasons or not isinstance(event, events.Missed)
            if note.mark == feedback.RIGHT or not (explain and wanted):
                note = Feedback(note.mark)
            self._give(channel_of(event.game), message, note)

    def _give(self, channel: Channel, message: discord.Message, note: Feedback) -> None:
        scored, name = note.mark == feedback.RIGHT, message.author.display_name

        def say() -> None:
            addressed = feedback.addressed(name, note)
            if scored:
                self._sender.post(channel, Reply(addressed), answering=message.id)
            else:
                self._sender.note(channel, Note(message.id, str(note), addressed))

        self._sender.react(
            channel,
            message.id,
            note.mark,
            urgent=scored,
            otherwise=(lambda: None) if note.line else say,
            replacing=feedback.WRONG if scored and message.edited_at else None,
        )
        if note.line:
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
            note = feedback.not_stored(t)
        else:
            log.error("An answer in channel %s could not be judged", place.id, exc_info=error)
            note = Feedback(feedback.TROUBLE, feedback.unexpected(t))
        addressed = feedback.addressed(message.author.display_name, note)
        self._sender.note(channel_of(game), Note(message.id, str(note), addressed))


def _is_plainly_chat(text: str, game: Game) -> bool:
    """Most of what is said during a round can be let go without waiting in the game's line."""
    if game.latest is None:
        return False
    deal = game.latest.deal
    return not deal.blind and has_too_few_dice(text, deal.puzzle)


def _from_a_player(message: discord.Message) -> bool:
    return not (message.author.bot or message.webhook_id or message.is_system())


def _answer_in(message: discord.Message) -> Answer:
    at = milliseconds(message.edited_at) if message.edited_at else stamp(message.id)
    player = Player(message.author.id, message.author.display_name)
    return Answer(player, at, text=message.content, source=message.id)


def _own_marks(message: discord.Message) -> set[str]:
    return {str(reaction.emoji) for reaction in message.reactions if reaction.me}
