"""How hard a puzzle is for a person."""

from bisect import bisect
from dataclasses import dataclass
from enum import StrEnum

from solver.effort import combined, effort
from solver.keys.canonical import idea
from solver.puzzle import DEFAULT_RULES, Puzzle, Rules, require_puzzle
from solver.search import useful_forms


class Level(StrEnum):
    """The four bands of difficulty, easiest first."""

    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    EXPERT = "expert"

    @property
    def rank(self) -> int:
        """From 0 for easy to 3 for expert. Sort by this: as strings, levels go by the alphabet."""
        return list(Level).index(self)


#: The scores at which medium, hard and expert begin.
_THRESHOLDS = (-1.5, 0.5, 2.1)


@dataclass(frozen=True, slots=True)
class Difficulty:
    """A score (higher is harder) and the level that it falls in. A plain sum is always easy."""

    score: float
    level: Level


def difficulty(puzzle: Puzzle, rules: Rules = DEFAULT_RULES) -> Difficulty:
    """How hard the puzzle is. Raises ValueError if it has no solution."""
    require_puzzle(puzzle, rules)
    found = map(idea, useful_forms(puzzle.dice, puzzle.target, rules.fractions))
    ideas = {each.text: each for each in found}
    if not ideas:
        raise ValueError(f"{puzzle} has no solution, so it has no difficulty")
    score = combined(effort(each, puzzle.dice) for each in ideas.values())
    # Adding everything up is always called easy, even where large numbers give it a higher score.
    if sum(puzzle.dice) == puzzle.target:
        return Difficulty(score, Level.EASY)
    return Difficulty(score, list(Level)[bisect(_THRESHOLDS, score)])
