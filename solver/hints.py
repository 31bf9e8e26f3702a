"""Hints, which reveal a solution from its last step backward, but never all of it."""

from dataclasses import dataclass
from typing import NamedTuple

from solver.expression import Expression, Number, Operator, Step, value
from solver.puzzle import Puzzle, Rules
from solver.solution import Solution, solve


class HintStep(NamedTuple):
    """One operation of a solution, by its values: 16 + 7 = 23."""

    left: Number
    operator: Operator
    right: Number
    result: Number


@dataclass(frozen=True, slots=True)
class Hint:
    """The steps revealed so far. The first makes the target; the rest make values already shown."""

    steps: tuple[HintStep, ...]


def hints(puzzle: Puzzle, rules: Rules) -> tuple[Hint, ...]:
    """Up to three hints toward the easiest solution, each a step longer; none if there is none.

    One step always stays hidden, so five dice have three hints and two dice have none.
    """
    solutions = solve(puzzle, rules)
    return hints_toward(solutions[0]) if solutions else ()


def hints_toward(solution: Solution) -> tuple[Hint, ...]:
    steps = _steps_backward(solution.expression)
    return tuple(Hint(steps[:shown]) for shown in range(1, len(steps)))


def _steps_backward(expression: Expression) -> tuple[HintStep, ...]:
    """The last step, then the steps that make its operands, the operand with more steps first."""
    if not isinstance(expression, Step):
        return ()
    left, operator, right = expression
    longer, shorter = sorted((_steps_backward(left), _steps_backward(right)), key=len, reverse=True)
    return (HintStep(value(left), operator, value(right), value(expression)), *longer, *shorter)
