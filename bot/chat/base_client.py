"""The parts of the running bot that commands and timers reach for."""

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from random import Random
from typing import Any

import discord

from bot.chat.background import Background
from bot.chat.clock import SNOWFLAKE_SHIFT, TIME_PATH, Clock
from bot.chat.gateway import PersistentClient
from bot.chat.network import ProxyConnector, limit_request_time, sweep_rate_limits_seldom
from bot.chat.outgoing.announcer import Announcer
from bot.chat.outgoing.editor import Editor
from bot.chat.outgoing.gate import Gate
from bot.chat.outgoing.notes import Notes
from bot.chat.outgoing.pacer import Claim, Priority
from bot.chat.outgoing.queues import OUTAGE, RequestQueues
from bot.chat.outgoing.sender import Sender
from bot.chat.permissions import intents
from bot.chat.scheduled.ceremonies import Ceremonies
from bot.chat.workers import Workers
from bot.config import Config
from bot.game.state import TERMINAL
from bot.service.engine.games import Games
from bot.store.database import Database


class BaseBot(PersistentClient):
    """Kept apart from `client.Jamaica`, which imports the commands and timers that import this."""

    def __init__(
        self,
        config: Config,
        db: Database,
        rng: Random,
        make_pool: Callable[[], Executor],
        *,
        reads_chat: bool,
    ) -> None:
        sharding: dict[str, Any] = {"shard_count": config.shard_count}
        if config.shard_ids is not None:
            sharding["shard_ids"] = list(config.shard_ids)
        self.gate = Gate(config.requests_per_second, config.share)
        self.clock = Clock(self._ask_the_time)
        self.clock.set_by_replies(self.gate.trace)
        super().__init__(
            connector=ProxyConnector(),
            http_trace=self.gate.trace,
            intents=intents(reads_chat=reads_chat),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            **sharding,
        )
        limit_request_time(self)
        sweep_rate_limits_seldom(self)
        self.config = config
        self.reads_chat = reads_chat
        self.background = Background()
        self.games = Games(db, self.clock.now, rng, alone=config.shard_ids is None)
        self.queues = RequestQueues(self.gate, self.background, self.clock.now)
        self.sender = Sender(self, self.queues, self.clock)
        self.notes = Notes(self.games, self.sender)
        self.editor = Editor(self.games, self.sender, self.background, reads_chat=reads_chat)
        self.announcer = Announcer(
            self.games, self.sender, self.queues, self.editor, self.notes, self.background
        )
        self.ceremonies = Ceremonies(self, self.games, self.announcer, self.gate, self.background)
        self.workers = Workers(self.clock.now, make_pool)
        #: The shards whose events are arriving. Games on the others wait for theirs.
        self.connected: set[int] = set()
        #: The servers that an outage at Discord has cut off. Their games wait likewise.
        self.unavailable: set[int] = set()
        #: The bot is finishing what it has in hand, and takes nothing new.
        self.winding_down = False

    async def _ask_the_time(self) -> None:
        """The clock reads the date on the reply. If this fails, the clock asks again."""
        with (
            suppress(discord.HTTPException, *OUTAGE),
            self.gate.on_behalf_of(Claim(Priority.RESULT)),
        ):
            await self.http.request(discord.http.Route("GET", TIME_PATH))

    def shard_of(self, guild: int) -> int:
        return (guild >> SNOWFLAKE_SHIFT) % (self.shard_count or 1)

    def owns(self, guild: int) -> bool:
        """Whether this process serves the server, now or once it has connected."""
        shards = self.config.shard_ids
        return guild != TERMINAL and (shards is None or self.shard_of(guild) in shards)

    def hears(self, guild: int) -> bool:
        """Whether the server's events are arriving just now."""
        connected = guild != TERMINAL and self.shard_of(guild) in self.connected
        return connected and guild not in self.unavailable
