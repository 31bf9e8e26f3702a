"""Heavy calculations: in other processes, so that no game waits, and rationed."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager
from typing import TypeVar, TypeVarTuple

from bot.chat.recent import Recent
from bot.present.language import Language
from bot.present.play import refusals
from bot.present.reply import Problem

#: How long somebody waits after one heavy command before the next.
COOLDOWN = 5_000
#: The most heavy commands in hand at a time, over all users.
MAX_AT_ONCE = 16
_PROCESSES = 2

T = TypeVar("T")
Args = TypeVarTuple("Args")


def process_pool() -> Executor:
    """Threads would not do: arithmetic on huge integers holds the interpreter's lock."""
    return ProcessPoolExecutor(_PROCESSES, multiprocessing.get_context("spawn"), _serve_parent)


def _serve_parent() -> None:
    """Ctrl-C is for the bot, which stops its workers; if the bot is killed, they go too."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow, daemon=True).start()


class Workers:
    def __init__(self, now: Callable[[], int], make_pool: Callable[[], Executor]) -> None:
        self._now = now
        self._make_pool = make_pool
        self._pool: Executor | None = None
        self._running: set[Hashable] = set()
        self._cooling: Recent[Hashable, int] = Recent(10_000)

    @contextmanager
    def ration(self, t: Language, key: Hashable, *, cooldown: bool = True) -> Iterator[None]:
        """Allow `key`, usually a user, one heavy job at a time. Raises `Problem` for another."""
        cooling = cooldown and self._now() < self._cooling.get(key, 0)
        if cooling or key in self._running or len(self._running) >= MAX_AT_ONCE:
            raise Problem(refusals.one_at_a_time(t))
        self._running.add(key)
        try:
            yield
        finally:
            self._running.discard(key)
        if cooldown:
            self._cooling[key] = self._now() + COOLDOWN

    async def run(self, function: Callable[[*Args], T], *args: *Args) -> T:
        pool = self._pool = self._pool or self._make_pool()
        try:
            return await asyncio.get_running_loop().run_in_executor(pool, function, *args)
        except BrokenExecutor:
            # A worker has died, which ruins its pool. The next job gets a new one.
            if self._pool is pool:
                self._pool = None
            raise

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
