"""Seasons: ending one starts a server's boards afresh, and is followed by a ceremony."""

from collections.abc import Awaitable, Callable
from datetime import date
from typing import TypeAlias

from bot.game.refusals import Refusal, Why
from bot.game.reports import Ceremony, Podium, Ranking
from bot.game.settings import GuildSettings
from bot.service.engine.games import Games
from bot.service.visit import Visit
from bot.store import guilds
from bot.store.database import Conflict
from bot.store.scoring import boards, seasons

#: A podium also names the champions of this many seasons before.
_PAST_SEASONS = 5
#: Gives a player a role, or with False takes it back. It returns False if Discord refuses.
SetRole: TypeAlias = Callable[[int, int, bool], Awaitable[bool]]


def existing_season(settings: GuildSettings, season: int | None) -> int:
    """The season asked for, or else the current one."""
    if season and season > settings.season:
        raise Refusal(Why.NO_SUCH_SEASON, number=settings.season)
    return season or settings.season


async def end_season(games: Games, visit: Visit, season: int) -> Ceremony:
    """The season is named, so that two requests cannot end two. Its podium goes in this channel."""
    return await _end(games, Ceremony(visit.guild, season, visit.at, visit.channel, visit.locale))


async def guilds_due(games: Games) -> list[int]:
    """The servers that need `end_month`."""
    return await seasons.guilds_due(games.db, games.now())


async def end_month(games: Games, guild: int, locale: str | None) -> Ceremony | None:
    """End a monthly season that is due. If nobody scored in it, it gets no podium.

    `locale` is the server's own, if it has one.
    """
    settings, now = await games.guilds.settings(guild), games.now()
    if settings.season_due is None or now < settings.season_due:
        return None
    played = await seasons.winners(games.db, guild, settings.season)
    channel = (settings.daily_channel or settings.podium_channel) if played else None
    ceremony = Ceremony(guild, settings.season, now, channel, locale or settings.announcer_locale)
    try:
        return await _end(games, ceremony)
    except Refusal:  # An admin has just ended it by hand.
        return None


async def _end(games: Games, ceremony: Ceremony) -> Ceremony:
    async with games.guilds.changing(ceremony.guild) as settings:
        due = settings.season_due and max(settings.season_due, settings.next_month(ceremony.ended))
        try:
            await games.db.write([guilds.add(ceremony.guild), *seasons.end(ceremony, due)])
        except Conflict:
            raise Refusal(Why.OUT_OF_DATE) from None
    return ceremony


async def unfinished(games: Games, guild: int | None = None) -> list[Ceremony]:
    """Oldest first. A ceremony is stored with its season's end, so that no restart can lose it."""
    return await seasons.ceremonies(games.db, guild)


async def podium_of(games: Games, ceremony: Ceremony) -> Podium:
    guild, season = ceremony.guild, ceremony.season
    board = await boards.board(games.db, Ranking(guild, season, date.min), asker=0)
    past = {}
    for earlier in reversed(range(max(season - _PAST_SEASONS, 1), season)):
        if names := await seasons.winners(games.db, guild, earlier):
            past[earlier] = list(names.values())
    return Podium(season, board.lines, past)


async def note_posted(games: Games, ceremony: Ceremony) -> None:
    await games.db.write([seasons.set_posted(ceremony)])


async def crown(games: Games, ceremony: Ceremony, role: int | None, set_role: SetRole) -> None:
    """Move the role from the last champions to the new ones. That finishes the ceremony.

    A role is noted before it is given, and forgotten after it is taken back. So whenever this is
    cut short, running it again puts everything right.
    """
    db, guild = games.db, ceremony.guild
    due = set()
    if role:
        due = {(player, role) for player in await seasons.winners(db, guild, ceremony.season)}
    for player, old_role in await seasons.roles_given(db, guild) - due:
        if await set_role(player, old_role, False):
            await db.write([seasons.drop_role(guild, player, old_role)])
    for player, new_role in due:
        await db.write([seasons.note_role(guild, player, new_role)])
        await set_role(player, new_role, True)
    await db.write([seasons.finish(ceremony)])


async def roles_of(games: Games, player: int) -> list[tuple[int, int]]:
    """Each server in which the player holds a champion's role, and the role."""
    return await seasons.roles_of(games.db, player)
