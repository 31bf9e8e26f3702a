"""From lines to steps: what each side works out, what it is said to make, and whether that is true.

Children chain their working, so what follows an equals sign is one of three things. After `6-2`,
`= 4` *restates* the result, `= 4*5` *carries on* from it, and `= 3` makes it a false step.
"""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise
from typing import TypeAlias

from solver.expression import Number
from solver.puzzle import Puzzle
from solver.reading.parser import (
    Fault,
    Operand,
    Operation,
    Source,
    Unreadable,
    Written,
    is_number,
    may_name_result,
    operands,
    parse,
)
from solver.reading.tokens import DOUBTFUL_BREAK, Is, Token, has_words
from solver.reading.working.lines import Line


@dataclass(slots=True)
class Calculation:
    """One step of working."""

    written: Written
    tokens: list[Token]
    #: The last result, if the step begins with a sign and so does not write its first number.
    unwritten: Operand | None = None
    #: The value that later steps know it by. If the step is false, that is what was claimed.
    result: Number | None = None
    #: Its place in its chain. Steps that are two ways to write one result share a stage.
    stage: int = 0

    @property
    def is_false(self) -> bool:
        return self.result != self.written.value

    def left_to_right(self) -> Number | None:
        """What it would make if × and ÷ did not come first."""
        return parse(self.tokens, self.unwritten, left_to_right=True).value


@dataclass(slots=True)
class Chain:
    """The steps of one line, or why they cannot be read."""

    line: Line
    steps: list[Calculation] = field(default_factory=list)
    #: Every side, including those that only state or restate a result.
    sides: list[Written] = field(default_factory=list)
    error: Unreadable | None = None

    @property
    def is_true(self) -> bool:
        return self.error is None and not any(step.is_false for step in self.steps)

    def starts_from(self, result: Number | None, puzzle: Puzzle) -> bool:
        """Whether its first step uses that result, and the number cannot be a die instead."""
        numbers = operands(self.steps[0].written) if self.steps else []
        return result not in puzzle.dice and any(number.value == result for number in numbers)

    def claims(self, number: int) -> bool:
        """Whether it makes the number, or says that it does."""
        if self.error:
            sides = [side.tokens for side in self.line.sides]
            return any(len(tokens) == 1 and tokens[0].value == number for tokens in sides)
        return any(side.value == number for side in self.sides)


@dataclass(slots=True)
class Working:
    """All the arithmetic of a message."""

    chains: list[Chain]
    #: Numbers that stand alone before it, and are neither talk nor a result.
    strays: list[int]
    #: Whether `6 ÷ 1/2` was read as dividing by the result `1/2`.
    names_fractions: bool

    @property
    def is_true(self) -> bool:
        return all(chain.is_true for chain in self.chains)


#: A chain whose steps are not filled in yet, and its sides, each taken as a calculation.
_Parsed: TypeAlias = tuple[Chain, list[Calculation]]


def read(lines: list[Line], puzzle: Puzzle, *, name_fractions: bool = True) -> Working:
    """With `name_fractions`, `1/2` after × or ÷ is one number if an earlier step made it."""
    results: set[Number | None] = set()
    parsed = [_parse(line, results, name_fractions=name_fractions) for line in lines]
    if any(token.kind is Is.DECIMAL for line in lines for token in line.tokens):
        _check_decimals(parsed)
    worked, strays = _place_lone_numbers(parsed, results, puzzle.target)
    chains: list[Chain] = []
    for chain, sides in worked:
        chain.sides = [side.written for side in sides]
        if chain.error:
            chains.append(chain)
        else:
            sides = sides if chains else _without_announcement(sides, puzzle.target)
            chains += _link(chain, sides, puzzle.target)
    names_fractions = any(
        token.kind is Is.DECIMAL and "." not in token.text
        for _, sides in parsed
        for side in sides
        for token in side.tokens
    )
    return Working(chains, strays, names_fractions)


def _parse(line: Line, results: set[Number | None], *, name_fractions: bool) -> _Parsed:
    """Also adds what the line works out to `results`."""
    sides: list[Calculation] = []
    for side in line.sides:
        tokens = _with_named_fractions(side.tokens, results) if name_fractions else side.tokens
        last = Operand(sides[-1].result, Source.LAST_RESULT) if side.carries_on else None
        try:
            written = parse(tokens, last)
        except Unreadable as error:
            return Chain(line, error=error), []
        sides.append(Calculation(written, tokens, last, written.value))
        if not is_number(written):
            results.add(written.value)
    return Chain(line), sides


def _place_lone_numbers(
    parsed: list[_Parsed], results: set[Number | None], target: int
) -> tuple[list[_Parsed], list[int]]:
    """The lines that work something out, and the stray numbers that come before them all.

    A later line of only numbers states the result of the line before it, as the 10 does in
    "4+6, 10". A number that only repeats the target or a result is passed over.
    """
    worked: list[_Parsed] = []
    strays: list[int] = []
    for chain, sides in parsed:
        if chain.error or not all(is_number(side.written) for side in sides):
            worked.append((chain, sides))
        elif _is_talk(chain.line):
            continue
        elif worked:
            _, earlier = worked[-1]
            has_result = bool(earlier) and is_number(earlier[-1].written)
            for side in sides:
                is_repeat = has_result if side.result == target else side.result in results
                if not is_repeat:
                    earlier.append(side)
        else:
            numbers = [int(each.value) for each in chain.line.tokens if each.kind is Is.NUMBER]
            strays += [number for number in numbers if number != target and number not in results]
    return worked, strays


