"""Staying connected to Discord's gateway, in the cases where discord.py alone would not.

discord.py stops the whole client if an event cannot be parsed, or if a socket closes before HELLO
while a shard reconnects. In other cases it tries again without a pause, or opens new sessions
until Discord resets the token. This file mends those, and uses private names of discord.py to do
so. `tests/wire/test_staying_up.py` shows whether they still work after an upgrade.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator
from functools import partial
from http import HTTPStatus
from itertools import chain
from typing import Any

import discord
from discord.gateway import DiscordWebSocket, ReconnectWebSocket
from discord.http import Route
from discord.shard import EventItem, EventType, Shard
from yarl import URL

from bot.chat.outgoing.queues import OUTAGE

log = logging.getLogger(__name__)

#: In seconds, as are the next two.
_LONGEST_PAUSE = 60
#: Once the pauses are longer than this, a shard gives up its session and opens a new one.
_LONGEST_PAUSE_TO_RESUME = 8
#: After a connection that lasted this long, the next is made without a pause.
_STEADY = 30
_NORMAL_CLOSE = 1000


def pauses() -> Iterator[float]:
    """Seconds to wait after each failure in a row.

    >>> from itertools import islice
    >>> list(islice(pauses(), 8))
    [1, 2, 4, 8, 16, 32, 60, 60]
    """
    pause = 1
    while True:
        yield pause
        pause = min(pause * 2, _LONGEST_PAUSE)


def pause_before_identify(remaining: int, total: int, reset_after: float, shards: int) -> float:
    """Seconds to wait before opening a session, given Discord's count of those left today.

    Discord resets the token of a bot that uses them all. The first half are free to use. The rest
    are spread over what is left of the day, keeping one in hand for each shard. The count is
    Discord's, so this also holds across restarts and processes.

    >>> pause_before_identify(900, 1000, reset_after=80_000, shards=1)
    0
    >>> pause_before_identify(401, 1000, reset_after=80_000, shards=1)
    200.0
    >>> pause_before_identify(1, 1000, reset_after=80_000, shards=1)
    80000.0
    """
    if remaining > total / 2:
        return 0
    return reset_after / max(remaining / shards - 1, 1)


def without_quoted_message(data: Any) -> Any:
    """A reply carries the message that it answers. The bot has no use for that, and if it could
    not be parsed, the reply would be lost with it."""
    if isinstance(data, dict):
        data.pop("referenced_message", None)
    return data


class PersistentClient(discord.AutoShardedClient):
    """Its connection ends only when it is closed, or when Discord refuses its settings."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        parsers = self._connection.parsers
        for event, parse in parsers.items():
            parsers[event] = partial(self._parse_or_skip, event, parse)

    def screen(self, event: str, data: Any) -> bool:
        """Whether an event is to be parsed. A subclass may also take parts out of its data."""
        return True

    def parsed(self, event: str, data: Any) -> None:
        """Called at once, whereas discord.py holds its own events back until a shard is ready."""

    def _parse_or_skip(self, event: str, parse: Callable[[Any], None], data: Any) -> None:
        try:
            if self.screen(event, data):
                parse(without_quoted_message(data))
                self.parsed(event, data)
        except Exception as error:
            # Only the error's type is logged, since its text may quote somebody's chat.
            kind = type(error).__name__
            log.warning("Skipped a %s that discord.py cannot parse: %s", event, kind)

    async def launch_shard(self, gateway: URL, shard_id: int, *, initial: bool = False) -> None:
        """discord.py's own tries every five seconds, by recursion, until the stack overflows."""
        for pause in pauses():
            await _wait_until_may_identify(self)
            try:
                async with asyncio.timeout(self.shard_connect_timeout):
                    socket = await DiscordWebSocket.from_client(
                        self, initial=initial, gateway=gateway, shard_id=shard_id
                    )
                break
            except Exception as error:
                _log_retry(shard_id, error, pause)
                await asyncio.sleep(pause)
        private = vars(self)
        shard = _PersistentShard(socket, self, private["_AutoShardedClient__queue"].put_nowait)
        private["_AutoShardedClient__shards"][shard_id] = shard
        shard.launch()


class _PersistentShard(Shard):
    """When its socket closes, a shard asks the client to resume, to identify, or to stop.

    This one holds that request back for as long as it should wait, and asks to stop only if
    Discord has refused the bot's settings. While it waits, the other shards carry on.
    """

    def __init__(
        self,
        socket: DiscordWebSocket,
        client: discord.AutoShardedClient,
        ask_client: Callable[[EventItem], None],
    ) -> None:
        super().__init__(socket, client, lambda request: self._cut_off(request.error))
        self._ask_client = ask_client
        self._pauses = chain([0], pauses())
        self._connected_at: float | None = None

    def launch(self) -> None:
        self._connected_at = time.monotonic()
        super().launch()

    async def _handle_disconnect(self, e: Exception) -> None:
        self._cut_off(e)

    def _cut_off(self, error: Exception | None) -> None:
        self._dispatch("shard_disconnect", self.id)
        if isinstance(error, discord.ConnectionClosed) and error.code != _NORMAL_CLOSE:
            # discord.py raises this only for the codes after which trying again is no use.
            self._ask_client(EventItem(EventType.close, self, error))
        elif not self._client.is_closed():
            # As the shard's own task, it is cancelled when the client closes.
            self._task = asyncio.create_task(self._connect_later(error))

    async def _connect_later(self, error: Exception | None) -> None:
        if self._connected_at and time.monotonic() - self._connected_at > _STEADY:
            self._pauses = chain([0], pauses())
        self._connected_at = None
        await self.ws.close()
        if pause := next(self._pauses):
            _log_retry(self.id, error, pause)
            await asyncio.sleep(pause)
        # After any other error the session may be beyond repair, as it may after many attempts.
        can_resume = isinstance(error, (ReconnectWebSocket, *OUTAGE)) and self.ws.session_id
        resume = bool(can_resume) and pause <= _LONGEST_PAUSE_TO_RESUME
        if not resume:
            await _wait_until_may_identify(self._client)
        kind = EventType.resume if resume else EventType.identify
        self._ask_client(EventItem(kind, self, ReconnectWebSocket(self.id, resume=resume)))


async def _wait_until_may_identify(client: discord.Client) -> None:
    for pause in pauses():
        try:
            limit = (await client.http.request(Route("GET", "/gateway/bot")))["session_start_limit"]
            break
        except Exception as error:  # One that escaped would leave the shard cut off for good.
            if isinstance(error, discord.HTTPException) and error.status == HTTPStatus.UNAUTHORIZED:
                return  # The gateway will refuse the token too, which stops the bot.
            log.warning("Cannot reach Discord (%s). Trying again in %d s", _describe(error), pause)
            await asyncio.sleep(pause)
    left, shards = limit["remaining"], client.shard_count or 1
    if pause := pause_before_identify(left, limit["total"], limit["reset_after"] / 1000, shards):
        log.warning("Only %d connections are left today, so the next waits %.0f s", left, pause)
        await asyncio.sleep(pause)


def _log_retry(shard: int, error: Exception | None, pause: float) -> None:
    log.warning("Shard %d is cut off (%s). Trying again in %d s", shard, _describe(error), pause)


def _describe(error: Exception | None) -> str:
    if isinstance(error, ReconnectWebSocket):
        return "the socket was closed"
    return str(error) or type(error).__name__
