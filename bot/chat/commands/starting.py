"""Starting a game: a roll, a match or duel, endless play, or a hunt."""

import discord
from discord.app_commands import Range

from bot.chat.commands.ask import Ask, Interaction
from bot.chat.commands.declaring import Press, choices, command
from bot.game.modes import DEFAULT_ROUNDS, MAX_ROUNDS
from bot.game.settings import MAX_SECONDS, MIN_SECONDS
from bot.game.state import Player, Request
from bot.present.admin import diagnosis
from bot.present.play import buttons, feedback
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
    opponent: discord.User | None = None,
    difficulty: str | None = None,
) -> None:
    ask = Ask.of(interaction)
    in_server = isinstance(opponent, discord.Member)
    if opponent and (opponent.bot or opponent.id == interaction.user.id or not in_server):
        raise Problem(feedback.bad_opponent(ask.t))
    rival = Player(opponent.id, opponent.display_name) if opponent else None
    await _begin(ask, Request("match", _level(difficulty), rounds=rounds), rival)


@command("endless")
@choices(difficulty=LEVELS)
async def endless(interaction: Interaction, difficulty: str | None = None) -> None:
    await _begin(Ask.of(interaction), Request("endless", _level(difficulty)))


@command("hunt")
@choices(difficulty=LEVELS)
async def hunt(interaction: Interaction, difficulty: str | None = None) -> None:
    await _begin(Ask.of(interaction), Request("hunt", _level(difficulty)))


async def again(ask: Ask, *packed: str) -> None:
    await _begin(ask, buttons.unpacked(*packed))


def _level(difficulty: str | None) -> Level | None:
    return Level(difficulty) if difficulty else None


async def _begin(ask: Ask, request: Request, opponent: Player | None = None) -> None:
    if fatal := ask.lacks() & diagnosis.FATAL:
        raise Problem(diagnosis.cannot_play(ask.t, fatal))
    await ask.tell(await start(ask.games, ask.visit, request, opponent))


BUTTONS: dict[str, Press] = {"again": again}
