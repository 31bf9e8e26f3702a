"""Channels in which play never pauses, whatever happens to the bot, and an audit of the result."""

import asyncio
import re
from collections import Counter
from contextlib import asynccontextmanager

from tests.support.loopback.waiting import until
from tests.support.puzzles import solutions_to

MODES = ("roll", "hunt", "roll", "endless")


class Table:
    """One server whose players start a game, answer it, stop it, and start again."""

    def __init__(self, discord, players, mode, rng):
        self.guild = discord.add_guild()
        self.channel = self.guild.channels[0]
        self._gateway, self._players, self._mode, self._rng = discord.gateway, players, mode, rng
        #: The answers that the rules say must score.
        self.owed = []

    async def play(self):
        if self._mode == "endless":
            await self._ask("jamaica-admin settings", grace=0)
        roll = None
        while True:
            roll = await self._next_roll(roll)
            await self._answer(roll)

    async def _next_roll(self, last):
        if last and self._mode == "endless":
            round_ = int(re.search(r"round (\d+)", last.content)[1]) + 1
            return (await until(lambda: self.channel.posts(f"· round {round_}\n"), 600))[0]
        if last:
            await self._ask("jamaica stop")
        return await self._ask(f"jamaica {self._mode}")

    async def _answer(self, roll):
        solutions = solutions_to(roll.content)
        self._rng.shuffle(solutions)
        for player, solution in zip(self._players, solutions, strict=False):
            await self._say(self._rng.choice(self._players), f"{solution} + 1")
            answer = await self._say(player, solution)
            self.owed.append(answer)
            await self._say(self._rng.choice(self._players), solution)
            if self._mode == "endless":
                return

    async def _say(self, player, text):
        await asyncio.sleep(self._rng.uniform(0.002, 0.04))
        return player.say(self.channel, text)

    async def _ask(self, command, **options):
        """Use a command again and again, until a bot that is up and able to store it replies."""
        while True:
            link = await until(self._link, 600)
            asked = self._players[0].command(self.channel, command, **options)
            await until(lambda: asked.reply or self._link() is not link)  # noqa: B023
            if asked.reply and "⚠️" not in asked.reply.content:
                return asked.reply
            await asyncio.sleep(0.1)

    def _link(self):
        return next((s.connection for s in self._gateway.connected() if s.serves(self.guild)), None)

    def ticked(self):
        return [message for message in self.channel.messages.values() if "✅" in message.reactions]

    async def leaderboard(self):
        board = await self._ask("jamaica leaderboard")
        return {name: int(n) for name, n in re.findall(r"(P\d) · (\d+) point", board.content)}


def lay_tables(discord, count, rng):
    players = [discord.player(f"P{n}", admin=True) for n in range(5)]
    return [Table(discord, players, MODES[n % len(MODES)], rng) for n in range(count)]


@asynccontextmanager
async def playing(tables):
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(table.play()) for table in tables]
        yield
        for task in tasks:
            task.cancel()


async def still_owed(db, tables):
    """The answers that should have scored and have not, once the bot has had time to catch up."""
    for _ in range(200):
        paid = {source for (source,) in await db.fetch("SELECT source FROM ledger")}
        owed = [answer for table in tables for answer in table.owed if answer.id not in paid]
        if not owed:
            break
        await asyncio.sleep(0.1)
    return owed


_LEDGER = """SELECT source, guild_id, name, points
    FROM ledger JOIN players USING (guild_id, player_id) ORDER BY source"""
_TOTALS = "SELECT CAST(sum(points) AS BIGINT) FROM totals GROUP BY substr(period, 1, 3)"
_TWICE = "SELECT game_id FROM finds GROUP BY game_id, number, solution HAVING count(*) > 1"


async def audit(db, tables):
    """Check the books of a running bot, once nobody is playing. Returns the ✅s counted."""
    ticked = [message for table in tables for message in table.ticked()]
    ledger = None
    # The bot may still be catching up, so all is read again until the ledger holds still.
    while ledger != (ledger := await db.fetch(_LEDGER)):
        boards = [await table.leaderboard() for table in tables]
        totals = [total for (total,) in await db.fetch(_TOTALS)]

    entries = Counter(source for source, *_ in ledger)
    assert [m for m in ticked if m.id not in entries] == [], "a ✅ has no point"
    assert set(entries.values()) == {1}, "an answer scored twice"
    assert await db.fetch(_TWICE) == [], "a solution scored twice"
    assert totals == [sum(row[3] for row in ledger)] * 4, "the totals differ from the ledger"
    for table, board in zip(tables, boards, strict=True):
        earned = Counter()
        for _, guild, name, points in ledger:
            earned[name] += points * (guild == table.guild.id)
        assert board == +earned, "a leaderboard differs from the ledger"
    return len(ticked)
