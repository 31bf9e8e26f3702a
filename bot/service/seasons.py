"""Seasons: ending one starts a server's boards afresh."""

from bot.game.refusals import Refusal, Why
from bot.game.settings import GuildSettings
from bot.service.games import Games
from bot.store import guilds
from bot.store.database import Conflict


def existing_season(settings: GuildSettings, season: int | None) -> int:
    """The season asked for, or else the current one."""
    if season and season > settings.season:
        raise Refusal(Why.NO_SUCH_SEASON, number=settings.season)
    return season or settings.season


async def end_season(games: Games, guild: int, season: int) -> int:
    """Returns the new season. The old one is named, so that two requests cannot end two."""
    try:
        await games.guilds.write(guild, [guilds.add(guild), guilds.end_season(guild, season)])
    except Conflict:
        raise Refusal(Why.OUT_OF_DATE) from None
    return season + 1
