"""What a class has done in a homework set or a paced party, and what a teacher should act on.

Either is an `Assignment`: a list of puzzles, with each pupil's `Work` on each. The round that is
being played holds its own hints and mistakes, and they are added to the stored work when it ends.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bot.game.mistakes import Mistake, mistakes_in_slips
from bot.game.progress import LONGEST_TIME
from bot.game.standings import present
from bot.game.state import Game
from solver import Puzzle, Rules
from solver.expression import Operator

DEFAULT_PUZZLES, MAX_PUZZLES = 5, 20
DEFAULT_DAYS, MAX_DAYS = 7, 30
#: How many homework sets a server can have open, and how many pupils can start one.
MAX_OPEN_SETS, MAX_PUPILS = 5, 200
REPORT_LASTS = 90 * 24 * 3_600_000
#: A pupil who is still on a puzzle is stuck once they have made this many mistakes.
_STUCK_AFTER = 3


class Assignment(NamedTuple):
    #: A party's is the id of its game.
    id: int
    guild: int
    channel: int
    #: A homework set's number in its server, or 0 for a party.
    set_number: int
    created: int
    #: When it closes. While a party runs, this is only the latest that it could.
    ends: int
    operators: tuple[Operator, ...]
    #: Who set it. None once they have deleted their data.
    setter: int | None
    #: The language of its card, where the server has set none, and that message once it is posted.
    locale: str = "en"
    card: int | None = None

    @property
    def is_homework(self) -> bool:
        return self.set_number > 0


class SetPuzzle(NamedTuple):
    puzzle: Puzzle
    rules: Rules


class Work(NamedTuple):
    """What one pupil has done on one puzzle."""

    #: When it was last put to them; None if it never was.
    shown: int | None = None
    #: The key of their solution, and their own spelling of it.
    solution: str | None = None
    expression: str = ""
    #: None if it is unsolved, or took so long that they must have had a break.
    time: int | None = None
    hints: int = 0
    mistakes: tuple[Mistake, ...] = ()
    #: They saw its solutions before they had solved it.
    looked: bool = False
    #: They are still on it. This is never stored.
    in_hand: bool = False

    @property
    def solved(self) -> bool:
        return self.solution is not None

    @property
    def unaided(self) -> bool:
        return self.solved and not (self.hints or self.looked)

    @property
    def stuck(self) -> bool:
        """They have skipped it, left it or run out of time, or they keep getting it wrong."""
        if self.solved or self.shown is None:
            return False
        return not self.in_hand or len(self.mistakes) >= _STUCK_AFTER


def assignment_of(game: Game) -> tuple[int, int]:
    """The id of the game's assignment, and which of its puzzles the latest round is."""
    task = game.request.task
    return (task.assignment, task.number) if task else game.round_id


def pupils_in(game: Game) -> list[int]:
    """Those to whom the latest round was put."""
    if game.mode.private:
        return [game.starter]
    return sorted(present(game) | (game.round.tried & game.members.keys()))


def work_in(game: Game, player: int) -> Work:
    """What the player has done in the latest round alone."""
    round_ = game.round
    hints = round_.helped.get(player, 0) if game.mode.scoring.sealed else len(round_.hints)
    mistakes = round_.mistakes.get(player, ()) + mistakes_in_slips(round_.slips.get(player, ""))
    looked = player in round_.out and player not in round_.gave_up
    work = Work(round_.started, hints=hints, mistakes=mistakes, looked=looked)
    if (find := next((find for find in round_.finds if find.player == player), None)) is None:
        return work
    time = round_.time_of(find)
    return work._replace(
        solution=find.key, expression=find.expression, time=time if time <= LONGEST_TIME else None
    )


