"""Discord's rate limits: the headers that announce them and the 429s that enforce them."""

import math
import time
from dataclasses import dataclass

from tests.support.loopback.http import Refusal

GLOBAL = "global"


@dataclass(slots=True)
class Window:
    ends_at: float
    used: int = 0


class RateLimits:
    """`rules` gives (requests, seconds) for a route in each channel, and for the bot as a whole.

    Where there is no limit the headers announce a huge one, since discord.py would otherwise
    send one request at a time.
    """

    def __init__(self, enabled):
        self.enabled = enabled
        self.rules = {
            "create_message": (5, 5.0),
            "edit_message": (5, 5.0),
            "add_reaction": (1, 0.25),
            GLOBAL: (50, 1.0),
        }
        self._windows = {}

    def admit(self, route, channel_id):
        """The headers for this request, or a `Refusal` if it is one too many."""
        if not self.enabled:
            return _headers(route, 10_000, 9_999, 1.0)
        if (everything := self._count(GLOBAL, None))[1] < 0:
            raise too_many(everything[2], {"X-RateLimit-Global": "true"}, scope=GLOBAL)
        limit, remaining, reset_after = self._count(route, channel_id)
        headers = _headers(route, limit, max(remaining, 0), reset_after)
        if remaining < 0:
            raise too_many(reset_after, headers)
        return headers

    def _count(self, rule, channel_id):
        limit, seconds = self.rules.get(rule, (10_000, 1.0))
        now = time.monotonic()
        window = self._windows.get((rule, channel_id))
        if window is None or window.ends_at <= now:
            window = self._windows[rule, channel_id] = Window(now + seconds)
        window.used += 1
        return limit, limit - window.used, math.ceil((window.ends_at - now) * 1000) / 1000


def too_many(retry_after, headers=None, scope="user"):
    body = {"retry_after": retry_after, "global": scope == GLOBAL}
    extra = {"Retry-After": str(math.ceil(retry_after)), "X-RateLimit-Scope": scope}
    return Refusal(429, 0, "You are being rate limited.", body, (headers or {}) | extra)


def _headers(route, limit, remaining, reset_after):
    return {
        "X-RateLimit-Bucket": route,
        "X-RateLimit-Limit": str(limit),
        "X-RateLimit-Remaining": str(remaining),
        "X-RateLimit-Reset": f"{time.time() + reset_after:.3f}",
        "X-RateLimit-Reset-After": f"{reset_after:.3f}",
    }
