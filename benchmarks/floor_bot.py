"""The least that a bot like Jamaica can cost: it only acknowledges what a player does.

It ticks whatever looks like an answer, changes the text of a message whose button is pressed, and
replies to any command. It judges nothing and stores nothing. The load benchmarks run it beside the
real bot, with the same intents and settings, on the loopback Discord only.
"""

import os
import re
import sys

import discord
import yarl
from discord.http import handle_message_parameters

ANSWER = re.compile(r"\d\s*[-+*/]\s*\(?\d")
#: At the end of an answer, the benchmarks' way to make it wrong.
MISTAKE = " + 1"
#: The argument that runs `RequestsOnlyBot`.
SAME_REQUESTS = "--same-requests"


class FloorBot(discord.AutoShardedClient):
    async def on_message(self, message: discord.Message) -> None:
        if not message.author.bot and ANSWER.search(message.content):
            await message.add_reaction("✅")

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            await interaction.response.edit_message(content=interaction.custom_id)
        else:
            await interaction.response.send_message("✅", ephemeral=True)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """The loopback Discord needs no pause between shards."""


class RequestsOnlyBot(FloorBot):
    """It makes as many requests for an answer as Jamaica does, in the cheapest way, and no more.

    A wrong answer gets a mark and a reason. A win gets a mark, an announcement and three edits.
    """

    async def setup_hook(self) -> None:
        # Like Jamaica, it does not parse its own messages when Discord sends them back.
        parsers = self._connection.parsers
        parse = parsers["MESSAGE_CREATE"]
        parsers["MESSAGE_CREATE"] = lambda data: data["author"].get("bot") or parse(data)
        parsers["MESSAGE_UPDATE"] = lambda data: None

    async def on_message(self, message: discord.Message) -> None:
        channel, wrong = message.channel.id, message.content.endswith(MISTAKE)
        await self.http.add_reaction(channel, message.id, "❌" if wrong else "✅")
        sent = await self.http.send_message(channel, params=handle_message_parameters("Noted."))
        for edit in range(0 if wrong else 3):
            text = handle_message_parameters(f"Edit {edit}.")
            await self.http.edit_message(channel, sent["id"], params=text)


def shard_ids(listed: str) -> list[int] | None:
    spans = [part.split("-") for part in listed.split(",") if part]
    return [n for span in spans for n in range(int(span[0]), int(span[-1]) + 1)] or None


def main() -> None:
    discord.http.Route.BASE = os.environ["DISCORD_API_URL"]
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(os.environ["DISCORD_GATEWAY_URL"])
    (RequestsOnlyBot if SAME_REQUESTS in sys.argv else FloorBot)(
        intents=discord.Intents(guilds=True, messages=True, message_content=True),
        max_messages=None,
        member_cache_flags=discord.MemberCacheFlags.none(),
        chunk_guilds_at_startup=False,
        shard_count=int(os.environ.get("SHARD_COUNT", 0)) or None,
        shard_ids=shard_ids(os.environ.get("SHARD_IDS", "")),
    ).run(os.environ["DISCORD_TOKEN"])


if __name__ == "__main__":
    main()
