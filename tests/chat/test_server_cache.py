import discord

from bot.chat.server_cache import share_overwrites

SERVER, SEND = 1, discord.Permissions.send_messages.flag


def channel(id, deny):
    overwrite = {"id": str(SERVER), "type": 0, "allow": "0", "deny": str(deny)}
    return {"id": id, "type": 0, "name": "", "position": 0, "permission_overwrites": [overwrite]}


def test_channels_that_share_their_permissions_are_still_edited_one_by_one():
    state = discord.Client(intents=discord.Intents.none())._connection
    everyone = {
        "id": SERVER,
        "name": "",
        "permissions": str(discord.Permissions.all_channel().value),
    }
    channels = [channel(10, SEND), channel(11, SEND), channel(12, 0)]
    guild = state._add_guild_from_data({"id": SERVER, "roles": [everyone], "channels": channels})

    def may_send():
        return [each.permissions_for(guild.default_role).send_messages for each in guild.channels]

    share_overwrites(guild)
    assert len({id(each._overwrites) for each in guild.channels}) == 2
    assert may_send() == [False, False, True]
    state.parse_channel_update(channel(10, 0) | {"guild_id": SERVER})
    assert may_send() == [True, False, True]
