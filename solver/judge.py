"""The judge: whether a message answers a puzzle, and if it is wrong, why."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain

from solver.canonical import core_key
from solver.expression import Expression, Negation, Number, Step, apply, value
from solver.puzzle import DEFAULT_RULES, Puzzle, Rules
from solver.reading import message
from solver.reading.characters import unfolded_position
from solver.reading.parser import Fault, Part, Unreadable, read
from solver.reading.working import Working, follow, follow_if_faultless
from solver.solution import Solution, solve

#: The most characters that an answer may have.
MAX_LENGTH = 300

_EXCERPT_LENGTH = 24


class Kind(StrEnum):
    """The kinds of verdict. The first that applies is given."""

    TOO_LONG = "too_long"
    NOT_AN_ANSWER = "not_an_answer"
    UNREADABLE = "unreadable"
    WRONG_DICE = "wrong_dice"
    DIVISION_BY_ZERO = "division_by_zero"
    WRONG_VALUE = "wrong_value"
    NEGATIVE_STEP = "negative_step"
    FRACTION_STEP = "fraction_step"
    CORRECT = "correct"


@dataclass(frozen=True)
class Verdict:
    """What the judge found. Fields that do not concern its `kind` are None or empty."""

    kind: Kind
    puzzle: Puzzle
    rules: Rules
    #: The answer as it was read, in terms of the dice, with any steps put together.
    expression: Expression | None = None
    #: For a correct answer: the same for all answers that are the same solution.
    key: str | None = None
    #: The step that is false, divides by zero or breaks a rule.
    step: Expression | None = None
    #: What `step` makes or, if there is no `step`, what `expression` makes.
    value: Number | None = None
    #: What a false `step` was said to make.
    claimed: Number | None = None
    #: Dice that were left out.
    unused: tuple[int, ...] = ()
    #: Dice, or results of earlier steps, that were used too often.
    reused: tuple[int, ...] = ()
    #: Numbers that are neither a die nor the result of an earlier step.
    invented: tuple[int, ...] = ()
    #: What could not be read, its index in the text, and the text around it.
    fault: Fault | None = None
    position: int | None = None
    excerpt: str | None = None

    @property
    def solution(self) -> Solution | None:
        """The entry of `solve` that a correct answer matches. Asking for it solves the puzzle."""
        if self.key is None:
            return None
        return next(found for found in solve(self.puzzle, self.rules) if found.key == self.key)


def judge(text: str, puzzle: Puzzle, rules: Rules = DEFAULT_RULES) -> Verdict:
    """Judges any text at all, without raising and without solving the puzzle.

    >>> judge("got it: 4(6-2)+2+5!", Puzzle((2, 2, 4, 5, 6), 23)).kind
    <Kind.CORRECT: 'correct'>
    """
    if len(text) > MAX_LENGTH:
        return Verdict(Kind.TOO_LONG, puzzle, rules)
    if message.has_too_few_dice(text, puzzle):
        return Verdict(Kind.NOT_AN_ANSWER, puzzle, rules)
    readings = message.readings(text, puzzle)
    # Only the most obvious reading can be called wrong. The other readings, and arithmetic in the
    # middle of chat, count if they are right and are otherwise ignored.
    obvious = next(readings)
    if message.is_attempt(obvious, puzzle):
        verdict = _judge_attempt(obvious, text, puzzle, rules)
        if verdict.kind is Kind.CORRECT:
            return verdict
    else:
        verdict = Verdict(Kind.NOT_AN_ANSWER, puzzle, rules)
        readings = chain([obvious], readings)
    return _first_right(message.candidates(readings, puzzle), puzzle, rules) or verdict


def _judge_attempt(masked: str, text: str, puzzle: Puzzle, rules: Rules) -> Verdict:
    try:
        parts = read(masked)
    except Unreadable as error:
        return _unreadable(error, text, puzzle, rules)
    return _judge_working(follow(parts, puzzle), parts, puzzle, rules)


def _first_right(candidates: Iterator[str], puzzle: Puzzle, rules: Rules) -> Verdict | None:
    for candidate in candidates:
        try:
            parts = read(candidate)
        except Unreadable:
            continue
        if working := follow_if_faultless(parts, puzzle):
            verdict = _judge_working(working, parts, puzzle, rules)
            if verdict.kind is Kind.CORRECT:
                return verdict
    return None


def _unreadable(error: Unreadable, text: str, puzzle: Puzzle, rules: Rules) -> Verdict:
    start = unfolded_position(text, error.start)
    end = unfolded_position(text, min(error.end, error.start + _EXCERPT_LENGTH) - 1) + 1
    if error.fault is Fault.UNCLOSED_BRACKET:
        excerpt = text[start : end + _EXCERPT_LENGTH]
    else:
        excerpt = text[max(0, start - _EXCERPT_LENGTH) : end]
    return Verdict(
        Kind.UNREADABLE,
        puzzle,
        rules,
        fault=error.fault,
        position=start,
        excerpt=excerpt.strip(" "),
    )


def _judge_working(working: Working, parts: list[Part], puzzle: Puzzle, rules: Rules) -> Verdict:
    expression = working.expression
    if expression is None or working.unused or working.extra:
        return _wrong_dice(working, puzzle, rules)
    steps: list[tuple[Expression, Number]] = []
    try:
        made = _evaluate(expression, steps)
        # Working may also divide by zero in something that is not part of the final expression.
        if working.false_step or len(parts) > 1:
            for side in chain.from_iterable(parts):
                _evaluate(side, [])
    except _DividesByZero as error:
        return Verdict(Kind.DIVISION_BY_ZERO, puzzle, rules, expression, step=error.step)
    if false := working.false_step:
        step = false.step.expression
        # If the false step is the whole answer and misses the target, the plainer verdict below
        # ("makes 22, not 23") says all that is needed.
        if made == puzzle.target or step != expression:
            return Verdict(
                Kind.WRONG_VALUE, puzzle, rules, expression, None, step, value(step), false.claimed
            )
    if made != puzzle.target:
        return Verdict(Kind.WRONG_VALUE, puzzle, rules, expression, value=made)
    for kind, step, result in _broken_rules(steps, rules):
        return Verdict(kind, puzzle, rules, expression, step=step, value=result)
    return Verdict(Kind.CORRECT, puzzle, rules, expression, core_key(expression), value=made)


def _wrong_dice(working: Working, puzzle: Puzzle, rules: Rules) -> Verdict:
    extra = sorted(set(working.extra))
    available = (*puzzle.dice, *working.results[:-1])
    return Verdict(
        Kind.WRONG_DICE,
        puzzle,
        rules,
        working.expression,
        unused=working.unused,
        reused=tuple(number for number in extra if number in available),
        invented=tuple(number for number in extra if number not in available),
    )


def _broken_rules(
    steps: list[tuple[Expression, Number]], rules: Rules
) -> Iterator[tuple[Kind, Expression, Number]]:
    if not rules.negatives:
        yield from ((Kind.NEGATIVE_STEP, step, made) for step, made in steps if made < 0)
    if not rules.fractions:
        yield from ((Kind.FRACTION_STEP, step, n) for step, n in steps if n.denominator != 1)


class _DividesByZero(Exception):
    def __init__(self, step: Step) -> None:
        self.step = step


def _evaluate(expression: Expression, steps: list[tuple[Expression, Number]]) -> Number:
    """The value of the expression. Adds each of its steps to `steps`, in the order worked."""
    if isinstance(expression, int):
        return expression
    if isinstance(expression, Negation):
        made = -_evaluate(expression.operand, steps)
    else:
        left, right = _evaluate(expression.left, steps), _evaluate(expression.right, steps)
        if right == 0 and expression.operator == "÷":
            raise _DividesByZero(expression)
        made = apply(left, expression.operator, right)
    steps.append((expression, made))
    return made
