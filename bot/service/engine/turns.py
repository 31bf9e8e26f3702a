"""One at a time, in order of arrival, for each of any number of things."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, field

from bot.game.refusals import Refusal, Why

MAX_WAITING = 5_000


@dataclass(slots=True)
class _Queue:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    length: int = 0


class Turns:
    def __init__(self) -> None:
        self._queues: dict[Hashable, _Queue] = {}

    @property
    def busy(self) -> bool:
        return bool(self._queues)

    def of_player(self, player: int) -> AbstractAsyncContextManager[None]:
        """For work on one player's data. Take it before a turn at any of their games."""
        return self.at(("player", player))

    @asynccontextmanager
    async def at(self, key: Hashable) -> AsyncIterator[None]:
        """Wait for a turn at `key`. Raises `Refusal` if too many are waiting already.

        The queue is joined before anything is awaited, which is what keeps the order of arrival.
        """
        if key not in self._queues:
            self._queues[key] = _Queue()
        queue = self._queues[key]
        if queue.length >= MAX_WAITING:
            raise Refusal(Why.BUSY)
        queue.length += 1
        try:
            async with queue.lock:
                yield
        finally:
            queue.length -= 1
            if not queue.length:
                del self._queues[key]
