"""What the load benchmarks share: a real bot process on a loopback Discord of its own.

Unless a measure says otherwise, rate limits are off and the bot is told so. Every write is flushed
to disk. A measure takes the URL of a PostgreSQL server, or None for SQLite, and `--quick`.
"""

import argparse
import asyncio
import gc
import tempfile
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path

from tests.support import postgres
from tests.support.loopback.process import JAMAICA
from tests.support.loopback.server import Discord
from tests.support.loopback.waiting import until


class Rig:
    """One bot, with a channel in play in each server."""

    def __init__(self, discord, bot, plays):
        #: `plays` is False for the floor bot.
        self.discord, self.bot, self.plays = discord, bot, plays
        self.guilds = list(discord.world.guilds.values())
        self.channels = [guild.channels[0] for guild in self.guilds]
        self.players = [discord.player(f"Player {n}") for n in range(10)]
        self.teacher = discord.player("Teacher", admin=True)

    def pupils(self, count):
        return [self.discord.player(f"Pupil {n}") for n in range(count)]

    async def ping(self):
        await self.discord.gateway.connected()[0].connection.ping()


@asynccontextmanager
async def rig(program, guilds, url=None, *, rate_limits=False, **size):
    with tempfile.TemporaryDirectory() as directory:
        async with Discord(rate_limits=rate_limits) as discord:
            for _ in range(guilds):
                discord.add_guild(**size)
            settings = {"DATABASE_URL": postgres.create_database(url)} if url else {}
            if not rate_limits:
                settings["DISCORD_REQUESTS_PER_SECOND"] = "100000"
            bot = await discord.bot(Path(directory), program, **settings).start()
            ready = Rig(discord, bot, program is JAMAICA)
            await ready.ping()
            await asyncio.sleep(3)
            yield ready
            assert "Traceback" not in bot.log


async def replies(interactions):
    await until(lambda: all(each.reply for each in reversed(interactions)))
    return [each.reply for each in interactions]


async def reply(interaction):
    return await until(lambda: interaction.reply)


def compare(what, ours, floor, unit):
    print(f"{what}: {ours:.3g} {unit}, the floor {floor:.3g} {unit}: {ours / floor:.2f} ×")


def run(description, measures, only_by_name=()):
    """Run the measure that the command line names, or else all of `measures`."""
    named = {each.__name__: each for each in (*measures, *only_by_name)}
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument("measure", nargs="?", choices=named)
    parser.add_argument("--postgres", action="store_true", help="on a private PostgreSQL server")
    parser.add_argument("--quick", action="store_true", help="shorter, for tuning; not to quote")
    args = parser.parse_args()
    # A collection in this process would show as the bot's delay.
    gc.set_threshold(1_000_000)
    with ExitStack() as stack:
        server = args.postgres and stack.enter_context(postgres.PostgresServer(durable=True))
        for measure in [named[args.measure]] if args.measure else measures:
            asyncio.run(measure(server.url if server else None, args.quick))
