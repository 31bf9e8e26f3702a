"""Reading a channel back, no faster than Discord allows."""

import asyncio
from collections.abc import Callable

import discord

from bot.chat.clock import stamp
from bot.chat.outgoing.lanes import ATTEMPT

#: The most messages that are read back at a time, newest first.
MAX_HISTORY = 1_000
_PAGE = 100
#: Pages a second. It leaves half of Discord's global limit for marking what they hold.
_RATE = 25


class History:
    def __init__(self, now: Callable[[], int]) -> None:
        self._now = now
        self._second = self._pages = 0

    async def read(
        self, channel: discord.PartialMessageable, since: int, before: discord.abc.Snowflake | None
    ) -> list[discord.Message]:
        """Newest first. Raises as discord.py does, or `TimeoutError`."""
        messages: list[discord.Message] = []
        while len(messages) < MAX_HISTORY:
            await self._keep_to_rate()
            # A game is waiting, so give up rather than sit out a long rate limit. The request
            # itself must not be cancelled, for the reason given at `ATTEMPT`.
            page = await asyncio.wait_for(asyncio.shield(_page(channel, before)), ATTEMPT)
            wanted = [message for message in page if stamp(message.id) >= since]
            messages += wanted
            if len(wanted) < _PAGE:
                break
            before = page[-1]
        return messages

    async def _keep_to_rate(self) -> None:
        while True:
            second, into = divmod(self._now(), 1000)
            if second != self._second:
                self._second, self._pages = second, 0
            if self._pages < _RATE:
                self._pages += 1
                return
            await asyncio.sleep((1000 - into) / 1000)


async def _page(
    channel: discord.PartialMessageable, before: discord.abc.Snowflake | None
) -> list[discord.Message]:
    return [message async for message in channel.history(limit=_PAGE, before=before)]
