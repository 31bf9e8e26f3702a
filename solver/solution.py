"""The distinct solutions of a puzzle, easiest first, each in its plainest spelling.

The search finds every form that makes the target, and forms with the same key are one solution.
`solver.spelling` chooses which of them to show, and in what order. That never changes a key.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from random import Random

from solver.expression import Expression, show
from solver.keys.canonical import idea
from solver.keys.form import Form
from solver.puzzle import (
    DEFAULT_RULES,
    FACES,
    TARGETS,
    WHITE_DICE,
    Puzzle,
    Rules,
    require_puzzle,
    require_rules,
)
from solver.search import can_make, useful_forms
from solver.spelling import awkwardness, spelled
from solver.tutoring.steps import WorkedStep, steps_forward


@dataclass(frozen=True, slots=True, repr=False)
class Solution:
    """One idea for making the target, in its plainest spelling. Equal keys mean the same idea."""

    expression: Expression = field(compare=False)
    key: str

    @property
    def steps(self) -> tuple[WorkedStep, ...]:
        """The working, one operation at a time. It uses every die, and ends on the target."""
        return steps_forward(self.expression)

    def __str__(self) -> str:
        return show(self.expression)

    def __repr__(self) -> str:
        return f"<Solution {self}>"


def solve(puzzle: Puzzle, rules: Rules = DEFAULT_RULES) -> list[Solution]:
    """Every distinct solution, easiest first. The `negatives` rule makes no difference.

    >>> solve(Puzzle((3, 3, 8, 8), 24), Rules(fractions=True))
    [<Solution 8 ÷ (3 − 8 ÷ 3)>]
    """
    require_puzzle(puzzle, rules)
    return list(_solutions(puzzle, rules.fractions))


def is_solvable(puzzle: Puzzle, rules: Rules) -> bool:
    """Whether the puzzle has a solution. Much cheaper than listing them."""
    return can_make(puzzle.dice, puzzle.target, rules.fractions)


def roll(rng: Random, rules: Rules = DEFAULT_RULES) -> Puzzle:
    """A solvable puzzle, with the odds of rolling real dice again until there is one."""
    if not hasattr(rng, "choice"):  # not `isinstance`, so that the `random` module will do
        raise TypeError(f"rng must be a random.Random, such as Random(1), not {type(rng).__name__}")
    require_rules(rules)
    # Nine rolls in ten can be solved, so this soon ends.
    while True:
        puzzle = Puzzle(tuple(rng.choice(FACES) for _ in range(WHITE_DICE)), rng.choice(TARGETS))
        if is_solvable(puzzle, rules):
            return puzzle


@lru_cache(maxsize=64)
def _solutions(puzzle: Puzzle, fractions: bool) -> list[Solution]:
    found = easiest_first(useful_forms(puzzle.dice, puzzle.target, fractions))
    return [Solution(spelled(form), key) for key, form in found.items()]


def easiest_first(found: list[Form]) -> dict[str, Form]:
    """By key, the easiest spelling of each solution among these forms. The easiest comes first."""
    easiest: dict[str, Form] = {}
    for _, _, form in sorted([(awkwardness(form), form.text, form) for form in found]):
        easiest.setdefault(idea(form).text, form)
    return easiest
