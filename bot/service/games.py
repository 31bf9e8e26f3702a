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
from bot.game.events import Event, Missed, Refusal, Repeated, Unscored, Why
from bot.game.settings import GuildSettings
from bot.game.state import DIRECT_MESSAGES, Deal, Game, Phase, Place, Request
from bot.game.step import due, step
from bot.service import records
from bot.service.guilds import Guilds
from bot.service.meter import Meter
from bot.service.turns import Turns
from bot.store import games, privacy
from bot.store.database import Conflict, Database, StoreError
from bot.store.games import Stored

log = logging.getLogger(__name__)

#: A finished game still hears its channel for this long, for answers that were held up.
LINGER = 120_000
#: How often missed answers are tried for, and how long a round's end waits for them.
CATCH_UP_EVERY, CATCH_UP_PATIENCE = 5_000, 300_000


class Outcome(NamedTuple):
    events: list[Event]
    settings: GuildSettings


Apply: TypeAlias = Callable[[Action], Awaitable[Outcome]]
#: Finds the answers that a game has missed, and applies each. Applying one twice is harmless.
Replay: TypeAlias = Callable[[Game, Apply], Awaitable[None]]


@dataclass(slots=True)
class _Lag:
    replay: Replay
    since: int
    retry: int = 0


class Games:
    def __init__(self, db: Database, now: Callable[[], int], rng: Random) -> None:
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

    async def act(self, place: Place, action: Action) -> Outcome:
        """Raises `Refusal` or `StoreError`, and then nothing has changed."""
        arrived = perf_counter()
        async with self.turns.at(place):
            if place in self._behind:
                await self._catch_up(place)
            outcome = await self._apply(place, action)
        if isinstance(action, Answer):
            self.meter.judged(outcome.events, perf_counter() - arrived)
        return outcome

    async def deal(self, guild: int, request: Request) -> Deal:
        settings = await self.guilds.settings(guild)
        scoring = guild != DIRECT_MESSAGES
        return await asyncio.to_thread(deal, request, settings, self.rng, scoring=scoring)

    def overdue(self) -> Iterator[Game]:
        """The games that need `tick`. Those that have lingered long enough are let go."""
        now = self.now()
        for place, (game, _) in list(self._live.items()):
            if game is None:
                continue
            if place in self._behind:
                if self._behind[place].retry <= now:
                    yield game
            elif (when := _due_or_broken(game)) is not None:
                if when <= now:
                    yield game
            elif game.phase is Phase.OVER and game.wakes + LINGER < now:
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
                return await self._apply(place, Tick(next_deal))
            except Refusal:
                # Another process has deleted the game, or keeps changing it.
                return Outcome([], GuildSettings())

    def fall_behind(self, place: Place, replay: Replay) -> None:
        """The game may have missed answers: `replay` runs before anything else touches it."""
        since = self._behind[place].since if place in self._behind else self.now()
        self._behind[place] = _Lag(replay, since)

    def is_behind(self, place: Place) -> bool:
        return place in self._behind

    async def discard(self, place: Place) -> None:
        """Drop the game of a place that is gone. Its points stay."""
        async with self.turns.at(place):
            await self.db.write([games.delete(place)])
            self._live.pop(place, None)
            self._behind.pop(place, None)

    async def forget(self, player: int) -> None:
        """Delete all that is stored about a player, in every server."""
        known_here = {game.place for game in self.live() if player in game.names}
        for place in known_here.union(await privacy.places_naming(self.db, player)):
            game = (await self._load(place)).game
            if game is None or place.seat == player:
                await self.discard(place)
            elif game.guild == DIRECT_MESSAGES:
                await self.discard(place)
                await self.db.write([games.delete_rounds(game.guild, game.channel)])
            else:
                await self.act(place, Forget(player))
        await self.db.write(privacy.erase(player))

    async def _catch_up(self, place: Place) -> None:
        lag, game = self._behind[place], self.game_at(place)
        if self.now() < lag.retry:
            return
        try:
            if game:
                await lag.replay(game, partial(self._apply, place))
        except Exception as error:
            log.warning("Could not catch up with channel %s: %r", place.id, error)
            if self.now() - lag.since < CATCH_UP_PATIENCE:
                if isinstance(error, StoreError):
                    # An answer is known to be waiting, so nothing may be stored ahead of it.
                    raise
                # Play need not wait for Discord: an earlier answer still shares the win later.
                lag.retry = self.now() + CATCH_UP_EVERY
                return
        if self._behind.get(place) is lag:
            del self._behind[place]

    async def _load(self, place: Place) -> Stored:
        return self._live.get(place) or await games.load(self.db, place)

    async def _apply(self, place: Place, action: Action) -> Outcome:
        stored = await self._load(place)
        for _ in range(3):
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

    async def _step(self, place: Place, stored: Stored, action: Action) -> Outcome:
        game, events = step(stored.game, action, self.now())
        settings = await self.guilds.settings(game.guild)
        if game is stored.game:
            return Outcome(events, settings)
        version = stored.version
        if not _history_holds(action, events):
            began = perf_counter()
            await self._commit(game, version, events, settings)
            self.meter.committed(perf_counter() - began)
            version += 1
        # Forgetting reaches into the games of other processes, which must not be taken over.
        if place in self._live or not isinstance(action, Forget):
            self._live[place] = Stored(game, version)
        return Outcome(events, settings)

    async def _commit(
        self, game: Game, version: int, events: list[Event], settings: GuildSettings
    ) -> None:
        statements = [games.save(game, version)]
        for event in events:
            statements += records.statements_for(event, settings)
        if contest := records.contest_in(events):
            # A player can finish rounds in two channels at once; each must see the other's result.
            async with self.turns.at(("ratings", game.guild)):
                statements += await records.new_ratings(self.db, contest, settings.season)
                await self.db.write(statements)
        else:
            await self.db.write(statements)


def _due_or_broken(game: Game) -> int | None:
    """A broken game is always due: its fault then shows in its own tick, not in the loop."""
    try:
        return due(game)
    except Exception:
        return 0


def _history_holds(action: Action, events: list[Event]) -> bool:
    """Whether this is a chat answer that earned nothing, and so need not wait for the disk.

    It only notes who is taking part. That goes out with the next commit, or is read back from the
    channel after a crash; meanwhile a flood of wrong answers cannot hold up the right one.
    """
    return (
        isinstance(action, Answer)
        and not action.direct
        and all(isinstance(event, Missed | Repeated | Unscored) for event in events)
    )
