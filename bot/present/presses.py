"""What each button asks for. Its record is written into the button, and read back from a press.

So a button needs no memory and outlives a restart. Old messages keep their buttons for good: never
change a `code`, and add a field only at the end, with a default.
"""

from dataclasses import dataclass, fields
from functools import cache
from types import NoneType, UnionType
from typing import Any, ClassVar, Self, get_args, get_type_hints

from bot.game.keypad import MOST_TAPS
from bot.game.modes import MODES, Mode
from bot.game.results import AskedPuzzle, Measure, Period
from bot.game.state import Game, Pressed, Request, RoundId
from solver import Level, Puzzle, Rules
from solver.expression import Operator
from solver.tutoring.restricted import OPERATORS


@dataclass(frozen=True)
class Press:
    code: ClassVar[str]

    @property
    def custom_id(self) -> str:
        values = (getattr(self, field.name) for field in fields(self))
        return ":".join((self.code, *map(_written, values)))

    @classmethod
    def read(cls, custom_id: str) -> Self:
        """Raises ValueError if the text is not a press of this kind."""
        code, *texts = custom_id.split(":")
        types = _field_types(cls)  # type: ignore[arg-type]
        if code != cls.code or len(texts) > len(types):
            raise ValueError(custom_id)
        try:
            return cls(*map(_read, types, texts))
        except (KeyError, TypeError) as error:
            raise ValueError(custom_id) from error


def code_in(custom_id: str) -> str:
    return custom_id.partition(":")[0]


@cache
def _field_types(kind: type[Press]) -> list[Any]:
    hints = get_type_hints(kind)
    return [hints[field.name] for field in fields(kind)]


def _written(value: int | str | Mode | tuple[str, ...] | None) -> str:
    if value is None:
        return ""
    if isinstance(value, Mode):
        return value.name
    if isinstance(value, tuple):
        return "".join(value)
    return str(int(value)) if isinstance(value, bool) else str(value)


def _read(type_: Any, text: str) -> Any:
    """The value that `_written` wrote, for a field of this type."""
    if isinstance(type_, UnionType):
        (present,) = (each for each in get_args(type_) if each is not NoneType)
        return _read(present, text) if text else None
    if type_ is Mode:
        return MODES[text]
    if type_ == tuple[Operator, ...]:
        return tuple(operator for operator in OPERATORS if operator in text)
    return type_(text) if issubclass(type_, str) else type_(int(text))


@dataclass(frozen=True)
class InRound(Press):
    """The buttons that act on one round of one game."""

    game: int
    number: int
    slot: int

    @classmethod
    def of(cls, game: Game) -> Self:
        return cls(*game.round_id, game.mode.slot)

    @property
    def pressed(self) -> Pressed:
        return Pressed(self.slot, self.round_id)

    @property
    def round_id(self) -> RoundId:
        return RoundId(self.game, self.number)


@dataclass(frozen=True)
class OnKeypad(InRound):
    """Those that can be on a keypad, beside its keys."""

    #: The mistakes that it has counted: see `bot.game.mistakes`.
    slips: str = ""


class OpenForm(InRound):
    code = "answer"


class SubmitForm(InRound):
    code = "submit"


class OpenKeypad(InRound):
    code = "keypad"


@dataclass(frozen=True)
class Tap(InRound):
    """One key of a keypad: see `bot.game.keypad`."""

    code = "tap"
    #: Those that led to the keypad that this key is on.
    taps: str
    key: str
    slips: str = ""

    def __post_init__(self) -> None:
        if len(self.taps) > MOST_TAPS or len(self.key) != 1:
            raise ValueError("no keypad has such a key")

    @property
    def custom_id(self) -> str:
        """Written out for speed, since every tap makes a dozen of these."""
        tap = f"{self.code}:{self.game}:{self.number}:{self.slot}:{self.taps}:{self.key}"
        return f"{tap}:{self.slips}" if self.slips else tap


class OpenKeypadForm(OnKeypad):
    """Like `OpenForm`, but a right answer also finishes the keypad that it was pressed on."""

    code = "type"


class SubmitKeypadForm(OnKeypad):
    code = "typed"


class KeypadGiveUp(OnKeypad):
    code = "quit"


class Skip(OnKeypad):
    """Put a homework puzzle aside."""

    code = "skip"


@dataclass(frozen=True)
class NextKeypad(Press):
    """From a finished keypad to that of whichever roll is the current one by then."""

    code = "onward"
    slot: int


class CallImpossible(InRound):
    code = "impossible"


class Hint(InRound):
    code = "hint"


class GiveUp(InRound):
    code = "giveup"


class Stop(InRound):
    code = "stop"


