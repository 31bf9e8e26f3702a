"""From masked text (see `solver.reading.words`) to expressions.

Commas and line breaks divide the text into *parts*, and equals signs divide a part into *sides*.
"""

import re
from enum import StrEnum
from typing import TypeAlias

from solver.expression import Expression, Negation, Operator, Step
from solver.reading.markup import blank

#: The sides of one line of working: `6-2=4` has two.
Part: TypeAlias = list[Expression]


class Fault(StrEnum):
    """Why something could not be read."""

    UNCLOSED_BRACKET = "unclosed_bracket"
    UNOPENED_BRACKET = "unopened_bracket"
    MISMATCHED_BRACKET = "mismatched_bracket"
    MISSING_NUMBER = "missing_number"
    MISSING_OPERATOR = "missing_operator"
    POWER = "power"
    ROOT = "root"
    DECIMAL = "decimal"
    FLOOR_DIVISION = "floor_division"
    PERCENT = "percent"
    FACTORIAL = "factorial"
    UNKNOWN_SYMBOL = "unknown_symbol"


class Unreadable(ValueError):
    """The `fault` is in `text[start:end]`."""

    def __init__(self, fault: Fault, start: int, end: int) -> None:
        super().__init__(f"{fault} at {start}")
        self.fault, self.start, self.end = fault, start, end


_OPERATORS: dict[str, Operator] = {
    "+": "+", "-": "−", "*": "×", "×": "×", "/": "÷", "÷": "÷", ":": "÷",
}  # fmt: skip
#: Stands for a leading minus among the waiting operators, to tell it from a subtraction.
_SIGN = "sign"
_RANKS = {"+": 1, "-": 1, "*": 2, "×": 2, "/": 2, "÷": 2, ":": 2, _SIGN: 3}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
#: By a token's first character. A lone * or / is an operator, so here they mean ** and //.
_FORBIDDEN = {
    "*": Fault.POWER,
    "^": Fault.POWER,
    "²": Fault.POWER,
    "√": Fault.ROOT,
    "/": Fault.FLOOR_DIVISION,
    "%": Fault.PERCENT,
    "!": Fault.FACTORIAL,
}

# A colon usually divides, but one that ends a line introduces the working below it.
_HEADING_COLON = re.compile(r":(?= *\n\s*[\d(\[{])")
# A comma or line break in the middle of an expression, as in "4*4\n+2", does not end the part.
_BREAK_IN_EXPRESSION = re.compile(
    r"[,\n][\s,]*(?=[+*/×÷:=)\]}])|(?<=[-+*/×÷(\[{]) *\n\s*(?=[\d(\[{])"
)
# The opposite: a new part begins, though there is no comma or line break.
_UNMARKED_BREAK = re.compile(
    r"([!?.]+)(?:(?= +[\d(\[{])|(?<=\.\.)(?=[\d(\[{]))"  # the end of a sentence
    r"|= *-?\d+([ #]+)(?=\d+ *[-+*/×÷:(])"  # "6-2=4 4*4=16"
)
_PART = re.compile(r"[^,\n]+")
_LEADING_PUNCTUATION = re.compile(r"(?:[ #!?=]|\.{2,}|\.(?!\d))*")
_SIDE = re.compile(r"[^= ][^=]*")
_TOKEN = re.compile(r"[0-9]*\.[0-9]+|[0-9]+|\*\*+|//+|√+|\S")


def read(masked: str) -> list[Part]:
    """Every part of the text, in order. Raises `Unreadable`."""
    masked = _HEADING_COLON.sub(blank, masked)
    masked = _BREAK_IN_EXPRESSION.sub(blank, masked)
    masked = _UNMARKED_BREAK.sub(_mark_break, masked)
    parts = []
    for part in _PART.finditer(masked):
        leading = _LEADING_PUNCTUATION.match(masked, part.start())
        start = leading.end() if leading else part.start()
        end = part.start() + len(part[0].rstrip(" #!?.="))
        if sides := [parse(masked, *side.span()) for side in _SIDE.finditer(masked, start, end)]:
            parts.append(sides)
    return parts


def _mark_break(match: re.Match[str]) -> str:
    gap = match[1] or match[2]
    return match[0].removesuffix(gap) + "," * len(gap)


def parse(text: str, start: int, end: int) -> Expression:
    """The expression in `text[start:end]`.

    This is the shunting-yard algorithm, which keeps its own stacks, so deeply nested brackets
    cannot reach Python's recursion limit here.
    """
    operands: list[Expression] = []
    waiting: list[str] = []  # operators and open brackets
    brackets: list[re.Match[str]] = []
    after_operand = False
    for token in _TOKEN.finditer(text, start, end):
        symbol = token[0]
        if symbol in _RANKS:
            if after_operand:
                _reduce(operands, waiting, _RANKS[symbol])
                waiting.append(symbol)
                after_operand = False
            elif symbol == "-" and waiting[-1:] != [_SIGN]:
                waiting.append(_SIGN)
            elif symbol != "+" or text[start : token.start()].strip():
                raise Unreadable(Fault.MISSING_NUMBER, *token.span())
        elif symbol in _CLOSERS:
            if after_operand:
                _imply_times(operands, waiting)
            waiting.append(symbol)
            brackets.append(token)
            after_operand = False
        elif symbol in ")]}":
            _check_closing(token, brackets, after_operand=after_operand)
            _reduce(operands, waiting)
            del waiting[-1], brackets[-1]
        elif symbol.isdecimal():
            if after_operand:
                if text[start : token.start()].rstrip()[-1].isdecimal():
                    raise Unreadable(Fault.MISSING_OPERATOR, *token.span())
                _imply_times(operands, waiting)
            operands.append(int(symbol))
            after_operand = True
        else:
            raise Unreadable(_forbidden(symbol), *token.span())
    if not after_operand:
        raise Unreadable(Fault.MISSING_NUMBER, *token.span())
    if brackets:
        raise Unreadable(Fault.UNCLOSED_BRACKET, *brackets[-1].span())
    _reduce(operands, waiting)
    return operands[0]


def _reduce(operands: list[Expression], waiting: list[str], rank: int = 1) -> None:
    """Carries out the waiting operators of `rank` or above, back to the last open bracket."""
    while waiting and _RANKS.get(waiting[-1], 0) >= rank:
        symbol, right = waiting.pop(), operands.pop()
        if symbol == _SIGN:
            operands.append(Negation(right))
        else:
            operands[-1] = Step(operands[-1], _OPERATORS[symbol], right)


def _imply_times(operands: list[Expression], waiting: list[str]) -> None:
    _reduce(operands, waiting, _RANKS["×"])
    waiting.append("×")


def _check_closing(
    token: re.Match[str], brackets: list[re.Match[str]], *, after_operand: bool
) -> None:
    if not brackets:
        raise Unreadable(Fault.UNOPENED_BRACKET, *token.span())
    if not after_operand:
        raise Unreadable(Fault.MISSING_NUMBER, *token.span())
    if _CLOSERS[brackets[-1][0]] != token[0]:
        raise Unreadable(Fault.MISMATCHED_BRACKET, *token.span())


def _forbidden(symbol: str) -> Fault:
    if symbol == "½" or symbol[-1].isdecimal():
        return Fault.DECIMAL
    return _FORBIDDEN.get(symbol[0], Fault.UNKNOWN_SYMBOL)
