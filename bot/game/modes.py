"""The ways to play. Each is one record, and all other code asks the record what to do."""

from dataclasses import dataclass
from enum import Enum, auto

DEFAULT_ROUNDS, MAX_ROUNDS = 5, 50
#: How long after midnight a daily puzzle that was opened before it can still be finished.
DAILY_OVERTIME = 15 * 60_000
#: This many daily puzzles in a row earn a spare day.
SPARE_EVERY = 7
MIN_TEAMS, MAX_TEAMS = 2, 4


class Opening(Enum):
    """What comes before the first roll."""

    AT_ONCE = auto()
    #: The player who was challenged must accept.
    CHALLENGE = auto()
    #: Players gather, until its starter says go or a minute has passed.
    LOBBY = auto()


class Contest(Enum):
    """How a round is scored."""

    #: The first right answer wins, and for a grace period a different solution earns a point.
    RACE = auto()
    #: Every solution earns a point for whoever finds it first.
    HUNT = auto()
    #: Answers are private, and everybody who solves the roll scores.
    SEALED = auto()


class Length(Enum):
    """When the game is over."""

    ONE_ROUND = auto()
    #: After as many rounds as its starter asked for.
    SET_ROUNDS = auto()
    UNTIL_STOPPED = auto()


class Replacement(Enum):
    """When a new game may take the place of this one while a round of it is unsolved."""

    NEVER = auto()
    #: Once nobody has touched the roll for a while.
    WHEN_ABANDONED = auto()
    #: When the new game is a later daily puzzle. Until then even a finished game keeps its
    #: place, which is what gives each player only one go.
    BY_LATER_DAILY = auto()
    #: When its player asks for the same mode with other options.
    BY_OTHER_OPTIONS = auto()


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Mode:
    #: Stored in games and the ledger, and carried by buttons, so it never changes.
    name: str
    #: 0 for a game that is played in a channel. A private mode has a number of its own, so that
    #: a player can have one game of each. Buttons carry it, so it never changes either.
    slot: int = 0
    opening: Opening = Opening.AT_ONCE
    #: Anybody may play. If false, only those with whom the game began may.
    open_to_all: bool = True
    contest: Contest = Contest.RACE

    length: Length = Length.ONE_ROUND
    #: How many deciding rounds a tie for the lead can add.
    deciders: int = 0
    #: From the end of one round to the next roll.
    pause: int = 3_000
    #: The game ends early after this many rounds in a row that nobody played.
    deserted_after: int | None = None
    #: The last of this many rounds in a row with no attempt stays open, with no deadline.
    rests_after: int | None = None
    replacement: Replacement = Replacement.NEVER
    #: Any player may stop it, and thereby loses it.
    forfeits: bool = False
    #: Whoever asks for this only wants a roll, and the next roll of any game will do.
    any_roll_will_do: bool = False

    #: It is private, but a right answer that is typed in its channel counts all the same.
    overheard: bool = False
    hints: bool = True
    min_solutions: int = 1
    #: Used in place of the server's default length of a round.
    seconds: int | None = None

    #: It earns no points and shows no deadline, its level follows the player, and each round ends
    #: with a solution's steps.
    teaches: bool = False

    #: Points add up within the game, which ends on a podium.
    keeps_standings: bool = False
    #: Solving a round first counts on the board of wins.
    counts_wins: bool = True
    #: Solving it extends the player's run of daily puzzles.
    counts_streak: bool = False

    @property
    def private(self) -> bool:
        """Whether it is shown only to its one player."""
        return self.slot != 0


ROLL = Mode(name="roll", replacement=Replacement.WHEN_ABANDONED, any_roll_will_do=True)
MATCH = Mode(name="match", length=Length.SET_ROUNDS, deserted_after=5, keeps_standings=True)
DUEL = Mode(
    name="duel",
    opening=Opening.CHALLENGE,
    open_to_all=False,
    length=Length.SET_ROUNDS,
    deciders=3,
    forfeits=True,
    deserted_after=5,
    keeps_standings=True,
)
ENDLESS = Mode(
    name="endless",
    length=Length.UNTIL_STOPPED,
    rests_after=3,
    replacement=Replacement.WHEN_ABANDONED,
    keeps_standings=True,
)
HUNT = Mode(name="hunt", contest=Contest.HUNT, min_solutions=5, seconds=300, keeps_standings=True)
PARTY = Mode(
    name="party",
    opening=Opening.LOBBY,
    contest=Contest.SEALED,
    length=Length.SET_ROUNDS,
    pause=8_000,  # Time to read the others' solutions.
    deserted_after=2,
    keeps_standings=True,
)
DAILY = Mode(
    name="daily",
    slot=1,
    open_to_all=False,
    replacement=Replacement.BY_LATER_DAILY,
    overheard=True,
    hints=False,
    counts_wins=False,
    counts_streak=True,
)
PRACTICE = Mode(
    name="practice",
    slot=2,
    open_to_all=False,
    replacement=Replacement.BY_OTHER_OPTIONS,
    # Not a deadline to play against: a puzzle that was left lying is put away in the end.
    seconds=7 * 24 * 3_600,
    teaches=True,
    counts_wins=False,
)

MODES = {mode.name: mode for mode in (ROLL, MATCH, DUEL, ENDLESS, HUNT, PARTY, DAILY, PRACTICE)}


def private_modes() -> dict[int, Mode]:
    """By slot."""
    return {mode.slot: mode for mode in MODES.values() if mode.private}
