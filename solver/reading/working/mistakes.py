"""Following working that is not right, to say what is wrong and whether it was a try at all.

The steps are taken in order. There is a *pool* of what may still be used, at first the dice. A step
takes its numbers out of the pool, the newest first, and puts its result in.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from solver.expression import Expression, Negation, Number, Step
from solver.puzzle import Puzzle
from solver.reading.parser import (
    Minus,
    Operand,
    Unreadable,
    Written,
    as_expression,
    may_name_result,
    operands,
)
from solver.reading.tokens import Is, holds_every_die
from solver.reading.working.steps import Calculation, Chain, Working, names_target

#: How many dice make an attempt of arithmetic that has no words around it.
DICE_IN_AN_ATTEMPT = 3
#: How many are enough if it makes or claims the target.
DICE_IN_A_CLAIM = 2
_JOINS_A_SCORE = ("-", "ー", "/", ":")


class Result(NamedTuple):
    value: Number | None
    expression: Expression


@dataclass(slots=True)
class Try:
    """One go at the puzzle, which is usually all the working in a message."""

    puzzle: Puzzle
    #: The pool: dice that no step has used, and results that no step has used.
    unused: list[int]
    results: list[Result] = field(default_factory=list)
    chains: list[Chain] = field(default_factory=list)
    #: The steps that have been followed.
    steps: list[Calculation] = field(default_factory=list)
    #: Numbers that were not in the pool.
    extra: list[Number] = field(default_factory=list)
    #: The first false step, and what it was said to make.
    false_step: tuple[Calculation, Number | None] | None = None

    @property
    def is_finished(self) -> bool:
        return not self.unused and len(self.results) == 1

    @property
    def error(self) -> Unreadable | None:
        return next((chain.error for chain in self.chains if chain.error), None)


def tries(working: Working, puzzle: Puzzle, *, as_one: bool = False) -> list[Try]:
    """The tries in the working, in order. There is always one, though it may be empty.

    With `as_one`, all the working is followed as a single try.
    """
    found = [Try(puzzle, list(puzzle.dice), extra=list(working.strays))]
    waiting = list(working.chains)
    while waiting:
        current, chain = found[-1], waiting.pop(0)
        if current.chains and not as_one and _starts_afresh(current, chain):
            current = Try(puzzle, list(puzzle.dice))
            found.append(current)
        _follow(current, chain, waiting)
    return found


def _starts_afresh(current: Try, chain: Chain) -> bool:
    if _goes_on_from(current, chain):
        return False
    return current.is_finished or holds_every_die(chain.line.sides[0].tokens, current.puzzle.dice)


def _goes_on_from(current: Try, chain: Chain) -> bool:
    return bool(current.results) and chain.starts_from(current.results[-1].value, current.puzzle)


def _follow(current: Try, chain: Chain, waiting: list[Chain]) -> None:
    """Takes the chain's steps, after any of the `waiting` chains that make a number it needs."""
    current.chains.append(chain)
    # After a finished answer, a chain that does not build on it is only checked for false steps.
    is_afterword = current.is_finished and not _goes_on_from(current, chain)
    for index, step in enumerate(chain.steps):
        if is_afterword:
            pass
        elif index and current.is_finished and not step.unwritten:
            _check_restatement(current, chain.steps[index - 1], step)
        elif _is_worked(current, chain, index):
            _follow_sources(current, step, waiting)
            expression = _substitute(current, step.written, whole=True)
            current.results.append(Result(step.result, expression))
            current.steps.append(step)
        elif index and step.is_false and current.results:
            # It only restated the result, but falsely. Later steps will use the false number.
            current.results[-1] = current.results[-1]._replace(value=step.result)
        if step.is_false and not current.false_step:
            current.false_step = step, step.result


def _check_restatement(current: Try, before: Calculation, step: Calculation) -> None:
    """Once every die is used, `… = 47-3` does not carry on from 47. It claims that … makes 44."""
    is_first_mistake = not current.false_step or current.false_step[0] is before
    if step.stage != before.stage and is_first_mistake:
        current.false_step = before, step.written.value


def _is_worked(current: Try, chain: Chain, index: int) -> bool:
    """Whether the step uses numbers up, rather than only saying something another way."""
    step = chain.steps[index]
    if _fits(current, step):
        return True
    # Of two ways to write one result, such as `16+7 = 4*4+7`, one is enough.
    if index and chain.steps[index - 1].stage == step.stage:
        return chain.steps[index - 1] not in current.steps[-1:]
    if any(later.stage == step.stage for later in chain.steps[index + 1 : index + 2]):
        return False
    # A "20+3" before any working only names the target.
    is_black_dice = names_target(step.written, current.puzzle.target) and len(chain.steps) == 1
    return not is_black_dice or bool(current.steps)


