"""Whether the roles that a server has chosen are safe to hand out, and within the bot's reach."""

import discord

from bot.game.settings import GuildSettings
from bot.present.admin.roles import Trouble

_MODERATING = discord.Permissions.elevated() | discord.Permissions(
    mention_everyone=True,
    manage_nicknames=True,
    manage_events=True,
    view_audit_log=True,
    mute_members=True,
    deafen_members=True,
    move_members=True,
)


def why_no_prize(role: discord.Role, admin: discord.Member | None = None) -> Trouble | None:
    """Without an admin, only what is true of the role itself."""
    in_channels = (channel.overwrites_for(role).pair()[0] for channel in role.guild.channels)
    if any(
        granted & _MODERATING != discord.Permissions.none()
        for granted in (role.permissions, *in_channels)
    ):
        return Trouble.MODERATES
    if role.managed:
        return Trouble.MANAGED
    if admin is None or admin.id == role.guild.owner_id:
        return None
    return (
        None
        if admin.guild_permissions.manage_roles and admin.top_role > role
        else Trouble.ABOVE_ADMIN
    )


def troubles_with(
    guild: discord.Guild | None, settings: GuildSettings
) -> list[tuple[Trouble, int]]:
    """Each with the role that it concerns."""
    if guild is None or guild.me is None:
        return []
    mine, found = guild.me.guild_permissions, []
    for role_id in {settings.daily_role, settings.champion_role}:
        if role_id and guild.get_role(role_id) is None:
            found.append((Trouble.GONE, role_id))
    if (pinged := guild.get_role(settings.daily_role or 0)) and not (
        pinged.mentionable or mine.mention_everyone
    ):
        found.append((Trouble.NOT_MENTIONABLE, pinged.id))
    if prize := guild.get_role(settings.champion_role or 0):
        unmet = (
            why_no_prize(prize),
            None if mine.manage_roles else Trouble.BOT_MAY_NOT_MANAGE,
            None if guild.me.top_role > prize else Trouble.ABOVE_BOT,
        )
        found += [(trouble, prize.id) for trouble in unmet if trouble]
    return found
