"""Which actions need no write, and which can share one. `games.py` makes the writes.

Three things are spared the write. An answer in chat that earns nothing changes only who has tried
the roll, and the channel itself holds it, to be read back after a crash. So a flood of wrong
answers cannot make the right one wait for the disk. The end of a won roll's grace period shows
nothing and pays nothing, and after a crash the timer brings it again. And a tap on an open keypad
only shows that its player is still there, so it does not even wait for a turn.

A party's game is large, and a whole class can answer in one second. So there, whoever has the turn
also steps the moves that wait just behind, and makes one write for them all.
Each of those still returns in its own turn, and so in order.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from bot.game.actions import Action, Answer, Tick
from bot.game.events import RoundEnded
from bot.game.state import Game, Phase
from bot.service.engine.deciding import Outcome
from bot.service.engine.records import Record
from bot.store.database import Statement

#: The most moves that share a write. The first of them waits while all the others are stepped.
_TOGETHER = 50


class Stepped(NamedTuple):
    """What an action comes to."""

    game: Game
    outcome: Outcome
    records: list[Record]


@dataclass(slots=True)
class Waiting:
    """A move that may be applied together with those ahead of it, before its own turn comes."""

    move: Action
    player: int
    applied: Stepped | None = None


def statements_of(records: list[Record]) -> list[Statement]:
    return [statement for record in records for statement in record.statements]


def is_in_chat(action: Action) -> bool:
    return isinstance(action, Answer) and not action.direct


def needs_no_write(action: Action, stepped: Stepped) -> bool:
    return _can_be_read_back(action, stepped) or _only_ends_grace(action, stepped)


def _can_be_read_back(action: Action, stepped: Stepped) -> bool:
    """Whether this is an answer in chat that earned nothing, and so need not be written."""
    return is_in_chat(action) and all(record.fruitless for record in stepped.records)


def _only_ends_grace(action: Action, stepped: Stepped) -> bool:
    """Whether the timer has left a won roll open, with nothing to store but that fact.

    If another roll is to follow, its moment is stored, or each restart would begin the pause anew.
    """
    game = stepped.game
    match action, stepped.outcome.events:
        case Tick(), [RoundEnded()] if game.round.left_open and game.phase is Phase.OVER:
            return not (stepped.outcome.posts or statements_of(stepped.records))
    return False


def of_different_players(queue: Iterable[object]) -> list[Waiting]:
    """The moves at its head. A player's second move may depend on what their first has stored."""
    moves: dict[int, Waiting] = {}
    for waiting in islice(queue, _TOGETHER):
        if not isinstance(waiting, Waiting) or waiting.player in moves:
            break
        moves[waiting.player] = waiting
    return list(moves.values())


def is_after_an_end(outcome: Outcome) -> bool:
    return any(event.game.latest and event.game.round.ending for event in outcome.events)
