"""The one way that a game changes: in its turn, stepped, and committed before anybody is told.

An action goes through `Games.act`, which does these things in order.

1. It waits for the place's turn. Actions join the queue as they arrive, before anything is awaited,
   so a channel's answers are judged in the order in which Discord delivered them.
2. If the game may have missed answers, because the bot was down or the database failed, it first
   applies those (`catch_up.py`). Nothing newer can then take a point from an older answer.
3. It has the game stepped (`deciding.py`). That adds what the pure `step` cannot know, such as a
   bar or a look at the solutions, and lists what the events leave behind (`records.py`).
4. It makes one write: the game, its points, the ratings for each round that has closed, and a row
   of the outbox for each post that the channel is owed. So a crash keeps all of these or none.
5. Only then does it change the game in memory and return the `Outcome`. The front end replies to
   the player, and hands the outcome's posts to the announcer.

A write either succeeds or raises, and if it raises nothing has changed, in the database or here.

A few actions are spared the write, and a party's can share one: see `fewer_writes.py`.

Running games are kept in memory (`live.py`) by the one process that serves their server. Another
process writes to them only to delete a player's data, or if it has lost its lease and not yet
noticed. Each write names the version that it replaces, so the loser reloads and steps again.

There are no timers. The front end asks which games are `overdue`, and calls `tick` for each.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random
from time import perf_counter

from bot.game.actions import Action, Answer, Forget, Move, Start, Tick, Unreachable, UseKeypad
from bot.game.dealing import next_deal
from bot.game.events import Event, Scored
from bot.game.outbox import Checkmark, Content, Post, is_news, reveals
from bot.game.refusals import Refusal, Why
from bot.game.rules.timing import IN_FLIGHT
from bot.game.settings import GuildSettings
from bot.game.state import TERMINAL, Game, Phase, Place
from bot.game.step import step
from bot.service.engine.catch_up import CatchUp, must_wait
from bot.service.engine.deciding import Outcome, decide, nothing
from bot.service.engine.fewer_writes import (
    Stepped,
    Waiting,
    is_after_an_end,
    is_in_chat,
    needs_no_write,
    of_different_players,
    statements_of,
)
from bot.service.engine.live import LINGER, Chatter, LiveGames, is_finished
from bot.service.engine.ratings import rating_statements
from bot.service.engine.turns import Turns
from bot.service.guilds import Guilds, current_settings
from bot.store import erasures, games, outbox, seasons
from bot.store.database import Conflict, Database, Statement, StoreError
from bot.store.games import Stored

#: How many times an action is tried on a game that another process keeps changing.
_TRIES = 3
#: The most finished games that are let go at a time, so that it never takes long.
_LET_GO = 2_000


class Meter:
    """Is told of the work done, and ignores it. A host's metrics put a subclass in its place."""

    def judged(self, verdict: str, seconds: float) -> None:
        """What became of an answer, and how long that took, with its wait and its commit."""

    def committed(self, seconds: float) -> None:
        """A game's write has reached the disk."""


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
        self._last_post = 0
        #: Not `rng`, which a test or the terminal may have seeded.
        self._post_ids = Random()
        self.behind = CatchUp(now)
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

    def live_in(self, channel: int) -> list[Game]:
        """The channel's own game, and the challenges that wait beside it."""
        return self._live.in_channel(channel)

    async def load(self, place: Place) -> Stored:
        """The place's latest game, however long ago it ended and whichever process has it."""
        return self._live.get(place) or await games.load(self.db, place)

    async def act(self, place: Place, action: Action, *also: Statement) -> Outcome:
        """`also` is written with the game. Raises `Refusal` or `StoreError`."""
        arrived = perf_counter()
        action = self._with_chatter(place, action)
        held_up = isinstance(action, Answer) and self.now() - action.at > IN_FLIGHT
        waiting = None
        # Not an answer in chat, which mostly needs no write at all.
        if isinstance(action, Move) and not (also or is_in_chat(action)):
            waiting = Waiting(action, action.player.id)
        async with self.turns.at(place, waiting):
            if not (waiting and waiting.applied):
                await self._catch_up(place)
                if held_up and isinstance(action, Answer) and await self._is_erased(action):
                    return nothing()
                await self._apply_together(place)
            stepped = (waiting and waiting.applied) or await self._apply(place, action, also)
        for record in stepped.records:
            if record.verdict:
                self.meter.judged(record.verdict, perf_counter() - arrived)
        return stepped.outcome

    def note_tap(self, place: Place, tap: UseKeypad) -> None:
        """Apply a tap on a keypad in memory only, without waiting for the place's turn.

        An action that is being written just then overwrites it. All that is lost is the time of
        that one tap.
        """
        if stored := self._live.get(place):
            with suppress(Refusal):
                game, _ = step(stored.game, tap, self.now())
                self._live.put(place, Stored(game, stored.version))

    async def hand_over(self, place: Place, action: Action) -> Outcome:
        """For an action that makes a game leave its place, such as a challenge that is accepted.

        Unless the game is over, it is started in its new place, in the write that clears the old.
        """
        async with self.turns.at(place):
            game, events = step((await self.load(place)).game, action, self.now())
            if game.phase is Phase.OVER:
                posts = self._posts_for(events)
                await self.db.write([games.delete(place), *map(outbox.add, posts)])
            else:
                started = await self.act(game.place, Start(game, self.now()), games.delete(place))
                events, posts = events + started.events, started.posts
            self._let_go(place)
        return Outcome(events, await self.guilds.settings(game.guild), posts)

    def new_post(self, guild: int, channel: int, content: Content) -> Post:
        """The caller stores it, in the write that causes it, and then hands it to the announcer."""
        now = self.now()
        # Ids rise even if the clock is set back. The random part keeps processes' ids apart.
        self._last_post = max(self._last_post + 1, now * 10**6 + self._post_ids.randrange(10**6))
        return Post(guild, channel, self._last_post, now, content)

    def _posts_for(self, events: list[Event]) -> list[Post]:
        posts = []
        for event in events:
            game = event.game
            if isinstance(event, Scored) and event.in_chat and game.guild != TERMINAL:
                mark = Checkmark(event.find.source, game.player(event.find.player), event.find.at)
                posts.append(self.new_post(game.guild, game.channel, mark))
            if game.uses_outbox and is_news(event):
                posts.append(self.new_post(game.guild, game.channel, event))
        for reveal in reveals(events):
            posts.append(self.new_post(reveal.game.guild, reveal.game.channel, reveal))
        return posts

    def overdue(self, *, private: bool = False) -> Iterator[Game]:
        """The games that need `tick`: those in channels, or with `private` the private ones.

        Their time has come, or they are behind. This walks collections that other tasks change, so
        the caller must not await until it has stopped iterating.
        """
        now = self.now()
        for place in self._live.overdue(now, private=private):
            game = self.game_at(place)
            if game and not is_finished(game) and place not in self.behind:
                yield game
        if not private:
            yield from filter(None, map(self.game_at, self.behind.due()))

    def let_finished_go(self) -> None:
        """Drop from memory the games that ended long enough ago. Their rows stay."""
        for private in (False, True):
            for place in list(islice(self._live.overdue(self.now(), private=private), _LET_GO)):
                game = self.game_at(place)
                if game and is_finished(game) and place not in self.behind:
                    self._live.drop(place)

    async def tick(self, place: Place) -> Outcome:
        async with self.turns.at(place):
            await self._catch_up(place)
            game = self.game_at(place)
            if game is None or place in self.behind:
                return nothing()
            dealt = None
            if game.phase is Phase.BETWEEN and not game.mode.private and game.wakes <= self.now():
                settings = await self.guilds.settings(game.guild)
                dealt = next_deal(game, settings, self.rng, self.now())
            try:
                return (await self._apply(place, Tick(dealt))).outcome
            except Refusal:
                # Another process has deleted the game, or keeps changing it.
                return nothing()

    async def discard(self, place: Place, *also: Statement) -> None:
        """Delete a place's game, in one write with `also`. Its points stay.

        A channel's open rolls are closed first, since ratings and withheld points wait for that.
        """
        async with self.turns.at(place):
            game, outcome = self.game_at(place), nothing()
            if game and game.open_rolls and not game.is_solitary:
                with suppress(Refusal):
                    outcome = (await self._apply(place, Unreachable(game.id))).outcome
            await self.db.write([games.delete(place), *map(outbox.remove, outcome.posts), *also])
            self._let_go(place)

    def _let_go(self, place: Place) -> None:
        self._live.drop(place)
        self.behind.drop(place)

    def _with_chatter(self, place: Place, action: Action) -> Action:
        if not isinstance(action, Move | Start):
            return action
        player = action.game.starter if isinstance(action, Start) else action.player.id
        wrote = self.chatter.others_wrote(place.id, player)
        return action if wrote is None else replace(action, others_wrote=wrote)

    async def _catch_up(self, place: Place) -> None:
        if place not in self.behind:
            return
        game = self.game_at(place)
        finished = game.finished_at if game else None
        if finished is not None and finished + LINGER < self.behind.since(place):
            self.behind.drop(place)  # Nothing that it has missed can score.
        else:
            await self.behind.run(place, game, partial(self._apply_missed, place))

    async def _apply_missed(self, place: Place, answer: Answer) -> Outcome:
        if await self._is_erased(answer):
            return nothing()
        return (await self._apply(place, self._with_chatter(place, answer))).outcome

    async def _is_erased(self, answer: Answer) -> bool:
        """Judging an old message would store anew what its player has since had deleted."""
        return not answer.direct and await erasures.covers(self.db, answer.player.id, answer.at)

    async def _apply_together(self, place: Place) -> None:
        """Apply, in one write, the moves at the head of a party's queue, if there are several.

        Whatever cannot join in, and all of them if the write fails, are applied one by one.
        """
        stored = self._live.get(place)
        if not (stored and (game := stored.game) and game.members):
            return
        if len(moves := of_different_players(self.turns.notes_at(place))) < 2:
            return
        settings = await current_settings(self.db, self.guilds, game.guild, self.now())
        steps: list[Stepped] = []
        with suppress(Exception):  # That move raises it again in its own turn, to its own player.
            for waiting in moves:
                stepped = await self._decide(settings, game, waiting.move)
                # The end of a round reads what its answers have stored, so they must go first.
                if stepped.game.phase is not game.phase or is_after_an_end(stepped.outcome):
                    break
                steps.append(stepped)
                game = stepped.game
        if len(steps) > 1:
            with suppress(StoreError):
                self._live.put(place, await self._commit(stored, steps, settings))
                for waiting, stepped in zip(moves, steps, strict=False):
                    waiting.applied = stepped

    async def _apply(self, place: Place, action: Action, also: Sequence[Statement] = ()) -> Stepped:
        stored = await self.load(place)
        for _ in range(_TRIES):
            try:
                return await self._step(place, stored, action, also)
            except Conflict:
                # Another process has changed the same game, or the season has just ended.
                stored = await games.load(self.db, place)
                if stored.game is None:
                    self._let_go(place)
                elif place in self._live:
                    self._live.put(place, stored)
        raise Refusal(Why.BUSY)

    async def _step(
        self, place: Place, stored: Stored, action: Action, also: Sequence[Statement]
    ) -> Stepped:
        about = action.game if isinstance(action, Start) else stored.game
        if about is None:
            raise Refusal(Why.NO_GAME)
        settings = await current_settings(self.db, self.guilds, about.guild, self.now())
        stepped = await self._decide(settings, stored.game, action)
        if place in self.behind and must_wait(action, stepped.outcome.events):
            raise Refusal(Why.CATCHING_UP)
        if stepped.game is stored.game:
            # A right answer that is too late changes no game, but counts in its player's stats.
            if statements := statements_of(stepped.records):
                await self.db.write(statements)
            return stepped

        spared = needs_no_write(action, stepped)
        if spared and not self._must_share_names(stored.game, stepped.game):
            stored = Stored(stepped.game, stored.version)
        else:
            stored = await self._commit(stored, [stepped], settings, also)
        # Forgetting reaches into the games of other processes, which must not be taken over.
        if place in self._live or not isinstance(action, Forget):
            self._live.put(place, stored)
        return stepped

    async def _decide(
        self, settings: GuildSettings, before: Game | None, action: Action
    ) -> Stepped:
        game, events, records = await decide(self.db, settings, before, action, self.now())
        posts = self._posts_for(events)
        posts += [self.new_post(game.guild, *post) for each in records for post in each.posts]
        return Stepped(game, Outcome(events, settings, posts), records)

    def _must_share_names(self, before: Game | None, game: Game) -> bool:
        """Another process can delete a player's name only if it is stored, not just in memory."""
        return not self._alone and (before is None or game.names.keys() != before.names.keys())

    async def _commit(
        self,
        before: Stored,
        steps: Sequence[Stepped],
        settings: GuildSettings,
        also: Sequence[Statement] = (),
    ) -> Stored:
        """Write the game as the last step left it, with the rows and posts of them all."""
        began, game = perf_counter(), steps[-1].game
        records = [record for each in steps for record in each.records]
        statements = [games.save(game, before.version), *statements_of(records), *also]
        statements += [outbox.add(post) for each in steps for post in each.outcome.posts]
        # A player can finish rounds in two channels at once, and each rating must build on the
        # other. Two writes for several players could also each lock one that the other waits for.
        for_many = len(steps) > 1 or any(record.for_many for record in records)
        async with self.turns.at(("many players", game.guild)) if for_many else nullcontext():
            closed = [record.to_rate for record in records if record.to_rate]
            statements += await rating_statements(self.db, closed, settings)
            if any(record.in_season for record in records):
                statements.append(seasons.require_current(game.guild, settings.season))
            await self.db.write(statements)
        self.meter.committed(perf_counter() - began)
        return Stored(game, before.version + 1)


async def database_answers(games: Games) -> bool:
    try:
        await games.db.check()
    except StoreError:
        return False
    return True
