"""How hard a puzzle is for a person."""

from bisect import bisect
from dataclasses import dataclass
from enum import StrEnum

from solver.effort import combined
from solver.puzzle import DEFAULT_RULES, Puzzle, Rules
from solver.solution import with_efforts


class Level(StrEnum):
    """The four bands of difficulty, easiest first."""

    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    EXPERT = "expert"


#: The scores at which medium, hard and expert begin.
_THRESHOLDS = (-1.4, 0.7, 2.3)


@dataclass(frozen=True, slots=True)
class Difficulty:
    """A score (higher is harder) and the level that it falls in."""

    score: float
    level: Level


def difficulty(puzzle: Puzzle, rules: Rules = DEFAULT_RULES) -> Difficulty:
    """How hard the puzzle is. Raises ValueError if it has no solution."""
    found = with_efforts(puzzle, rules.fractions)
    if not found:
        raise ValueError(f"{puzzle} has no solution, so it has no difficulty")
    score = combined(effort for effort, _ in found)
    return Difficulty(score, list(Level)[bisect(_THRESHOLDS, score)])
