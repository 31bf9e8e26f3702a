"""The distinct solutions of a puzzle."""

from dataclasses import dataclass, field
from functools import lru_cache

from solver.effort import effort, is_plain_sum
from solver.expression import Expression, show
from solver.keys.canonical import idea
from solver.keys.form import Form
from solver.puzzle import DEFAULT_RULES, Puzzle, Rules, require_puzzle
from solver.search import forms
from solver.tutoring.spelling import plainest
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
    return [solution for _, solution in with_efforts(puzzle, rules.fractions)]


@lru_cache(maxsize=64)
def with_efforts(puzzle: Puzzle, fractions: bool) -> tuple[tuple[float, Solution], ...]:
    """(effort of spotting it, solution) for each one: a plain sum first, then the easiest."""
    spellings: dict[str, list[Form]] = {}
    ranking = []
    for form in forms(puzzle.dice, puzzle.target, fractions):
        standard = idea(form)
        if standard.text in spellings:
            spellings[standard.text].append(form)
        else:
            spellings[standard.text] = [form]
            # Rounded, so that equal efforts tie on every machine and the key decides.
            cost = round(effort(standard, puzzle.dice), 9)
            ranking.append((not is_plain_sum(standard, puzzle.dice), cost, standard.text))
    return tuple(
        [(cost, Solution(plainest(spellings[key]), key)) for _, cost, key in sorted(ranking)]
    )
