"""Reading a channel back."""

import asyncio

import discord

from bot.chat.clock import stamp
from bot.chat.outgoing.gate import Gate
from bot.chat.outgoing.lanes import ATTEMPT
from bot.chat.outgoing.pacer import Claim, Priority

#: The most messages that are read back. Older ones are missed.
MAX_HISTORY = 1_000
_PAGE = 100


async def read_back(
    gate: Gate,
    channel: discord.PartialMessageable,
    since: int,
    before: discord.abc.Snowflake | None,
) -> list[discord.Message]:
    """Newest first. Raises as discord.py does, or `TimeoutError`."""
    messages: list[discord.Message] = []
    while len(messages) < MAX_HISTORY:
        # A game is waiting, so give up rather than sit out a long rate limit.
        async with (
            asyncio.timeout(ATTEMPT),
            gate.permit(Claim(Priority.RESULT, channel.guild_id or 0)),
        ):
            # The request itself must not be cancelled, for the reason given at `ATTEMPT`.
            page = await asyncio.shield(_page(channel, before))
        wanted = [message for message in page if stamp(message.id) >= since]
        messages += wanted
        if len(wanted) < _PAGE:
            break
        before = page[-1]
    return messages


async def _page(
    channel: discord.PartialMessageable, before: discord.abc.Snowflake | None
) -> list[discord.Message]:
    return [message async for message in channel.history(limit=_PAGE, before=before)]
