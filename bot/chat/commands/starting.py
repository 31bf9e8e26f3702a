"""Starting a game: a roll, a party, a match or duel, endless play, a hunt, or practice."""

from dataclasses import replace
from typing import TypeAlias

import discord
from discord.app_commands import Choice, Range, autocomplete

from bot.chat.interactions.context import Context, Interaction
from bot.chat.interactions.declaring import choices, command, on_press
from bot.game.modes import (
    DEFAULT_ROUNDS,
    DUEL,
    ENDLESS,
    HUNT,
    MATCH,
    MAX_ROUNDS,
    PACED_PARTY,
    PARTY,
    PRACTICE,
    ROLL,
)
from bot.game.refusals import Refusal, Why
from bot.game.settings import MAX_SECONDS, MIN_SECONDS
from bot.game.state import MAX_TEAMS, MIN_TEAMS, Player, Request
from bot.present import presses
from bot.present.admin import diagnosis
from bot.present.puzzles import (
    LEVELS,
    MAX_DICE_TEXT,
    MAX_OPERATORS_LENGTH,
    read_dice,
    read_operators,
    read_target,
    suggested_operators,
)
from bot.present.reply import Problem
from bot.service.starting import start
from solver import Level

Seconds: TypeAlias = Range[int, MIN_SECONDS, MAX_SECONDS]
Rounds: TypeAlias = Range[int, 1, MAX_ROUNDS]
Dice: TypeAlias = Range[str, 1, MAX_DICE_TEXT]
Operators: TypeAlias = Range[str, 1, MAX_OPERATORS_LENGTH]


async def offer_operators(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return [Choice(name=signs, value=signs) for signs in suggested_operators(typed)]


@command("roll")
@choices(difficulty=LEVELS)
async def roll(
    interaction: Interaction,
    difficulty: str | None = None,
    seconds: Seconds | None = None,
    fractions: bool | None = None,
    dice: Dice | None = None,
    target: int | None = None,
) -> None:
    ctx = Context.of(interaction)
    request = Request(ROLL, read_level(difficulty), seconds, fractions)
    await begin(ctx, _set_by_hand(ctx, request, dice, target))


@command("party")
@autocomplete(operators=offer_operators)
@choices(difficulty=LEVELS)
async def party(
    interaction: Interaction,
    rounds: Rounds = DEFAULT_ROUNDS,
    seconds: Seconds | None = None,
    difficulty: str | None = None,
    teams: Range[int, MIN_TEAMS, MAX_TEAMS] | None = None,
    operators: Operators | None = None,
    paced: bool = False,
) -> None:
    ctx, mode = Context.of(interaction), PACED_PARTY if paced else PARTY
    request = Request(mode, read_level(difficulty), seconds, rounds=rounds, teams=teams or 0)
    await begin(ctx, replace(request, operators=read_operators(ctx.t, operators)))


@command("match")
@choices(difficulty=LEVELS)
async def match(
    interaction: Interaction,
    rounds: Rounds = DEFAULT_ROUNDS,
    opponent: discord.Member | discord.User | None = None,
    difficulty: str | None = None,
    seconds: Seconds | None = None,
) -> None:
    ctx = Context.of(interaction)
    request = Request(DUEL if opponent else MATCH, read_level(difficulty), seconds, rounds=rounds)
    if opponent is None:
        await begin(ctx, request)
    elif opponent.bot or not isinstance(opponent, discord.Member):
        raise Refusal(Why.BAD_OPPONENT)
    else:
        await begin(ctx, request, Player(opponent.id, opponent.display_name))


@command("endless")
@choices(difficulty=LEVELS)
async def endless(interaction: Interaction, difficulty: str | None = None) -> None:
    await begin(Context.of(interaction), Request(ENDLESS, read_level(difficulty)))


@command("hunt")
@choices(difficulty=LEVELS)
async def hunt(
    interaction: Interaction,
    difficulty: str | None = None,
    seconds: Seconds | None = None,
    dice: Dice | None = None,
    target: int | None = None,
) -> None:
    ctx = Context.of(interaction)
    await begin(
        ctx, _set_by_hand(ctx, Request(HUNT, read_level(difficulty), seconds), dice, target)
    )


@command("practice")
@autocomplete(operators=offer_operators)
@choices(difficulty=LEVELS)
async def practice(
    interaction: Interaction, difficulty: str | None = None, operators: Operators | None = None
) -> None:
    ctx = Context.of(interaction)
    signs = read_operators(ctx.t, operators)
    await begin(ctx, Request(PRACTICE, read_level(difficulty), operators=signs))


@on_press(presses.PlayAgain)
async def again(ctx: Context, press: presses.PlayAgain) -> None:
    await begin(ctx, press.request)


def read_level(difficulty: str | None) -> Level | None:
    return Level(difficulty) if difficulty else None


def _set_by_hand(ctx: Context, request: Request, dice: str | None, target: int | None) -> Request:
    return replace(
        request,
        dice=None if dice is None else read_dice(ctx.t, dice),
        target=None if target is None else read_target(ctx.t, target),
    )


async def begin(ctx: Context, request: Request, *opponents: Player) -> None:
    # A private game is played entirely in replies, which need no permission.
    if not request.mode.private:
        await require_playable(ctx)
    await ctx.tell(await start(ctx.games, ctx.caller, request, *opponents))


async def require_playable(ctx: Context) -> None:
    if fatal := await ctx.lacks_for_play() & diagnosis.FATAL:
        raise Problem(diagnosis.cannot_play(ctx.t, fatal))
