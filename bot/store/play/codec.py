"""A game as JSON, and back, driven by the annotations of `bot.game.state`.

A field added with a default reads old rows unchanged. Any other change to those records needs a
new `FORMAT`, and code here that brings the older one up to date.
"""

import json
import re
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import Any, cast, get_args, get_origin, get_type_hints

from bot.game.modes import MODES, Mode
from bot.game.state import Deal, Game
from bot.store.play.soundness import require_playable
from solver.keys.stored_keys import current_key
from solver.lookup import look_up

FORMAT = 2
#: Whole numbers must fit the database's 64 bits.
_WHOLE_NUMBERS = range(-(2**63), 2**63)
_FRACTION = re.compile(r"-?[0-9]+(/[1-9][0-9]*)?")


def encode(game: Game) -> str:
    return _ENCODER.encode(game)


def decode(format_: int, text: str) -> Game:
    """Raises ValueError unless the text is a game that this release can play.

    The error quotes nothing of the text, so it can be logged without naming a player.
    """
    if format_ not in (1, FORMAT):
        raise ValueError("its format is unknown")
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise ValueError("it is not JSON") from None
    try:
        game: Game = _build(Game, _from_format_1(data) if format_ == 1 else data)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise ValueError("a field is missing, unknown or of the wrong type") from None
    if format_ == 1:
        game = _with_current_solutions(game)
    require_playable(game)
    return game


def _from_format_1(game: dict[str, Any]) -> dict[str, Any]:
    """Format 1 had no sides: `seats` said who could play, and a match with seats was a duel."""
    seats, standings = game.pop("seats"), game.pop("standings")
    points = dict.fromkeys(map(str, seats), 0) | standings
    game["sides"] = [{"players": [int(player)], "points": str(points[player])} for player in points]
    if seats and game["request"]["mode"] == "match":
        game["request"]["mode"] = "duel"
    if game["phase"] == "challenge":
        game["phase"] = "waiting"
    game["queued"] = game["queued"] and _from_format_1(game["queued"])
    return game


def _with_current_solutions(game: Game) -> Game:
    """Format 1 counted each spelling of a quotient that makes 1 as a solution of its own.

    With its keys a found solution could score again, and with its count a hunt could not be
    completed. Finds that have become one solution all stay, with their points.
    """
    if round_ := game.latest:
        finds = tuple(replace(find, key=current_key(find.key)) for find in round_.finds)
        round_ = replace(round_, deal=_recounted(round_.deal), finds=finds)
    return replace(
        game,
        latest=round_,
        upcoming=game.upcoming and _recounted(game.upcoming),
        queued=game.queued and _with_current_solutions(game.queued),
    )


def _recounted(deal: Deal) -> Deal:
    puzzle = deal.puzzle
    return replace(deal, solutions=look_up(puzzle.dice, puzzle.target, deal.rules).solutions)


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
    if kind in (int, str, bool):
        # Not `isinstance`, to which True is a whole number.
        if type(data) is not kind or (kind is int and data not in _WHOLE_NUMBERS):
            raise TypeError(kind)
        return data
    if kind is Mode:
        return MODES[data]
    if kind is Fraction and _FRACTION.fullmatch(data):
        return Fraction(data)
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:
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
