"""Posting a roll, invitation or result that was stored, but not sent before the bot crashed."""

import discord

from bot.chat.base import BaseBot
from bot.chat.outgoing.stage import language_of
from bot.game import events
from bot.game.events import Event
from bot.game.modes import Contest, Opening
from bot.game.settings import GuildSettings
from bot.game.state import Game, Phase
from bot.present.play.telling import tell
from bot.present.reply import Reply


def needs_showing(game: Game, now: int) -> list[Event]:
    """The events whose messages may never have been posted."""
    if game.phase is Phase.WAITING:
        opened = events.LobbyOpened if game.mode.opening is Opening.LOBBY else events.Challenged
        return [] if game.invitation or now >= game.wakes else [opened(game)]
    if game.phase is Phase.OPEN:
        closed = game.round.closes is not None and now >= game.round.closes
        return [] if game.round.message or closed else [events.Rolled(game)]
    # A race's results are also on its roll, but a party's are only in these messages.
    if game.latest is None or game.mode.contest is not Contest.SEALED:
        return []
    ended: list[Event] = [events.RoundEnded(game)]
    return [*ended, events.GameEnded(game)] if game.phase is Phase.OVER else ended


def show_unseen(
    bot: BaseBot, game: Game, messages: list[discord.Message], settings: GuildSettings
) -> None:
    """Post what is missing from `messages`, which go back to the start of the latest round.

    For a game with no round yet, they go back to the start of the game.
    """
    own = [message for message in messages if message.author == bot.user]
    for event in needs_showing(game, bot.clock.now()):
        telling = tell(event, language_of(game, settings))
        reply = bot.stage.message(telling)
        assert reply is not None
        if found := next((each for each in own if _is(each, reply, opens=telling.opens)), None):
            bot.stage.posted(telling, found.id)
        else:
            bot.stage.announce(telling)


def _is(message: discord.Message, reply: Reply, *, opens: bool) -> bool:
    """A roll or invitation is known by its first button, and any other message by its headline."""
    if not opens:
        return message.content.partition("\n")[0] == reply.text.partition("\n")[0]
    wanted = reply.buttons[0].press.custom_id
    rows = (row for row in message.components if isinstance(row, discord.ActionRow))
    return any(button.custom_id == wanted for row in rows for button in row.children)
