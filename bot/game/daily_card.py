"""The rules of the day's card: whom it reminds, and whom it honours."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.game.results import Achievement

#: So many mentions take over half of a message.
MOST_REMINDERS = 50
#: A reminder lapses when its player has solved nothing in the server, and opened no daily puzzle,
#: for this long.
REMINDER_LASTS = 7 * 24 * 3_600_000
#: A card that is deleted comes back once. Whoever deletes it again means it.
MOST_POSTINGS = 2
FASTEST_NAMED = 5
#: Fewer times than this in either week say more about the dice than about the player.
_FEWEST_TIMES = 3


def is_milestone(days: int) -> bool:
    """Whether a streak that has just reached this length is named on the card.

    >>> [days for days in range(401) if is_milestone(days)]
    [3, 7, 14, 30, 50, 100, 200, 300, 365, 400]
    """
    return days in (3, 7, 14, 30, 50) or (days > 0 and (days % 100 == 0 or days % 365 == 0))


def milestones(streaks: Iterable[tuple[str, int]]) -> list[Achievement]:
    """Solvers' names, by the milestone that their streak has reached, the longest first.

    >>> milestones([("Cy", 7), ("Bo", 3), ("Al", 7)])
    [Achievement(value=7, names=['Al', 'Cy']), Achievement(value=3, names=['Bo'])]
    """
    names = defaultdict(list)
    for name, days in streaks:
        names[days].append(name)
    return [Achievement(days, sorted(names[days])) for days in sorted(names, reverse=True)]


class Pace(NamedTuple):
    """A player's timed solves at one level in one week."""

    solves: int
    time_in_all: int


@dataclass(slots=True)
class PlayerWeek:
    name: str
    solved: int = 0
    #: Their pace in the week before and in this one, at each level that they played in both.
    paces: list[tuple[Pace, Pace]] = field(default_factory=list)


def time_saved(paces: Sequence[tuple[Pace, Pace]]) -> int:
    """In percent, from each level's pace in an earlier week and a later. 0 if it cannot be told.

    Each level is compared with itself, so turning to easier rolls is no improvement.

    >>> time_saved([(Pace(3, 90), Pace(6, 120))])
    33
    >>> time_saved([(Pace(9, 900), Pace(1, 100)), (Pace(1, 10), Pace(9, 90))])
    0
    >>> time_saved([(Pace(2, 900), Pace(9, 90))])
    0
    """
    if not paces or any(
        sum(pace.solves for pace in week) < _FEWEST_TIMES for week in zip(*paces, strict=True)
    ):
        return 0
    at_old_pace = sum(new.solves * old.time_in_all / old.solves for old, new in paces)
    took = sum(new.time_in_all for _, new in paces)
    return int(100 - 100 * took / at_old_pace) if at_old_pace else 0
