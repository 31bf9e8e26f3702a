"""How much one huge server's heaviest jobs slow another server's rolls and ✅.

python -m benchmarks.big_server [--postgres] [--players 100000]

The huge server has five rounds and a finished daily puzzle for each player, and one player who has
won 8% of its rounds. The aim is to stay within 3 times the quiet figure, or under 100 ms.
At full size the erasure takes a few minutes, since it gives way to everything else.
"""

import argparse
import asyncio
import gc
import sqlite3
import statistics
import tempfile
import time
from contextlib import ExitStack, closing
from itertools import cycle
from pathlib import Path

from bot.store.codec import FORMAT
from bot.store.database import Statement
from bot.store.drivers.connect import open_database
from bot.store.drivers.copy import copy_database
from tests.support import postgres
from tests.support.classroom import Classroom
from tests.support.loopback.server import Discord
from tests.support.loopback.waiting import until
from tests.support.puzzles import solutions_to

FIRST_ID = 10**18
NAME = "ジャマイカがだいすきなプレイヤーのなまえ🎲"


def fill(path, guild, channel, heavy, players):
    """Grow the server from the one daily puzzle that `heavy` has played in it."""
    rounds, id_, at = 5 * players, f"{FIRST_ID} + i", "1700000000000 + i"
    who = f"CASE WHEN i % 25 < 2 THEN {heavy} ELSE {FIRST_ID} + 1 + i % {players} END"
    periods = ("all", "day 2025-03-05", "week 2025-03-03", "month 2025-03-01")
    their_game = f"replace(:game, {heavy}, {id_})"
    rows = [
        ("players", players, f"{guild}, {id_}, '{NAME}' || i, 0, 0, 0, 0, 0, 0"),
        *(("totals", players, f"{guild}, {id_}, 1, '{p}', i % 5000, i % 99") for p in periods),
        ("ratings", players, f"{guild}, {id_}, 1, 1000 + i % 700, 20"),
        ("best_times", players, f"{guild}, {id_}, 1, 1000 + i"),
        (
            "rounds",
            rounds,
            f"{id_}, 1, {guild}, {channel}, 'roll', 0, '2 2 4 5 6', 23, 0, 0, 'medium', 1, {at}",
        ),
        (
            "finds",
            rounds,
            f"{id_}, 1, {who}, '2+5+4*(6-2)', {guild}, 1, '4 × (6 − 2) + 2 + 5', {at}, 11500, 3, 1,"
            " 1, 0, 0, 0, 0, 0",
        ),
        ("solves", rounds, f"{id_}, 1, {who}, {guild}, 1, 0, 'medium', {at}, 11500, 0"),
        ("ledger", rounds, f"{guild}, 1, {who}, {at}, '2025-03-05', 3, 1, 'roll', {id_}, NULL"),
        ("games", players, f"{guild}, {id_}, 1, {guild}, 3, 1, {FORMAT}, {their_game}"),
    ]
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("PRAGMA cache_size = -500000")
        (game,) = connection.execute("SELECT state FROM games").fetchone()
        for table, count, values in rows:
            numbers = f"SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < {count}"
            insert = f"INSERT INTO {table} SELECT {values} FROM numbers"
            connection.execute(f"WITH RECURSIVE numbers(i) AS ({numbers}) {insert}", {"game": game})


