"""Reading a roll off a message, as a player would."""

import re

from solver import Puzzle, Rules, solve

ROLL = re.compile(r"^# (\d) (\d) (\d) (\d) (\d) → (\d\d)$", re.MULTILINE)


def solutions_to(text):
    *dice, target = map(int, ROLL.search(text).groups())
    return [str(solution) for solution in solve(Puzzle(tuple(dice), target), Rules())]
