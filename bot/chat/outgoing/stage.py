"""Putting a game's events in front of its channel."""

import logging
from dataclasses import replace
from functools import partial

from bot.chat.background import Background
from bot.chat.clock import stamp
from bot.chat.outgoing.sender import Channel, Sender
from bot.game.actions import Posted
from bot.game.refusals import Refusal
from bot.game.settings import GuildSettings
from bot.game.state import Game
from bot.present.language import Language, language
from bot.present.play import rolls
from bot.present.play.telling import Showing, Telling, tell
from bot.present.reply import Reply
from bot.service.games import Games, Outcome
from bot.store.database import StoreError

log = logging.getLogger(__name__)


def language_of(game: Game, settings: GuildSettings) -> Language:
    return language(settings.language or game.locale)


def channel_of(game: Game) -> Channel:
    return Channel(game.guild, game.channel)


def tellings_of(outcome: Outcome, asker: Language | None = None) -> list[Telling]:
    """`asker` is the language of the player whose command or button this is the outcome of."""

    def of(game: Game) -> Language:
        return asker if asker and game.mode.private else language_of(game, outcome.settings)

    return [tell(event, of(event.game), asker) for event in outcome.events]


class Stage:
    def __init__(
        self, games: Games, sender: Sender, background: Background, *, reads_chat: bool
    ) -> None:
        self._games = games
        self._sender = sender
        self._background = background
        self._reads_chat = reads_chat

    def show(self, tellings: list[Telling]) -> None:
        self.refresh(tellings)
        for telling in tellings:
            self.announce(telling)

    def refresh(self, tellings: list[Telling]) -> None:
        """Bring the roll's own message up to date."""
        for telling in tellings:
            game = telling.game
            if telling.outdates_roll and game.round.message:
                reply = rolls.roll(telling.t, game, reads_chat=self._reads_chat, picture=False)
                self._sender.edit(channel_of(game), game.round.message, reply)

    def announce(self, telling: Telling) -> None:
        """Post the telling's message, if it has one. A private game is shown only in replies."""
        game = telling.game
        if not game.mode.private and (reply := self.message(telling)):
            # Catching up posts a roll that it cannot find, perhaps while the first attempt to post
            # it is still being retried. With the same nonce, Discord keeps only one of the two.
            nonce = f"{game.id:x}r{game.round.number}" if telling.roll is Showing.NEW else None
            self._sender.post(
                channel_of(game), reply, nonce=nonce, then=partial(self.posted, telling)
            )

    def message(self, telling: Telling) -> Reply | None:
        """What everybody in the game's place is to see."""
        t, game = telling.t, telling.game
        if telling.roll is Showing.NEW:
            return rolls.roll(t, game, reads_chat=self._reads_chat)
        if telling.roll is Showing.AGAIN:
            return rolls.shown_again(t, game, reads_chat=self._reads_chat)
        return telling.news and replace(telling.news, private=game.mode.private)

    def posted(self, telling: Telling, message: int | None) -> None:
        """If the message shows a roll, its timestamp starts the round's clock."""
        if message and telling.roll and not telling.game.mode.private:
            self._background.spawn(self._record(telling.game, message))

    async def _record(self, game: Game, message: int) -> None:
        posted = Posted(*game.aim, message, stamp(message))
        try:
            self.refresh(tellings_of(await self._games.act(game.place, posted)))
        except (Refusal, StoreError) as error:
            log.warning("Could not note the roll's message in channel %s: %r", game.channel, error)