def with_open_round(stored: Work, game: Game, player: int, now: int) -> Work:
    """The stored work, as it would be if the game's round ended now."""
    latest = work_in(game, player)
    # Whoever opens a puzzle and goes to dinner is not stuck, unless it had given them trouble.
    has_left_it = now - game.round.started > LONGEST_TIME and (latest.hints or latest.mistakes)
    return (stored if stored.solved else latest)._replace(
        hints=max(stored.hints, latest.hints),
        mistakes=stored.mistakes + latest.mistakes,
        looked=stored.looked or latest.looked,
        in_hand=player not in game.round.out and not has_left_it,
    )


def next_puzzle(work: Mapping[int, Work]) -> int | None:
    """Of a pupil's unsolved puzzles: the first that is new, or else the one longest put aside."""
    unsolved = (number for number, each in work.items() if not each.solved)
    return min(unsolved, key=lambda number: (work[number].shown or 0, number), default=None)


def mistakes_of(work: Iterable[Work]) -> list[tuple[Mistake, int]]:
    """Each kind and how often it was made, the commonest first."""
    return Counter(mistake for each in work for mistake in each.mistakes).most_common()


class Pupil(NamedTuple):
    id: int
    name: str
    #: By the puzzle's number, from 1. A pupil who joined a party late has none for its first.
    work: dict[int, Work]

    @property
    def solved(self) -> int:
        return sum(each.solved for each in self.work.values())

    @property
    def stuck_on(self) -> list[int]:
        return sorted(number for number, each in self.work.items() if each.stuck)

    @property
    def hints(self) -> int:
        return sum(each.hints for each in self.work.values())

    @property
    def looks(self) -> int:
        return sum(each.looked for each in self.work.values())

    @property
    def usual_time(self) -> int | None:
        """The median of their times."""
        times = sorted(each.time for each in self.work.values() if each.time is not None)
        return (times[len(times) // 2] + times[(len(times) - 1) // 2]) // 2 if times else None


class Report(NamedTuple):
    assignment: Assignment
    #: By number, from 1.
    puzzles: dict[int, SetPuzzle]
    #: Everybody who started; or for a pupil, only themselves.
    pupils: list[Pupil]
    for_teacher: bool
    is_open: bool
    #: The number of a party's round that is still being played, whose solutions stay sealed.
    sealed: int | None = None

    def work_on(self, number: int) -> list[Work]:
        """That of each pupil who has been shown the puzzle."""
        every = (pupil.work.get(number) for pupil in self.pupils)
        return [work for work in every if work and work.shown is not None]

    def by_need(self) -> list[Pupil]:
        """Whoever most needs help comes first."""

        def need(pupil: Pupil) -> tuple[int, int, int, str]:
            trouble = pupil.hints + sum(len(each.mistakes) for each in pupil.work.values())
            return -len(pupil.stuck_on), pupil.solved, -trouble, pupil.name.casefold()

        return sorted(self.pupils, key=need)

    def without_setter(self) -> "Report":
        """A teacher who opens a puzzle to see what the class sees does not need help with it."""
        others = [pupil for pupil in self.pupils if pupil.id != self.assignment.setter]
        return self._replace(pupils=others)

    def stuck(self) -> list[Pupil]:
        """The worst first."""
        return [pupil for pupil in self.without_setter().by_need() if pupil.stuck_on]

    def to_go_over(self) -> int | None:
        """The puzzle that most are stuck on, or else that needed most help. None if none did."""
        of_the_class = self.without_setter()

        def trouble(number: int) -> tuple[int, int, int]:
            work = of_the_class.work_on(number)
            aided = sum(each.solved and not each.unaided for each in work)
            return sum(e.stuck for e in work), aided, sum(len(e.mistakes) for e in work)

        worst = max(self.puzzles, key=trouble, default=None)
        return worst if worst and any(trouble(worst)) else None

    def solutions_given(self, number: int) -> list[tuple[str, int]]:
        """Each distinct solution, as somebody spelled it, and how many gave it. Commonest first."""
        solved = [each for each in self.work_on(number) if each.solved and number != self.sealed]
        spelling = {each.solution: each.expression for each in solved}
        counts = Counter(each.solution for each in solved)
        return [(spelling[key], count) for key, count in counts.most_common()]
