"""Keeping a game's posted messages up to date, so that none shows a button that no longer works."""

from contextlib import suppress

import discord

from bot.chat.background import Background
from bot.chat.outgoing import payloads
from bot.chat.outgoing.kinds import MessageEdit, delivers
from bot.chat.outgoing.pacer import Priority
from bot.chat.outgoing.queues import OUTAGE
from bot.chat.outgoing.sender import Channel, Sender
from bot.game.events import Moved, RoundEnded
from bot.game.outbox import Reveal
from bot.game.settings import GuildSettings
from bot.game.state import Game, RoundId
from bot.present.language import Language, language
from bot.present.play import announcements, rolls
from bot.present.play.views import edits
from bot.present.reply import Reply
from bot.recent import Recent
from bot.service.engine.deciding import Outcome
from bot.service.engine.games import Games

#: How many copies of one private roll are kept up to date.
_PRIVATE_COPIES = 3


def language_of(game: Game, settings: GuildSettings) -> Language:
    return language(settings.language or game.locale)


def channel_of(game: Game) -> Channel:
    return Channel(game.guild, game.channel)


@delivers(Reveal)
class RevealEdit(MessageEdit[Reveal]):
    priority = Priority.RESULT

    @property
    def subject(self) -> RoundId:
        return self.content.game.round_id

    async def message(self) -> int | None:
        posted = self.content.game.round.win_message
        return posted.id if posted else None

    async def word(self) -> Reply:
        game = self.content.game
        return announcements.win(await self.language(game.locale), game)


class Editor:
    def __init__(
        self, games: Games, sender: Sender, background: Background, *, reads_chat: bool
    ) -> None:
        self._games, self._sender, self._background = games, sender, background
        self.reads_chat = reads_chat
        #: By round, the private messages that show its roll, and the webhook that can edit each.
        #: That works for 15 minutes. A later press on a dead button takes the buttons off.
        self._private: Recent[RoundId, list[tuple[int, discord.Webhook, Language]]] = Recent(5_000)

    def refresh(self, outcome: Outcome) -> None:
        for event in outcome.events:
            game = event.game
            changes = edits(language_of(game, outcome.settings), event, reads_chat=self.reads_chat)
            if isinstance(event, Moved) and game.latest:
                # However often a roll is shown again, only one copy of it stays in the channel.
                self._sender.delete(channel_of(game), event.old)
            if isinstance(event, RoundEnded):
                for message, webhook, t in self._private.pop(game.round_id, ()):
                    ended = rolls.roll(t, game, picture=False)
                    self._background.spawn(_edit_private(webhook, message, ended))
            for message, word, frequent in changes:
                edit = self._sender.edit_unhurried if frequent else self._sender.edit
                edit(channel_of(game), message, word)

    def note_private_roll(
        self, game: Game, message: int, webhook: discord.Webhook, t: Language
    ) -> None:
        """Only the interaction that a private message answered can edit it, through its webhook."""
        copies = [*self._private.get(game.round_id, ()), (message, webhook, t)]
        self._private[game.round_id] = copies[-_PRIVATE_COPIES:]


async def _edit_private(webhook: discord.Webhook, message: int, reply: Reply) -> None:
    with suppress(discord.HTTPException, *OUTAGE):  # It has been dismissed, or is too old.
        await webhook.edit_message(message, **payloads.editing(reply))
