"""`jamaica play`: the game in a terminal."""

from __future__ import annotations

import argparse
import sys
import time
from random import Random, SystemRandom

from bot.cli import environment
from bot.cli.console import plain_problems
from bot.game.modes import DEFAULT_ROUNDS, HUNT, MATCH, MAX_ROUNDS, PRACTICE, ROLL, Mode
from bot.game.settings import MAX_SECONDS, MIN_SECONDS
from bot.game.state import Request
from bot.present.console.configuration import require_range
from bot.present.language import Language
from bot.present.puzzles import read_dice, read_target
from bot.present.reply import Problem
from solver import Level

MAX_NAME = 32


def register(commands: argparse._SubParsersAction[argparse.ArgumentParser], t: Language) -> None:
    play = commands.add_parser("play", help=t("play in this terminal"))
    mode = play.add_mutually_exclusive_group()
    mode.add_argument(
        "--match",
        nargs="?",
        type=int,
        const=DEFAULT_ROUNDS,
        metavar="ROUNDS",
        help=t("play a match, of 5 rounds unless told otherwise"),
    )
    mode.add_argument("--hunt", action="store_true", help=t("find as many solutions as you can"))
    mode.add_argument(
        "--practice", action="store_true", help=t("practise, at a level that follows you")
    )
    levels = [level.value for level in Level]
    play.add_argument("--difficulty", choices=levels, help=t("how hard the rolls are"))
    play.add_argument("--seconds", type=int, help=t("how long a round lasts"))
    play.add_argument("--fractions", action="store_true", help=t("allow fractions in a step"))
    play.add_argument("--dice", nargs="+", help=t("set the first roll's white dice, like 22456"))
    play.add_argument("--target", type=int, help=t("set the first roll's target"))
    play.add_argument("--name", help=t("the name to keep your points under"))
    play.add_argument("--seed", type=int, help=t("repeat the same rolls"))
    play.set_defaults(run=_play)


def _play(args: argparse.Namespace, t: Language) -> int:
    import asyncio

    from bot.terminal import fitted_to

    try:
        asyncio.run(_play_in_terminal(t, args, _request(args, t)))
    except Problem as problem:
        raise Problem(fitted_to(sys.stderr, str(problem))) from None
    return 0


async def _play_in_terminal(t: Language, args: argparse.Namespace, request: Request) -> None:
    from bot.service.engine.games import Games
    from bot.terminal import Terminal

    rng = SystemRandom() if args.seed is None else Random(args.seed)
    async with environment.database(t, environment.config(t)) as db:
        games = Games(db, lambda: time.time_ns() // 1_000_000, rng)
        await Terminal(t, games, (args.name or _login_name())[:MAX_NAME], request).play()


def _login_name() -> str:
    import getpass

    try:
        return getpass.getuser()
    except (KeyError, OSError, ImportError):
        return "player"


def _request(args: argparse.Namespace, t: Language) -> Request:
    from bot.present.console import terminal as words

    require_range(t, "--match", args.match, 1, MAX_ROUNDS)
    require_range(t, "--seconds", args.seconds, MIN_SECONDS, MAX_SECONDS)
    with plain_problems():
        request = Request(
            mode=_mode(args),
            level=Level(args.difficulty) if args.difficulty else None,
            seconds=args.seconds,
            fractions=args.fractions,
            rounds=args.match or 1,
            dice=None if args.dice is None else read_dice(t, " ".join(args.dice)),
            target=None if args.target is None else read_target(t, args.target),
        )
    if args.match and request.by_hand:
        raise Problem(words.by_hand_is_one_roll(t))
    if args.practice and (request.by_hand or args.seconds):
        raise Problem(words.practice_chooses(t))
    return request


def _mode(args: argparse.Namespace) -> Mode:
    if args.match:
        return MATCH
    if args.hunt:
        return HUNT
    return PRACTICE if args.practice else ROLL
