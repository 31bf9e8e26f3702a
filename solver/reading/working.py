"""Following a player's working, step by step, back to one expression in the dice.

Working can be ambiguous: in `2+2=4*1`, `4*1` may carry on with the die 1 or only restate the 4.
All the readings are followed together, and the one with the fewest mistakes is kept.

Each reading has a *pool* of numbers that may still be used, at first the dice. A step takes its
numbers out of the pool and puts its result in, with the expression that made it. The working is
finished when one result holds every die.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from solver.expression import Expression, Negation, Number, Step, numbers, value
from solver.puzzle import Puzzle
from solver.reading.parser import Part

#: A reading with a mistake can never become right. It is kept only to explain the mistake to the
#: player, so a few are enough.
_FAULTY_READINGS_KEPT = 3
#: How many sides may just restate the target before the work starts: two in `23 = 20 + 3 = ...`.
_MOST_SIDES_NAMING_TARGET = 2


class Term(NamedTuple):
    """An expression, and the value that later steps know it by: None if it divides by zero."""

    expression: Expression
    value: Number | None


class FalseStep(NamedTuple):
    step: Term
    claimed: Number | None


class Working(NamedTuple):
    """One reading of the working so far."""

    #: The dice and results still to be used, newest last.
    pool: tuple[Term, ...]
    #: The dice that are not in the latest result.
    unused: tuple[int, ...]
    #: The latest result, in terms of the dice.
    expression: Expression | None = None
    #: The latest step as it was written, with its true value.
    step: Term = Term(0, None)
    #: What each earlier step was taken to make.
    results: tuple[Number | None, ...] = ()
    #: Numbers that were written but were not in the pool: not dice, or already used up.
    extra: tuple[int, ...] = ()
    false_step: FalseStep | None = None


def follow(parts: Iterable[Part], puzzle: Puzzle) -> Working:
    """The reading of the parts that has the fewest mistakes."""
    return min(_readings(parts, puzzle, _FAULTY_READINGS_KEPT), key=_mistakes)


def follow_if_faultless(parts: Iterable[Part], puzzle: Puzzle) -> Working | None:
    """Like `follow`, but drops a reading at its first mistake, and gives None if none is left.

    That is quicker, and is enough when the player will not be told what went wrong.
    """
    return min(_readings(parts, puzzle, 0), key=_mistakes, default=None)


def _readings(parts: Iterable[Part], puzzle: Puzzle, faulty: int) -> list[Working]:
    readings = [Working(tuple([Term(die, die) for die in puzzle.dice]), puzzle.dice)]
    for part in parts:
        sides = [Term(side, _value(side)) for side in part]
        after = [new for old in readings for new in _read_part(old, sides, puzzle, faulty)]
        readings = _fittest(after, faulty)
    return readings


def _mistakes(working: Working) -> tuple[int, bool]:
    return len(working.extra) + len(working.unused), working.false_step is not None


def _read_part(
    working: Working, sides: list[Term], puzzle: Puzzle, faulty: int
) -> Iterator[Working]:
    if not working.unused:
        yield _check_afterword(working, sides)
    elif all(isinstance(side.expression, int) for side in sides):
        yield _note_numbers(working, sides, puzzle.target)
    else:
        for arranged in _arrangements(sides, puzzle.target):
            yield from _read_chain(working, arranged, puzzle, faulty)
        if all(_names_target(side, puzzle.target) for side in sides):
            yield working


def _arrangements(sides: list[Term], target: int) -> Iterator[list[Term]]:
    """The ways to reorder the sides so that the calculation comes first.

    `16 = 4*4` becomes `4*4 = 16`. Leading sides that equal the target, as in `23 = ...`, only
    announce the answer, and are dropped.
    """
    first = next(i for i, side in enumerate(sides) if not isinstance(side.expression, int))
    for index, side in enumerate(sides[: max(first + 1, _MOST_SIDES_NAMING_TARGET) + 1]):
        if isinstance(side.expression, int):
            continue
        before, after = sides[:index], sides[index + 1 :]
        if all(claim.value == target for claim in before):
            yield [side, *after]
        elif all(_is_literal(claim.expression) for claim in before):
            yield [side, *before, *after]


def _read_chain(
    working: Working, sides: list[Term], puzzle: Puzzle, faulty: int
) -> Iterator[Working]:
    """The readings of `a = b = c`, where `a` is a step and each later side follows on from it."""
    readings = list(_work(working, sides[0], puzzle))
    for index, side in enumerate(sides[1:], 1):
        yield from (_check_restated(r, sides[index:]) for r in readings if not r.unused)
        after = [new for old in readings if old.unused for new in _go_on(old, side, puzzle)]
        readings = _fittest(after, faulty)
    yield from readings


def _go_on(working: Working, side: Term, puzzle: Puzzle) -> Iterator[Working]:
    """The readings of a side that comes after an equals sign.

    After `6-2`, the side may carry on from the result (`= 4*5`), restate it (`= 4`), get it wrong
    (`= 3`), or get it wrong and carry on from there (`= 3*5`).
    """
    result = working.pool[-1].value
    is_number = isinstance(side.expression, int)
    carries_on = not is_number and _starts_with(side.expression, result)
    if carries_on:
        yield from _work(working, side, puzzle)
    if side.value == result:
        yield working
    elif not carries_on:
        yield _claim(working, side.value)
        if not is_number:
            yield from _work(_claim(working, next(numbers(side.expression))), side, puzzle)


def _claim(working: Working, claimed: Number | None) -> Working:
    """Goes along with a false result, so that the dice of later steps can still be checked."""
    return _falsified(working, working.step, claimed)._replace(
        pool=(*working.pool[:-1], working.pool[-1]._replace(value=claimed)),
        results=(*working.results, claimed),
    )


def _falsified(working: Working, step: Term, claimed: Number | None) -> Working:
    return working._replace(false_step=working.false_step or FalseStep(step, claimed))


def _work(working: Working, side: Term, puzzle: Puzzle) -> Iterator[Working]:
    """The readings after taking `side` as the next step.

    There are two if the pool holds a fraction or a negative number. Then `1/2` or `-4` may name
    that earlier result (`literals`), or may be a new calculation on the dice 1, 2 or 4.
    """
    awkward = any(_needs_operator(term.value) for term in working.pool)
    for literals in (True, False) if awkward else (False,):
        pool, extra = list(working.pool), list(working.extra)
        expression = _substitute(side.expression, pool, extra, literals=literals)
        pool.append(Term(expression, side.value))
        unused = () if len(pool) == 1 and not extra else _left_out(puzzle.dice, expression)
        results = (*working.results, side.value)
        yield Working(
            tuple(pool), unused, expression, side, results, tuple(extra), working.false_step
        )


def _substitute(
    written: Expression, pool: list[Term], extra: list[int], *, literals: bool
) -> Expression:
    """`written` in terms of the dice: each number becomes the expression that made it.

    A number takes the newest term of that value out of `pool`. If there is none, it is added to
    `extra`. Both lists are changed.
    """
    if isinstance(written, int):
        if (taken := _take(pool, written)) is not None:
            return taken
        extra.append(written)
        return written
    if literals:
        written = _regroup_fraction(written, pool)
        named = _value(written) if _is_literal(written) else None
        if _needs_operator(named) and (taken := _take(pool, named)) is not None:
            return taken
    if isinstance(written, Negation):
        return Negation(_substitute(written.operand, pool, extra, literals=literals))
    left = _substitute(written.left, pool, extra, literals=literals)
    return Step(left, written.operator, _substitute(written.right, pool, extra, literals=literals))


def _take(pool: list[Term], number: Number | None) -> Expression | None:
    for index in range(len(pool) - 1, -1, -1):
        if pool[index].value == number:
            return pool.pop(index).expression
    return None


def _regroup_fraction(written: Step | Negation, pool: list[Term]) -> Step | Negation:
    """Reads `6 × 11/2` as `6 × (11/2)` when 11/2 is a result."""
    match written:
        case Step(Step(factor, "×", int(top)), "÷", int(bottom)):
            fraction = Step(top, "÷", bottom)
            named = _value(fraction)
            if _needs_operator(named) and any(term.value == named for term in pool):
                return Step(factor, "×", fraction)
    return written


def _left_out(dice: Sequence[int], expression: Expression) -> tuple[int, ...]:
    left = list(dice)
    for number in numbers(expression):
        if number in left:
            left.remove(number)
    return tuple(left)


def _note_numbers(working: Working, sides: list[Term], target: int) -> Working:
    """Reads a part with only bare numbers. Any but the target or an earlier result is `extra`."""
    known = (target, *working.results)
    strays = [n for side in sides for n in numbers(side.expression) if n not in known]
    return working._replace(extra=(*working.extra, *strays))


def _check_restated(working: Working, sides: list[Term]) -> Working:
    """Checks the sides that follow a finished answer, as in `... = 16+7 = 23`.

    Each must equal the answer, unless the next side restates it or carries on from it.
    """
    made = working.step.value
    for side, following in zip(sides, [*sides[1:], None], strict=True):
        if side.value != made and not (following and _follows(following, side)):
            return _falsified(working, working.step, side.value)
    return working


def _check_afterword(working: Working, sides: list[Term]) -> Working:
    """A part after the finished answer uses no dice, but what it says must be true."""
    if len(sides) == 1 and _is_literal(sides[0].expression):
        return _check_restated(working, sides)
    for side, following in pairwise(sides):
        if not _follows(following, side):
            return _falsified(working, side, following.value)
    return working


def _fittest(readings: list[Working], faulty: int) -> list[Working]:
    """Thins out the readings, which would otherwise multiply at every step.

    Faultless readings with the same values left in the pool can go on in the same ways, so one of
    them is enough. Of those with mistakes, the best `faulty` are kept.
    """
    if faulty and len(readings) == 1:
        return readings
    faultless: dict[tuple[Number | None, ...], Working] = {}
    others = []
    for reading in readings:
        if reading.extra or reading.false_step:
            others.append(reading)
        else:
            faultless.setdefault(tuple(term.value for term in reading.pool), reading)
    others.sort(key=lambda reading: (len(reading.extra), len(reading.pool)))
    return [*faultless.values(), *others[:faulty]]


def _follows(side: Term, previous: Term) -> bool:
    return side.value == previous.value or _starts_with(side.expression, previous.value)


def _starts_with(expression: Expression, number: Number | None) -> bool:
    while not (_is_literal(expression) and _value(expression) == number):
        if not isinstance(expression, Step):
            return False
        expression = expression.left
    return True


def _names_target(side: Term, target: int) -> bool:
    """Whether the side is the target itself, or the sum of the two black dice: `23` or `20+3`."""
    units = target % 10
    tens = target - units
    return side.expression in (target, Step(tens, "+", units), Step(units, "+", tens))


def _is_literal(expression: Expression) -> bool:
    """Whether this is just how a number is written: `4`, `-4`, `1/2`, `-1/2`."""
    match expression:
        case int() | Negation(int()) | Step(int() | Negation(int()), "÷", int()):
            return True
    return False


def _needs_operator(number: Number | None) -> bool:
    """Whether it takes a minus or a slash to write the number."""
    return number is not None and (number < 0 or number.denominator != 1)


def _value(expression: Expression) -> Number | None:
    try:
        return value(expression)
    except ZeroDivisionError:
        return None
