"""The mathematics of Jamaica: solving puzzles, judging answers and rating difficulty."""

from solver.judge import Kind, Verdict, judge
from solver.levels import Difficulty, Level, difficulty
from solver.puzzle import Puzzle, Rules
from solver.solution import Solution, solve

__all__ = [
    "Difficulty",
    "Kind",
    "Level",
    "Puzzle",
    "Rules",
    "Solution",
    "Verdict",
    "difficulty",
    "judge",
    "solve",
]
