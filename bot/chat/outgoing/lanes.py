"""Queues of requests to Discord, one for each rate limit, in which what matters goes first."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

import aiohttp
import discord

from bot.chat.background import Background

log = logging.getLogger(__name__)

#: What a request raises when Discord, or the way to it, is failing for the moment.
OUTAGE = (discord.DiscordServerError, aiohttp.ClientError, OSError, TimeoutError)

MAX_URGENT, MAX_CASUAL = 1_000, 40
#: Seconds that Discord gets to answer a request. One must not be cancelled from outside: if it
#: is sitting out a global rate limit just then, discord.py never lets another request through.
ATTEMPT = 10
#: Seconds before each further attempt at an urgent request: about ten minutes in all.
_PAUSES = (1, 2, 4, 8, 15, *[30] * 20)


class Job(NamedTuple):
    run: Callable[[], Awaitable[object]]
    #: When it stops being worth doing. A job without such a moment is urgent, and is retried.
    stale_at: int | None = None
    #: Called when the job is over, whether it worked, failed or was dropped.
    over: Callable[[], None] | None = None


@dataclass(slots=True)
class _Lane:
    urgent: deque[Job] = field(default_factory=deque)
    casual: deque[Job] = field(default_factory=deque)


class Lanes:
    """A lane has a task only while it has work. When one is full, its oldest job is dropped."""

    def __init__(self, background: Background, now: Callable[[], int]) -> None:
        self._background = background
        self._now = now
        self._lanes: dict[Hashable, _Lane] = {}

    def add(self, key: Hashable, job: Job) -> None:
        lane = self._lanes.get(key)
        if lane is None:
            lane = self._lanes[key] = _Lane()
            self._background.spawn(self._drain(key, lane))
        urgent = job.stale_at is None
        queue, limit = (lane.urgent, MAX_URGENT) if urgent else (lane.casual, MAX_CASUAL)
        queue.append(job)
        if len(queue) > limit and (over := queue.popleft().over):
            over()

    async def _drain(self, key: Hashable, lane: _Lane) -> None:
        try:
            while queue := lane.urgent or lane.casual:
                job = queue.popleft()
                if job.stale_at is None:
                    await _insist(key, job)
                elif self._now() < job.stale_at:
                    await _attempt(key, job)
                if job.over:
                    job.over()
        finally:
            del self._lanes[key]


async def _insist(key: Hashable, job: Job) -> None:
    for pause in _PAUSES:
        if await _attempt(key, job):
            return
        await asyncio.sleep(pause)
    log.error("Gave up on a request to Discord for %s", key)


async def _attempt(key: Hashable, job: Job) -> bool:
    """False if it may be worth trying again."""
    try:
        await job.run()
    except OUTAGE as error:
        log.warning("Discord did not take a request for %s: %r", key, error)
        return False
    except discord.NotFound:
        log.debug("A message or channel was deleted under %s", key)
    except discord.HTTPException as error:
        log.warning("Discord refused a request for %s: %s", key, error)
        return error.status != 429
    except Exception:
        log.exception("A request for %s failed", key)
    return True
