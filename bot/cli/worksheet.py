"""`jamaica worksheet`: a PDF of puzzles and their answers, for a class."""

from __future__ import annotations

import argparse
import os
import random
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from bot.present.console import worksheet_command as words
from bot.present.console.options import require_range
from bot.present.language import Language
from bot.present.reply import Problem
from solver import Level, Puzzle, Rules, difficulty, solve
from solver.odds import is_solvable, ways_to_roll
from solver.puzzle import TARGETS

MAX_COUNT = 500
MAX_SEED = 10**18


def register(commands: argparse._SubParsersAction[argparse.ArgumentParser], t: Language) -> None:
    summary = t("make a printable sheet of puzzles, with an answer key")
    parser = commands.add_parser("worksheet", help=summary, description=summary)
    parser.add_argument(
        "--count",
        type=int,
        default=12,
        metavar="N",
        help=t("how many puzzles, from 1 to {most} (default: 12)", most=MAX_COUNT),
    )
    parser.add_argument(
        "--difficulty",
        type=str.lower,
        choices=[level.value for level in Level],
        help=t("only puzzles of this level (default: a mixture)"),
    )
    parser.add_argument(
        "--fractions", action="store_true", help=t("allow steps that are fractions")
    )
    parser.add_argument(
        "--seed", type=int, metavar="N", help=t("the same number gives the same sheet")
    )
    parser.add_argument(
        "--paper",
        type=str.lower,
        choices=["a4", "letter"],
        default="a4",
        help=t("the size of the pages (default: a4)"),
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default="worksheet.pdf",
        metavar="FILE",
        help=t("the PDF to write (default: worksheet.pdf)"),
    )
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace, t: Language) -> int:
    _check(args, t)
    from bot.present.drawing.worksheet import Exercise, worksheet_pdf

    rules = Rules(fractions=args.fractions)
    seed = random.randrange(1_000_000) if args.seed is None else args.seed
    level = Level(args.difficulty) if args.difficulty else None
    puzzles = list(islice(deal(level, rules, random.Random(seed)), args.count))
    if len(puzzles) < args.count:
        raise Problem(words.too_few(t, len(puzzles)))
    puzzles.sort(key=lambda puzzle: difficulty(puzzle, rules).score)
    exercises = [Exercise(p, difficulty(p, rules).level, solve(p, rules)) for p in puzzles]
    pdf = worksheet_pdf(t, exercises, rules, args.paper, _command(args, seed))
    path = Path(os.path.realpath(os.path.expanduser(args.output)))
    try:
        _write_whole(path, pdf)
    except OSError as error:
        raise Problem(words.not_written(t, path, error)) from None
    print(words.written(t, args.count, path, seed))
    return 0


def _check(args: argparse.Namespace, t: Language) -> None:
    require_range(t, "--count", args.count, 1, MAX_COUNT)
    require_range(t, "--seed", args.seed, 0, MAX_SEED)
    # An existing file is overwritten, so a slip such as `-o jamaica.db` must be refused.
    if args.output.suffix.lower() != ".pdf":
        raise Problem(words.not_a_pdf_name(t, args.output))
    if find_spec("reportlab") is None:
        raise Problem(words.needs_extra(t))


def deal(level: Level | None, rules: Rules, rng: random.Random) -> Iterator[Puzzle]:
    """Every solvable puzzle of a level once, in the order that real dice might first show them."""
    hands = ways_to_roll()
    # A weighted shuffle: each puzzle waits a random time, shorter the more ways it can be rolled.
    waits = sorted(
        (rng.expovariate(ways), hand, target) for hand, ways in hands.items() for target in TARGETS
    )
    for _, hand, target in waits:
        puzzle = Puzzle(hand, target)
        if is_solvable(puzzle, rules) and level in (None, difficulty(puzzle, rules).level):
            yield puzzle


def _command(args: argparse.Namespace, seed: int) -> str:
    level = f" --difficulty {args.difficulty}" if args.difficulty else ""
    fractions = " --fractions" if args.fractions else ""
    return f"jamaica worksheet --count {args.count}{level}{fractions} --seed {seed}"


def _write_whole(path: Path, data: bytes) -> None:
    """Write through a temporary file, so that a failure leaves any existing file as it was."""
    draft = path.with_name(f".worksheet-{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
