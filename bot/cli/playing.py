"""`jamaica run` and `jamaica play`: the bot, and the game in a terminal."""

from __future__ import annotations

import argparse
import logging
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from random import Random, SystemRandom

from bot.cli import context
from bot.config import Settings
from bot.game.modes import DEFAULT_ROUNDS, MAX_ROUNDS
from bot.game.settings import MAX_SECONDS, MIN_SECONDS
from bot.game.state import Request
from bot.present.console import running
from bot.present.console.hosting import store_problem
from bot.present.console.options import require_range
from bot.present.language import Language
from bot.present.markdown import plain
from bot.present.puzzle.puzzle_input import read_dice, read_target
from bot.present.reply import Problem
from bot.store.database import Database, StoreError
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
    levels = [level.value for level in Level]
    play.add_argument("--difficulty", choices=levels, help=t("how hard the rolls are"))
    play.add_argument("--seconds", type=int, help=t("how long a round lasts"))
    play.add_argument("--fractions", action="store_true", help=t("allow fractions in a step"))
    play.add_argument("--dice", nargs="+", help=t("set the first roll's white dice, like 22456"))
    play.add_argument("--target", type=int, help=t("set the first roll's target"))
    play.add_argument("--name", help=t("the name to keep your points under"))
    play.add_argument("--seed", type=int, help=t("repeat the same rolls"))
    play.set_defaults(run=_play)

    run = commands.add_parser("run", help=t("start the Discord bot"))
    run.add_argument(
        "--or-play", action="store_true", help=t("with no token, play in this terminal instead")
    )
    run.set_defaults(run=_run, play_defaults=play.parse_args([]))


def _run(args: argparse.Namespace, t: Language) -> int:
    settings = context.settings(t)
    if settings.token is None:
        if not args.or_play:
            raise Problem(running.no_token(t))
        print(running.no_token(t), end="\n\n", flush=True)
        return _play(args.play_defaults, t)

    import asyncio

    _start_logging(settings, settings.token)
    asyncio.run(_serve(t, settings, settings.token))
    return 0


async def _serve(t: Language, settings: Settings, token: str) -> None:
    from bot.chat.running import run_bot

    async with _database(t, settings, token) as db:
        await run_bot(t, settings, token, db)


def _play(args: argparse.Namespace, t: Language) -> int:
    import asyncio

    asyncio.run(_play_in_terminal(t, args, _request(args, t)))
    return 0


async def _play_in_terminal(t: Language, args: argparse.Namespace, request: Request) -> None:
    from bot.service.games import Games
    from bot.terminal import Terminal

    rng = SystemRandom() if args.seed is None else Random(args.seed)
    async with _database(t, context.settings(t)) as db:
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
    try:
        request = Request(
            mode="match" if args.match else "hunt" if args.hunt else "roll",
            level=Level(args.difficulty) if args.difficulty else None,
            seconds=args.seconds,
            fractions=args.fractions,
            rounds=args.match or 1,
            dice=None if args.dice is None else read_dice(t, " ".join(args.dice)),
            target=None if args.target is None else read_target(t, args.target),
        )
    except Problem as problem:
        raise Problem(plain(str(problem))) from None
    if args.match and request.by_hand:
        raise Problem(words.by_hand_is_one_roll(t))
    return request


@asynccontextmanager
async def _database(
    t: Language, settings: Settings, token: str | None = None
) -> AsyncIterator[Database]:
    """With a token, no other process may serve that bot from the same SQLite file."""
    from contextlib import nullcontext

    from bot.store.engine.claim import claim
    from bot.store.engine.connect import open_database

    try:
        with claim(settings.database_url, token) if token else nullcontext():
            db = await open_database(settings.database_url)
            try:
                yield db
            finally:
                await db.close()
    except StoreError as error:
        raise Problem(plain(store_problem(t, error))) from None


class _WithoutSecret(logging.Formatter):
    def __init__(self, secret: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secret = secret

    def format(self, record: logging.LogRecord) -> str:
        return super().format(record).replace(self._secret, "[token]")


def _start_logging(settings: Settings, token: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_WithoutSecret(token))
    # At DEBUG the libraries would log every message of every channel, and chat is never stored.
    logging.basicConfig(level=max(settings.log_level, logging.INFO), handlers=[handler])
    logging.getLogger("bot").setLevel(settings.log_level)
