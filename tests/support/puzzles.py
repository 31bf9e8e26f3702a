"""Reading a roll off a message, as a player would."""

import re

from solver import Puzzle, solve

ROLL = re.compile(r"(\d) (\d) (\d) (\d) (\d) → (\d\d)")


def puzzle_in(text):
    *dice, target = map(int, ROLL.search(text).groups())
    return Puzzle(tuple(dice), target)


def solutions_to(text):
    return [str(solution) for solution in solve(puzzle_in(text))]