def _with_named_fractions(tokens: list[Token], results: set[Number | None]) -> list[Token]:
    """Makes one number of the `1/2` in `6 ÷ 1/2` or `6 × 1/2`, if a step has made that."""
    named: list[Token] = []
    for bottom in tokens:
        named.append(bottom)
        if len(named) < 4 or named[-2].symbol != "/":
            continue
        sign, top = named[-4:-2]
        if sign.symbol in ("*", "×", "/", "÷") and top.kind is bottom.kind is Is.NUMBER:
            fraction = Fraction(top.value, bottom.value or 1)
            if fraction.denominator == bottom.value > 1 and fraction in results:
                named[-3:] = [replace(top, kind=Is.DECIMAL, value=fraction, end=bottom.end)]
    return named


def _check_decimals(parsed: list[_Parsed]) -> None:
    """A decimal is unreadable unless some step makes exactly that without using it."""
    made = {
        side.result
        for _, sides in parsed
        for side in sides
        if not is_number(side.written)
        and all(each.kind is not Is.DECIMAL or each.value != side.result for each in side.tokens)
    }
    for chain, _ in parsed:
        for token in chain.line.tokens:
            if token.kind is Is.DECIMAL and token.value not in made:
                if chain.error is None or token.start < chain.error.start:
                    chain.error = Unreadable(Fault.DECIMAL, token.start, token.end)
                break


def _is_talk(line: Line) -> bool:
    """Whether a number belongs to the words beside it. In "4*6,5 lol" it may be a decimal."""
    if any(token.symbol == DOUBTFUL_BREAK for token in (*line.before, *line.after)):
        return False
    return has_words(line.before) or has_words(line.after)


def names_target(written: Written, target: int) -> bool:
    """Whether it is the target itself, or the sum of the two black dice: `23` or `20+3`."""
    if not isinstance(written, Operation):
        return written.value == target
    black_dice = {Operand(target % 10), Operand(target - target % 10)}
    return written.operator == "+" and {written.left, written.right} == black_dice


def _without_announcement(sides: list[Calculation], target: int) -> list[Calculation]:
    """Drops the `23 =` that opens a message, which speaks of the whole working."""
    while names_target(sides[0].written, target):
        following = next((side for side in sides[1:] if not is_number(side.written)), None)
        if following is None or following.unwritten:
            break
        if _carried(following.written, target) and not is_number(sides[0].written):
            break  # In "20+3 = 23+2-2" the 20+3 is a step, from which the line carries on.
        sides = sides[1:]
    return sides


def _link(chain: Chain, sides: list[Calculation], target: int) -> list[Chain]:
    """Fills in the chain's steps. A line that works the same result out again gives two chains."""
    first = next(index for index, side in enumerate(sides) if not is_number(side.written))
    # `16 = 4*4` says the same as `4*4 = 16`.
    step, *rest = sides[first], *sides[:first], *sides[first + 1 :]
    steps = chain.steps = [step]
    for index, side in enumerate(rest):
        last = steps[-1]
        carried = None if is_number(side.written) else _carried(side.written, last.result)
        if side.unwritten:
            # `6-2, ×4`
            steps.append(replace(side, stage=last.stage + 1))
        elif side.result == last.result:
            # `2+2 = 4*1` may restate the 4 or use the die 1, and `16+7 = 4*4+7` says more.
            if carried or _says_more(side.written, last.written):
                steps.append(replace(side, stage=last.stage))
        elif carried:
            # `6-2 = 4*5`
            steps.append(replace(side, written=carried, stage=last.stage + 1))
        elif _only_states(side.written, target):
            # `6-2 = 3`. Of several false results, the first is the one to report.
            if not last.is_false:
                last.result = side.result
        elif _works_out_again(rest[index:], last.result):
            return [chain, *_link(Chain(chain.line, sides=chain.sides), rest[index:], target)]
        else:
            # A false result, from which the player has carried on: `6*2 = 13+2`.
            claimed = operands(side.written)[0].value
            written = _carried(side.written, claimed) or side.written
            last.result = claimed if claimed != last.written.value else side.result
            steps.append(replace(side, written=written, stage=last.stage + 1))
    return [chain]


def _says_more(written: Written, before: Written) -> bool:
    """Whether it has more numbers, or is the working for a fraction: `1/2 = 2/4`."""
    numbers, earlier = operands(written), operands(before)
    if may_name_result(before) and before.value and earlier[-1].value == before.value.denominator:
        return len(numbers) > 1 and numbers != earlier
    return len(numbers) > len(earlier)


def _only_states(written: Written, target: int) -> bool:
    return is_number(written) or may_name_result(written) or names_target(written, target)


def _works_out_again(sides: list[Calculation], result: Number | None) -> bool:
    """Whether the sides are a true chain that ends in the result: `… = 4*4 = 16+7 = 23`."""
    return sides[-1].result == result and all(
        after.result == before.result or _carried(after.written, before.result)
        for before, after in pairwise(sides)
    )


def _carried(written: Written, result: Number | None) -> Written | None:
    """The same arithmetic with its first number marked as the last result, if it is that."""
    if not isinstance(written, Operation):
        return None
    left = written.left
    if left.value == result and (is_number(left) or may_name_result(left)):
        return written._replace(left=Operand(result, Source.LAST_RESULT))
    carried = _carried(left, result)
    return carried and written._replace(left=carried)
