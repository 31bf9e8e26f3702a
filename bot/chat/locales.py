"""Which language a server has chosen in Discord."""

import discord


def server_locale(guild: discord.Guild | None, reported: discord.Locale | None) -> str | None:
    """None if it has not. Only a Community can, and all others report en-US whatever they speak."""
    if reported is None:
        return None
    is_community = guild is not None and "COMMUNITY" in guild.features
    return (
        reported.value if is_community or reported is not discord.Locale.american_english else None
    )
