"""What can be read back about play: `service` fills these records in, and `present` words them."""

from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from typing import NamedTuple

from bot.game.state import Aim, Game
from solver import Level, Puzzle, Rules


class Period(StrEnum):
    TODAY = "today"
    WEEK = "week"
    MONTH = "month"
    ALL = "all"

    def key(self, day: date) -> str:
        """The name under which this period's totals are kept. Weeks start on Monday."""
        match self:
            case Period.TODAY:
                return f"day {day}"
            case Period.WEEK:
                return f"week {day - timedelta(days=day.weekday())}"
            case Period.MONTH:
                return f"month {day.replace(day=1)}"
            case Period.ALL:
                return "all"


class Measure(StrEnum):
    POINTS = "points"
    WINS = "wins"
    RATING = "rating"
    FASTEST = "fastest"
    STREAK = "streak"

    @property
    def has_period(self) -> bool:
        return self in (Measure.POINTS, Measure.WINS)


@dataclass(frozen=True, slots=True)
class Ranking:
    """Which board: of a server's season, by a measure, over a period that includes `today`."""

    guild: int
    season: int
    today: date
    by: Measure = Measure.POINTS
    period: Period = Period.ALL


class Line(NamedTuple):
    """One player on a board."""

    rank: int
    player: int
    name: str
    value: int
    provisional: bool


class Board(NamedTuple):
    """One page of a board."""

    lines: list[Line]
    #: The asker's line, whichever page it is on.
    own: Line | None
    page: int
    more: bool


class Leaderboard(NamedTuple):
    ranking: Ranking
    board: Board
    asker: str
    #: Its season has ended.
    past: bool


class Times(NamedTuple):
    solves: int
    best: int
    median: int


class Stats(NamedTuple):
    #: The player's line on each board that they are on.
    lines: dict[Measure, Line]
    times: dict[Level, Times]
    #: The running total of points at the end of each day on which it changed.
    progress: list[tuple[date, int]]


class SeasonScore(NamedTuple):
    """One row of an export."""

    rank: int
    name: str
    player: int
    points: int
    wins: int
    rating: int | None
    fastest: int | None


class Daily(NamedTuple):
    """A server's puzzle of one day."""

    number: int
    day: date
    puzzle: Puzzle
    rules: Rules
    announced: bool = False


class DailyResult(NamedTuple):
    """How a player did on a daily puzzle that they have solved or are out of."""

    game: Game
    streak: int
    board: Board
    #: When the next puzzle opens.
    next_at: int


class OwedMark(NamedTuple):
    """A message that has scored, and may still lack its ✅."""

    guild: int
    channel: int
    message: int


class Solver(NamedTuple):
    """One right answer in a round of a party."""

    name: str
    time: int
    expression: str
    points: int


class PartyResult(NamedTuple):
    """How one member did in a whole party."""

    name: str
    #: 0 in a party without teams.
    team: int
    points: int
    solved: int


class Subject(NamedTuple):
    """A puzzle whose solutions are asked for."""

    puzzle: Puzzle
    rules: Rules
    #: The round in which it was played, whose finders are then named.
    played_in: Aim | None = None


class Listing(NamedTuple):
    """What is shown along with a puzzle's solutions."""

    subject: Subject
    #: For each solution's key, the names of those who scored with it.
    finders: dict[str, list[str]]
    #: Others are still working on the puzzle, so only the asker may see the solutions.
    secret: bool
    sat_out: bool
    #: The game in the asker's channel that has the puzzle open, if they may stop it.
    stoppable: Game | None
