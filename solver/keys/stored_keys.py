"""Bringing a stored solution key up to date.

The first release gave each spelling of a quotient that makes 1 its own key, so `5/(2+3)+6+6` and
`(2+3)/5+6+6` were two solutions. A key is itself arithmetic, so it can be read and keyed again.
"""

import re

from solver.expression import Expression, Operator, Step
from solver.keys.canonical import core_key
from solver.puzzle import MAX_NUMBERS

_TERM = r"\(*[0-9]{1,2}\)*"
_KEY = re.compile(rf"{_TERM}([-+*/]{_TERM}){{1,{MAX_NUMBERS - 1}}}")
#: More than any key has: five numbers of two digits, four signs and three pairs of brackets.
_MAX_LENGTH = 30
#: The signs of a sum, then those of a product, which bind more tightly.
_SIGNS: tuple[dict[str, Operator], ...] = ({"+": "+", "-": "−"}, {"*": "×", "/": "÷"})


def current_key(stored: str) -> str:
    """Today's key for a key from any release. Any other text comes back as it is.

    >>> current_key("5/(2+3)+6+6")
    '(2+3)/5+6+6'
    """
    if "/" not in stored or len(stored) > _MAX_LENGTH or not _KEY.fullmatch(stored):
        return stored
    tokens = ["end", *reversed(re.findall(r"[0-9]+|.", stored))]
    try:
        expression = _read(tokens)
        return core_key(expression) if tokens == ["end"] else stored
    except (ValueError, ZeroDivisionError):
        return stored


def _read(tokens: list[str], rank: int = 0) -> Expression:
    """Takes a sum (rank 0), a product (1) or one operand (2) off the reversed tokens."""
    if rank < len(_SIGNS):
        expression = _read(tokens, rank + 1)
        while tokens[-1] in _SIGNS[rank]:
            expression = Step(expression, _SIGNS[rank][tokens.pop()], _read(tokens, rank + 1))
        return expression
    if (token := tokens.pop()) != "(":
        return int(token)
    expression = _read(tokens)
    if tokens.pop() != ")":
        raise ValueError("a bracket is not closed")
    return expression
