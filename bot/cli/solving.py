"""`jamaica solve` and `jamaica check`."""

from __future__ import annotations

import argparse
import json
import re
from collections.abc import Sequence
from dataclasses import asdict

from bot.cli.console import plain_problems
from bot.present.console import solving
from bot.present.language import Language
from bot.present.markdown import plain
from bot.present.reply import Problem
from solver.expression import Number, show
from solver.judge import Kind, Verdict, judge
from solver.levels import difficulty
from solver.puzzle import Rules
from solver.solution import Solution, solve

_OPTION = re.compile(r"-h|--(?:[a-z][a-z=-]*)?")
_FLAGS = "[--fractions] [--negatives] [--json]"


def register(commands: argparse._SubParsersAction[argparse.ArgumentParser], t: Language) -> None:
    solver = commands.add_parser(
        "solve",
        help=t("list every solution of a puzzle"),
        usage=f"%(prog)s NUMBER... TARGET {_FLAGS} [--steps]",
    )
    _add_arguments(solver, t, t("two to five numbers, then the target: 2 2 4 5 6 23"))
    solver.add_argument("--steps", action="store_true", help=t("show each solution step by step"))
    solver.set_defaults(run=_solve)

    checker = commands.add_parser(
        "check",
        help=t("judge an answer to a puzzle"),
        usage=f"%(prog)s NUMBER... TARGET ANSWER {_FLAGS}",
        epilog=t("The exit code is 0 for a correct answer and 1 for any other."),
    )
    _add_arguments(checker, t, t('the puzzle, then the answer: 2 2 4 5 6 23 "4*(6-2)+2+5"'))
    checker.set_defaults(run=_check)


def _add_arguments(parser: argparse.ArgumentParser, t: Language, about_words: str) -> None:
    # REMAINDER, or argparse would mistake an answer that starts with a minus for an option. It also
    # swallows the real options that follow, so `_take_options` picks those out again.
    parser.add_argument("words", nargs=argparse.REMAINDER, metavar="NUMBER...", help=about_words)
    parser.add_argument("--fractions", action="store_true", help=t("allow fractions in steps"))
    parser.add_argument("--negatives", action="store_true", help=t("allow steps below zero"))
    parser.add_argument("--json", action="store_true", help=t("print JSON"))
    parser.set_defaults(parser=parser)


def _take_options(args: argparse.Namespace) -> list[str]:
    """Move the options found among the words into `args`, and give the words that are left."""
    words = args.words
    options = [word for word in words if _OPTION.fullmatch(word) and word != "--"]
    args.parser.parse_args(options, args)
    return [word for word in words if not _OPTION.fullmatch(word)]


def _solve(args: argparse.Namespace, t: Language) -> int:
    with plain_problems():
        puzzle = solving.read_puzzle(t, " ".join(_take_options(args)))
    rules = Rules(args.fractions, args.negatives)
    solutions = solve(puzzle, rules)
    graded = difficulty(puzzle, rules) if solutions else None
    with_fractions = 0 if solutions else len(solve(puzzle, Rules(fractions=True)))
    if args.json:
        found = {
            "level": graded and graded.level,
            "score": graded and round(graded.score, 3),
            "solutions": [_solution_json(each, steps=args.steps) for each in solutions],
            "fractions_would_help": with_fractions > 0,
        }
        print(json.dumps(asdict(puzzle) | asdict(rules) | found))
    elif graded:
        print(plain(solving.solved(t, puzzle, solutions, graded.level, steps=args.steps)))
    else:
        print(plain(solving.unsolvable(t, puzzle, with_fractions=with_fractions)))
    return 0


def _solution_json(solution: Solution, *, steps: bool) -> dict[str, object]:
    found: dict[str, object] = {"expression": str(solution), "key": solution.key}
    if steps:
        # As strings, since JSON has no exact fractions.
        found["steps"] = [
            {name: str(part) for name, part in step._asdict().items()} for step in solution.steps
        ]
    return found


def _check(args: argparse.Namespace, t: Language) -> int:
    words = _take_options(args)
    if len(words) < 2 or words[-1].isdecimal():  # The answer is missing, or a shell split it.
        raise Problem(
            t('Give the dice, the target, then the answer in quotes: 2 2 4 5 6 23 "4*(6-2)+2+5"')
        )
    with plain_problems():
        puzzle = solving.read_puzzle(t, " ".join(words[:-1]))
    # A person is told the fault in any arithmetic. A program is told what chat would make of it.
    verdict = judge(words[-1], puzzle, Rules(args.fractions, args.negatives), direct=not args.json)
    print(json.dumps(_verdict_json(verdict)) if args.json else plain(solving.checked(t, verdict)))
    return 0 if verdict.kind is Kind.CORRECT else 1


def _numbers(numbers: Sequence[Number]) -> list[int | str]:
    """JSON has no fractions, so one is written like "8/3"."""
    return [int(number) if number.denominator == 1 else str(number) for number in numbers]


def _verdict_json(verdict: Verdict) -> dict[str, object]:
    solution = verdict.solution
    return {
        **asdict(verdict.puzzle),
        **asdict(verdict.rules),
        "kind": verdict.kind,
        "correct": verdict.correct,
        "expression": None if verdict.expression is None else show(verdict.expression),
        "key": verdict.key,
        "solution": solution and str(solution),
        "step": None if verdict.step is None else show(verdict.step),
        "value": None if verdict.value is None else str(verdict.value),
        "claimed": None if verdict.claimed is None else str(verdict.claimed),
        "unused": verdict.unused,
        "reused": _numbers(verdict.reused),
        "invented": _numbers(verdict.invented),
        "joined": _numbers(verdict.joined),
        "left_over": [str(result) for result in verdict.left_over],
        "left_to_right": verdict.left_to_right,
        "fault": verdict.fault,
        "position": verdict.position,
    }
