"""Where every request leaves the process: it is paced here, and Discord's refusals are counted.

This hooks into aiohttp, beneath discord.py, and so also sees the retries that discord.py makes.
"""

import logging
import time
from collections import Counter, deque
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

import aiohttp

from bot.chat.outgoing.pacer import Claim, Pacer, Priority

log = logging.getLogger(__name__)

#: Discord bans an address that gets 10,000 of these in ten minutes.
REFUSALS = (401, 403, 429)
#: With this many in a minute, the bot waits. That holds it to under a third of Discord's figure.
MOST_REFUSALS, _MINUTE = 300, 60
#: However small a process's share, it takes this many to make it wait.
_FEWEST_REFUSALS = 10
#: Seconds to wait if Discord does not say how long.
_UNKNOWN_WAIT = 60


@dataclass(slots=True)
class _Errand:
    """What the running task is sending requests for."""

    claim: Claim
    #: It holds a permit that no request has used yet.
    has_permit: bool = True


_errand: ContextVar[_Errand | None] = ContextVar("errand", default=None)


class Gate:
    def __init__(self, per_second: int, share: float = 1) -> None:
        """`share` is this process's part of the bot's limits."""
        self.pacer = Pacer(per_second * share)
        #: How many responses of each status in `REFUSALS` there have been.
        self.refused = Counter(dict.fromkeys(REFUSALS, 0))
        most = max(round(MOST_REFUSALS * share), _FEWEST_REFUSALS)
        self._refused_at: deque[float] = deque(maxlen=most)
        self.trace = aiohttp.TraceConfig()
        self.trace.on_request_start.append(self._before)
        self.trace.on_request_end.append(self._after)

    @asynccontextmanager
    async def permit(self, claim: Claim) -> AsyncIterator[None]:
        """Wait until a request may be sent. Any further ones inside wait at the same priority."""
        await self.pacer.wait_for_permit(claim)
        errand = _Errand(claim)
        token = _errand.set(errand)
        try:
            yield
        finally:
            _errand.reset(token)
            if errand.has_permit:
                errand.has_permit = False
                self.pacer.give_back()

    @contextmanager
    def on_behalf_of(self, claim: Claim) -> Iterator[None]:
        """For work that may make no request. Any that it makes waits with this claim's priority."""
        token = _errand.set(_Errand(claim, has_permit=False))
        try:
            yield
        finally:
            _errand.reset(token)

    async def _before(
        self, _: object, __: object, request: aiohttp.TraceRequestStartParams
    ) -> None:
        # Replies to commands and buttons do not carry the token, and do not count toward the limit.
        if "Authorization" not in request.headers:
            return
        errand = _errand.get()
        if errand is None:
            await self.pacer.wait_for_permit(Claim(Priority.BACKGROUND))
        elif errand.has_permit:
            errand.has_permit = False
        else:
            await self.pacer.wait_for_permit(Claim(errand.claim.priority, errand.claim.guild))

    async def _after(self, _: object, __: object, request: aiohttp.TraceRequestEndParams) -> None:
        if request.response.status in REFUSALS:
            self.note_refusal(request.response.status, request.response.headers)

    def note_refusal(self, status: int, headers: Mapping[str, str]) -> None:
        self.refused[status] += 1
        # A ban comes from the network in front of Discord, and is not in Discord's own form.
        from_discord = "Via" in headers and "json" in headers.get("Content-Type", "")
        if status == 429 and not from_discord:
            self._wait(_retry_after(headers), "Discord has banned this address for a while")
        elif status == 429 and "X-RateLimit-Global" in headers:
            why = "Discord's global limit was passed: is DISCORD_REQUESTS_PER_SECOND too high?"
            self._wait(_retry_after(headers), why)
        self._wait_if_often_refused()

    def _wait_if_often_refused(self) -> None:
        now = time.monotonic()
        self._refused_at.append(now)
        left = self._refused_at[0] + _MINUTE - now
        if len(self._refused_at) == self._refused_at.maxlen and left > 0:
            count = len(self._refused_at)
            self._wait(left, f"Discord refused {count} requests in a minute, and more risks a ban")

    def _wait(self, seconds: float, why: str) -> None:
        if not self.pacer.paused_for:
            log.warning("Sending nothing to channels for %.0f s. %s", seconds, why)
        self.pacer.pause(seconds)


def _retry_after(headers: Mapping[str, str]) -> float:
    try:
        return float(headers["Retry-After"])
    except (KeyError, ValueError):
        return _UNKNOWN_WAIT
