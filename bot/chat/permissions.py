"""What the bot asks for, and what it lacks in a channel."""

import discord

from bot.present.admin.diagnosis import Lack

#: The permission, as a bit, without which the bot has each lack.
_PERMISSIONS = {
    Lack.VIEW: discord.Permissions.view_channel.flag,
    Lack.SEND: discord.Permissions.send_messages.flag,
    Lack.SEND_IN_THREADS: discord.Permissions.send_messages_in_threads.flag,
    Lack.HISTORY: discord.Permissions.read_message_history.flag,
    Lack.REACT: discord.Permissions.add_reactions.flag,
    Lack.ATTACH: discord.Permissions.attach_files.flag,
    # To read back the chat of a voice channel. The bot never joins a call.
    Lack.CONNECT: discord.Permissions.connect.flag,
}
NEEDED = discord.Permissions(sum(_PERMISSIONS.values()))


def invite_link(application_id: int) -> str:
    """Adds the bot and its commands to a server, with the permissions that it needs."""
    return discord.utils.oauth_url(application_id, permissions=NEEDED)


def intents(*, reads_chat: bool) -> discord.Intents:
    return discord.Intents(
        guilds=True, guild_messages=True, dm_messages=True, message_content=reads_chat
    )


def lacks_of(granted: discord.Permissions, channel: object) -> set[Lack]:
    missing = ~granted.value
    lacks = {lack for lack, permission in _PERMISSIONS.items() if permission & missing}
    # `type`, since `isinstance` is slow for channels, and this comes before every request.
    lacks.discard(Lack.SEND if type(channel) is discord.Thread else Lack.SEND_IN_THREADS)
    if type(channel) not in (discord.VoiceChannel, discord.StageChannel):
        lacks.discard(Lack.CONNECT)
    return lacks


def lacks_in(client: discord.Client, guild_id: int, channel_id: int) -> set[Lack]:
    """Going by the cache. Where that knows nothing, as in a DM, all is taken to be allowed."""
    guild = client.get_guild(guild_id)
    channel = guild.get_channel_or_thread(channel_id) if guild else None
    if guild is None or channel is None or (me := guild.me) is None:
        return set()
    if isinstance(channel, discord.Thread) and channel.parent is None:
        return set()
    return lacks_of(channel.permissions_for(me), channel)


async def is_shut_out_of(client: discord.Client, channel: object) -> bool:
    """Whether it is a private thread that the bot has not been added to.

    Commands arrive from such a thread, with permissions that say all is well, but messages do not.
    """
    if not isinstance(channel, discord.Thread) or not channel.is_private():
        return False
    # Discord tells the bot of the threads that it can see, so one in the cache is fine. One
    # that has long been archived may be missing from the cache, so Discord has to be asked.
    if channel.guild.get_thread(channel.id):
        return False
    try:
        await client.fetch_channel(channel.id)
    except (discord.Forbidden, discord.NotFound):
        return True
    return False


def lacks_in_server(granted: discord.Permissions) -> set[Lack]:
    """What the bot's roles lack in a whole server. A channel can still allow or deny more."""
    if granted.administrator:
        return set()
    in_threads = set() if granted.send_messages_in_threads else {Lack.SEND_IN_THREADS}
    return lacks_of(granted, None) | in_threads
