"""Keeping track of the ✅ marks that are still owed. Each is stored with its point."""

from collections.abc import Callable

from bot.game.reports import OwedMark
from bot.service.engine.games import Games
from bot.store.play import marks


class OwedMarks:
    def __init__(self, games: Games) -> None:
        self._db = games.db
        self._given: set[int] = set()

    async def from_before(self, owns: Callable[[int], bool]) -> list[OwedMark]:
        """Those that an earlier run may not have given."""
        return [mark for mark in await marks.owed(self._db) if owns(mark.guild)]

    def given(self, message: int) -> None:
        self._given.add(message)

    async def store(self) -> None:
        """Record in one write all that were given. If a crash comes first, they are given again."""
        if given := set(self._given):
            await self._db.write(marks.settle(given))
            self._given -= given
