"""Listing solutions, without spoiling a roll that is still being played."""

from dataclasses import replace

from discord.app_commands import Range

from bot.chat.interactions.context import Context, Interaction
from bot.chat.interactions.declaring import command, on_press
from bot.game.results import AskedPuzzle
from bot.game.state import DIRECT_MESSAGES, RoundId
from bot.present import presses
from bot.present import solutions as words
from bot.present.puzzles import MAX_DICE_TEXT, read_dice, read_target
from bot.present.reply import Problem, Reply
from bot.service.playing import practice_in_hand
from bot.service.solutions import (
    list_solutions,
    puzzle_asked_for,
    puzzle_of,
    rolls_to_choose_from,
    would_sit_out,
)
from solver import Puzzle


@command("solutions")
async def solutions(
    interaction: Interaction,
    dice: Range[str, 1, MAX_DICE_TEXT] | None = None,
    target: int | None = None,
    fractions: bool | None = None,
    steps: bool = False,
) -> None:
    ctx = Context.of(interaction)
    puzzle = None
    if dice is not None and target is not None:
        puzzle = Puzzle(read_dice(ctx.t, dice), read_target(ctx.t, target))
    elif dice is not None or target is not None:
        raise Problem(words.half_a_puzzle(ctx.t))
    elif rolls := rolls_to_choose_from(ctx.games, ctx.caller):
        await ctx.reply(words.which_roll(ctx.t, rolls, fractions=fractions, steps=steps))
        return
    asked = await puzzle_asked_for(ctx.games, ctx.caller, puzzle, fractions)
    private = practice_in_hand(ctx.games, ctx.caller) is not None
    await ctx.reply(
        await _warning(ctx, asked, 0, steps=steps)
        or await _page(ctx, asked, 0, private=private, steps=steps, few=puzzle is None)
    )


@on_press(presses.Solutions)
async def press_solutions(ctx: Context, press: presses.Solutions) -> None:
    asked = await puzzle_of(ctx.games, ctx.caller, RoundId(press.game, press.number))
    await ctx.reply(await _warning(ctx, asked, 0) or await _page(ctx, asked, 0, private=True))


@on_press(words.AllSolutions)
async def show_all(ctx: Context, press: words.AllSolutions) -> None:
    warning = await _warning(ctx, press.asked, 0, steps=press.steps)
    await ctx.reply(warning or await _page(ctx, press.asked, 0, private=True, steps=press.steps))


@on_press(presses.SolutionsPage)
async def show_page(ctx: Context, to: presses.SolutionsPage) -> None:
    private = ctx.on_private_message
    warning = None if to.sure else await _warning(ctx, to.asked, to.page, steps=to.steps)
    reply = warning or await _page(ctx, to.asked, to.page, private=private, steps=to.steps)
    if reply.private == private:
        await ctx.replace(reply)
    else:
        # The list is public, but its puzzle has since been rolled. The channel must see no more.
        await ctx.reply(reply)


async def _warning(
    ctx: Context, asked: AskedPuzzle, page: int, *, steps: bool = False
) -> Reply | None:
    """Nobody is sat out without being asked first."""
    costly = await would_sit_out(ctx.games, ctx.caller, asked.puzzle)
    return words.confirm_look(ctx.t, asked, page, steps=steps) if costly else None


async def _page(
    ctx: Context,
    asked: AskedPuzzle,
    page: int,
    *,
    private: bool,
    steps: bool = False,
    few: bool = False,
) -> Reply:
    """With `few`, a list that everybody in a server's channel would see is cut short."""
    listing = await list_solutions(ctx.games, ctx.caller, asked)
    if listing.secret:
        return words.secret_solutions(ctx.t, listing, page, steps=steps)
    t = ctx.t if private else await ctx.public_language()
    if few and not private and ctx.caller.guild != DIRECT_MESSAGES:
        return words.a_few_solutions(t, listing, steps=steps)
    return replace(words.solutions(t, listing, page, steps=steps), private=private)
