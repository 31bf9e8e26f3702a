"""The `jamaica` command. Each module that it names adds its own sub-commands."""

import argparse
import os
import sys
from collections.abc import Sequence

from bot.cli import console, dice, hosting, playing, run, setup, solving, worksheet
from bot.present.language import Language
from bot.present.reply import Problem

# What a shell reports for a program ended by SIGINT and by SIGPIPE.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    t = console.prepare()
    try:
        try:
            with console.argparse_speaking(t):
                return _run(argv, t)
        finally:
            # Flush here, where a closed pipe can still be caught, and not while Python exits.
            sys.stdout.flush()
    except Problem as problem:
        print(problem, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes stdout again as it exits. Send that nowhere, or it would print an error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED


def _run(argv: Sequence[str] | None, t: Language) -> int:
    parser = _parser(t)
    args = parser.parse_args(argv)
    console.require_decoded(t, vars(args).values())
    if args.version:
        from importlib.metadata import version  # Slow to import, and needed only here.

        print("jamaica", version("jamaica"))
    elif "run" in args:
        return int(args.run(args, t))
    else:
        parser.print_help()
    return 0


def _parser(t: Language) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="jamaica",
        description=t("Jamaica, the dice-arithmetic game, for Discord and the terminal."),
        epilog=t("Add --help to a command to see its options."),
    )
    parser.add_argument("--version", action="store_true", help=t("show the version and exit"))
    commands = parser.add_subparsers(title=t("commands"), metavar="COMMAND")
    for module in (playing, setup, run, solving, dice, worksheet, hosting):
        module.register(commands, t)
    return parser
