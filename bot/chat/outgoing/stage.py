"""Putting a game's events in front of its channel."""

import logging
from dataclasses import replace
from functools import partial

from bot.chat.background import Background
from bot.chat.clock import stamp
from bot.chat.outgoing.sender import Channel, Sender
from bot.chat.recent import Recent
from bot.game.actions import Posted
from bot.game.refusals import Refusal
from bot.game.settings import GuildSettings
from bot.game.state import Aim, Game, Phase
from bot.present.language import Language, language
from bot.present.play import rolls
from bot.present.play.telling import Rewrite, Showing, Telling, tell
from bot.present.reply import Reply
from bot.service.engine.games import Games
from bot.service.engine.outcome import Outcome
from bot.store.database import StoreError

log = logging.getLogger(__name__)


def language_of(game: Game, settings: GuildSettings) -> Language:
    return language(settings.language or game.locale)


def channel_of(game: Game) -> Channel:
    return Channel(game.guild, game.channel)


def tellings_of(outcome: Outcome, asker: Language | None = None) -> list[Telling]:
    """`asker` is the language of the player whose command or button this is the outcome of."""

    def language_for(game: Game) -> Language:
        return asker if asker and game.mode.private else language_of(game, outcome.settings)

    return [tell(event, language_for(event.game), asker) for event in outcome.events]


class Stage:
    def __init__(
        self, games: Games, sender: Sender, background: Background, *, reads_chat: bool
    ) -> None:
        self._games = games
        self._sender = sender
        self._background = background
        self._reads_chat = reads_chat
        #: By round, the edit that takes a fleeting button off its message when the round ends. A
        #: restart loses it. The button then stays, and does what its command would do.
        self._fleeting: Recent[Aim, Rewrite] = Recent(2_000)

    def show(self, tellings: list[Telling]) -> None:
        self.refresh(tellings)
        for telling in tellings:
            self.announce(telling)

    def refresh(self, tellings: list[Telling]) -> None:
        """Bring the messages that are already posted up to date."""
        for telling in tellings:
            game, rewrites = telling.game, [telling.rewrite]
            if telling.outdates_roll and game.round.message:
                rewrites.append(Rewrite(game.round.message, self.roll_now(telling)))
            if telling.ends_round:
                rewrites.append(self._fleeting.pop(game.aim, None))
            edit = self._sender.edit_unhurried if telling.in_crowds else self._sender.edit
            for message, reply in filter(None, rewrites):
                edit(channel_of(game), message, reply)

    def roll_now(self, telling: Telling) -> Reply:
        """What the roll's own message should say."""
        return rolls.roll(telling.t, telling.game, reads_chat=self._reads_chat, picture=False)

    def announce(self, telling: Telling) -> None:
        """Post the telling's message, if it has one. A hidden game is shown only in replies."""
        game = telling.game
        if not game.is_hidden and (reply := self.message(telling)) and not reply.private:
            # Catching up posts a message that it cannot find, perhaps while the first attempt is
            # still being retried. With the same nonce, Discord keeps only one of the two.
            nonce = f"{game.id:x}{telling.identity}{game.aim.number}" if telling.identity else None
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
        if telling.roll is Showing.REMINDER:
            return rolls.reminder(t, game)
        return telling.news and replace(telling.news, private=game.is_hidden)

    def posted(self, telling: Telling, message: int | None) -> None:
        """Remember a message that will be edited. A roll's timestamp starts its round's clock."""
        game, news = telling.game, telling.news
        if message is None or game.is_hidden:
            return
        if telling.opens or telling.roll is Showing.AGAIN:
            self._background.spawn(self._record(game, message))
        elif news and any(button.fleeting for button in news.buttons):
            self._take_off_at_round_end(game, message, news)

    def _take_off_at_round_end(self, game: Game, message: int, news: Reply) -> None:
        """The message loses its fleeting buttons: at once, if the round has ended meanwhile."""
        lasting = tuple(button for button in news.buttons if not button.fleeting)
        without = replace(news, buttons=lasting)
        current = self._games.game_at(game.place)
        if current and current.aim == game.aim and current.phase is Phase.OPEN:
            self._fleeting[game.aim] = Rewrite(message, without)
        else:
            self._sender.edit(channel_of(game), message, without)

    async def _record(self, game: Game, message: int) -> None:
        posted = Posted(*game.aim, message, stamp(message))
        try:
            self.refresh(tellings_of(await self._games.act(game.place, posted)))
        except (Refusal, StoreError) as error:
            log.warning("Could not note a game's message in channel %s: %r", game.channel, error)
