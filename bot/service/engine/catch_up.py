"""Games that may have missed answers, in an outage, and must catch up before they go on."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeAlias

from bot.game.actions import Action, Answer, Move, Start
from bot.game.events import Event, GameEnded, Rolled, RoundClosed, RoundEnded
from bot.game.state import Game, Place
from bot.service.engine.deciding import Outcome
from bot.store.database import StoreError

log = logging.getLogger(__name__)

#: When a channel cannot be read back: how often that is tried again, and for how long.
CATCH_UP_EVERY, CATCH_UP_PATIENCE = 5_000, 300_000

Apply: TypeAlias = Callable[[Answer], Awaitable[Outcome]]
#: Finds the answers that a game has missed, and applies each. Applying one twice is harmless.
Replay: TypeAlias = Callable[[Game, Apply], Awaitable[None]]


def must_wait(action: Action, events: list[Event]) -> bool:
    """Whether it is a player's way to move play on, which, like the timer, waits to catch up.

    Otherwise a round that has been won could be announced as unsolved. And once it has closed and
    another has begun, its answers would never be read.
    """
    asked = isinstance(action, Start | Move) and not isinstance(action, Answer)
    moves_on = RoundEnded | RoundClosed | GameEnded | Rolled
    return asked and any(isinstance(event, moves_on) for event in events)


@dataclass(slots=True)
class _Gap:
    replay: Replay
    since: int
    #: When to try reading the answers again, after a failure.
    retry: int = 0


class CatchUp:
    def __init__(self, now: Callable[[], int]) -> None:
        self._now = now
        self._gaps: dict[Place, _Gap] = {}

    def __contains__(self, place: Place) -> bool:
        return place in self._gaps

    def add(self, place: Place, replay: Replay) -> None:
        """`replay` is to run before anything else touches the place's game."""
        since = self._gaps[place].since if place in self._gaps else self._now()
        self._gaps[place] = _Gap(replay, since)

    def since(self, place: Place) -> int:
        """When the place was found to be behind."""
        return self._gaps[place].since

    def drop(self, place: Place) -> None:
        self._gaps.pop(place, None)

    def due(self) -> list[Place]:
        now = self._now()
        return [place for place, gap in self._gaps.items() if gap.retry <= now]

    async def run(self, place: Place, game: Game | None, apply: Apply) -> None:
        """Call this in the place's turn. If Discord fails, the place stays behind."""
        gap = self._gaps[place]
        if self._now() < gap.retry:
            return
        try:
            if game:
                await gap.replay(game, apply)
        except Exception as error:
            log.warning("Could not catch up with channel %s: %r", place.id, error)
            if self._now() - gap.since < CATCH_UP_PATIENCE:
                if isinstance(error, StoreError):
                    # An answer was read but could not be stored. Fail the caller's action too,
                    # or a newer answer could take the point that belongs to that one.
                    raise
                # Play need not wait for Discord: an earlier answer still shares the win later.
                gap.retry = self._now() + CATCH_UP_EVERY
                return
        # If the game fell behind again meanwhile, that gap is still to be caught up.
        if self._gaps.get(place) is gap:
            del self._gaps[place]
