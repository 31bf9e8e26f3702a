"""A server that plays through the service on a real database, with a clock that the test moves."""

from datetime import datetime
from itertools import count
from random import Random

from bot.game import actions
from bot.game.modes import DUEL, HOMEWORK, MODES
from bot.game.results import Ranking
from bot.game.state import Place, Request
from bot.service import classwork, homework, invitations, moderation, privacy, scores
from bot.service.caller import Caller
from bot.service.daily import start_daily
from bot.service.engine.deciding import nothing
from bot.service.engine.games import Games
from bot.service.outbox import Outbox
from bot.service.starting import start
from bot.store import boards
from bot.store.drivers.sqlite import SqliteDatabase
from solver import Level
from tests.support.table import ALICE, CHANNEL, GUILD, SECOND, right, wrong

_ids = count(600_000_000_000_000_001)


def moment(text):
    return int(datetime.fromisoformat(text).timestamp()) * 1000


async def schema(db):
    """Each table's columns, as the database itself lists them."""
    if isinstance(db, SqliteDatabase):
        sql = """SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c
            WHERE t.type = 'table'"""
    else:
        sql = """SELECT table_name, column_name FROM information_schema.columns
            WHERE table_schema = current_schema()"""
    tables = {}
    for table, column in await db.fetch(sql):
        tables.setdefault(table, []).append(column)
    return tables


async def rows_with(db, *traces):
    """By table, every row in the database that has one of the traces anywhere in it."""
    found = {}
    for table in await schema(db):
        rows = sorted(map(repr, map(tuple, await db.fetch(f"SELECT * FROM {table}"))))
        if rows := [row for row in rows if any(str(trace) in row for trace in traces)]:
            found[table] = rows
    return found


class Clock:
    def __init__(self):
        self.now = moment("2025-03-05T12:00Z")


class Club:
    """Plays in one channel. Rolls are medium unless asked otherwise."""

    def __init__(self, db, guild=GUILD, channel=CHANNEL, *, clock=None, games=None):
        self.db, self.guild, self.channel = db, guild, channel
        self.clock = clock or Clock()
        self.games = games or Games(db, lambda: self.clock.now, Random(1))

    def elsewhere(self, guild=None, channel=None):
        """Another channel that the same process serves."""
        guild = self.guild if guild is None else guild
        return Club(self.db, guild, channel or next(_ids), clock=self.clock, games=self.games)

    async def restarted(self):
        """The same channel in a new process."""
        club = Club(self.db, self.guild, self.channel, clock=self.clock)
        await club.games.resume(lambda guild: True)
        return club

    @property
    def place(self):
        return Place(self.channel)

    @property
    def game(self):
        return self.games.game_at(self.place)

    def caller(self, player):
        return Caller(next(_ids), self.guild, self.channel, player, self.clock.now)

    def wait(self, seconds):
        self.clock.now += seconds * SECOND

    def set_clock(self, text):
        self.clock.now = moment(text)

    async def configure(self, **changes):
        return await self.games.guilds.change(self.guild, self.clock.now, **changes)

    async def tick(self, seconds=0):
        """Let time pass, and then do what the timer loop does."""
        self.wait(seconds)
        self.games.let_finished_go()
        overdue = [*self.games.overdue(), *self.games.overdue(private=True)]
        outcomes = [await self.games.tick(game.place) for game in overdue]
        return [event for outcome in outcomes for event in await self.deliver(outcome)]

    async def deliver(self, outcome):
        """Do what the sender does when Discord takes every post at once. Returns the events."""
        outbox = Outbox(self.games)
        for post in outcome.posts:
            await outbox.delivered(post, next(_ids), self.clock.now)
        await outbox.clear_delivered()
        return outcome.events

    async def act(self, action, place=None):
        return await self.deliver(await self.games.act(place or self.place, action))

    async def start(self, player=ALICE, mode="roll", *, against=None, **request):
        request = Request(DUEL if against else MODES[mode], **{"level": Level.MEDIUM} | request)
        outcome = await start(self.games, self.caller(player), request, *filter(None, [against]))
        return await self.deliver(outcome)

    async def accept(self, player):
        (challenge,) = (
            game
            for game in self.games.live()
            if game.waits_aside and not game.accepted and game.channel == self.channel
        )
        caller = self.caller(player)
        return await self.deliver(
            await invitations.respond(self.games, caller, challenge.round_id, accept=True)
        )

    async def party(self, starter, *guests, **request):
        """Up to its first roll."""
        await self.start(starter, "party", **request)
        for guest in guests:
            await invitations.join(self.games, self.caller(guest), self.game.id)
        await self.deliver(await invitations.begin(self.games, self.caller(starter), self.game.id))

    async def submit(self, player, solution=0):
        """A right answer, by button."""
        return await self.act(self.answer(player, right(self.game, solution), direct=True))

    def answer(self, player, text, *, direct=False):
        return actions.Answer(player, self.clock.now, text=text, source=next(_ids), direct=direct)

    async def solve(self, player, solution=0):
        return await self.act(self.answer(player, right(self.game, solution)))

    async def miss(self, player):
        return await self.act(self.answer(player, wrong(self.game)))

    async def win(self, player, *, seconds=5, beating=(), **request):
        """A whole round, which is then closed without waiting for its deadline."""
        await self.start(player, **request)
        self.wait(seconds)
        for loser in beating:
            await self.miss(loser)
        await self.solve(player)
        await self.tick(12)
        if self.game.open_rolls:
            await self.act(actions.Stop(player, self.clock.now))

    async def open_daily(self, player):
        return await start_daily(self.games, self.caller(player))

    async def solve_daily(self, player, *, seconds=5):
        game = await self.open_daily(player)
        self.wait(seconds)
        return await self.act(self.answer(player, right(game), direct=True), game.place)

    async def set_homework(self, teacher, puzzles=3, days=7, **request):
        """Returns its id."""
        caller = self.caller(teacher)._replace(moderator=True)
        request = Request(HOMEWORK, **request)
        assignment, post = await homework.set_homework(self.games, caller, request, puzzles, days)
        await self.deliver(nothing()._replace(posts=[post]))
        return assignment.id

    async def carry_on(self, pupil, assignment):
        """The game of the homework puzzle that the pupil is shown."""
        await homework.carry_on(self.games, self.caller(pupil), assignment)
        return self.games.game_at(self.caller(pupil).place(HOMEWORK.slot))

    async def hand_in(self, game, text=None):
        """An answer to a private puzzle, which by default is right."""
        answer = self.answer(game.player(game.starter), text or right(game), direct=True)
        return await self.act(answer, game.place)

    async def report(self, viewer, assignment):
        return await classwork.report(self.games, self.caller(viewer), assignment)

    async def correct(self, player, points):
        return await moderation.correct(self.games, self.caller(ALICE), player, points)

    async def forget(self, player):
        outcomes = []
        await privacy.forget(self.games, player.id, outcomes.append)
        return [event for outcome in outcomes for event in await self.deliver(outcome)]

    async def ranking(self, **which):
        settings = await self.games.guilds.settings(self.guild)
        defaults = {"season": settings.season, "today": settings.day_of(self.clock.now)}
        return Ranking(self.guild, **defaults | which)

    async def board(self, **which):
        """The first page, as values by name."""
        board = await boards.board(self.db, await self.ranking(**which), asker=0)
        return {line.name: line.value for line in board.lines}

    async def stats(self, player):
        return await scores.stats(self.games, self.caller(player), player.id)
