"""What the service hands back after an action."""

from typing import NamedTuple

from bot.game.events import Event
from bot.game.settings import GuildSettings


class Outcome(NamedTuple):
    events: list[Event]
    settings: GuildSettings


def nothing() -> Outcome:
    return Outcome([], GuildSettings())
