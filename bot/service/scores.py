"""Leaderboards, a player's figures and name, and exports."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import timedelta

from bot.game import progress
from bot.game.results import (
    Leaderboard,
    Line,
    Measure,
    Period,
    Ranking,
    SeasonScore,
    Stats,
)
from bot.game.state import Player
from bot.service.caller import Caller
from bot.service.engine.games import Games
from bot.service.seasons import existing_season, settings_now
from bot.store import boards, dailies, scores
from bot.store import progress as stored
from bot.store.database import Database


async def known_name(games: Games, guild: int, player: int) -> str | None:
    return await scores.name_of(games.db, guild, player)


async def note_name(games: Games, guild: int, player: Player) -> None:
    """Keep the name on the boards up to date. Nothing is stored about a player who is unknown."""
    if await scores.name_of(games.db, guild, player.id) not in (None, player.name):
        await games.db.write([scores.rename(guild, player)])


async def leaderboard(
    games: Games,
    caller: Caller,
    by: Measure = Measure.POINTS,
    period: Period = Period.ALL,
    season: int | None = None,
    page: int = 0,
) -> Leaderboard:
    """A season that has ended is shown whole, whatever the period."""
    caller.require_server()
    settings = await settings_now(games, caller.guild)
    season = existing_season(settings, season)
    past, today = season < settings.season, settings.day_of(caller.at)
    ranking = Ranking(caller.guild, season, today, by, Period.ALL if past else period)
    board = await boards.board(games.db, ranking, caller.player.id, page)
    return Leaderboard(ranking, board, past)


async def stats(games: Games, caller: Caller, player: int) -> Stats:
    """Only the player can ask for their practice. Like their level in it, it is of everywhere."""
    if player != caller.player.id:
        caller.require_server()
    settings = await settings_now(games, caller.guild)
    today = settings.day_of(caller.at)
    since = settings.start_of(Period.WEEK.first_day(today) - timedelta(weeks=progress.WEEKS - 1))
    lines = await _lines_of(games.db, Ranking(caller.guild, settings.season, today), player)
    streak = await dailies.streak(games.db, caller.guild, player)
    played = await stored.played_since(games.db, caller.guild, player, settings.season, since)
    practised = await stored.practice_of(games.db, player) if player == caller.player.id else []

    def sum_up() -> Stats:
        times = progress.by_level(each for each in played if each.season == settings.season)
        practice = progress.by_level(practised)
        weeks, practice_weeks = (
            progress.by_week((each for each in solved if each.at >= since), settings)
            for solved in (played, practised)
        )
        return Stats(lines, streak, times, practice, weeks, practice_weeks)

    # In a thread, because a keen player has tens of thousands of solves.
    return await asyncio.to_thread(sum_up)


async def _lines_of(db: Database, ranking: Ranking, player: int) -> dict[Measure, Line]:
    """The player's line on each board of that season that they are on."""
    lines = {}
    for by in Measure:
        if line := await boards.line_of(db, replace(ranking, by=by), player):
            lines[by] = line
    return lines


async def export(
    games: Games, caller: Caller, season: int | None, take: Callable[[Sequence[SeasonScore]], None]
) -> int:
    """Hand over the season's scores, a few at a time, and return its number."""
    season = existing_season(await settings_now(games, caller.guild), season)
    await boards.season_scores(games.db, caller.guild, season, take)
    return season
