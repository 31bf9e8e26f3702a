"""Tasks that nobody awaits: kept alive, their failures logged, and waited for at the end."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import Any

log = logging.getLogger(__name__)

#: Seconds between two checks on whether everything has finished.
_POLL = 0.05


class Background:
    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()
        self._over = False

    def spawn(self, work: Coroutine[Any, Any, object]) -> None:
        self.adopt(asyncio.create_task(work))

    def adopt(self, task: asyncio.Task[Any]) -> None:
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        if self._over:  # A timer can still go off, but the connection to Discord is closing.
            task.cancel()

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A background task failed", exc_info=error)

    async def finish(self, seconds: float, busy: Callable[[], bool]) -> None:
        """Wait that long at most for the tasks, and for `busy` to end; cancel what is left."""
        for _ in range(round(seconds / _POLL)):
            if not self._tasks and not busy():
                break
            await asyncio.sleep(_POLL)
        self._over = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
