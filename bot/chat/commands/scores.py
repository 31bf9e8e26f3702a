"""Leaderboards and a player's figures."""

import asyncio

import discord
from discord.app_commands import Range

from bot.chat.commands.wiring.ask import Ask, Interaction
from bot.chat.commands.wiring.declaring import choices, command, on_press
from bot.game.reports import Measure, Period
from bot.present import presses
from bot.present.scores import boards as words
from bot.present.scores.stats import stats as stats_reply
from bot.service import scores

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
    report = await scores.leaderboard(ask.games, ask.visit, Measure(by), Period(period), season)
    await ask.reply(words.leaderboard(await ask.public_language(), report))


@on_press(presses.BoardPage)
async def show_page(ask: Ask, to: presses.BoardPage) -> None:
    report = await scores.leaderboard(ask.games, ask.visit, to.by, to.period, to.season, to.page)
    await ask.replace(words.leaderboard(await ask.public_language(), report))


@command("stats")
async def stats(interaction: Interaction, player: discord.User | None = None) -> None:
    ask, who = Ask.of(interaction), player or interaction.user
    with ask.bot.workers.ration(ask.t, ask.visit.player.id, cooldown=False):
        figures = await scores.stats(ask.games, ask.visit, who.id)
        t = await ask.public_language()
        await ask.reply(await asyncio.to_thread(stats_reply, t, who.display_name, figures))
