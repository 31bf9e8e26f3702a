"""`jamaica worksheet`: a PDF of puzzles and their answers, for a class."""

from __future__ import annotations

import argparse
import os
import random
import re
from importlib.util import find_spec
from pathlib import Path

from bot.game.worksheets import Criteria, TooFew, compose
from bot.present.console import worksheet as words
from bot.present.console.configuration import require_range
from bot.present.language import Language
from bot.present.puzzles import operators_in
from bot.present.reply import Problem
from solver import Level
from solver.puzzle import MAX_TARGET, TARGETS
from solver.tutoring.restricted import OPERATORS

MAX_COUNT = 500
MAX_SEED = 10**18
#: A seed that is not given is drawn below this, so that it is short enough to type again.
_RANDOM_SEEDS = 1_000_000

_ASCII = str.maketrans("−×÷", "-x/")


def register(commands: argparse._SubParsersAction[argparse.ArgumentParser], t: Language) -> None:
    summary = t("make a printable sheet of puzzles, with an answer key")
    parser = commands.add_parser("worksheet", help=summary, description=summary)
    _add_puzzle_options(parser, t)
    _add_paper_options(parser, t)
    parser.set_defaults(run=_run)


def _add_puzzle_options(parser: argparse.ArgumentParser, t: Language) -> None:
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
        "--operators",
        nargs="+",
        action="extend",
        metavar="SIGNS",
        help=t("only puzzles that these signs can solve, such as +- or +-x (default: all four)"),
    )
    # argparse takes `-+` for an unknown option, unless it is told that this is a value as `-1` is.
    parser._negative_number_matcher = re.compile(r"-[\d+x*/×÷,]")
    parser.add_argument(
        "--max-target", type=int, metavar="N", help=t("only puzzles with a target of N or less")
    )
    parser.add_argument(
        "--fractions", action="store_true", help=t("allow steps that are fractions")
    )
    parser.add_argument(
        "--needs-fractions",
        action="store_true",
        help=t("only puzzles that cannot be solved without a fraction"),
    )
    parser.add_argument(
        "--seed", type=int, metavar="N", help=t("the same number gives the same sheet")
    )


def _add_paper_options(parser: argparse.ArgumentParser, t: Language) -> None:
    layout = parser.add_mutually_exclusive_group()
    layout.add_argument(
        "--projector",
        action="store_true",
        help=t("one large puzzle to a wide page, with its solutions on the next"),
    )
    layout.add_argument(
        "--paper",
        type=str.lower,
        choices=["a4", "letter"],
        default="a4",
        help=t("the size of the pages (default: a4)"),
    )
    parser.add_argument(
        "--font",
        type=Path,
        metavar="FILE",
        help=t("the TrueType font for Japanese words (default: Noto Sans CJK JP)"),
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default="worksheet.pdf",
        metavar="FILE",
        help=t("the PDF to write (default: worksheet.pdf)"),
    )


def _run(args: argparse.Namespace, t: Language) -> int:
    _check(args, t)
    from bot.present.drawing.slides import slides_pdf
    from bot.present.drawing.worksheet import worksheet_pdf

    criteria = _criteria(args, t)
    font = _font(args.font, t) if args.font else None
    seed = random.randrange(_RANDOM_SEEDS) if args.seed is None else args.seed
    sheet = compose(criteria, args.count, random.Random(seed))
    if isinstance(sheet, TooFew):
        raise Problem(words.too_few(t, sheet.available, _filters(criteria)))
    if args.projector:
        pdf = slides_pdf(t, sheet, font)
    else:
        pdf = worksheet_pdf(t, sheet, args.paper, _command(criteria, args.count, seed), font)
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
    require_range(t, "--max-target", args.max_target, min(TARGETS), MAX_TARGET)
    # An existing file is overwritten, so a slip such as `-o jamaica.db` must be refused.
    if args.output.suffix.lower() != ".pdf":
        raise Problem(words.not_a_pdf_name(t, args.output))
    if not (find_spec("reportlab") and find_spec("fontTools")):
        raise Problem(words.needs_extra(t))


def _criteria(args: argparse.Namespace, t: Language) -> Criteria:
    operators = OPERATORS if args.operators is None else operators_in(" ".join(args.operators))
    if not operators:
        raise Problem(words.bad_operators(t))
    if args.needs_fractions and "÷" not in operators:
        raise Problem(words.fractions_need_division(t))
    return Criteria(
        level=Level(args.difficulty) if args.difficulty else None,
        operators=operators,
        max_target=min(args.max_target or MAX_TARGET, max(TARGETS)),
        fractions=args.fractions or args.needs_fractions,
        needs_fractions=args.needs_fractions,
    )


def _font(chosen: Path, t: Language) -> str:
    from bot.present.drawing import fonts

    path = Path(os.path.expanduser(chosen))
    if not os.path.exists(path):
        raise Problem(words.no_such_font(t, path))
    font = fonts.load_font(path)
    if font is None:
        raise Problem(words.unusable_font(t, path, fonts.MAX_FONT_MEGABYTES))
    return font


def _filters(criteria: Criteria) -> list[str]:
    """The options that narrow the choice of puzzles, spelled so that no shell changes them."""
    filters = []
    if criteria.level:
        filters.append(f"--difficulty {criteria.level}")
    if criteria.restricted:
        filters.append(f"--operators {''.join(criteria.operators).translate(_ASCII)}")
    if criteria.max_target < max(TARGETS):
        filters.append(f"--max-target {criteria.max_target}")
    if criteria.needs_fractions:
        filters.append("--needs-fractions")
    return filters


def _command(criteria: Criteria, count: int, seed: int) -> str:
    options = _filters(criteria)
    if criteria.fractions and not criteria.needs_fractions:
        options.append("--fractions")
    return " ".join([f"jamaica worksheet --count {count}", *options, f"--seed {seed}"])


def _write_whole(path: Path, data: bytes) -> None:
    """Write through a temporary file, so that a failure leaves any existing file as it was."""
    draft = path.with_name(f".worksheet-{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
