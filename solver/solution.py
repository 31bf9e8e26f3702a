"""The distinct solutions of a puzzle."""

from dataclasses import dataclass, field
from functools import lru_cache

from solver.canonical import core
from solver.effort import effort
from solver.expression import Expression, show
from solver.form import Form, written
from solver.puzzle import DEFAULT_RULES, Puzzle, Rules
from solver.search import forms


@dataclass(frozen=True, slots=True)
class Solution:
    """One idea for making the target, in its easiest spelling. Equal keys mean the same idea."""

    expression: Expression = field(compare=False)
    key: str

    def __str__(self) -> str:
        return show(self.expression)


def solve(puzzle: Puzzle, rules: Rules = DEFAULT_RULES) -> list[Solution]:
    """Every distinct solution, easiest first."""
    return list(_solutions(puzzle, rules.fractions))


@lru_cache(maxsize=1_024)
def _solutions(puzzle: Puzzle, fractions: bool) -> tuple[Solution, ...]:
    easiest: dict[str, Form] = {}
    found = forms(puzzle.dice, puzzle.target, fractions)
    for form in sorted(found, key=lambda form: (effort(form), form.text)):
        easiest.setdefault(core(form).text, form)
    return tuple(Solution(written(form), key) for key, form in easiest.items())
