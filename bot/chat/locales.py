"""Which language a server has chosen in Discord."""

import discord


def server_locale(guild: discord.Guild | None, reported: discord.Locale | None) -> str | None:
    """None if it has chosen none.

    Only a Community server can choose. All others report en-US, whatever their members speak.
    """
    is_community = guild is not None and "COMMUNITY" in guild.features
    if reported is None or (reported is discord.Locale.american_english and not is_community):
        return None
    return reported.value
