"""The judge: whether a message answers a puzzle, and if it is wrong, why.

How a message is read
---------------------
People type an answer with words around it, in steps, by dictation, or among other tries. The judge
must do as a fair referee would: let a right answer win however it is written, tell a real try what
is wrong, and leave chat alone.

The message goes once through the stages in `solver/reading`. Each takes what the stage before gave.
Only this file calls a stage, so no stage can hand the message back. Here is what each makes of
"**Try 2:** add ４ and 6, times six - easy", when the task is to make 60 from 4, 6 and 6:

    1  characters  text with one spelling for each       try 2: add 4 and 6, times six - easy
                   symbol, and no formatting
    2  lexer       tokens, with each sign between        try  2  :  4  +  6  ,  ×  6  -  easy
                   its numbers
    3  talk        the same tokens, with those that      (try) (2)  :  4  +  6  ,  ×  6  -  (easy)
                   are only talk marked
    4  lines       lines of working, each a row of       [4 + 6] [× 6]
                   sides, without the punctuation
    5  parser      a tree and a value for each side      [4 + 6 is 10] [last result × 6 is 60]
    6  working     chains of steps, true or false        4 + 6 = 10, then 10 × 6 = 60
    7  matching    each right reading, in terms of       (4 + 6) × 6
                   the dice
    8  mistakes    if there was none: the try to find fault with, unless the message was chat

`syntax` has the tokens, lines and trees that they share, and `vocabulary` each language's words.
`screening` is a shortcut that turns most chat away before stage 1.

Two kinds of doubt
------------------
Most doubts can be decided by looking at the neighbours: whether "times" is a sign, or whether the
dash before "easy" subtracts. Stages 1 to 4 decide those with rules of thumb. Each keeps to one
principle: talk may be dropped, but a number is never cut off to make an answer right. Each also has
a case in tests/cases/answers.jsonl whose verdict depends on it, and a new one needs its own.

Other doubts can only be decided by the arithmetic. The slash of "4+6=10 / 10x6=60" may divide or
may separate two steps. A stage cannot ask a later one, so it passes on every `Variant`, the usual
one first, and each goes through the remaining stages in turn. The judge stops at the first that is
right, so a plain right answer never pays for the others. In the same way a 4 may be a die or the
result of `2+2`, and stage 7 tries both.

Why being right and being wrong are separate stages
---------------------------------------------------
A player wins if any reading is right, so stage 7 searches through them all. A player who is wrong
needs one explanation, of what they most likely meant, so stage 8 follows the steps just once. It
never declares a winner, which means that a poor guess there cannot give or take a point.

The rules on negative and fractional steps are checked last, here, on the expression that was read.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from enum import StrEnum

from solver.expression import Expression, Negation, Number, Step, apply, show
from solver.keys.canonical import core_key
from solver.puzzle import DEFAULT_RULES, Puzzle, Rules, require_puzzle
from solver.reading.characters import clean, unfolded_position
from solver.reading.lexer import tokenise
from solver.reading.lines import split_lines
from solver.reading.matching import Reading, find_readings
from solver.reading.mistakes import Try, find_attempts
from solver.reading.parser import Fault, Unreadable, parse
from solver.reading.screening import has_too_few_dice
from solver.reading.syntax import as_expression, has_words, left_to_right
from solver.reading.talk import mark_talk
from solver.reading.working import link_steps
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


@dataclass(frozen=True, repr=False)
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
    reused: tuple[Number, ...] = ()
    #: Numbers that are neither a die nor the result of an earlier step.
    invented: tuple[Number, ...] = ()
    #: What could not be read, its index in the text, and the text around it.
    fault: Fault | None = None
    position: int | None = None
    excerpt: str | None = None
    #: For a correct answer: the key of each right way to read its steps, starting with `key`.
    keys: tuple[str, ...] = ()
    #: The results of steps that were never joined into one.
    left_over: tuple[Number, ...] = ()
    #: Those of the `invented` numbers that are unused dice written side by side, such as 56.
    joined: tuple[Number, ...] = ()
    #: For a wrong value: whether it would be right if × and ÷ did not come before + and −.
    left_to_right: bool = False

    def __repr__(self) -> str:
        """The kind, the puzzle, and just the fields that say something."""
        said = [str(self.kind), str(self.puzzle)]
        for field in fields(self)[2:]:
            value = getattr(self, field.name)
            is_implied = field.name == "keys" and len(value) == 1
            if value != field.default and value != DEFAULT_RULES and not is_implied:
                if isinstance(value, Step | Negation):
                    value = show(value)
                text = repr(str(value)) if isinstance(value, str) else value
                said.append(f"{field.name}={text}")
        return f"<Verdict {', '.join(said)}>"

    @property
    def correct(self) -> bool:
        return self.kind is Kind.CORRECT

    @property
    def solution(self) -> Solution | None:
        """The entry of `solve` that a correct answer matches. Asking for it solves the puzzle."""
        if self.key is None:
            return None
        return next(found for found in solve(self.puzzle, self.rules) if found.key == self.key)


def judge(
    text: str, puzzle: Puzzle, rules: Rules = DEFAULT_RULES, *, direct: bool = False
) -> Verdict:
    """Judges any text at all, without raising and without solving the puzzle.

    The text is read as chat, where much arithmetic is only talk. With `direct` it is known to be
    meant as an answer, so any arithmetic in it is told its fault.

    >>> judge("got it: 4(6-2)+2+5!", Puzzle((2, 2, 4, 5, 6), 23)).correct
    True
    >>> judge("4*6", Puzzle((2, 2, 4, 5, 6), 23), direct=True)
    <Verdict wrong_dice, 2 2 4 5 6 → 23, expression='4 × 6', unused=(2, 2, 5)>
    """
    if not isinstance(text, str):
        raise TypeError(f"the first argument must be the answer's text, not {type(text).__name__}")
    require_puzzle(puzzle, rules)
    if len(text) > MAX_LENGTH:
        return Verdict(Kind.TOO_LONG, puzzle, rules)
    if not direct and has_too_few_dice(text, puzzle):
        return Verdict(Kind.NOT_AN_ANSWER, puzzle, rules)
    tokens = mark_talk(tokenise(clean(text), puzzle), puzzle)
    has_talk = has_words(tokens)
    workings = []
    breaks_a_rule = None
    for layout in split_lines(tokens, puzzle):
        for parsed in parse(layout):
            working = link_steps(parsed, puzzle)
            readings = find_readings(working, puzzle, has_talk=has_talk)
            verdict = _judge_readings(readings, puzzle, rules)
            if verdict and verdict.correct:
                return verdict
            breaks_a_rule = breaks_a_rule or verdict
            workings.append(working)
    if breaks_a_rule:
        return breaks_a_rule
    for attempt in find_attempts(workings, puzzle, has_talk=has_talk, direct=direct):
        if not (verdict := _judge_try(attempt, text, rules)).correct:
            return verdict
    return Verdict(Kind.NOT_AN_ANSWER, puzzle, rules)


def _judge_readings(found: list[Reading], puzzle: Puzzle, rules: Rules) -> Verdict | None:
    """The verdict on the first reading that keeps the rules, or failing that, on the first."""
    verdicts = {
        reading: _judge_expression(reading.expression, puzzle, rules)
        for reading in dict.fromkeys(found)
    }
    right = [reading for reading, verdict in verdicts.items() if verdict.correct]
    if not right:
        return next(iter(verdicts.values()), None)
    # Another right try in the message is another solution, so its keys are left out.
    same_try = dict.fromkeys(each.expression for each in right if each.chains == right[0].chains)
    keys = tuple(dict.fromkeys(map(core_key, same_try)))
    expression = right[0].expression
    return Verdict(Kind.CORRECT, puzzle, rules, expression, keys[0], value=puzzle.target, keys=keys)


def _judge_expression(expression: Expression, puzzle: Puzzle, rules: Rules) -> Verdict:
    """The verdict, still without its keys, on an expression that has the right dice."""
    steps: list[tuple[Expression, Number]] = []
    made = _evaluate(expression, steps)
    if made != puzzle.target:
        return Verdict(Kind.WRONG_VALUE, puzzle, rules, expression, value=made)
    for kind, step, result in _broken_rules(steps, rules):
        return Verdict(kind, puzzle, rules, expression, step=step, value=result)
    return Verdict(Kind.CORRECT, puzzle, rules, expression, value=made)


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


def _judge_try(attempt: Try, text: str, rules: Rules) -> Verdict:
    puzzle = attempt.puzzle
    if attempt.error:
        return _unreadable(attempt.error, text, puzzle, rules)
    if attempt.extra or not attempt.is_finished:
        return _wrong_dice(attempt, rules)
    expression = attempt.results[0].expression
    try:
        verdict = _judge_expression(expression, puzzle, rules)
        # Working may also divide by zero in something that is not part of the final expression.
        for side in (side for chain in attempt.chains for side in chain.sides):
            if side.value is None:
                _evaluate(as_expression(side), [])
    except _DividesByZero as error:
        return Verdict(Kind.DIVISION_BY_ZERO, puzzle, rules, expression, step=error.step)
    misses = verdict.kind is Kind.WRONG_VALUE
    if attempt.false_step:
        false, claimed = attempt.false_step
        step = as_expression(false.tree)
        # If the false step is the whole answer and misses the target, the plainer verdict below
        # ("makes 22, not 23") says all that is needed.
        if not misses or step != expression:
            verdict = Verdict(Kind.WRONG_VALUE, puzzle, rules, expression, step=step)
            in_order = left_to_right(false.tree) == claimed
            return replace(verdict, value=false.tree.value, claimed=claimed, left_to_right=in_order)
    if misses and left_to_right(attempt.steps[-1].tree) == puzzle.target:
        return replace(verdict, left_to_right=True)
    return verdict


def _wrong_dice(attempt: Try, rules: Rules) -> Verdict:
    extra = sorted(set(attempt.extra))
    available = {*attempt.puzzle.dice, *(step.result for step in attempt.steps[:-1])}
    invented = tuple(number for number in extra if number not in available)
    results = tuple(result.value for result in attempt.results if result.value is not None)
    return Verdict(
        Kind.WRONG_DICE,
        attempt.puzzle,
        rules,
        attempt.results[-1].expression if attempt.results else None,
        unused=tuple(attempt.unused),
        reused=tuple(number for number in extra if number in available),
        invented=invented,
        left_over=results if len(attempt.results) > 1 else (),
        joined=tuple(number for number in invented if number in attempt.joined),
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
