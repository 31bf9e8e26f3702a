"""What the bot asks for, and what it lacks in a channel."""

import discord

from bot.present.admin.diagnosis import Lack

NEEDED = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    read_message_history=True,
    add_reactions=True,
    attach_files=True,
)


def intents(*, reads_chat: bool) -> discord.Intents:
    return discord.Intents(
        guilds=True, guild_messages=True, dm_messages=True, message_content=reads_chat
    )


def lacks_of(granted: discord.Permissions, *, thread: bool) -> set[Lack]:
    has = {
        Lack.VIEW: granted.view_channel,
        Lack.SEND: thread or granted.send_messages,
        Lack.SEND_IN_THREADS: not thread or granted.send_messages_in_threads,
        Lack.HISTORY: granted.read_message_history,
        Lack.REACT: granted.add_reactions,
        Lack.ATTACH: granted.attach_files,
    }
    return {lack for lack, present in has.items() if not present}


def lacks_in(client: discord.Client, guild_id: int, channel_id: int) -> set[Lack]:
    """Going by the cache. Where that knows nothing, as in a DM, all is taken to be allowed."""
    guild = client.get_guild(guild_id)
    channel = guild.get_channel_or_thread(channel_id) if guild else None
    if guild is None or channel is None or guild.me is None:
        return set()
    if isinstance(channel, discord.Thread):
        return lacks_of(channel.permissions_for(guild.me), thread=True) if channel.parent else set()
    return lacks_of(channel.permissions_for(guild.me), thread=False)
