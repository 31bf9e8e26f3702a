"""One at a time, in order of arrival, for each of any number of things."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from bot.game.events import Refusal, Why

MAX_WAITING = 5_000


@dataclass(slots=True)
class _Line:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    length: int = 0


class Turns:
    def __init__(self) -> None:
        self._lines: dict[Hashable, _Line] = {}

    @property
    def busy(self) -> bool:
        return bool(self._lines)

    @asynccontextmanager
    async def at(self, key: Hashable) -> AsyncIterator[None]:
        """Joins the line before its first await, which is what keeps the order."""
        line = self._lines.get(key) or self._lines.setdefault(key, _Line())
        if line.length >= MAX_WAITING:
            raise Refusal(Why.BUSY)
        line.length += 1
        try:
            async with line.lock:
                yield
        finally:
            line.length -= 1
            if not line.length:
                del self._lines[key]