def _pool(current: Try) -> list[Number | None]:
    return [*current.unused, *(result.value for result in current.results)]


def _fits(current: Try, step: Calculation) -> bool:
    pool = _pool(current)
    for number in operands(step.written):
        if number.value not in pool:
            return False
        pool.remove(number.value)
    return True


def _follow_sources(current: Try, step: Calculation, waiting: list[Chain]) -> None:
    """Steps may come in any order, so a number that is not in the pool may be made further on."""
    pool = _pool(current)
    for number in operands(step.written):
        if number.value in pool:
            pool.remove(number.value)
            continue
        for index, chain in enumerate(waiting):
            if chain.steps and chain.steps[-1].result == number.value:
                if len(current.chains) < len(current.puzzle.dice):
                    _follow(current, waiting.pop(index), waiting)
                break


def _substitute(current: Try, written: Written, *, whole: bool = False) -> Expression:
    """`written` in terms of the dice. Its numbers leave the pool, or else are noted as extra.

    A `1/2` inside a step may name a result, but one that is the `whole` step divides.
    """
    if isinstance(written, Operand) or (may_name_result(written) and not whole):
        for index in reversed(range(len(current.results))):
            if current.results[index].value == written.value:
                return current.results.pop(index).expression
    if isinstance(written, Operand):
        number = written.value
        if isinstance(number, int) and number in current.unused:
            current.unused.remove(number)
        else:
            current.extra.append(number or 0)
        return as_expression(written)
    if isinstance(written, Minus):
        return Negation(_substitute(current, written.operand))
    left = _substitute(current, written.left)
    return Step(left, written.operator, _substitute(current, written.right))


def has_arithmetic(current: Try) -> bool:
    """Whether anything is worked out, or was meant to be."""
    for chain in current.chains:
        kinds = {token.kind for token in chain.line.tokens}
        has_sign = kinds & {Is.SIGN, Is.PREFIX, Is.SUFFIX, Is.OPEN}
        if chain.steps or (has_sign and kinds & {Is.NUMBER, Is.DECIMAL}):
            return True
    return False


def is_attempt(current: Try, *, has_words: bool) -> bool:
    """Whether a try in chat deserves a verdict though it is wrong."""
    puzzle = current.puzzle
    tokens = [token for chain in current.chains for token in chain.line.tokens]
    is_worked = any(chain.steps for chain in current.chains)
    if not is_worked and not any(each.kind is Is.SIGN or each.symbol == "^" for each in tokens):
        return False
    unused, extra = _dice_written(current) if current.error else (current.unused, current.extra)
    if not unused and not extra:
        return True
    if has_words:
        return False
    dice = len(puzzle.dice) - len(unused) + sum(number in puzzle.dice for number in extra)
    if dice >= DICE_IN_A_CLAIM and any(chain.claims(puzzle.target) for chain in current.chains):
        return True
    is_score = all(len(chain.line.sides) == 1 for chain in current.chains) and all(
        each.kind in (Is.NUMBER, Is.DECIMAL) or each.text in _JOINS_A_SCORE for each in tokens
    )
    if unused and (is_score or _is_only_unfinished(current)):
        return False
    return dice >= min(DICE_IN_AN_ATTEMPT, len(puzzle.dice))


def _is_only_unfinished(current: Try) -> bool:
    sides = [side for chain in current.chains for side in chain.sides]
    is_true = not (current.error or current.extra or current.false_step)
    return is_true and len(sides) > 1 and all(side.value is not None for side in sides)


def _dice_written(current: Try) -> tuple[list[Number], list[Number]]:
    """The unused dice and the extra numbers of working that cannot be followed, by counting."""
    written: Counter[Number] = Counter()
    stated: Counter[Number] = Counter()
    for chain in current.chains:
        for side in chain.line.sides:
            numbers = [each.value for each in side.tokens if each.kind in (Is.NUMBER, Is.DECIMAL)]
            (stated if len(side.tokens) == 1 else written).update(numbers)
    dice: Counter[Number] = Counter(current.puzzle.dice)
    extra = written - dice - stated
    del extra[current.puzzle.target]
    return [*(dice - written).elements()], [*extra.elements()]
