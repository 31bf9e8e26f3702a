"""A record such as a game as JSON, and back, driven by the record's annotations.

A field added with a default reads old rows unchanged. Any other change to a stored record needs a
new `FORMAT`, and a migration that converts the rows of `games` and `outbox`.

A game is encoded for every write, so msgspec does that. It is decoded seldom, and by stricter rules
than msgspec's: a row that could not be played and stored again must be known at once as damaged.
"""

import json
import re
from dataclasses import fields, is_dataclass
from enum import Enum
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    TypeVar,
    Union,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

import msgspec

from bot.game.modes import MODES, Mode
from bot.game.state import storable

FORMAT = 3
#: Whole numbers must fit the database's 64 bits.
_WHOLE_NUMBERS = range(-(2**63), 2**63)
_FRACTION = re.compile(r"-?[0-9]+(/[1-9][0-9]*)?")

T = TypeVar("T")


def encode(record: object) -> str:
    return _ENCODER.encode(record).decode()


def decode(kind: type[T], text: str) -> T:
    """Raises ValueError unless the text is a record of that kind.

    The error quotes nothing of the text, so it can be logged without naming a player.
    """
    try:
        data = json.loads(text)
    except (ValueError, TypeError, RecursionError):
        raise ValueError("it is not JSON") from None
    try:
        return cast(T, _build(kind, data))
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise ValueError("a field is missing, unknown, out of range or of the wrong type") from None


@cache
def _fields(record: Any) -> dict[str, Any]:
    hints = get_type_hints(record, localns={"Mode": Mode}, include_extras=True)
    return {field.name: hints[field.name] for field in fields(record)}


def _as_text(value: object) -> str:
    """For the two types that msgspec does not know."""
    # Not `isinstance`, which is slow for `Fraction`. A party has one for each player.
    if type(value) is Fraction:
        return str(value)
    if type(value) is Mode:
        return value.name
    raise TypeError(f"a {type(value).__name__} cannot be stored")


_ENCODER = msgspec.json.Encoder(enc_hook=_as_text)


def _build(kind: Any, data: Any) -> Any:
    """The value of the annotated type `kind` that the parsed JSON stands for."""
    if kind in (int, str, bool):
        # Not `isinstance`, to which True is a whole number.
        if type(data) is not kind or (kind is int and data not in _WHOLE_NUMBERS):
            raise TypeError(kind)
        return storable(data) if kind is str else data
    if kind is Mode:
        return MODES[data]
    if kind is Fraction and _FRACTION.fullmatch(data):
        return Fraction(data)
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated and _build(parts[0], data) in parts[1]:
        return data
    if origin is Literal and data in parts:
        return data
    if origin in (UnionType, Union):
        (present,) = (part for part in parts if part is not NoneType)
        return None if data is None else _build(present, data)
    if origin is tuple and isinstance(data, list):
        return tuple(_build(parts[0], item) for item in data)
    if origin is dict:
        # JSON writes every key as a string.
        keys, values = parts
        return {_build(keys, keys(key)): _build(values, item) for key, item in data.items()}
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(**{name: _build(_fields(kind)[name], item) for name, item in data.items()})
    if isinstance(kind, type) and issubclass(kind, Enum):
        return kind(data)
    raise TypeError(kind)
