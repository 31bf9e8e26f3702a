"""Keeping less of each server in discord.py's cache, where channels and roles are most of the bot's
memory. The bot needs them only to know what it may do."""

from typing import Any

import discord


def drop_names(data: Any) -> None:
    """From a server as Discord sends it. Channels and roles are only ever named by mentions."""
    for part in (*data.get("channels", ()), *data.get("roles", ())):
        part.update(name="", topic=None)


def share_overwrites(guild: discord.Guild) -> None:
    """Channels with equal permissions, as those of one category mostly are, get one list of them.

    discord.py never changes such a list: a channel that is edited gets a new one.
    """
    seen: dict[tuple[object, ...], list[Any]] = {}
    for channel in guild.channels:
        own = channel._overwrites
        same = tuple((each.id, each.type, each.allow, each.deny) for each in own)
        channel._overwrites = seen.setdefault(same, own)