class EndRound(InRound):
    code = "endround"


class AddTime(InRound):
    code = "addtime"


class GoOn(InRound):
    """From the results of a paced party's round."""

    code = "goon"


@dataclass(frozen=True)
class DoHomework(Press):
    code = "homework"
    assignment: int


@dataclass(frozen=True)
class OpenReport(Press):
    code = "report"
    assignment: int


class Accept(InRound):
    code = "accept"


class Decline(InRound):
    code = "decline"


@dataclass(frozen=True)
class Join(Press):
    code = "join"
    game: int


@dataclass(frozen=True)
class Leave(Press):
    code = "leave"
    game: int


@dataclass(frozen=True)
class Begin(Press):
    code = "begin"
    game: int


@dataclass(frozen=True)
class SolversPage(Press):
    """Everybody who solved one round of a party."""

    code = "solvers"
    game: int
    number: int
    page: int


@dataclass(frozen=True)
class ResultsPage(Press):
    """Everybody who was in a party."""

    code = "results"
    game: int
    rounds: int
    page: int


@dataclass(frozen=True)
class HowToPlay(Press):
    code = "help"
    #: It was pressed in a game whose answers are not to be typed in chat.
    sealed: bool = False


@dataclass(frozen=True)
class PlayAgain(Press):
    """Another game with the same options. Dice and target that were set by hand are not kept."""

    code = "again"
    mode: Mode
    level: Level | None
    seconds: int | None
    fractions: bool | None
    rounds: int
    teams: int = 0
    operators: tuple[Operator, ...] | None = None

    @classmethod
    def of(cls, request: Request) -> Self:
        return cls(*(getattr(request, field.name) for field in fields(cls)))

    @property
    def request(self) -> Request:
        return Request(**{field.name: getattr(self, field.name) for field in fields(self)})


@dataclass(frozen=True)
class Rematch(Press):
    """Either player of a duel challenges the other again, with the same options."""

    code = "rematch"
    first: int
    second: int
    mode: Mode
    level: Level | None
    seconds: int | None
    rounds: int

    @property
    def request(self) -> Request:
        return Request(self.mode, self.level, self.seconds, rounds=self.rounds)


@dataclass(frozen=True)
class Solutions(Press):
    code = "solutions"
    game: int
    number: int


@dataclass(frozen=True)
class SolutionsPage(Press):
    code = "list"
    #: Both 0 if the puzzle was not played in a round.
    game: int
    number: int
    #: One digit for each die.
    dice: int
    target: int
    fractions: bool
    negatives: bool
    page: int
    #: The player has been warned that looking sits them out.
    sure: bool = False
    #: Each solution is shown step by step too.
    steps: bool = False

    @classmethod
    def of(cls, asked: AskedPuzzle, page: int, *, sure: bool = False, steps: bool = False) -> Self:
        puzzle, rules = asked.puzzle, asked.rules
        game, number = asked.played_in or (0, 0)
        dice = int("".join(map(str, puzzle.dice)))
        target, fractions, negatives = puzzle.target, rules.fractions, rules.negatives
        return cls(game, number, dice, target, fractions, negatives, page, sure, steps)

    @property
    def asked(self) -> AskedPuzzle:
        puzzle = Puzzle(tuple(map(int, str(self.dice))), self.target)
        played_in = RoundId(self.game, self.number) if self.game else None
        return AskedPuzzle(puzzle, Rules(self.fractions, self.negatives), played_in)


@dataclass(frozen=True)
class BoardPage(Press):
    code = "board"
    by: Measure
    period: Period
    season: int
    page: int


class PlayDaily(Press):
    code = "daily"


@dataclass(frozen=True)
class DailyBoard(Press):
    code = "dailyboard"
    number: int


@dataclass(frozen=True)
class ShareDaily(Press):
    code = "share"
    number: int


@dataclass(frozen=True)
class EndSeason(Press):
    code = "season"
    season: int


@dataclass(frozen=True)
class PlayerPage(Press):
    """What an admin sees of one player."""

    code = "player"
    player: int
    page: int


@dataclass(frozen=True)
class Void(Press):
    code = "void"
    player: int
    season: int
    game: int
    number: int
    #: The moment of the answer.
    at: int
    sure: bool = False


@dataclass(frozen=True)
class Reset(Press):
    code = "reset"
    player: int
    season: int
    sure: bool = False


@dataclass(frozen=True)
class Bar(Press):
    code = "bar"
    player: int
    #: False lifts the bar.
    barred: bool


class GetData(Press):
    code = "mydata"


class AskToDelete(Press):
    code = "erase"


class DeleteData(Press):
    code = "erased"


class Cancel(Press):
    code = "cancel"
