"""Choosing what goes on a worksheet: its puzzles, their answers and a worked example."""

import hashlib
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from solver import Level, Puzzle, Rules, difficulty, solve
from solver.expression import Expression, Number, Operator, Step, value
from solver.keys.canonical import signed_form
from solver.lookup import look_up, ways_to_roll
from solver.puzzle import TARGETS
from solver.spelling import awkwardness
from solver.tutoring.restricted import OPERATORS, can_solve, solutions_with

#: The worked example is the clearest of this many puzzles.
_EXAMPLES_COMPARED = 40
#: An example with more kinds of operator than this is no clearer.
_ENOUGH_OPERATORS = 3
#: No vowels, so that a code spells no word, and nothing that looks like another letter or digit.
_CODE_ALPHABET, _CODE_LENGTH = "34679CDFHJKMNPRTWX", 4


@dataclass(frozen=True, slots=True)
class Criteria:
    """Which puzzles a teacher wants."""

    level: Level | None = None
    #: In the order of `OPERATORS`.
    operators: tuple[Operator, ...] = OPERATORS
    max_target: int = max(TARGETS)
    fractions: bool = False
    #: Only puzzles that have no solution in whole numbers. This needs `fractions` too.
    needs_fractions: bool = False

    @property
    def restricted(self) -> bool:
        return self.operators != OPERATORS


class Line(NamedTuple):
    """One step of working, as a pupil would write it."""

    left: Number
    operator: Operator
    right: Number
    result: Number


@dataclass(frozen=True, slots=True)
class Exercise:
    puzzle: Puzzle
    #: The level and the number of solutions are for all four operators.
    level: Level
    solutions: int
    answer: Expression
    #: Orders the exercises of one level: higher is harder.
    score: float

    @property
    def working(self) -> list[Line]:
        return _working(self.answer)


@dataclass(frozen=True, slots=True)
class Worksheet:
    criteria: Criteria
    #: Easiest first.
    exercises: tuple[Exercise, ...]
    #: None only if the exercises are all the puzzles that the operators can solve.
    example: Exercise | None

    @property
    def code(self) -> str:
        """A short name for these puzzles and rules. Unlike the seed, it leads to no answers."""
        puzzles = [str(exercise.puzzle) for exercise in self.exercises]
        text = repr((puzzles, self.criteria.operators, self.criteria.fractions))
        digest = hashlib.sha256(text.encode()).digest()[:_CODE_LENGTH]
        return "".join(_CODE_ALPHABET[byte % len(_CODE_ALPHABET)] for byte in digest)


class TooFew(NamedTuple):
    """Fewer puzzles fit the criteria than were asked for."""

    available: int


def compose(criteria: Criteria, count: int, rng: random.Random) -> Worksheet | TooFew:
    puzzles = list(islice(deal(criteria, rng), count))
    if len(puzzles) < count:
        return TooFew(len(puzzles))
    exercises = [_exercise(puzzle, criteria) for puzzle in puzzles]
    exercises.sort(key=lambda exercise: (exercise.level.rank, exercise.score))
    return Worksheet(criteria, tuple(exercises), _example(criteria, set(puzzles), rng))


def deal(criteria: Criteria, rng: random.Random) -> Iterator[Puzzle]:
    """Every puzzle that fits, once, in the order that real dice might first show them."""
    hands = ways_to_roll()
    # A weighted shuffle: each puzzle waits a random time, shorter the more ways it can be rolled.
    waits = sorted(
        (rng.expovariate(ways), hand, target) for hand, ways in hands.items() for target in TARGETS
    )
    return (Puzzle(hand, target) for _, hand, target in waits if _fits(hand, target, criteria))


def _fits(hand: tuple[int, ...], target: int, criteria: Criteria) -> bool:
    rules = Rules(fractions=criteria.fractions)
    level = look_up(hand, target, rules).level
    if level is None or criteria.level not in (None, level) or target > criteria.max_target:
        return False
    if criteria.needs_fractions and can_solve(hand, target, Rules(), criteria.operators):
        return False
    return can_solve(hand, target, rules, criteria.operators)


def _exercise(puzzle: Puzzle, criteria: Criteria) -> Exercise:
    rules = Rules(fractions=criteria.fractions)
    solutions, level = look_up(puzzle.dice, puzzle.target, rules)
    assert level is not None  # Only puzzles that can be solved are dealt.
    if criteria.restricted:
        easiest = solutions_with(puzzle, rules, criteria.operators)[0].expression
        return Exercise(puzzle, level, solutions, easiest, awkwardness(signed_form(easiest)[1]))
    easiest = solve(puzzle, rules)[0].expression
    return Exercise(puzzle, level, solutions, easiest, difficulty(puzzle, rules).score)


def other_answers(exercise: Exercise, criteria: Criteria) -> list[Expression]:
    """Its solutions in the sheet's signs, easiest first, without its own answer."""
    rules = Rules(fractions=criteria.fractions)
    _, *others = solutions_with(exercise.puzzle, rules, criteria.operators)
    return [solution.expression for solution in others]


def _example(criteria: Criteria, taken: set[Puzzle], rng: random.Random) -> Exercise | None:
    """A clear example of the same kind as the sheet's puzzles, which gives none of them away."""

    def spare(kind: Criteria) -> Iterator[Exercise]:
        return (_exercise(puzzle, kind) for puzzle in deal(kind, rng) if puzzle not in taken)

    # If the sheet has used up its kind, the example keeps only to the rules.
    others = spare(Criteria(operators=criteria.operators, fractions=criteria.fractions))
    if criteria.needs_fractions:
        others = (each for exercise in others for each in _with_a_fraction(exercise))
    for candidates in (spare(replace(criteria, level=None)), others):
        if examples := list(islice(candidates, _EXAMPLES_COMPARED)):
            return min(examples, key=_obscurity)
    return None


def _with_a_fraction(exercise: Exercise) -> Iterator[Exercise]:
    for solution in solve(exercise.puzzle, Rules(fractions=True)):
        if any(step.result.denominator != 1 for step in solution.steps):
            yield replace(exercise, answer=solution.expression)


def _obscurity(example: Exercise) -> tuple[int, int, float]:
    """Lowest for an example that shows several operators, and where every number comes from."""
    working = example.working
    # A result that equals a die, or another result, looks like a number that was used twice.
    new_numbers = {line.result for line in working} - {0, *example.puzzle.dice}
    operators = {line.operator for line in working}
    return -len(new_numbers), -min(len(operators), _ENOUGH_OPERATORS), example.score


def _working(expression: Expression) -> list[Line]:
    if not isinstance(expression, Step):
        return []
    left, operator, right = expression
    last = Line(value(left), operator, value(right), value(expression))
    return [*_working(left), *_working(right), last]
