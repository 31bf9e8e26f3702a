"""A server on simcord with the real client and a real database. simcord stays behind this file."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from random import Random

import simcord

from bot.chat.client import Jamaica
from bot.config import Settings
from bot.store.connect import open_database
from solver import Puzzle, Rules, solve

WHOLE = Rules()


class World:
    """One server with a channel, and Alice, Bob and Carol in it."""

    def __init__(self, url, seed, reads_chat):
        self.url, self.rng, self.reads_chat = url, Random(seed), reads_chat

    async def new_bot(self):
        self.db = await open_database(self.url)
        settings = Settings(shard_count=1)
        self.bot = Jamaica(
            settings, self.db, self.rng, ThreadPoolExecutor, reads_chat=self.reads_chat
        )
        return self.bot

    async def furnish(self, env):
        self.env = env
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("maths")
        self.alice, self.bob, self.carol = map(self.member, ("Alice", "Bob", "Carol"))
        await env.settle()

    def member(self, name, **options):
        return self.guild.add_member(self.env.create_user(name), **options)

    async def restart(self):
        old_bot, old_db = self.bot, self.db
        await self.env.restart_bot(await self.new_bot())
        old_bot.workers.close()
        await old_db.close()

    async def wait(self, seconds):
        await self.env.advance_time(seconds)

    async def slash(self, player, command, **options):
        return await player.slash(self.channel, command, **options)

    async def say(self, player, text):
        """Send a message, and return the marks that the bot put on it."""
        sent = await player.send(self.channel, text)
        return self.marks(sent)

    def marks(self, message):
        (now,) = (m for m in self.channel.history() if m.id == message.id)
        return "".join(str(reaction.emoji) for reaction in now.reactions)

    def posts(self):
        """The bot's public messages, oldest first, as they now read."""
        return [message for message in self.channel.history() if message.author.bot]


def puzzle_in(text):
    *dice, target = map(int, re.search(r"(\d) (\d) (\d) (\d) (\d) → (\d\d)", text).groups())
    return Puzzle(tuple(dice), target)


def solutions_to(text, rules=WHOLE):
    return [str(solution) for solution in solve(puzzle_in(text), rules)]


@asynccontextmanager
async def open_world(url, *, seed=1, reads_chat=True):
    world = World(url, seed, reads_chat)
    env = simcord.Env(await world.new_bot())
    try:
        await env.start()
        await world.furnish(env)
        yield world
        env.raise_errors()
    finally:
        await env.shutdown()
        world.bot.workers.close()
        await world.db.close()
