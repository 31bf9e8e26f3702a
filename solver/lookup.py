"""A puzzle's number of solutions and its level, read from a table, and the odds of rolling it."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple

from solver import puzzle_table
from solver.levels import Level, difficulty
from solver.puzzle import FACES, TARGETS, WHITE_DICE, Puzzle, Rules
from solver.search import Hand
from solver.solution import solve


class Summary(NamedTuple):
    """How many distinct solutions a puzzle has, and its level. With no solution it has no level."""

    solutions: int
    level: Level | None


_UNSOLVABLE = Summary(0, None)


def look_up(hand: Hand, target: int, rules: Rules) -> Summary:
    """What `solve` and `difficulty` would say. They run only for a puzzle that dice cannot show.

    It takes the parts of a puzzle, because making a `Puzzle` costs far more than the look-up.

    >>> look_up((2, 2, 4, 5, 6), 23, Rules()).solutions
    17
    """
    try:
        return _TABLES[rules.fractions][hand][_COLUMNS[target]]
    except KeyError:
        puzzle = Puzzle(hand, target)
    solutions = len(solve(puzzle, rules))
    return Summary(solutions, difficulty(puzzle, rules).level) if solutions else _UNSOLVABLE


def _read(grid: str) -> dict[Hand, tuple[Summary, ...]]:
    _, *rows = (line.split() for line in grid.splitlines())
    return {tuple(map(int, hand)): tuple(map(_read_cell, cells)) for hand, *cells in rows}


# Thousands of cells hold a few hundred different texts, so equal ones share one object.
@cache
def _read_cell(cell: str) -> Summary:
    if cell == "-":
        return _UNSOLVABLE
    return Summary(int(cell[:-1]), Level(puzzle_table.LEVELS[cell[-1]]))


#: Each target's place in a row.
_COLUMNS = {target: column for column, target in enumerate(TARGETS)}
#: By whether fractions are allowed, and then by hand.
_TABLES = {False: _read(puzzle_table.WHOLE_NUMBERS), True: _read(puzzle_table.WITH_FRACTIONS)}


def ways_to_roll() -> Counter[tuple[int, ...]]:
    """Each hand of white dice, in ascending order, and how many rolls give it."""
    return Counter(tuple(sorted(roll)) for roll in product(FACES, repeat=WHITE_DICE))


def solvable_chances(rules: Rules) -> dict[int, Fraction]:
    """For each of the 36 targets, the exact chance that five rolled dice can make it."""
    rolls = ways_to_roll()
    return {
        target: Fraction(
            sum(ways for hand, ways in rolls.items() if look_up(hand, target, rules).solutions),
            rolls.total(),
        )
        for target in TARGETS
    }
