"""Games that may have missed answers, in an outage, and must catch up before they go on."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeAlias

from bot.game.actions import Answer
from bot.game.state import Game, Place
from bot.service.engine.outcome import Outcome
from bot.store.database import StoreError

log = logging.getLogger(__name__)

#: When a channel cannot be read back: how often that is tried again, and for how long.
CATCH_UP_EVERY, CATCH_UP_PATIENCE = 5_000, 300_000

Apply: TypeAlias = Callable[[Answer], Awaitable[Outcome]]
#: Finds the answers that a game has missed, and applies each. Applying one twice is harmless.
Replay: TypeAlias = Callable[[Game, Apply], Awaitable[None]]


@dataclass(slots=True)
class _Lag:
    replay: Replay
    since: int
    #: When to try reading the answers again, after a failure.
    retry: int = 0


class Lags:
    def __init__(self, now: Callable[[], int]) -> None:
        self._now = now
        self._lags: dict[Place, _Lag] = {}

    def __contains__(self, place: Place) -> bool:
        return place in self._lags

    def add(self, place: Place, replay: Replay) -> None:
        """`replay` is to run before anything else touches the place's game."""
        since = self._lags[place].since if place in self._lags else self._now()
        self._lags[place] = _Lag(replay, since)

    def drop(self, place: Place) -> None:
        self._lags.pop(place, None)

    def due(self) -> list[Place]:
        now = self._now()
        return [place for place, lag in self._lags.items() if lag.retry <= now]

    async def catch_up(self, place: Place, game: Game | None, apply: Apply) -> None:
        """Call this in the place's turn. If Discord fails, the place stays behind."""
        lag = self._lags[place]
        if self._now() < lag.retry:
            return
        try:
            if game:
                await lag.replay(game, apply)
        except Exception as error:
            log.warning("Could not catch up with channel %s: %r", place.id, error)
            if self._now() - lag.since < CATCH_UP_PATIENCE:
                if isinstance(error, StoreError):
                    # An answer is known to be waiting, so nothing may be stored ahead of it.
                    raise
                # Play need not wait for Discord: an earlier answer still shares the win later.
                lag.retry = self._now() + CATCH_UP_EVERY
                return
        # If the game fell behind again meanwhile, that lag is still to be caught up.
        if self._lags.get(place) is lag:
            del self._lags[place]
