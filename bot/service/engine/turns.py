"""One at a time, in order of arrival, for each of any number of things."""

import asyncio
from collections.abc import AsyncIterator, Hashable, Iterable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, field

from bot.game.refusals import Refusal, Why

MAX_WAITING = 5_000


@dataclass(slots=True)
class _Queue:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    #: Whoever has the turn and those who wait, in order, each with the note that they left.
    notes: dict[object, object] = field(default_factory=dict)


class Turns:
    def __init__(self) -> None:
        self._queues: dict[Hashable, _Queue] = {}

    @property
    def busy(self) -> bool:
        return bool(self._queues)

    def of_player(self, player: int) -> AbstractAsyncContextManager[None]:
        """For work on one player's data. Take it before a turn at any of their games."""
        return self.at(("player", player))

    def notes_at(self, key: Hashable) -> Iterable[object]:
        """For whoever has the turn: their own note, and then those of all who wait behind them."""
        return self._queues[key].notes.values()

    @asynccontextmanager
    async def at(self, key: Hashable, note: object = None) -> AsyncIterator[None]:
        """Wait for a turn at `key`. Raises `Refusal` if too many are waiting already.

        The queue is joined before anything is awaited, which is what keeps the order of arrival.
        """
        if key not in self._queues:
            self._queues[key] = _Queue()
        queue = self._queues[key]
        if len(queue.notes) >= MAX_WAITING:
            raise Refusal(Why.BUSY)
        queue.notes[ticket := object()] = note
        try:
            async with queue.lock:
                yield
        finally:
            del queue.notes[ticket]
            if not queue.notes:
                del self._queues[key]
