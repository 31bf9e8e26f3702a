"""Why something that a player asked for cannot be done."""

from enum import Enum, auto

from bot.game.modes import ROLL, Mode


class Why(Enum):
    NO_GAME = auto()
    ROUND_OVER = auto()
    CHALLENGE_PENDING = auto()
    CHALLENGE_OVER = auto()
    NOT_CHALLENGED = auto()
    BAD_OPPONENT = auto()
    NOT_YOUR_REMATCH = auto()
    OPPONENT_LEFT = auto()
    CANNOT_ACCEPT_NOW = auto()
    IN_LOBBY = auto()
    NOT_YOURS_TO_START = auto()
    PARTY_FULL = auto()
    PARTY_OVER = auto()
    PARTY_UNDER_WAY = auto()
    NEXT_ROUND_SOON = auto()
    PACED = auto()
    LONGEST_ROUND = auto()
    OTHER_GAME_RUNNING = auto()
    OTHER_GAME_QUEUED = auto()
    SPECTATOR = auto()
    BARRED = auto()
    NOT_YOURS_TO_STOP = auto()
    ALREADY_SOLVED = auto()
    ALREADY_SCORED = auto()
    ALREADY_DONE = auto()
    OTHERS_STILL_SOLVING = auto()
    NO_HINTS = auto()
    NO_MORE_HINTS = auto()
    HINT_NOT_YET = auto()
    UNSOLVABLE = auto()
    NEEDS_FRACTIONS = auto()
    NO_SUCH_ROLL = auto()
    TOO_FEW_OPERATORS = auto()
    TOO_FEW_SOLUTIONS = auto()
    WOULD_SPOIL = auto()
    NO_ROLL_YET = auto()
    DAILY_ALREADY_SEEN = auto()
    ALREADY_SHARED = auto()
    NOT_A_TEACHER = auto()
    NOT_YOUR_CLASS = auto()
    HOMEWORK_CLOSED = auto()
    HOMEWORK_FULL = auto()
    REPORT_GONE = auto()
    SERVERS_ONLY = auto()
    NO_SUCH_SEASON = auto()
    BAD_CORRECTION = auto()
    #: What a button was offered for has since changed or been deleted.
    OUT_OF_DATE = auto()
    BUSY = auto()
    #: Answers that the bot has missed in the channel could not be read back yet.
    CATCHING_UP = auto()


class Refusal(Exception):
    """The request is not allowed, and nothing has changed. The fields are for the explanation."""

    def __init__(
        self, why: Why, *, until: int = 0, number: int = 0, name: str = "", mode: Mode = ROLL
    ) -> None:
        super().__init__(why)
        self.why = why
        #: When it will be worth asking again.
        self.until = until
        #: The figure that stands in the way: the latest season or a player's points, say.
        self.number = number
        #: The player whom it concerns.
        self.name = name
        #: The mode of the game that was meant, where the advice depends on it.
        self.mode = mode
