"""From the tokens of one side of a line to the arithmetic that they write."""

from enum import Enum, StrEnum, auto
from typing import NamedTuple, TypeAlias

from solver.expression import Expression, Negation, Number, Operator, Step, apply
from solver.reading.tokens import Is, Token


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


class Source(Enum):
    """Where a number may come from."""

    DIE_OR_RESULT = auto()
    #: A decimal or fraction, which no die is.
    RESULT = auto()
    #: The step just before, from which this one carries on.
    LAST_RESULT = auto()


class Operand(NamedTuple):
    value: Number | None
    source: Source = Source.DIE_OR_RESULT


class Operation(NamedTuple):
    value: Number | None
    left: "Written"
    operator: Operator
    right: "Written"


class Minus(NamedTuple):
    value: Number | None
    operand: "Written"


#: Arithmetic as it was written, in dice and results. Its value is None if it divides by zero.
Written: TypeAlias = Operand | Operation | Minus

_OPERATORS: dict[str, Operator] = {
    "+": "+", "-": "−", "−": "−", "ー": "−", "*": "×", "×": "×", "/": "÷", "÷": "÷", ":": "÷",
}  # fmt: skip
#: Stands for a leading minus among the waiting operators, to tell it from a subtraction.
_MINUS = "minus"
_USUAL_RANKS = {"+": 1, "−": 1, "×": 2, "÷": 2, _MINUS: 3}
_EQUAL_RANKS = _USUAL_RANKS | {"×": 1, "÷": 1}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_FORBIDDEN = {
    "^": Fault.POWER,
    "²": Fault.POWER,
    "√": Fault.ROOT,
    "//": Fault.FLOOR_DIVISION,
    "%": Fault.PERCENT,
    "!": Fault.FACTORIAL,
    ".": Fault.DECIMAL,
    "½": Fault.DECIMAL,
}


def parse(
    tokens: list[Token], first: Operand | None = None, *, left_to_right: bool = False
) -> Written:
    """What the tokens write, after `first` if they carry on from it. Raises `Unreadable`.

    With `left_to_right`, × and ÷ do not come first, as some learners believe.

    This is the shunting-yard algorithm, which keeps its own stacks, so deeply nested brackets
    cannot reach Python's recursion limit here.
    """
    stacks = _Stacks(_EQUAL_RANKS if left_to_right else _USUAL_RANKS)
    brackets: list[Token] = []
    if first:
        stacks.operands.append(first)
    after_operand = first is not None
    for index, token in enumerate(tokens):
        kind = token.kind
        if kind is Is.NUMBER or kind is Is.DECIMAL:
            if after_operand:
                if tokens[index - 1].kind is not Is.CLOSE:
                    raise _unreadable(Fault.MISSING_OPERATOR, token)
                stacks.push("×")
            source = Source.DIE_OR_RESULT if kind is Is.NUMBER else Source.RESULT
            stacks.operands.append(Operand(token.value, source))
        elif kind is Is.SIGN:
            operator = _OPERATORS[token.symbol]
            if after_operand:
                stacks.push(operator)
            elif operator == "−" and stacks.waiting[-1:] != [_MINUS]:
                stacks.waiting.append(_MINUS)
            elif operator != "+" or index > 0:
                raise _unreadable(Fault.MISSING_NUMBER, token)
        elif kind is Is.OPEN:
            if after_operand:
                stacks.push("×")
            stacks.waiting.append("(")
            brackets.append(token)
        elif kind is Is.CLOSE:
            _check_closing(token, brackets, after_operand=after_operand)
            stacks.reduce()
            del stacks.waiting[-1], brackets[-1]
        else:
            is_forbidden = kind in (Is.PREFIX, Is.SUFFIX) and token.symbol in _FORBIDDEN
            fault = _FORBIDDEN[token.symbol] if is_forbidden else Fault.UNKNOWN_SYMBOL
            raise _unreadable(fault, token)
        after_operand = kind is not Is.SIGN and kind is not Is.OPEN
    if not after_operand:
        raise _unreadable(Fault.MISSING_NUMBER, tokens[-1])
    if brackets:
        raise _unreadable(Fault.UNCLOSED_BRACKET, brackets[-1])
    stacks.reduce()
    return stacks.operands[0]


class _Stacks:
    def __init__(self, ranks: dict[str, int]) -> None:
        self._ranks = ranks
        self.operands: list[Written] = []
        #: Operators and open brackets.
        self.waiting: list[str] = []

    def push(self, operator: Operator) -> None:
        self.reduce(self._ranks[operator])
        self.waiting.append(operator)

    def reduce(self, rank: int = 1) -> None:
        """Carries out the waiting operators of `rank` or above, back to the last open bracket."""
        while self.waiting and self._ranks.get(self.waiting[-1], 0) >= rank:
            symbol, right = self.waiting.pop(), self.operands.pop()
            if symbol == _MINUS:
                self.operands.append(Minus(None if right.value is None else -right.value, right))
                continue
            left, operator = self.operands.pop(), _OPERATORS[symbol]
            if left.value is None or right.value is None or (operator, right.value) == ("÷", 0):
                made = None
            else:
                made = apply(left.value, operator, right.value)
            self.operands.append(Operation(made, left, operator, right))


def _check_closing(token: Token, brackets: list[Token], *, after_operand: bool) -> None:
    if not brackets:
        raise _unreadable(Fault.UNOPENED_BRACKET, token)
    if not after_operand:
        raise _unreadable(Fault.MISSING_NUMBER, token)
    if _CLOSERS[brackets[-1].symbol] != token.symbol:
        raise _unreadable(Fault.MISMATCHED_BRACKET, token)


def _unreadable(fault: Fault, token: Token) -> Unreadable:
    return Unreadable(fault, token.start, token.end)


def operands(written: Written) -> list[Operand]:
    """The numbers in it, left to right."""
    if isinstance(written, Operand):
        return [written]
    if isinstance(written, Minus):
        return operands(written.operand)
    return operands(written.left) + operands(written.right)


def is_number(written: Written) -> bool:
    """Whether it is a number with nothing to work out: `4` or `-4`."""
    return isinstance(written.operand if isinstance(written, Minus) else written, Operand)


def may_name_result(written: Written) -> bool:
    """Whether it is how a negative or fractional result is written: `-4`, `1/2`, `-1/2`."""
    if isinstance(written, Operation):
        is_fraction = written.value is not None and written.value.denominator != 1
        is_simple = is_number(written.left) and isinstance(written.right, Operand)
        return is_fraction and is_simple and written.operator == "÷"
    return isinstance(written, Minus) and is_number(written)


def as_expression(written: Written) -> Expression:
    """For quoting a step back to its writer, with its results left as numbers."""
    if isinstance(written, Operation):
        return Step(as_expression(written.left), written.operator, as_expression(written.right))
    if isinstance(written, Minus):
        return Negation(as_expression(written.operand))
    number = written.value or 0
    top = Negation(-number.numerator) if number < 0 else number.numerator
    return top if number.denominator == 1 else Step(top, "÷", number.denominator)
