"""Leaderboards, a player's figures, and exports."""

import asyncio
from collections.abc import Callable, Sequence
from datetime import timedelta

from bot.game import progress
from bot.game.reports import Leaderboard, Measure, Period, Ranking, SeasonScore, Stats
from bot.game.state import DIRECT_MESSAGES
from bot.service.engine.games import Games
from bot.service.seasons import existing_season
from bot.service.visit import Visit
from bot.store.play import dailies
from bot.store.scoring import boards, solves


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
    """Only the player can ask for their practice. A direct message shows it from every server."""
    if player != visit.player.id:
        visit.require_server()
    db, guild = games.db, visit.guild
    settings = await games.guilds.settings(guild)
    today, season = settings.day_of(visit.at), settings.season
    lines = {}
    for by in Measure:
        if line := await boards.line_of(db, Ranking(guild, season, today, by), player):
            lines[by] = line
    since = settings.start_of(Period.WEEK.first_day(today) - timedelta(weeks=progress.WEEKS - 1))
    streak = await dailies.streak(db, guild, player)
    if guild == DIRECT_MESSAGES:
        every = [each._replace(season=season) for each in await solves.practice_of(db, player)]
    else:
        every = await solves.since(db, guild, player, season, since)

    def summed_up() -> Stats:
        played = [each for each in every if not each.practice]
        practised = [each for each in every if each.practice and player == visit.player.id]
        times = [
            progress.by_level(each for each in kind if each.season == season)
            for kind in (played, practised)
        ]
        weeks = [
            progress.by_week((each for each in kind if each.at >= since), settings)
            for kind in (played, practised)
        ]
        return Stats(lines, streak, times[0], times[1], weeks[0], weeks[1])

    return await asyncio.to_thread(summed_up)


async def export(
    games: Games, visit: Visit, season: int | None, take: Callable[[Sequence[SeasonScore]], None]
) -> int:
    """Hand over the season's scores, a few at a time, and return its number."""
    season = existing_season(await games.guilds.settings(visit.guild), season)
    await boards.season_scores(games.db, visit.guild, season, take)
    return season