class Neighbour:
    """A small server that rolls and answers over and over, each time in another channel."""

    def __init__(self, discord):
        self._channels = cycle(discord.add_guild(channels=500).channels)
        self._player = discord.player("Neighbour")
        self._quiet = None

    async def _play(self):
        channel = next(self._channels)
        asked = self._player.command(channel, "jamaica roll", dice="2 2 4 5 6", target=23)
        roll = await until(lambda: asked.reply, 60)
        await asyncio.sleep(0.03)
        answer = self._player.say(channel, "4*(6-2)+2+5")
        await until(lambda: answer.reactions, 60)
        await asyncio.sleep(0.03)
        return roll.sent_at - asked.sent_at, answer.reactions["✅"] - answer.sent_at

    async def beside(self, name, job):
        """Play for as long as the job takes, and print how it went. The first job is the norm."""
        began, job, samples = time.monotonic(), asyncio.ensure_future(job), []
        while not job.done():
            samples.append(await self._play())
        figures = [
            figure(times)
            for times in zip(*samples, strict=True)
            for figure in (statistics.median, centile_95, max)
        ]
        self._quiet = self._quiet or figures
        pairs = zip(figures, self._quiet, strict=True)
        cells = "".join(f"{now * 1000:7.0f} ms {now / quiet:5.1f}×" for now, quiet in pairs)
        took = time.monotonic() - began
        print(f"{name:15}{took:5.1f} s{len(samples):6}{cells}  {job.result() or ''}", flush=True)


def centile_95(times):
    return sorted(times)[int(len(times) * 0.95)]


async def answered(asked):
    """Wait for the reply, and say what came with it."""
    reply = await until(lambda: asked.reply and asked.reply.content and asked.reply, 60)
    sizes = [f"{name}, {len(data) / 2**20:.1f} MiB" for name, data in reply.files.items()]
    return " ".join(sizes) or reply.content[:30]


async def erased(db, guild):
    while True:
        await asyncio.sleep(0.2)
        if not await db.fetch("SELECT 1 FROM guilds WHERE guild_id = $1", guild):
            return


async def measure(discord, folder, players, server):
    big, neighbour = Classroom(discord), Neighbour(discord)
    ann, guild = big.ann, big.channel.guild.id
    bot = await discord.bot(folder).start()
    daily = await big.use("jamaica daily")
    await big.use("jamaica answer", expression=solutions_to(daily.content)[0])
    await bot.stop()
    fill(folder / "jamaica.db", guild, big.channel.id, ann.id, players)
    url = f"sqlite:///{folder / 'jamaica.db'}"
    if server:
        source, url = url, postgres.create_database(server.url)
        await copy_database(source, url, lambda done, total: None)
    bot = await discord.bot(folder, DATABASE_URL=url).start()
    await asyncio.sleep(3)

    heads = (f"{what} {how}" for what in ("roll", "✅") for how in ("median", "95th", "worst"))
    print(f"{'':15}   took rounds" + "".join(f"{head:>17}" for head in heads))
    await neighbour.beside("quiet", asyncio.sleep(5))
    await neighbour.beside("stats", answered(ann.command(big.channel, "jamaica stats")))
    await neighbour.beside("export", answered(ann.command(big.channel, "jamaica-admin export")))
    notice = await big.use("jamaica privacy")
    await neighbour.beside("Get my data", answered(ann.press(notice, "Get my data")))
    asked = ann.press(notice, "Delete my data")
    question = await until(lambda: asked.reply)
    await neighbour.beside("Delete my data", deleted(ann, question))

    discord.remove_guild(big.channel.guild)
    db = await open_database(url)
    try:
        await db.write([Statement("UPDATE guilds SET left_at = 1 WHERE guild_id = $1", (guild,))])
        await neighbour.beside("erasure", erased(db, guild))
    finally:
        await db.close()
    assert "Traceback" not in bot.log, bot.log


async def deleted(player, question):
    """The reply takes the question's place if it is quick, and is a new message if not."""
    asked = player.press(question, "Yes, delete everything")
    await until(lambda: any(m and "is deleted" in m.content for m in (question, asked.reply)), 60)


async def run(players, server):
    with tempfile.TemporaryDirectory() as folder:
        async with Discord() as discord:
            await measure(discord, Path(folder), players, server)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="on a private PostgreSQL server")
    parser.add_argument("--players", type=int, default=100_000)
    args = parser.parse_args()
    gc.disable()  # A pause of the loopback Discord would be blamed on the bot.
    with ExitStack() as stack:
        server = args.postgres and stack.enter_context(postgres.PostgresServer(durable=True))
        asyncio.run(run(args.players, server))


if __name__ == "__main__":
    main()
