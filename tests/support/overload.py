"""Scenes in which the bot has more to send, or to do, than it can at once. Rate limits are on."""

import asyncio
import json
import sqlite3
import time
from contextlib import closing, suppress
from itertools import cycle
from typing import NamedTuple

from tests.support.loopback.server import Discord
from tests.support.loopback.waiting import until
from tests.support.puzzles import solutions_to


class Seen(NamedTuple):
    #: Seconds from each right answer to its ✅, and how many never got one.
    waits: list[float]
    unmarked: int
    #: The requests that count toward the global limit, and how many of them got a 429.
    requests: int
    refused: int


def centile(values, percent):
    return sorted(values)[min(len(values) * percent // 100, len(values) - 1)]


async def start_hunts(player, channels):
    """Each channel's solutions."""
    solutions = {}
    for start in range(0, len(channels), 20):
        asked = [player.command(c, "jamaica hunt", seconds=3600) for c in channels[start:][:20]]
        await until(lambda: all(each.reply for each in asked))  # noqa: B023
        solutions |= {each.channel: solutions_to(each.reply.content) for each in asked}
    return solutions


async def _seen(discord, right, since):
    with suppress(TimeoutError):
        await until(lambda: all("✅" in answer.reactions for answer in right), 45)
    waits = [answer.reactions["✅"] - answer.sent_at for answer in right if answer.reactions]
    calls = [call for call in discord.calls() if call.at >= since and "token" not in call.params]
    return Seen(waits, len(right) - len(waits), len(calls), sum(c.status == 429 for c in calls))


async def crowded_channels(directory, *, channels=200, rate=80, seconds=20):
    """`rate` answers a second over that many servers, one in four of them right."""
    async with Discord(rate_limits=True) as discord:
        rooms = [discord.add_guild().channels[0] for _ in range(channels)]
        ann, ben = discord.player("Ann"), discord.player("Ben")
        await discord.bot(directory).start()
        solutions = await start_hunts(ann, rooms)
        began, right = time.time(), []
        for n in range(round(rate * seconds)):
            await asyncio.sleep(began + n / rate - time.time())
            if n % 4:
                room = rooms[n * 7 % channels]
                ben.say(room, f"{solutions[room][0]} + 1")
            else:
                room = rooms[n // 4 % channels]
                right.append(ann.say(room, solutions[room].pop()))
        return await _seen(discord, right, began)


def _database(directory):
    return closing(sqlite3.connect(directory / "jamaica.db", timeout=10))


class _Bystander:
    """One server that plays on, whatever happens to the others."""

    def __init__(self, discord):
        self._discord, self.ann = discord, discord.player("Ann")
        self.channels = discord.add_guild(channels=200).channels

    async def get_ready(self):
        solutions = await start_hunts(self.ann, self.channels)
        self._finds = ((c, solutions[c].pop()) for c in cycle(self.channels))
        await asyncio.sleep(1)

    async def play(self, done):
        """Returns what it saw of its ✅s, and how long each of its rolls took to appear."""
        began, right, rolls = time.time(), [], []
        while len(right) < 20 or not done():
            channel, solution = next(self._finds)
            right.append(self.ann.say(channel, solution))
            await asyncio.sleep(0.15)
            rolls.append(self.ann.command(self.ann.dm, "jamaica roll"))
            await until(lambda: rolls[-1].reply)
            self.ann.command(self.ann.dm, "jamaica stop")
            await asyncio.sleep(0.15)
        seen = await _seen(self._discord, right, began)
        return seen, [roll.reply.sent_at - roll.sent_at for roll in rolls]


async def midnight(directory, servers):
    """That many daily announcements fall due. Returns what a bystander saw before, and during."""
    async with Discord(rate_limits=True) as discord:
        guilds, bystander = [discord.add_guild() for _ in range(servers)], _Bystander(discord)
        bot = await discord.bot(directory).start(60)
        await until(lambda: "is ready" in bot.log, 60)
        await bystander.get_ready()
        before = await bystander.play(lambda: True)
        with _database(directory) as db, db:
            rows = [(guild.id, guild.channels[0].id) for guild in guilds]
            db.executemany("INSERT INTO settings VALUES (?, 'daily_channel', ?)", rows)
            db.executemany(
                "INSERT INTO guilds (guild_id, daily_due) VALUES (?, 0)", [row[:1] for row in rows]
            )
        await until(lambda: guilds[0].channels[0].messages or guilds[-1].channels[0].messages, 120)
        during = await bystander.play(lambda: all(g.channels[0].messages for g in guilds))
        assert {len(guild.channels[0].messages) for guild in guilds} == {1}
        assert "ERROR" not in bot.log
        return before, during


async def month_end(directory, servers):
    """That many monthly seasons end, each with a podium. Returns as `midnight` does."""
    async with Discord(rate_limits=True) as discord:
        guilds, bystander = [discord.add_guild() for _ in range(servers)], _Bystander(discord)
        bot = await discord.bot(directory).start(60)
        await until(lambda: "is ready" in bot.log, 60)
        await bystander.get_ready()
        before = await bystander.play(lambda: True)
        with _database(directory) as db, db:
            rows = [(guild.id, guild.channels[0].id) for guild in guilds]
            db.executemany("INSERT INTO settings VALUES (?, 'podium_channel', ?)", rows)
            for insert in (
                "INSERT INTO players (guild_id, player_id, name) VALUES (?, 1, 'Ann')",
                "INSERT INTO totals VALUES (?, 1, 1, 'all', 3, 1)",
                "INSERT INTO guilds (guild_id, season_due) VALUES (?, 1)",
            ):
                db.executemany(insert, [row[:1] for row in rows])
        await until(lambda: any(guild.channels[0].messages for guild in guilds), 120)
        during = await bystander.play(lambda: all(g.channels[0].messages for g in guilds))
        assert {len(guild.channels[0].messages) for guild in guilds} == {1}
        assert "ERROR" not in bot.log
        return before, during


async def expiring_dailies(directory, players):
    """That many unsolved daily puzzles expire together. Returns as `midnight` does."""
    async with Discord(rate_limits=True) as discord:
        bystander = _Bystander(discord)
        bot = await discord.bot(directory).start()
        asked = bystander.ann.command(bystander.channels[0], "jamaica daily")
        await until(lambda: asked.reply)
        await bot.stop()
        expires = time.time() + 20 + players / 2_000
        with _database(directory) as db, db:
            *row, state = db.execute("SELECT place_id, format, state FROM games").fetchone()
            game = json.loads(state)
            game["latest"]["closes"] = round(expires * 1000) - 2_000
            state, ann = json.dumps(game), str(bystander.ann.id)
            db.executemany(
                "INSERT INTO games VALUES (?1, ?3, 1, ?1, 1, NULL, ?2, ?4)",
                [(*row, n, state.replace(ann, str(n))) for n in range(1, players + 1)],
            )
        await bot.start(60)
        await bystander.get_ready()
        before = await bystander.play(lambda: time.time() > expires - 1)
        with _database(directory) as db:
            last = "SELECT ended FROM games WHERE place_id = ? AND owner = ? AND slot = 1"
            during = await bystander.play(lambda: db.execute(last, (row[0], players)).fetchone()[0])
        assert "ERROR" not in bot.log
        return before, during
