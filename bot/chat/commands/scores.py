"""Leaderboards and a player's figures."""

import asyncio

import discord
from discord.app_commands import Range

from bot.chat.interactions.context import Context, Interaction
from bot.chat.interactions.declaring import choices, command, on_press
from bot.game.results import Leaderboard, Measure, Period
from bot.game.state import DIRECT_MESSAGES
from bot.present import boards as words
from bot.present import presses
from bot.present import stats as stats_words
from bot.present.reply import Reply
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
    ctx = Context.of(interaction)
    report = await scores.leaderboard(ctx.games, ctx.caller, Measure(by), Period(period), season)
    await ctx.reply(await _board(ctx, report, private=words.is_personal(report.board)))


@on_press(presses.BoardPage)
async def show_page(ctx: Context, to: presses.BoardPage) -> None:
    report = await scores.leaderboard(ctx.games, ctx.caller, to.by, to.period, to.season, to.page)
    await ctx.replace(await _board(ctx, report, private=ctx.on_private_message))


@on_press(words.ShareBoard)
async def share_board(ctx: Context, to: words.ShareBoard) -> None:
    report = await scores.leaderboard(ctx.games, ctx.caller, to.by, to.period, to.season, to.page)
    await ctx.rewrite_private()
    await ctx.reply(await _board(ctx, report, private=False))


async def _board(ctx: Context, report: Leaderboard, *, private: bool) -> Reply:
    t = ctx.t if private else await ctx.public_language()
    return words.leaderboard(t, report, private=private)


@command("stats")
async def stats(interaction: Interaction, player: discord.User | None = None) -> None:
    ctx, who = Context.of(interaction), player or interaction.user
    with ctx.bot.workers.ration(ctx.t, ctx.caller.player.id, cooldown=False):
        figures = await scores.stats(ctx.games, ctx.caller, who.id)
        if ctx.caller.guild == DIRECT_MESSAGES:  # There is nobody to hide them from, or to show.
            reply = await asyncio.to_thread(stats_words.stats, ctx.t, who.display_name, figures)
        else:
            own = who.id == ctx.caller.player.id
            reply = await asyncio.to_thread(
                stats_words.private_stats, ctx.t, who.display_name, figures, own=own
            )
        await ctx.reply(reply)


@on_press(stats_words.ShareStats)
async def share_stats(ctx: Context, press: stats_words.ShareStats) -> None:
    player = ctx.caller.player
    with ctx.bot.workers.ration(ctx.t, player.id, cooldown=False):
        await ctx.rewrite_private()
        figures = await scores.stats(ctx.games, ctx.caller, player.id)
        t = await ctx.public_language()
        await ctx.reply(await asyncio.to_thread(stats_words.stats, t, player.name, figures))
