"""Leaderboards, a player's figures, exports, and an admin's corrections."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from bot.game.refusals import Refusal, Why
from bot.game.reports import Leaderboard, Measure, Period, Ranking, SeasonScore, Stats
from bot.game.state import Player
from bot.service.games import Games
from bot.service.seasons import existing_season
from bot.service.visit import Visit
from bot.store import boards, guilds, scores
from bot.store.database import Conflict


async def leaderboard(
    games: Games,
    visit: Visit,
    by: Measure = Measure.POINTS,
    period: Period = Period.ALL,
    season: int | None = None,
    page: int = 0,
) -> Leaderboard:
    """A season that has ended is shown whole, whatever the period."""
    visit.require_server()
    settings = await games.guilds.settings(visit.guild)
    season = existing_season(settings, season)
    past, today = season < settings.season, settings.day_of(visit.at)
    ranking = Ranking(visit.guild, season, today, by, Period.ALL if past else period)
    board = await boards.board(games.db, ranking, visit.player.id, page)
    return Leaderboard(ranking, board, visit.player.name, past)


async def stats(games: Games, visit: Visit, player: int) -> Stats:
    visit.require_server()
    settings = await games.guilds.settings(visit.guild)
    today = settings.day_of(visit.at)
    return await boards.stats(games.db, visit.guild, settings.season, today, player)


async def export(
    games: Games, visit: Visit, season: int | None, take: Callable[[Sequence[SeasonScore]], None]
) -> int:
    """Hand over the season's scores, a few at a time, and return its number."""
    season = existing_season(await games.guilds.settings(visit.guild), season)
    await boards.season_scores(games.db, visit.guild, season, take)
    return season


async def correct(games: Games, visit: Visit, player: Player, points: int) -> int:
    """Add or take away points, but never below zero. Returns the player's total for the season."""
    guild, settings = visit.guild, await games.guilds.settings(visit.guild)
    entry = scores.Entry(player.id, visit.at, points, 0, "correction", visit.id)
    statements = [
        guilds.add(guild),
        scores.set_name(guild, player),
        *scores.enter(guild, settings, entry),
    ]
    if points < 0:
        statements.append(scores.require_not_negative(guild, settings.season, player.id))
    entered = False
    # In turn, so that of two admins at once each is told the total that their own change left.
    async with games.turns.of_player(player.id):
        with suppress(Conflict):
            if points:
                await games.db.write(statements)
                entered = True
        total = await scores.total(games.db, guild, settings.season, player.id)
    if not entered:
        raise Refusal(Why.BAD_CORRECTION, number=total, name=player.name)
    return total
