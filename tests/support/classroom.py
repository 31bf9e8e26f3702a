"""One server on the loopback Discord, and the things that its players keep doing."""

import re

from tests.support.loopback.waiting import until
from tests.support.puzzles import solutions_to


class Classroom:
    def __init__(self, discord):
        self.channel = discord.add_guild().channels[0]
        self.ann = discord.player("Ann", admin=True)
        self.ben, self.cat = discord.player("Ben"), discord.player("Cat")

    async def use(self, command, **options):
        """The reply to Ann's command."""
        asked = self.ann.command(self.channel, command, **options)
        return await until(lambda: asked.reply)

    async def roll(self, *, at_least=3, **options):
        """Open a round that is worth 2 points, and return its solutions."""
        while True:
            roll = await self.use("jamaica roll", difficulty="easy", **options)
            if len(solutions := solutions_to(roll.content)) >= at_least:
                return solutions
            await self.use("jamaica stop")

    def say(self, player, text, **how):
        return player.say(self.channel, text, **how)

    async def win(self):
        """Ben solves the latest roll."""
        *_, roll = (post for post in self.channel.posts() if post.content.startswith("# "))
        return await marks(self.say(self.ben, solutions_to(roll.content)[0]))

    def wins(self):
        """The announcements of winners."""
        return [post for post in self.channel.posts() if post.content.startswith("🏆")]

    async def points(self):
        board = await self.use("jamaica leaderboard")
        return {name: int(n) for name, n in re.findall(r"(\w+) · (\d+) point", board.content)}


async def marks(*messages):
    """Wait until each has a reaction, and return them all in a row."""
    await until(lambda: all(message.reactions for message in messages))
    return "".join("".join(message.reactions) for message in messages)
