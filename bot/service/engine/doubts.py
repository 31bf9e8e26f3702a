"""Commits that failed without saying whether they were stored, as when a connection breaks."""

from collections.abc import Iterator
from dataclasses import dataclass

from bot.game.state import Game, Place
from bot.service.engine.outcome import Outcome
from bot.store.database import Database
from bot.store.play import games
from bot.store.play.games import Stored

#: How often a doubt is looked into, and after how long a commit can no longer be on its way.
_EVERY, _SETTLED_AFTER = 1_000, 20_000


@dataclass(slots=True)
class _Doubt:
    #: What the place's row is if the commit was stored, and what is then still to be told.
    stored: Stored
    outcome: Outcome
    since: int
    #: When it was last looked into.
    checked: int


class Doubts:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._doubts: dict[Place, _Doubt] = {}

    def __contains__(self, place: Place) -> bool:
        return place in self._doubts

    def add(self, place: Place, stored: Stored, outcome: Outcome, now: int) -> None:
        self._doubts[place] = _Doubt(stored, outcome, since=now, checked=now)

    def drop(self, place: Place) -> None:
        self._doubts.pop(place, None)

    def due(self, now: int) -> Iterator[tuple[Place, Game]]:
        for place, doubt in self._doubts.items():
            if doubt.stored.game and now - doubt.checked >= _EVERY:
                yield place, doubt.stored.game

    async def resolve(self, place: Place, now: int) -> tuple[Stored, Outcome] | None:
        """The commit's result, if it turns out to be stored. Call this in the place's turn."""
        doubt = self._doubts[place]
        doubt.checked = now
        found = await games.load(self._db, place)
        if found.version >= doubt.stored.version or now - doubt.since > _SETTLED_AFTER:
            self.drop(place)
        return (found, doubt.outcome) if found == doubt.stored else None
