"""Starting a game: a roll, a match or duel, endless play, or a hunt."""

import discord
from discord.app_commands import Range

from bot.chat.commands.ask import Ask, Interaction
from bot.chat.commands.declaring import choices, command, on_press
from bot.game.modes import DEFAULT_ROUNDS, DUEL, ENDLESS, HUNT, MATCH, MAX_ROUNDS
from bot.game.settings import MAX_SECONDS, MIN_SECONDS
from bot.game.state import Player, Request
from bot.present import presses
from bot.present.admin import diagnosis
from bot.present.play import refusals
from bot.present.puzzle.levels import LEVELS
from bot.present.puzzle.puzzle_input import MAX_DICE_TEXT, read_dice, read_target
from bot.present.reply import Problem
from bot.service.starting import start
from solver import Level


@command("roll")
@choices(difficulty=LEVELS)
async def roll(
    interaction: Interaction,
    difficulty: str | None = None,
    seconds: Range[int, MIN_SECONDS, MAX_SECONDS] | None = None,
    fractions: bool | None = None,
    dice: Range[str, 1, MAX_DICE_TEXT] | None = None,
    target: int | None = None,
) -> None:
    ask = Ask.of(interaction)
    request = Request(
        level=_level(difficulty),
        seconds=seconds,
        fractions=fractions,
        dice=None if dice is None else read_dice(ask.t, dice),
        target=None if target is None else read_target(ask.t, target),
    )
    await _begin(ask, request)


@command("match")
@choices(difficulty=LEVELS)
async def match(
    interaction: Interaction,
    rounds: Range[int, 1, MAX_ROUNDS] = DEFAULT_ROUNDS,
    opponent: discord.Member | discord.User | None = None,
    difficulty: str | None = None,
) -> None:
    ask = Ask.of(interaction)
    if opponent is None:
        await _begin(ask, Request(MATCH, _level(difficulty), rounds=rounds))
        return
    if opponent.bot or opponent == interaction.user or not isinstance(opponent, discord.Member):
        raise Problem(refusals.bad_opponent(ask.t))
    rival = Player(opponent.id, opponent.display_name)
    await _begin(ask, Request(DUEL, _level(difficulty), rounds=rounds), rival)


@command("endless")
@choices(difficulty=LEVELS)
async def endless(interaction: Interaction, difficulty: str | None = None) -> None:
    await _begin(Ask.of(interaction), Request(ENDLESS, _level(difficulty)))


@command("hunt")
@choices(difficulty=LEVELS)
async def hunt(interaction: Interaction, difficulty: str | None = None) -> None:
    await _begin(Ask.of(interaction), Request(HUNT, _level(difficulty)))


@on_press(presses.PlayAgain)
async def again(ask: Ask, press: presses.PlayAgain) -> None:
    await _begin(ask, press.request)


def _level(difficulty: str | None) -> Level | None:
    return Level(difficulty) if difficulty else None


async def _begin(ask: Ask, request: Request, *opponents: Player) -> None:
    if fatal := ask.lacks() & diagnosis.FATAL:
        raise Problem(diagnosis.cannot_play(ask.t, fatal))
    await ask.tell(await start(ask.games, ask.visit, request, *opponents))
