"""The ways to play. A mode is five parts, each of which answers one question.

    Part      Question                       Choices
    puzzles   Where do they come from?       Dealt, OfTheDay, ForLearner, Assigned
    opening   How does it start, with whom?  AtOnce, Challenge, Lobby, PacedLobby   (openings.py)
    scoring   How is a round won and paid?   Race, OpenRace, Hunt, Sealed, Lesson,  (scoring.py)
                                             Homework
    audience  Who sees it?                   InChannel, Private
    length    When is it over?               OneRound, SetRounds, UntilStopped

Other code asks the part that it is concerned with, and never which mode a game is. So any parts
can be put together, except those that `Mode` refuses as soon as they are declared.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Final, TypeAlias

from bot.game.openings import AtOnce, Challenge, Lobby, Opening, PacedLobby
from bot.game.scoring import Homework, Hunt, Lesson, OpenRace, Race, Scoring, Sealed
from bot.game.standings import leaders
from bot.game.state import Game

DEFAULT_ROUNDS, MAX_ROUNDS = 5, 50
#: How long after midnight a daily puzzle that was opened before it can still be finished.
DAILY_OVERTIME = 15 * 60_000
#: This many daily puzzles in a row earn a spare day.
SPARE_EVERY = 7
_DAILY_SLOT = 1


# Where puzzles come from. Fetching one takes the database, so `service.sources` does that.


@dataclass(frozen=True)
class Dealt:
    """Rolled for this game alone, to suit the request."""

    #: Others play the same puzzle in games of their own, so a solution typed in chat can be copied.
    shared: ClassVar[bool] = False


@dataclass(frozen=True)
class OfTheDay:
    """The server's puzzle of the day. A player has one go at it, which extends their streak."""

    shared: ClassVar[bool] = True


@dataclass(frozen=True)
class ForLearner:
    """Rolled at a level that follows the player, and never one that they have had lately."""

    shared: ClassVar[bool] = False


@dataclass(frozen=True)
class Assigned:
    """One puzzle of a homework set, which the game's `Request.task` names."""

    shared: ClassVar[bool] = True


Source: TypeAlias = Dealt | OfTheDay | ForLearner | Assigned


# Who sees the game.


@dataclass(frozen=True)
class InChannel:
    """Everybody in the channel, which has one such game at a time."""

    slot: ClassVar[int] = 0


@dataclass(frozen=True)
class Private:
    """Only its one player, in replies. So each roll after the first waits until they ask for it."""

    #: A player has one game in each slot. Buttons carry the number, so it never changes.
    slot: int


Audience: TypeAlias = InChannel | Private


# When the game is over.


@dataclass(frozen=True, kw_only=True)
class Length:
    #: Milliseconds from the end of one round to the next roll, in a channel.
    pause: int = 3_000
    #: The game ends early after this many rounds in a row that nobody played. With a lobby,
    #: rounds count as played until all its members are away.
    deserted_after: int | None = None
    #: The last of this many unplayed rounds in a row stays open, with no deadline.
    rests_after: int | None = None
    #: A new game may take its place once nobody has touched its roll for a while.
    replaceable: bool = False

    def goes_on(self, game: Game) -> bool:
        """Whether another round follows the latest, as things stand."""
        raise NotImplementedError

    def may_go_on(self, game: Game) -> bool:
        """Whether one could follow, however the standings still change in this round."""
        return self.goes_on(game)

    def has_several_rounds(self, game: Game) -> bool:
        return True


@dataclass(frozen=True, kw_only=True)
class OneRound(Length):
    def goes_on(self, game: Game) -> bool:
        return False

    def has_several_rounds(self, game: Game) -> bool:
        return False


@dataclass(frozen=True, kw_only=True)
class SetRounds(Length):
    """As many as its starter asked for."""

    #: How many deciding rounds a tie for the lead can add.
    deciders: int = 0

    def goes_on(self, game: Game) -> bool:
        deciders = self.deciders if len(leaders(game)) > 1 else 0
        return game.round.number < game.request.rounds + deciders

    def may_go_on(self, game: Game) -> bool:
        return self.deciders > 0 or self.goes_on(game)

    def has_several_rounds(self, game: Game) -> bool:
        return game.request.rounds > 1


@dataclass(frozen=True, kw_only=True)
class UntilStopped(Length):
    def goes_on(self, game: Game) -> bool:
        return True


