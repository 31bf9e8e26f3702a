"""Arithmetic as it is written: a tree of steps, its exact value, and how it prints."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

Operator: TypeAlias = Literal["+", "−", "×", "÷"]
Number: TypeAlias = int | Fraction


class Step(NamedTuple):
    """One operation on two smaller expressions."""

    left: "Expression"
    operator: Operator
    right: "Expression"


class Negation(NamedTuple):
    """A leading minus. Players may write one; no listed solution has one."""

    operand: "Expression"


Expression: TypeAlias = int | Step | Negation


def apply(left: Number, operator: Operator, right: Number) -> Number:
    """One exact operation; a whole result is an `int`. Raises ZeroDivisionError."""
    result: Number
    if operator == "+":
        result = left + right
    elif operator == "−":
        result = left - right
    elif operator == "×":
        result = left * right
    else:
        result = left // right if left % right == 0 else Fraction(left, right)
    return result.numerator if result.denominator == 1 else result


def value(expression: Expression) -> Number:
    """What the expression makes. Raises ZeroDivisionError."""
    if isinstance(expression, int):
        return expression
    if isinstance(expression, Negation):
        return -value(expression.operand)
    return apply(value(expression.left), expression.operator, value(expression.right))


def numbers(expression: Expression) -> Iterator[int]:
    """The numbers written in the expression, left to right."""
    if isinstance(expression, int):
        yield expression
    elif isinstance(expression, Negation):
        yield from numbers(expression.operand)
    else:
        yield from numbers(expression.left)
        yield from numbers(expression.right)


def show(expression: Expression) -> str:
    """The expression with just the brackets needed to read it back as the same steps.

    >>> show(Step(4, "×", Step(6, "−", 2)))
    '4 × (6 − 2)'
    """
    if isinstance(expression, int):
        return str(expression)
    if isinstance(expression, Negation):
        return "−" + _operand(expression.operand, bracket=_rank(expression.operand) < 3)
    left, operator, right = expression
    rank = _rank(expression)
    shown_left = _operand(left, bracket=_rank(left) < rank)
    shown_right = _operand(right, bracket=_rank(right) <= rank or _starts_with_minus(right))
    return f"{shown_left} {operator} {shown_right}"


def _operand(expression: Expression, *, bracket: bool) -> str:
    return f"({show(expression)})" if bracket else show(expression)


def _rank(expression: Expression) -> int:
    """How tightly the expression binds: sums 1, products and negations 2, numbers 3."""
    if isinstance(expression, int):
        return 3
    return 1 if isinstance(expression, Step) and expression.operator in "+−" else 2


def _starts_with_minus(expression: Expression) -> bool:
    while isinstance(expression, Step) and _rank(expression.left) >= _rank(expression):
        expression = expression.left
    return isinstance(expression, Negation)
