"""The distinct solutions of a puzzle."""

from dataclasses import dataclass, field
from functools import lru_cache

from solver.canonical import idea
from solver.effort import effort
from solver.expression import Expression, show
from solver.form import Form, written
from solver.puzzle import DEFAULT_RULES, Puzzle, Rules
from solver.search import forms

# Penalties for choosing the plainest spelling: for each operator, and each nested sum or product.
_CLUTTER = {"+": 0, "×": 0, "−": 1, "÷": 4}
_NESTING = 2


@dataclass(frozen=True, slots=True)
class Solution:
    """One idea for making the target, in its plainest spelling. Equal keys mean the same idea."""

    expression: Expression = field(compare=False)
    key: str

    def __str__(self) -> str:
        return show(self.expression)


def solve(puzzle: Puzzle, rules: Rules = DEFAULT_RULES) -> list[Solution]:
    """Every distinct solution, easiest first. The `negatives` rule makes no difference.

    >>> [str(solution) for solution in solve(Puzzle((3, 3, 8, 8), 24), Rules(fractions=True))]
    ['8 ÷ (3 − 8 ÷ 3)']
    """
    return [solution for _, solution in with_efforts(puzzle, rules.fractions)]


@lru_cache(maxsize=64)
def with_efforts(puzzle: Puzzle, fractions: bool) -> tuple[tuple[float, Solution], ...]:
    """(effort of spotting it, solution) for every distinct solution, easiest first."""
    spellings: dict[str, list[Form]] = {}
    ranking = []
    for form in forms(puzzle.dice, puzzle.target, fractions):
        standard = idea(form)
        if standard.text in spellings:
            spellings[standard.text].append(form)
        else:
            spellings[standard.text] = [form]
            # Rounded, so that equal efforts tie on every machine and the key decides.
            ranking.append((round(effort(standard, form.size), 9), standard.text))
    return tuple(
        [(cost, Solution(written(_plainest(spellings[key])), key)) for cost, key in sorted(ranking)]
    )


def _plainest(spellings: list[Form]) -> Form:
    if len(spellings) == 1:
        return spellings[0]
    return min(spellings, key=lambda form: (_clutter(form), len(form.text), form.text))


def _clutter(form: Form) -> int:
    """How awkward a spelling is to read. Anything is better than a needless fraction."""
    left, right = form.left, form.right
    clutter = _CLUTTER[form.operator] + (100 if form.value.denominator != 1 else 0)
    if left.run:
        clutter += _clutter(left) + (_NESTING if left.run != form.run else 0)
    if right.run:
        clutter += _clutter(right) + _NESTING
    return clutter