class Mode:
    """Each is declared once, and known by its name.

    A stored game has only that name. So this is not a dataclass, which the codec would write whole.
    """

    def __init__(
        self,
        *,
        name: str,
        puzzles: Source = Dealt(),
        opening: Opening = AtOnce(),
        scoring: Scoring = Race(),
        audience: Audience = InChannel(),
        length: Length = OneRound(),
        hints: bool = True,
    ) -> None:
        #: Stored in games and the ledger, and carried by buttons, so it never changes.
        self.name: Final = name
        self.puzzles: Final = puzzles
        self.opening: Final = opening
        self.scoring: Final = scoring
        self.audience: Final = audience
        self.length: Final = length
        self.hints: Final = hints
        if flaw := next(self._flaws(), None):
            raise ValueError(f"The mode {self.name} cannot work: {flaw}.")

    def __repr__(self) -> str:
        return f"<Mode {self.name}>"

    def _flaws(self) -> Iterator[str]:
        length, at_once = self.length, isinstance(self.opening, AtOnce)
        if self.private and self.slot < 1:
            yield "private slots are numbered from 1"
        if self.private and not at_once:
            yield "nobody can be invited to a private game"
        if self.scoring.sealed and at_once:
            yield "a sealed round waits for its players, so a lobby or challenge must name them"
        if self.scoring.stays_open and (self.private or not at_once):
            yield "a won roll stays open for the whole channel, so anybody must be free to answer"
        if self.scoring.stays_open and isinstance(length, SetRounds):
            yield "its podium would come while its last rolls could still change the standings"
        if isinstance(self.puzzles, ForLearner) and not self.private:
            yield "a level can follow only one player, so the game must be private"
        if isinstance(self.puzzles, ForLearner) and not self.scoring.once_a_round:
            yield "a level follows how quickly a roll is won, and these rounds have no winner"
        if isinstance(self.puzzles, OfTheDay) and (self.audience, self.scoring, length) != (
            (Private(_DAILY_SLOT), Race(), OneRound())
        ):
            yield f"the day's puzzle is one round, against the clock, in private slot {_DAILY_SLOT}"
        if isinstance(self.puzzles, Assigned) != isinstance(self.scoring, Homework):
            yield "only a homework set remembers a puzzle that is put aside"
        if isinstance(self.puzzles, Assigned) and not (self.private and length == OneRound()):
            yield "each puzzle of a homework set is a private game of one round"
        if self.opening.paced and not self.scoring.sealed:
            yield "its report has each pupil's own answers and hints, so its rounds must be sealed"
        if self.opening.paced and (length.rests_after or length.replaceable):
            yield "it belongs to its starter, so it can neither rest nor be replaced"
        if isinstance(length, UntilStopped) and not (length.deserted_after or length.rests_after):
            yield "it would roll for ever in an empty channel; give deserted_after or rests_after"
        if length.replaceable and not self.open_to_all:
            yield "only a game that anybody may join can be replaced by anybody's roll"

    @property
    def slot(self) -> int:
        """0 for a game in a channel."""
        return self.audience.slot

    @property
    def private(self) -> bool:
        return isinstance(self.audience, Private)

    @property
    def open_to_all(self) -> bool:
        """If false, only those with whom the game began may play."""
        return self.opening.open_to_all and not self.private

    @property
    def ends_on_a_podium(self) -> bool:
        """Whether its standings get a last message of their own."""
        return not (isinstance(self.length, OneRound) and isinstance(self.opening, AtOnce))

    @property
    def has_report(self) -> bool:
        """Whether a teacher is told what each player did: see `classwork.py`."""
        return self.opening.paced or isinstance(self.puzzles, Assigned)

    @property
    def is_just_a_roll(self) -> bool:
        """Whoever asks for this wants no more than a roll, so the next roll of any game will do."""
        return self.length.replaceable and not self.ends_on_a_podium


ROLL = Mode(name="roll", scoring=OpenRace(), length=OneRound(replaceable=True))
MATCH = Mode(name="match", length=SetRounds(deserted_after=5))
DUEL = Mode(name="duel", opening=Challenge(), length=SetRounds(deciders=3, deserted_after=5))
ENDLESS = Mode(
    name="endless", scoring=OpenRace(), length=UntilStopped(rests_after=3, replaceable=True)
)
HUNT = Mode(name="hunt", scoring=Hunt())
PARTY = Mode(
    name="party",
    opening=Lobby(),
    scoring=Sealed(),
    # The pause gives time to read the others' solutions.
    length=SetRounds(pause=8_000, deserted_after=2),
)
PACED_PARTY = Mode(name="paced", opening=PacedLobby(), scoring=PARTY.scoring, length=PARTY.length)
DAILY = Mode(name="daily", puzzles=OfTheDay(), audience=Private(_DAILY_SLOT), hints=False)
PRACTICE = Mode(name="practice", puzzles=ForLearner(), scoring=Lesson(), audience=Private(2))
HOMEWORK = Mode(name="homework", puzzles=Assigned(), scoring=Homework(), audience=Private(3))


def by_name(*modes: Mode) -> dict[str, Mode]:
    named = {mode.name: mode for mode in modes}
    slots = [mode.slot for mode in modes if mode.private]
    if len(named) < len(modes) or len(set(slots)) < len(slots):
        raise ValueError("Each mode needs a name of its own, and each private one a slot too.")
    return named


MODES = by_name(ROLL, MATCH, DUEL, ENDLESS, HUNT, PARTY, PACED_PARTY, DAILY, PRACTICE, HOMEWORK)


def private_modes() -> dict[int, Mode]:
    """By slot."""
    return {mode.slot: mode for mode in MODES.values() if mode.private}
