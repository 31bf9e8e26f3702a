"""Steps toward the easiest solution that never give all of it away."""

from dataclasses import dataclass
from typing import NamedTuple

from solver.expression import Expression, Number, Operator, Step, value
from solver.puzzle import Puzzle, Rules
from solver.solution import solve


class HintStep(NamedTuple):
    """One operation of a solution, by its values: 16 + 7 = 23."""

    left: Number
    operator: Operator
    right: Number
    result: Number


@dataclass(frozen=True, slots=True)
class Hint:
    """All that is revealed so far: the last operation, then steps that make a value shown."""

    steps: tuple[HintStep, ...]


def hints(puzzle: Puzzle, rules: Rules) -> tuple[Hint, ...]:
    """Up to three hints, each one step longer than the one before; none if there is no solution.

    One step always stays hidden, so five dice have three hints and two dice have none.
    """
    solutions = solve(puzzle, rules)
    if not solutions:
        return ()
    steps = _steps_backward(solutions[0].expression)
    return tuple(Hint(steps[:shown]) for shown in range(1, len(steps)))


def _steps_backward(expression: Expression) -> tuple[HintStep, ...]:
    """The last step, then those behind its two values, the longer working first."""
    if not isinstance(expression, Step):
        return ()
    left, operator, right = expression
    longer, shorter = sorted((_steps_backward(left), _steps_backward(right)), key=len, reverse=True)
    return (HintStep(value(left), operator, value(right), value(expression)), *longer, *shorter)
