"""The one way that a game changes: in its turn, stepped and committed before anybody is told."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random
from time import perf_counter

from bot.game.actions import Action, Answer, Forget, Move, Start, Tick
from bot.game.dealing import deal
from bot.game.play.timing import IN_FLIGHT
from bot.game.refusals import Refusal, Why
from bot.game.settings import GuildSettings
from bot.game.state import DIRECT_MESSAGES, Deal, Game, Phase, Place, Player, Request
from bot.game.step import step
from bot.service.engine.chatter import Chatter
from bot.service.engine.deciding import decide
from bot.service.engine.doubts import Doubts
from bot.service.engine.lags import Lags
from bot.service.engine.live import LINGER, LiveGames, is_finished
from bot.service.engine.meter import Meter
from bot.service.engine.outcome import Outcome, nothing
from bot.service.engine.records import Record, new_ratings
from bot.service.engine.turns import Turns
from bot.service.guilds import Guilds
from bot.store import erasures
from bot.store.database import Conflict, Database, Statement, StoreError
from bot.store.play import games
from bot.store.play.games import Stored
from bot.store.scoring.scores import name_of

#: How many times an action is tried on a game that another process keeps changing.
_TRIES = 3
#: The most finished games that are let go at a time, so that it never takes long.
_LET_GO = 2_000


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
        self._live = LiveGames()
        self._doubts = Doubts(db)
        #: Given what happened in a commit that seemed to fail, once it is found to be stored.
        self.on_recovered: Callable[[Outcome], None] = lambda outcome: None
        self.behind = Lags(now)
        self.chatter = Chatter()
        self.turns = Turns()
        self.meter = Meter()

    async def resume(self, owns: Callable[[int], bool]) -> None:
        """Take up the stored games of the servers that this process serves."""
        for stored in await games.recent(self.db, self.now() - LINGER):
            if stored.game and owns(stored.game.guild):
                self._live.put(stored.game.place, stored)

    def game_at(self, place: Place) -> Game | None:
        """The game that is running there, or has only just ended."""
        stored = self._live.get(place)
        return stored.game if stored else None

    def live(self) -> Iterator[Game]:
        return iter(self._live)

    async def load(self, place: Place) -> Stored:
        """The place's latest game, however long ago it ended and whichever process has it."""
        return self._live.get(place) or await games.load(self.db, place)

    async def act(self, place: Place, action: Action, *also: Statement) -> Outcome:
        """`also` is written with the game. Raises `Refusal` or `StoreError`."""
        arrived = perf_counter()
        action = self._with_chatter(place, action)
        held_up = isinstance(action, Answer) and self.now() - action.at > IN_FLIGHT
        async with self.turns.at(place):
            await self._bring_up_to_date(place)
            if held_up and isinstance(action, Answer) and await self._is_erased(action):
                return nothing()
            outcome, records = await self._apply(place, action, also)
        for record in records:
            if record.verdict:
                self.meter.judged(record.verdict, perf_counter() - arrived)
        return outcome

    async def hand_over(self, place: Place, action: Action) -> Outcome:
        """For an action that makes a game leave its place, such as a challenge that is accepted.

        Unless the game is over, it is started in its new place, in the write that clears the old.
        """
        async with self.turns.at(place):
            game, events = step((await self.load(place)).game, action, self.now())
            if game.phase is Phase.OVER:
                await self.db.write([games.delete(place)])
            else:
                start = Start(game, self.now())
                events += (await self.act(game.place, start, games.delete(place))).events
            self._let_go(place)
        return Outcome(events, await self.guilds.settings(game.guild))

    async def deal(self, guild: int, request: Request) -> Deal:
        settings = await self.guilds.settings(guild)
        scoring = guild != DIRECT_MESSAGES
        return deal(request, settings, self.rng, scoring=scoring)

    def overdue(self, *, private: bool = False) -> Iterator[Game]:
        """The games that need `tick`: those in channels, or with `private` the private ones.

        Their time has come, or they are behind, or a commit is in doubt. This walks collections
        that other tasks change, so the caller must not await until it has stopped iterating.
        """
        now = self.now()
        for place in self._live.ringing(now, private=private):
            game = self.game_at(place)
            if game and not is_finished(game) and place not in self.behind:
                yield game
        if not private:
            yield from filter(None, map(self.game_at, self.behind.due()))
        yield from (game for place, game in self._doubts.due(now) if place.is_private == private)

    def let_finished_go(self) -> None:
        """Drop from memory the games that ended long enough ago. Their rows stay."""
        for private in (False, True):
            for place in list(islice(self._live.ringing(self.now(), private=private), _LET_GO)):
                game = self.game_at(place)
                if game and is_finished(game) and place not in self.behind:
                    self._live.drop(place)

    async def tick(self, place: Place) -> Outcome:
        async with self.turns.at(place):
            await self._bring_up_to_date(place)
            game = self.game_at(place)
            if game is None or place in self.behind:
                return nothing()
            between = game.phase is Phase.BETWEEN and game.wakes <= self.now()
            next_deal = await self.deal(game.guild, game.request) if between else None
            try:
                outcome, _ = await self._apply(place, Tick(next_deal))
            except Refusal:
                # Another process has deleted the game, or keeps changing it.
                return nothing()
            return outcome

    async def discard(self, place: Place, *also: Statement) -> None:
        """Delete a place's game, in one write with `also`. Its points stay."""
        async with self.turns.at(place):
            await self.db.write([games.delete(place), *also])
            self._let_go(place)

    def _let_go(self, place: Place) -> None:
        for kept in (self._live, self.behind, self._doubts):
            kept.drop(place)

    def _with_chatter(self, place: Place, action: Action) -> Action:
        if not isinstance(action, Move | Start):
            return action
        player = action.game.starter if isinstance(action, Start) else action.player.id
        wrote = self.chatter.others_wrote(place.id, player)
        return action if wrote is None else replace(action, others_wrote=wrote)

    async def _bring_up_to_date(self, place: Place) -> None:
        """Look into a commit that is in doubt, and apply the answers that the game has missed."""
        if place in self._doubts and (landed := await self._doubts.resolve(place, self.now())):
            stored, outcome = landed
            self._live.put(place, stored)
            self._let_accepted_challenge_go(stored.game)
            self.on_recovered(outcome)
        if place in self.behind:
            apply = partial(self._apply_missed, place)
            await self.behind.catch_up(place, self.game_at(place), apply)

    def _let_accepted_challenge_go(self, game: Game | None) -> None:
        """Finish a `hand_over` whose write, which seemed to fail, has deleted the challenge."""
        for moved in filter(None, (game, game and game.queued)):
            aside = replace(moved, waits_aside=True).place
            challenge = self.game_at(aside)
            if moved.accepted and challenge and challenge.id == moved.id:
                self._let_go(aside)

    async def _apply_missed(self, place: Place, answer: Answer) -> Outcome:
        if await self._is_erased(answer):
            return nothing()
        # A message that is read back has no nickname, so a name that is already known is better.
        game, player = self.game_at(place), answer.player.id
        if name := game and (game.names.get(player) or await name_of(self.db, game.guild, player)):
            answer = replace(answer, player=Player(player, name))
        outcome, _ = await self._apply(place, self._with_chatter(place, answer))
        return outcome

    async def _is_erased(self, answer: Answer) -> bool:
        """Judging an old message would store anew what its player has since had deleted."""
        return not answer.direct and await erasures.covers(self.db, answer.player.id, answer.at)

    async def _apply(
        self, place: Place, action: Action, also: Sequence[Statement] = ()
    ) -> tuple[Outcome, list[Record]]:
        stored = await self.load(place)
        for _ in range(_TRIES):
            try:
                return await self._step(place, stored, action, also)
            except Conflict:
                # Another process has changed the same game.
                stored = await games.load(self.db, place)
                if stored.game is None:
                    self._let_go(place)
                elif place in self._live:
                    self._live.put(place, stored)
        raise Refusal(Why.BUSY)

    async def _step(
        self, place: Place, stored: Stored, action: Action, also: Sequence[Statement]
    ) -> tuple[Outcome, list[Record]]:
        about = action.game if isinstance(action, Start) else stored.game
        if about is None:
            raise Refusal(Why.NO_GAME)
        settings = await self.guilds.settings(about.guild)
        game, events, records = await decide(self.db, settings, stored.game, action, self.now())
        outcome = Outcome(events, settings)
        if game is stored.game:
            # A right answer that is too late changes no game, but counts in its player's stats.
            if statements := _statements_of(records):
                await self.db.write(statements)
            return outcome, records

        version = stored.version
        if not _history_holds(action, records) or self._must_share_names(stored.game, game):
            version += 1
            try:
                await self._commit(game, stored.version, [*records, Record(also)], settings)
            except StoreError as error:
                if not isinstance(error, Conflict) and not isinstance(action, Forget):
                    self._doubts.add(place, Stored(game, version), outcome, self.now())
                raise
        # Forgetting reaches into the games of other processes, which must not be taken over.
        if place in self._live or not isinstance(action, Forget):
            self._live.put(place, Stored(game, version))
        return outcome, records

    def _must_share_names(self, before: Game | None, game: Game) -> bool:
        """Another process can delete a player's name only if it is stored, not just in memory."""
        return not self._alone and (before is None or game.names.keys() != before.names.keys())

    async def _commit(
        self, game: Game, version: int, records: list[Record], settings: GuildSettings
    ) -> None:
        began = perf_counter()
        statements = [games.save(game, version), *_statements_of(records)]
        if any(record.for_many for record in records):
            # A player can finish rounds in two channels at once, and each rating must build on the
            # other. Two such writes could also each lock a player for whom the other then waits.
            async with self.turns.at(("many players", game.guild)):
                for ended in filter(None, (record.to_rate for record in records)):
                    statements += await new_ratings(self.db, ended, settings.season)
                await self.db.write(statements)
        else:
            await self.db.write(statements)
        self.meter.committed(perf_counter() - began)


def _statements_of(records: list[Record]) -> list[Statement]:
    return [statement for record in records for statement in record.statements]


def _history_holds(action: Action, records: list[Record]) -> bool:
    """Whether this is a chat answer that earned nothing, and so need not wait for the disk.

    It only notes who is taking part. That goes out with the next commit, or is read back from the
    channel after a crash; meanwhile a flood of wrong answers cannot hold up the right one. An
    answer by button or command leaves nothing in the channel to read back.
    """
    in_chat = isinstance(action, Answer) and not action.direct
    return in_chat and all(record.fruitless for record in records)
