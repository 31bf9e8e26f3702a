"""Leaderboards and a player's figures."""

import asyncio

import discord
from discord.app_commands import Range

from bot.chat.commands.ask import Ask, Interaction
from bot.chat.commands.declaring import Press, choices, command
from bot.game.settings import Period
from bot.present.play import boards as words
from bot.present.reply import Problem, Reply
from bot.store import boards
from bot.store.boards import Measure, Ranking

Season = Range[int, 1, 1_000_000]


@command("leaderboard")
@choices(period=words.PERIODS, by=words.MEASURES)
async def leaderboard(
    interaction: Interaction,
    period: str = Period.ALL.value,
    by: str = Measure.POINTS.value,
    season: Season | None = None,
) -> None:
    ask = Ask.of(interaction)
    await ask.reply(await _board(ask, Measure(by), Period(period), season, 0))


async def turn_page(ask: Ask, by: str, period: str, season: str, page: str) -> None:
    await ask.replace(await _board(ask, Measure(by), Period(period), int(season), int(page)))


async def existing_season(ask: Ask, season: int | None) -> int:
    latest = (await ask.settings()).season
    if season and season > latest:
        raise Problem(words.no_such_season(ask.t, latest))
    return season or latest


async def _board(ask: Ask, by: Measure, period: Period, season: int | None, page: int) -> Reply:
    ask.require_server()
    visit, settings = ask.visit, await ask.settings()
    season = await existing_season(ask, season)
    past = season < settings.season
    today = settings.day_of(visit.at)
    ranking = Ranking(visit.guild, season, today, by, Period.ALL if past else period)
    board = await boards.board(ask.bot.db, ranking, visit.player.id, page)
    t = await ask.public_language()
    return words.leaderboard(t, ranking, board, visit.player.name, past=past)


@command("stats")
async def stats(interaction: Interaction, player: discord.User | None = None) -> None:
    ask = Ask.of(interaction)
    ask.require_server()
    who, visit, settings = player or interaction.user, ask.visit, await ask.settings()
    with ask.bot.workers.turn(ask.t, visit.player.id, cooldown=False):
        today = settings.day_of(visit.at)
        figures = await boards.stats(ask.bot.db, visit.guild, settings.season, today, who.id)
        t = await ask.public_language()
        await ask.reply(await asyncio.to_thread(words.stats, t, who.display_name, figures))


BUTTONS: dict[str, Press] = {"board": turn_page}
