"""The one pacer between the bot and Discord's global limit. What matters most goes first.

Each request needs a *permit*. Permits come at an even rate, a little under the limit, so that the
most urgent request never has to wait for a burst of lesser ones to be paid off.

On a small machine, or with a raised limit, the processor runs out before the permits do. So after
an edit or anything less urgent, the pacer rests for as long as the event loop then takes to come
round. On an idle loop that is no time at all. On a busy one it leaves more time for the ✅.
"""

import asyncio
import time
from collections import Counter, OrderedDict, deque
from dataclasses import dataclass
from enum import IntEnum

#: As shares of the limit: the steady rate, and how many permits may be saved up while it is quiet.
#: Together they leave a margin for requests that the network brings closer together.
_RATE, _SAVED = 0.88, 0.08
#: How many of the latest permits are looked at, to see who has had more than their share.
_REMEMBERED = 20
#: In seconds. It is short because a ✅ waits for the rest too, and for the loop's turns around it.
_LONGEST_REST = 0.015


class Priority(IntEnum):
    """A lower number goes first."""

    #: The ✅ on an answer.
    SCORE = 0
    #: Rolls and results, and reading a channel back while its game waits.
    RESULT = 1
    EDIT = 2
    #: Other marks and their reasons, which are dropped if they wait too long.
    FEEDBACK = 3
    #: Announcements and housekeeping.
    BACKGROUND = 4


@dataclass(eq=False, slots=True)
class Claim:
    """A wish to send a request for a server."""

    priority: Priority
    guild: int = 0
    #: Set while it waits for its permit.
    waiting: asyncio.Future[None] | None = None


class Pacer:
    def __init__(self, per_second: float) -> None:
        self._rate, self._most_saved = per_second * _RATE, max(per_second * _SAVED, 1)
        self._saved = self._most_saved
        self._counted_at: float | None = None
        self._paused_until = float("-inf")
        #: By priority and then by server. The servers rotate: one that is served goes to the back.
        self._queues = {priority: OrderedDict[int, deque[Claim]]() for priority in Priority}
        self._latest: deque[Claim] = deque(maxlen=_REMEMBERED)
        self._timer: asyncio.Handle | None = None

    @property
    def paused_for(self) -> float:
        return max(self._paused_until - time.monotonic(), 0)

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    async def wait_for_permit(self, claim: Claim) -> None:
        if self._timer is None and self._delay() <= 0:
            self._charge(claim)
            return
        claim.waiting = asyncio.get_running_loop().create_future()
        self._add(claim)
        if self._timer is None:
            self._hand_out()
        try:
            await claim.waiting
        finally:
            claim.waiting = None

    def hurry(self, claim: Claim, priority: Priority) -> None:
        """Something more urgent now depends on a claim, which may be waiting."""
        if claim.waiting and not claim.waiting.done() and priority < claim.priority:
            self._remove(claim)
            claim.priority = priority
            self._add(claim)

    def give_back(self) -> None:
        """A permit was not needed after all."""
        self._saved += 1
        if self._timer:
            self._timer.cancel()
            self._hand_out()

    def _delay(self) -> float:
        """Seconds until there is a permit to give. This also updates the count of permits."""
        now = time.monotonic()
        passed = 0 if self._counted_at is None else now - self._counted_at
        self._saved = min(self._saved + passed * self._rate, self._most_saved)
        self._counted_at = now
        return max((1 - self._saved) / self._rate, self._paused_until - now)

    def _charge(self, claim: Claim) -> None:
        self._saved -= 1
        self._latest.append(Claim(claim.priority, claim.guild))
        if claim.priority >= Priority.EDIT:
            self._timer = asyncio.get_running_loop().call_soon(self._rest, time.monotonic())

    def _rest(self, since: float) -> None:
        seconds = min(time.monotonic() - since, _LONGEST_REST)
        self._timer = asyncio.get_running_loop().call_later(seconds, self._hand_out)

    def _hand_out(self) -> None:
        self._timer = None
        while self._timer is None and any(self._queues.values()):
            if (delay := self._delay()) > 0:
                self._timer = asyncio.get_running_loop().call_later(delay, self._hand_out)
                return
            claim = self._next()
            self._remove(claim)
            if claim.waiting and not claim.waiting.done():  # Otherwise it was cancelled.
                self._charge(claim)
                claim.waiting.set_result(None)

    def _next(self) -> Claim:
        """The most urgent claim, with two exceptions that keep anybody from waiting for ever.

        Background work that has had none of the latest permits goes first. A server that has had
        more than half of them waits until the other servers have only background work left.
        """
        background = self._queues[Priority.BACKGROUND]
        if background and all(each.priority < Priority.BACKGROUND for each in self._latest):
            return next(iter(background.values()))[0]
        permits = Counter(each.guild for each in self._latest)
        greedy = next((guild for guild in permits if permits[guild] > _REMEMBERED / 2), None)
        play = [queue for queue in self._queues.values() if queue is not background]
        others = (claims for queue in play for guild, claims in queue.items() if guild != greedy)
        anybody = (claims for queue in self._queues.values() for claims in queue.values())
        return (next(others, None) or next(anybody))[0]

    def _add(self, claim: Claim) -> None:
        self._queues[claim.priority].setdefault(claim.guild, deque()).append(claim)

    def _remove(self, claim: Claim) -> None:
        queue = self._queues[claim.priority]
        claims = queue.pop(claim.guild)
        claims.remove(claim)
        if claims:
            queue[claim.guild] = claims
