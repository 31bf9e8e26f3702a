"""How a round is won and paid: one part of a mode.

`game/rules/answers.py` decides whether an answer is right and in time, and its player may score.
What it is then worth, and when the round has nothing left to wait for, is decided here.
"""

from collections import Counter
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

from bot.game.actions import Answer
from bot.game.events import Scored
from bot.game.state import NOBODY, Bonus, Ending, Find, Game, Round
from solver import Level

#: For the first right answer in a race, before any hint.
RACE_POINTS = {Level.EASY: 2, Level.MEDIUM: 3, Level.HARD: 4, Level.EXPERT: 5}
#: For each right answer in a sealed round, unless it is typed in chat and so gives itself away.
SEALED_POINTS = {Level.EASY: 2, Level.MEDIUM: 2, Level.HARD: 3, Level.EXPERT: 3}


class Worth(NamedTuple):
    points: int
    won: bool = False
    #: The solution is public already, so the answer earns nothing.
    taken: bool = False


@dataclass(frozen=True)
class Scoring:
    #: Answers and hints are private until the round ends.
    sealed: ClassVar[bool] = False
    #: A right answer that is given in private is not shown until the roll closes.
    seals_private_finds: ClassVar[bool] = False
    #: A won roll takes answers until its own deadline, even behind later rolls.
    stays_open: ClassVar[bool] = False
    #: A player who has scored cannot score again in that round.
    once_a_round: ClassVar[bool] = True
    #: If false nothing is at stake: there are no points, and a look at the solutions is a hint.
    competitive: ClassVar[bool] = True
    #: A server that has chosen so may be dealt rolls with no solution.
    may_be_impossible: ClassVar[bool] = False
    #: A solve is timed from when its roll was last shown, and not from when it first was.
    clock_restarts: ClassVar[bool] = False
    min_solutions: ClassVar[int] = 1
    #: Used in place of the server's usual length of a round.
    seconds: ClassVar[int | None] = None

    def worth(self, round_: Round, answer: Answer, *, found_before: bool) -> Worth:
        """What a right answer earns, if it is in time and its player may still score."""
        raise NotImplementedError

    def is_finished(self, game: Game, at: int) -> bool:
        """Whether the latest round has nothing more to wait for."""
        return len(game.round.public) >= game.round.deal.solutions

    def settle(self, round_: Round) -> Round:
        """Give the finds whatever is known only once the round has ended."""
        return round_

    def announces_find(self, scored: Scored) -> bool:
        """Whether it gets a message of its own. In a channel only the first win does."""
        return scored.find == scored.game.round.win or not (
            scored.in_chat or scored.game.uses_outbox
        )

    def announces_end(self, game: Game) -> bool:
        return True


def prize(round_: Round, at: int) -> int:
    """The points for winning a race with an answer given at `at`: one less for each hint."""
    return max(RACE_POINTS[round_.deal.level] - sum(shown <= at for shown in round_.hints), 1)


@dataclass(frozen=True)
class Race(Scoring):
    """The first right answer wins, and for a grace period any that is not public earns a point."""

    seals_private_finds: ClassVar[bool] = True
    may_be_impossible: ClassVar[bool] = True

    def worth(self, round_: Round, answer: Answer, *, found_before: bool) -> Worth:
        # An answer that was sent before the winning one, but which Discord held up, shares the win.
        # It does so even with the same solution, since its player cannot have copied it.
        if round_.win is None or answer.at < round_.win.at:
            return Worth(prize(round_, answer.at), won=True)
        return Worth(1, taken=found_before)

    def is_finished(self, game: Game, at: int) -> bool:
        no_grace = game.round.win is not None and game.round.deal.grace == 0
        return no_grace or super().is_finished(game, at)

    def announces_end(self, game: Game) -> bool:
        """After a win there is nothing to add, unless somebody has just stopped the game."""
        stopped = game.round.ending is Ending.STOPPED and not game.mode.ends_on_a_podium
        return game.round.win is None or stopped


@dataclass(frozen=True)
class OpenRace(Race):
    """A race that waits for slow solvers: the grace period only holds back the next roll."""

    stays_open = True


@dataclass(frozen=True)
class Hunt(Scoring):
    """Every solution earns a point for whoever finds it first."""

    once_a_round = False
    min_solutions = 5
    seconds = 300

    def worth(self, round_: Round, answer: Answer, *, found_before: bool) -> Worth:
        return Worth(1, taken=found_before)


@dataclass(frozen=True)
class Sealed(Scoring):
    """Answers are private, and everybody who solves the roll scores."""

    sealed = True

    def worth(self, round_: Round, answer: Answer, *, found_before: bool) -> Worth:
        return Worth(SEALED_POINTS[round_.deal.level] if answer.direct else 1)

    def is_finished(self, game: Game, at: int) -> bool:
        """A round with nobody to wait for is not cut short: it runs on for whoever comes by."""
        waited_for = game.mode.opening.taking_part(game, at)
        return bool(waited_for) and waited_for <= game.round.done

    def settle(self, round_: Round) -> Round:
        """With two or more solvers, the fastest has the win, and bonuses are given."""
        if len(round_.finds) < 2:
            return round_
        quickest = min(find.at for find in round_.finds)
        givers = Counter(find.key for find in round_.finds)
        finds = tuple(
            _with_bonuses(round_, find, fastest=find.at == quickest, unique=givers[find.key] == 1)
            for find in round_.finds
        )
        return replace(round_, finds=finds)

    def announces_find(self, scored: Scored) -> bool:
        return False


def _with_bonuses(round_: Round, find: Find, *, fastest: bool, unique: bool) -> Find:
    """There is no bonus after a hint, or for a solution that had been typed in chat by then."""
    copyable = find.key in round_.exposed and round_.exposed[find.key] <= find.at
    if copyable or find.player in round_.helped or find.player == NOBODY:
        return replace(find, won=fastest)
    earned = {Bonus.FASTEST: fastest, Bonus.UNIQUE: unique}
    return replace(find, won=fastest, bonuses=tuple(bonus for bonus in Bonus if earned[bonus]))


@dataclass(frozen=True)
class Lesson(Race):
    """No points and no hurry. The first right answer ends the round, which then shows the steps."""

    competitive = False
    may_be_impossible = False
    # Not a deadline to play against: a puzzle that was left lying is put away in the end.
    seconds = 7 * 24 * 3_600

    def announces_find(self, scored: Scored) -> bool:
        return False

    def announces_end(self, game: Game) -> bool:
        return game.round.ending not in (Ending.REPLACED, Ending.TIME)


@dataclass(frozen=True)
class Homework(Lesson):
    """A lesson that its player may put aside and come back to, so only a solve shows the steps."""

    clock_restarts = True
