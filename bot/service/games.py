"""The one way that a game changes: in its turn, stepped and committed before anybody is told."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from functools import partial
from random import Random
from time import perf_counter
from typing import NamedTuple, TypeAlias

from bot.game.actions import Action, Answer, Forget, Tick
from bot.game.dealing import deal
from bot.game.events import Event
from bot.game.play.timing import due
from bot.game.refusals import Refusal, Why
from bot.game.settings import GuildSettings
from bot.game.state import DIRECT_MESSAGES, Deal, Game, Phase, Place, Request
from bot.game.step import step
from bot.service.guilds import Guilds
from bot.service.meter import Meter
from bot.service.records import Record, new_ratings, record_of
from bot.service.turns import Turns
from bot.store import erasures, games
from bot.store.database import Conflict, Database, Statement, StoreError
from bot.store.games import Stored

log = logging.getLogger(__name__)

#: A finished game still hears its channel for this long, for answers that were held up.
LINGER = 120_000
#: When a channel cannot be read back: how often that is tried again, and for how long.
CATCH_UP_EVERY, CATCH_UP_PATIENCE = 5_000, 300_000
#: How often an action is tried again on a game that another process keeps changing.
_TRIES = 3


class Outcome(NamedTuple):
    events: list[Event]
    settings: GuildSettings


Apply: TypeAlias = Callable[[Answer], Awaitable[Outcome]]
#: Finds the answers that a game has missed, and applies each. Applying one twice is harmless.
Replay: TypeAlias = Callable[[Game, Apply], Awaitable[None]]


@dataclass(slots=True)
class _Lag:
    """A game may have missed answers since that moment."""

    replay: Replay
    since: int
    #: When to try reading them again, after a failure.
    retry: int = 0


class Games:
    def __init__(
        self, db: Database, now: Callable[[], int], rng: Random, *, alone: bool = True
    ) -> None:
        """`alone` is False if other processes serve other servers from the same database."""
        self._alone = alone
        self.db = db
        self.guilds = Guilds(db)
        self.now = now
        self.rng = rng
        self._live: dict[Place, Stored] = {}
        self._behind: dict[Place, _Lag] = {}
        self.turns = Turns()
        self.meter = Meter()

    async def resume(self, owns: Callable[[int], bool]) -> None:
        """Take up the stored games of the servers that this process serves."""
        for stored in await games.recent(self.db, self.now() - LINGER):
            if stored.game and owns(stored.game.guild):
                self._live[stored.game.place] = stored

    def game_at(self, place: Place) -> Game | None:
        """The game that is running there, or has only just ended."""
        return self._live[place].game if place in self._live else None

    def live(self) -> Iterator[Game]:
        return (game for game, _ in list(self._live.values()) if game)

    async def load(self, place: Place) -> Stored:
        """The place's latest game, however long ago it ended and whichever process has it."""
        return self._live.get(place) or await games.load(self.db, place)

    async def act(self, place: Place, action: Action) -> Outcome:
        """Raises `Refusal` or `StoreError`, and then nothing has changed."""
        arrived = perf_counter()
        async with self.turns.at(place):
            if place in self._behind:
                await self._catch_up(place)
            outcome, records = await self._apply(place, action)
        for record in records:
            if record.verdict:
                self.meter.judged(record.verdict, perf_counter() - arrived)
        return outcome

    async def deal(self, guild: int, request: Request) -> Deal:
        settings = await self.guilds.settings(guild)
        scoring = guild != DIRECT_MESSAGES
        return await asyncio.to_thread(deal, request, settings, self.rng, scoring=scoring)

    def overdue(self) -> Iterator[Game]:
        """The games that need `tick`: their time has come, or they have answers to catch up."""
        now = self.now()
        for place, (game, _) in list(self._live.items()):
            if game is not None:
                lag = self._behind.get(place)
                when = lag.retry if lag else _due_or_broken(game)
                if when is not None and when <= now:
                    yield game

    def let_finished_go(self) -> None:
        """Drop from memory the games that ended long enough ago. Their rows stay."""
        long_ago = self.now() - LINGER
        for place, (game, _) in list(self._live.items()):
            if game is None or game.phase is not Phase.OVER or game.queued:
                continue
            if game.wakes < long_ago and place not in self._behind:
                del self._live[place]

    async def tick(self, place: Place) -> Outcome:
        async with self.turns.at(place):
            if place in self._behind:
                await self._catch_up(place)
            game = self.game_at(place)
            if game is None or place in self._behind:
                return Outcome([], GuildSettings())
            between = game.phase is Phase.BETWEEN and game.wakes <= self.now()
            next_deal = await self.deal(game.guild, game.request) if between else None
            try:
                outcome, _ = await self._apply(place, Tick(next_deal))
            except Refusal:
                # Another process has deleted the game, or keeps changing it.
                return Outcome([], GuildSettings())
            return outcome

    def fall_behind(self, place: Place, replay: Replay) -> None:
        """The game may have missed answers: `replay` runs before anything else touches it."""
        since = self._behind[place].since if place in self._behind else self.now()
        self._behind[place] = _Lag(replay, since)

    def is_behind(self, place: Place) -> bool:
        return place in self._behind

    async def discard(self, place: Place, *also: Statement) -> None:
        """Delete a place's game, in one write with `also`. Its points stay."""
        async with self.turns.at(place):
            await self.db.write([games.delete(place), *also])
            self._live.pop(place, None)
            self._behind.pop(place, None)

    async def _catch_up(self, place: Place) -> None:
        lag, game = self._behind[place], self.game_at(place)
        if self.now() < lag.retry:
            return
        try:
            if game:
                await lag.replay(game, partial(self._apply_missed, place))
        except Exception as error:
            log.warning("Could not catch up with channel %s: %r", place.id, error)
            if self.now() - lag.since < CATCH_UP_PATIENCE:
                if isinstance(error, StoreError):
                    # An answer is known to be waiting, so nothing may be stored ahead of it.
                    raise
                # Play need not wait for Discord: an earlier answer still shares the win later.
                lag.retry = self.now() + CATCH_UP_EVERY
                return
        # If the game fell behind again meanwhile, that lag is still to be caught up.
        if self._behind.get(place) is lag:
            del self._behind[place]

    async def _apply_missed(self, place: Place, answer: Answer) -> Outcome:
        """Judging an old message again would store anew what its player has had deleted."""
        if await erasures.covers(self.db, answer.player.id, answer.at):
            return Outcome([], GuildSettings())
        outcome, _ = await self._apply(place, answer)
        return outcome

    async def _apply(self, place: Place, action: Action) -> tuple[Outcome, list[Record]]:
        stored = await self.load(place)
        for _ in range(_TRIES):
            try:
                return await self._step(place, stored, action)
            except Conflict:
                # Another process has the same game, or a commit that seemed to fail did not.
                stored = await games.load(self.db, place)
                if stored.game is None:
                    self._live.pop(place, None)
                elif place in self._live:
                    self._live[place] = stored
        raise Refusal(Why.BUSY)

    async def _step(
        self, place: Place, stored: Stored, action: Action
    ) -> tuple[Outcome, list[Record]]:
        game, events = step(stored.game, action, self.now())
        settings = await self.guilds.settings(game.guild)
        records = [record_of(event, settings) for event in events]
        if game is not stored.game:
            version = stored.version
            # Another process deletes a player's data from what is stored, and cannot see a name
            # that is only in this one's memory.
            new_name = stored.game is None or game.names.keys() != stored.game.names.keys()
            if not _history_holds(action, records) or (new_name and not self._alone):
                await self._commit(game, version, records, settings)
                version += 1
            # Forgetting reaches into the games of other processes, which must not be taken over.
            if place in self._live or not isinstance(action, Forget):
                self._live[place] = Stored(game, version)
        return Outcome(events, settings), records

    async def _commit(
        self, game: Game, version: int, records: list[Record], settings: GuildSettings
    ) -> None:
        began = perf_counter()
        statements = [games.save(game, version)]
        for record in records:
            statements += record.statements
        if ended := next((record.to_rate for record in records if record.to_rate), None):
            # A player can finish rounds in two channels at once; each must see the other's result.
            async with self.turns.at(("ratings", game.guild)):
                statements += await new_ratings(self.db, ended, settings.season)
                await self.db.write(statements)
        else:
            await self.db.write(statements)
        self.meter.committed(perf_counter() - began)


def _due_or_broken(game: Game) -> int | None:
    """A broken game is always due: its fault then shows in its own tick, not in the loop."""
    try:
        return due(game)
    except Exception:
        return 0


def _history_holds(action: Action, records: list[Record]) -> bool:
    """Whether this is a chat answer that earned nothing, and so need not wait for the disk.

    It only notes who is taking part. That goes out with the next commit, or is read back from the
    channel after a crash; meanwhile a flood of wrong answers cannot hold up the right one. An
    answer by button or command leaves nothing in the channel to read back.
    """
    in_chat = isinstance(action, Answer) and not action.direct
    return in_chat and all(record.fruitless for record in records)
