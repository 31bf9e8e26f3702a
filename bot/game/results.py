"""What can be read back about play: `service` fills these records in, and `present` words them."""

from dataclasses import dataclass
from datetime import date, timedelta
from enum import Enum, StrEnum, auto
from typing import NamedTuple, TypeAlias

from bot.game.state import Game, Player, RoundId
from solver import Level, Puzzle, Rules


class Period(StrEnum):
    TODAY = "today"
    WEEK = "week"
    MONTH = "month"
    ALL = "all"

    def first_day(self, day: date) -> date:
        """The first day of the period that `day` is in. Weeks start on Monday."""
        match self:
            case Period.TODAY:
                return day
            case Period.WEEK:
                return day - timedelta(days=day.weekday())
            case Period.MONTH:
                return day.replace(day=1)
            case Period.ALL:
                return date.min

    def key(self, day: date) -> str:
        """The name under which this period's totals are kept."""
        if self is Period.ALL:
            return self.value
        name = "day" if self is Period.TODAY else self.value
        return f"{name} {self.first_day(day)}"


class Measure(StrEnum):
    POINTS = "points"
    WINS = "wins"
    RATING = "rating"
    FASTEST = "fastest"
    STREAK = "streak"
    DAILIES = "dailies"

    @property
    def has_period(self) -> bool:
        return self in (Measure.POINTS, Measure.WINS, Measure.DAILIES)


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
    #: On the board of daily puzzles, the time that they took in all; None if one has no time.
    time: int | None = None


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
    #: Its season has ended.
    past: bool


class Times(NamedTuple):
    solves: int
    #: Both are None if every solve took longer than `progress.LONGEST_TIME`.
    best: int | None
    median: int | None


#: For each level, the Monday and the median time of each week with a right answer, oldest first.
Weeks: TypeAlias = dict[Level, list[tuple[date, int]]]


class Streak(NamedTuple):
    """A player's run of daily puzzles, as it stood at their latest solve."""

    days: int = 0
    best: int = 0
    #: They hold a spare day, which covers one miss.
    spare: bool = False
    #: That solve used one up.
    spared: bool = False


class Stats(NamedTuple):
    #: The player's line on each board that they are on.
    lines: dict[Measure, Line]
    streak: Streak
    #: Right answers by level: the season's that could earn points, and all of their practice.
    times: dict[Level, Times]
    practice: dict[Level, Times]
    #: The same two, for the latest weeks.
    weeks: Weeks
    practice_weeks: Weeks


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


class DailyResult(NamedTuple):
    """How a player did on a daily puzzle that they have solved or are out of."""

    game: Game
    streak: Streak
    board: Board
    #: When the next puzzle opens, or None if it has.
    next_at: int | None
    #: Their time is on the boards.
    timed: bool
    #: They have solved it, and the result has been neither shared nor voided.
    shareable: bool


class Recap(NamedTuple):
    """How a server did on a daily puzzle that is over."""

    daily: Daily
    solvers: int
    fastest: Line | None
    #: One spelling of each solution that was found, and by how many, the commonest first.
    solutions: list[tuple[str, int]]
    #: How many puzzles in a row, up to this one, somebody has solved.
    run: int


class Achievement(NamedTuple):
    """A figure, and the names of all the players who have reached it."""

    value: int
    names: list[str]


class WeekRecap(NamedTuple):
    """A server's best in one week. Each is None if nobody qualifies."""

    #: In puzzles solved, practice aside.
    played_most: Achievement | None
    #: In percent of time saved since the week before.
    improved_most: Achievement | None
    longest_streak: Achievement | None


class Card(NamedTuple):
    """What the day's card shows. That day's own puzzle is not here, so it cannot be given away."""

    number: int
    #: The language to use if the server has set none.
    locale: str
    solvers: int
    fastest: list[Line]
    #: The notable streaks that were reached with this puzzle, the longest first.
    milestones: list[Achievement]
    day_before: Recap | None
    week_before: WeekRecap | None
    #: The players and the role that it mentions.
    reminded: list[int]
    role: int | None
    #: It has never been posted, and so those mentions ping.
    is_new: bool


class Reminder(Enum):
    """What came of a press of Remind me."""

    ON = auto()
    OFF = auto()
    #: The server has as many reminders as a card can mention.
    FULL = auto()
    #: The server has turned its cards off.
    NO_CARDS = auto()
    BARRED = auto()


class Ceremony(NamedTuple):
    """What is still to be done for a season that has ended."""

    guild: int
    season: int
    ended: int
    #: Where its podium is to be posted. None if it gets none, or once it has been.
    channel: int | None
    #: That of the admin who ended the season. Empty for the server's own.
    locale: str
    #: Its result has been stored.
    settled: bool = False
    #: How many times a bar or a deletion has asked for its roles to be looked at again.
    reopened: int = 0


class Podium(NamedTuple):
    season: int
    lines: list[Line]
    #: The winners' names in the latest seasons before it that had any, newest first.
    past: dict[int, list[str]]


class Result(NamedTuple):
    """One scoring answer, as an admin sees it."""

    played_in: RoundId
    at: int
    channel: int
    time: int
    points: int
    won: bool
    voided: bool


class Correction(NamedTuple):
    """Something that an admin has done to a player."""

    at: int
    reason: str
    points: int
    #: None if they have deleted their data, or the entry is from format 1.
    admin: str | None


class PlayerHistory(NamedTuple):
    """One page of a player's season, for an admin."""

    player: Player
    season: int
    total: int
    #: The length of their latest daily streak, which may be from an earlier season.
    streak: int
    barred: bool
    results: list[Result]
    corrections: list[Correction]
    page: int
    more: bool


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


class AskedPuzzle(NamedTuple):
    """A puzzle whose solutions are asked for."""

    puzzle: Puzzle
    rules: Rules
    #: The round in which it was played, whose finders are then named.
    played_in: RoundId | None = None


class Listing(NamedTuple):
    """What is shown along with a puzzle's solutions."""

    asked: AskedPuzzle
    #: For each solution's key, the names of those who scored with it.
    finders: dict[str, list[str]]
    #: Others are still working on the puzzle, so only the asker may see the solutions.
    secret: bool
    sat_out: bool
    #: The game in the asker's channel that has the puzzle open, if they may stop it.
    stoppable: Game | None
    #: It is in open homework, whose report says who has looked.
    homework: bool = False
