"""Rolling a puzzle that suits a request. This searches, so it belongs off the event loop."""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from random import Random

from bot.game.modes import Contest
from bot.game.refusals import Refusal, Why
from bot.game.settings import GuildSettings
from bot.game.state import Deal, Request
from solver import Level, Puzzle, Rules, difficulty, solve
from solver.odds import is_solvable
from solver.puzzle import FACES, TARGETS, WHITE_DICE

#: After this many re-rolls, what is asked for is so rare that every puzzle is tried instead.
_RE_ROLLS = 500


def deal(request: Request, settings: GuildSettings, rng: Random, *, scoring: bool = True) -> Deal:
    """Re-roll until the puzzle suits, which keeps the odds of real dice. Raises `Refusal`."""
    mode = request.mode
    rules = settings.rules(request.fractions)
    blind = settings.impossible_rolls and mode.contest is Contest.RACE and request.level is None
    # A puzzle given whole is played at whatever level it has, and one given in part is not held
    # to the server's level.
    chosen = request.dice is not None and request.target is not None
    level = None if chosen else request.level
    if level is None and not request.by_hand:
        level = settings.difficulty

    for puzzle in _rolls(request, rng):
        if blind or _suits(puzzle, rules, level, mode.min_solutions):
            break
    else:
        raise Refusal(_why_not(request, rules), number=mode.min_solutions)
    seconds = request.seconds or mode.seconds or settings.seconds
    return deal_of(
        puzzle,
        rules,
        duration=seconds * 1000,
        grace=settings.grace * 1000,
        blind=blind,
        scoring=scoring and not request.by_hand,
    )


def daily_puzzle(rules: Rules, rng: Random) -> Puzzle:
    level = rng.choice((Level.MEDIUM, Level.HARD))
    return next(puzzle for puzzle in _rolls(Request(), rng) if _suits(puzzle, rules, level, 1))


def deal_of(
    puzzle: Puzzle,
    rules: Rules,
    *,
    duration: int,
    grace: int = 0,
    blind: bool = False,
    scoring: bool = True,
) -> Deal:
    """The deal for a puzzle that is already chosen. An impossible one counts as medium."""
    solutions = len(solve(puzzle, rules))
    level = difficulty(puzzle, rules).level if solutions else Level.MEDIUM
    return Deal(puzzle, rules, level, solutions, duration, grace, blind, scoring)


def _rolls(request: Request, rng: Random) -> Iterator[Puzzle]:
    """Fair rolls of whatever the request leaves open, and then every puzzle that fits it."""
    if request.dice is None or request.target is None:
        for _ in range(_RE_ROLLS):
            dice = request.dice or tuple(rng.choices(FACES, k=WHITE_DICE))
            yield Puzzle(dice, request.target or rng.choice(TARGETS))
    hands = [request.dice] if request.dice else combinations_with_replacement(FACES, WHITE_DICE)
    targets = [request.target] if request.target else TARGETS
    every = [Puzzle(hand, target) for hand in hands for target in targets]
    rng.shuffle(every)
    yield from every


def _suits(puzzle: Puzzle, rules: Rules, level: Level | None, min_solutions: int) -> bool:
    return (
        is_solvable(puzzle, rules)
        and len(solve(puzzle, rules)) >= min_solutions
        and level in (None, difficulty(puzzle, rules).level)
    )


def _why_not(request: Request, rules: Rules) -> Why:
    if request.dice is None or request.target is None:
        return Why.NO_SUCH_ROLL
    puzzle = Puzzle(request.dice, request.target)
    if is_solvable(puzzle, rules):
        return Why.TOO_FEW_SOLUTIONS
    with_fractions = is_solvable(puzzle, Rules(fractions=True))
    return Why.NEEDS_FRACTIONS if with_fractions and not rules.fractions else Why.UNSOLVABLE
