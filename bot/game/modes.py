"""The ways to play. A duel is a match with two seats; the daily puzzle is a round with one."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.game.state import Game

DEFAULT_ROUNDS, MAX_ROUNDS = 5, 50
#: A duel that is still level after this many deciding rounds is a draw.
MAX_DECIDERS = 3
#: A match ends early after this many rounds in a row with no attempt.
DESERTED_AFTER = 5


@dataclass(frozen=True, slots=True)
class Mode:
    #: Whether another round follows the latest. None for a game of one round.
    goes_on: Callable[[Game], bool] | None = None
    #: The first right answer wins. Otherwise every new solution is worth a point.
    race: bool = True
    standings: bool = False
    hints: bool = True
    min_solutions: int = 1
    #: Used in place of the server's default length of a round.
    seconds: int | None = None
    #: The last of this many rounds in a row with no attempt stays open.
    rests_after: int | None = None


def idle_rounds(game: Game) -> int:
    """How many rounds in a row, the latest included, have had no attempt."""
    return 0 if game.round.answered else game.idle + 1


def _match_goes_on(game: Game) -> bool:
    if idle_rounds(game) >= DESERTED_AFTER:
        return False
    level = len({game.standings.get(seat, 0) for seat in game.seats}) == 1
    return game.round.number < game.request.rounds + (MAX_DECIDERS if level else 0)


MODES = {
    "roll": Mode(),
    "match": Mode(goes_on=_match_goes_on, standings=True),
    "endless": Mode(goes_on=lambda game: True, rests_after=3),
    "hunt": Mode(race=False, standings=True, min_solutions=5, seconds=300),
    "daily": Mode(hints=False),
}


def mode_of(game: Game) -> Mode:
    return MODES[game.request.mode]
