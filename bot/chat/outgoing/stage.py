"""Putting a game's events in front of its channel."""

import logging
from functools import partial

from bot.chat.background import Background
from bot.chat.clock import stamp
from bot.chat.outgoing.sender import Channel, Sender
from bot.game import events
from bot.game.actions import Posted
from bot.game.events import Event, Refusal
from bot.game.settings import GuildSettings
from bot.game.state import Game
from bot.game.step import aim_of
from bot.present.language import Language, language
from bot.present.play import announcements, feedback, rolls
from bot.present.reply import Reply
from bot.service.games import Games, Outcome
from bot.store.database import StoreError

log = logging.getLogger(__name__)


def language_of(game: Game, settings: GuildSettings) -> Language:
    return language(settings.language or game.locale)


def channel_of(game: Game) -> Channel:
    return Channel(game.guild, game.channel)


class Stage:
    def __init__(
        self, games: Games, sender: Sender, background: Background, *, reads_chat: bool
    ) -> None:
        self._games = games
        self._sender = sender
        self._background = background
        self._reads_chat = reads_chat

    def show(self, outcome: Outcome) -> None:
        self.refresh(outcome)
        for event in outcome.events:
            self.announce(event, outcome.settings)

    def refresh(self, outcome: Outcome) -> None:
        """Bring the roll's own message up to date."""
        for event in outcome.events:
            game = event.game
            outdated = isinstance(event, events.Updated | events.RoundEnded) or (
                isinstance(event, events.Scored) and event.find is not game.round.win
            )
            if outdated and game.round.message:
                t = language_of(game, outcome.settings)
                reply = rolls.roll(t, game, reads_chat=self._reads_chat, picture=False)
                self._sender.edit(channel_of(game), game.round.message, reply)

    def announce(self, event: Event, settings: GuildSettings) -> None:
        game = event.game
        if not game.daily and (reply := self.public_reply(language_of(game, settings), event)):
            # Catching up posts a roll that it cannot find, perhaps while this is still retrying.
            rolled = isinstance(event, events.Rolled)
            nonce = f"{game.id:x}r{game.round.number}" if rolled else None
            self._sender.post(
                channel_of(game), reply, nonce=nonce, then=partial(self.posted, event)
            )

    def public_reply(self, t: Language, event: Event) -> Reply | None:
        if not isinstance(event, events.Rolled | events.ShownAgain):
            return announcements.announcement(t, event)
        reply = rolls.roll(t, event.game, reads_chat=self._reads_chat)
        if isinstance(event, events.Rolled):
            return reply
        return Reply(f"{reply.text}\n{feedback.shown_again(t)}", reply.files, reply.buttons)

    def posted(self, event: Event, message: int | None) -> None:
        """If the message shows a roll, its timestamp starts the round's clock."""
        if message and isinstance(event, events.Rolled | events.ShownAgain):
            self._background.spawn(self._record(event.game, message))

    async def _record(self, game: Game, message: int) -> None:
        posted = Posted(*aim_of(game), message, stamp(message))
        try:
            self.refresh(await self._games.act(game.place, posted))
        except (Refusal, StoreError) as error:
            log.warning("Could not note the roll's message in channel %s: %r", game.channel, error)
