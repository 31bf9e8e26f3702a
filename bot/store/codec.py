"""A game as JSON, and back, driven by the annotations of `bot.game.state`.

A field added with a default reads old rows unchanged. Any other change to those records needs a
new `FORMAT`, and code here that brings the older one up to date.
"""

import json
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import Any, cast, get_args, get_origin, get_type_hints

from bot.game.modes import MODES, Mode
from bot.game.state import Game

FORMAT = 2


def encode(game: Game) -> str:
    return _ENCODER.encode(game)


def decode(format_: int, text: str) -> Game:
    """Raises ValueError if the text is not a game that this release can read."""
    if format_ not in (1, FORMAT):
        raise ValueError(f"unknown game format {format_}")
    try:
        data = json.loads(text)
        return cast(Game, _build(Game, _from_format_1(data) if format_ == 1 else data))
    except (TypeError, KeyError, AttributeError) as error:
        raise ValueError("not a stored game") from error


def _from_format_1(game: dict[str, Any]) -> dict[str, Any]:
    """Format 1 had no sides: `seats` said who could play, and a match with seats was a duel."""
    seats, standings = game.pop("seats"), game.pop("standings")
    points = dict.fromkeys(map(str, seats), 0) | standings
    game["sides"] = [{"players": [player], "points": points[player]} for player in points]
    if seats and game["request"]["mode"] == "match":
        game["request"]["mode"] = "duel"
    if game["phase"] == "challenge":
        game["phase"] = "waiting"
    game["queued"] = game["queued"] and _from_format_1(game["queued"])
    return game


@cache
def _fields(record: Any) -> dict[str, Any]:
    hints = get_type_hints(record)
    return {field.name: hints[field.name] for field in fields(record)}


def _as_json(record: object) -> object:
    if isinstance(record, Mode):
        return record.name
    if isinstance(record, Fraction):
        return str(record)
    return {name: getattr(record, name) for name in _fields(cast(Any, type(record)))}


_ENCODER = json.JSONEncoder(default=_as_json, separators=(",", ":"), check_circular=False)


def _build(kind: Any, data: Any) -> Any:
    """The value of the annotated type `kind` that the parsed JSON stands for."""
    if kind is Mode:
        return MODES[data]
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:
        (present,) = (part for part in parts if part is not NoneType)
        return None if data is None else _build(present, data)
    if origin is tuple:
        return tuple(_build(parts[0], item) for item in data)
    if origin is dict:
        return {parts[0](key): _build(parts[1], item) for key, item in data.items()}
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(**{name: _build(_fields(kind)[name], item) for name, item in data.items()})
    return kind(data)
