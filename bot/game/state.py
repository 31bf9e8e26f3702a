"""What a game remembers. These records are stored as JSON: see `bot.store.codec`."""

from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, NamedTuple, TypeAlias

from bot.game.mistakes import Mistake
from solver import Level, Puzzle, Rules
from solver.expression import Operator
from solver.tutoring.restricted import OPERATORS

if TYPE_CHECKING:
    # A mode's parts work on these records, so only its name is needed here.
    from bot.game.modes import Mode

#: A moment since 1970, or a length of time. A stored game with a number out of range is damaged.
Milliseconds: TypeAlias = Annotated[int, range(-1, 2**46)]
#: Counts and points go into columns of 32 bits, and need room to grow there.
Count: TypeAlias = Annotated[int, range(2**30)]
MIN_TEAMS, MAX_TEAMS = 2, 4
Team: TypeAlias = Annotated[int, range(MAX_TEAMS + 1)]

#: Used as the server's id for play outside any server. No Discord id is this small.
DIRECT_MESSAGES, TERMINAL = 0, 1
#: Stands where a forgotten player's id was.
NOBODY = 0
#: The slot in which a challenge waits, beside the channel's game.
CHALLENGE_SLOT = -1


class Place(NamedTuple):
    """Where one game at a time is played: a channel, or one of a player's private slots.

    A player's challenge also has a place of its own in the channel, until it is accepted.
    """

    #: The channel; or for a private place, the server.
    id: int
    #: Whose private place or challenge it is, and for which mode. See `Mode.slot`.
    owner: int = 0
    slot: int = 0

    @property
    def is_private(self) -> bool:
        return self.slot > 0

    @classmethod
    def of(cls, slot: int, guild: int, channel: int, player: int) -> "Place":
        """Where a player who is in that channel plays the modes of that slot."""
        return cls(guild, player, slot) if slot else cls(channel)


class RoundId(NamedTuple):
    """One round of one game. Buttons carry it, so that an old one cannot act on a new round."""

    game: int
    #: 0 before the first round.
    number: int


class Pressed(NamedTuple):
    """What a game's button says about where it belongs."""

    slot: int
    round_id: RoundId


def storable(text: str) -> str:
    """With `?` for any half of a surrogate pair, which JSON can carry but UTF-8 cannot."""
    return text.encode(errors="replace").decode()


@dataclass(frozen=True, slots=True)
class Player:
    id: int
    name: str

    def __post_init__(self) -> None:
        # A name joins its game, so one that could not be stored would stop everybody's writes.
        object.__setattr__(self, "name", storable(self.name))


@dataclass(frozen=True, slots=True)
class Side:
    """One line of a game's standings: a player alone, or a team."""

    players: tuple[int, ...]
    #: A team earns the mean of its players' points, which need not be whole.
    points: Fraction = Fraction(0)
    #: Its number, from 1, or 0 for a player alone.
    team: Team = 0
    #: It stopped or left the game, and so cannot win it.
    forfeited: bool = False


@dataclass(frozen=True, slots=True)
class Member:
    """A player who has joined a game with a lobby."""

    #: The number of the round in which they last showed a sign of life; 0 for the lobby.
    last_seen: int
    #: Kept only until the teams are drawn.
    rating: int = 0
    points: Count = 0
    #: How many rounds they have scored in.
    solved: Count = 0


class Phase(StrEnum):
    #: Before the first round: a challenge, a lobby, or a game not yet opened.
    WAITING = "waiting"
    OPEN = "open"
    BETWEEN = "between"
    OVER = "over"


class Ending(StrEnum):
    SOLVED = "solved"
    TIME = "time"
    GAVE_UP = "gave_up"
    STOPPED = "stopped"
    REPLACED = "replaced"


@dataclass(frozen=True, slots=True)
class Task:
    """Which puzzle of which homework set a game is."""

    assignment: int
    set_number: Count
    number: Count
    #: How many puzzles the set has, and how many of them the pupil had solved before this one.
    puzzles: Count
    solved: Count

    @property
    def is_last(self) -> bool:
        return self.solved + 1 >= self.puzzles


@dataclass(frozen=True, slots=True)
class Request:
    """What a player asked for. Whatever is None follows the server's settings, or is rolled."""

    mode: "Mode"
    level: Level | None = None
    seconds: Count | None = None
    fractions: bool | None = None
    rounds: Count = 1
    dice: tuple[int, ...] | None = None
    target: int | None = None
    #: How many teams to draw, or 0 for none.
    teams: Team = 0
    #: Only puzzles that these can solve are dealt.
    operators: tuple[Operator, ...] | None = None
    task: Task | None = None

    def __post_init__(self) -> None:
        if self.teams and not self.mode.opening.has_members:
            raise ValueError("teams are drawn from a lobby")

    @property
    def by_hand(self) -> bool:
        return self.dice is not None or self.target is not None

    @property
    def any_roll_will_do(self) -> bool:
        return self.mode.is_just_a_roll and not self.by_hand


@dataclass(frozen=True, slots=True)
class Deal:
    """A puzzle and the terms that it is played on, which no later setting changes."""

    puzzle: Puzzle
    rules: Rules
    level: Level
    #: How many distinct solutions the puzzle has.
    solutions: Count
    #: The lengths of the round and of its grace period.
    duration: Milliseconds
    grace: Milliseconds
    #: The roll may be impossible, so its level and hints stay hidden.
    blind: bool = False
    #: Points go to the ledger. How many is up to the mode's `scoring` part.
    for_points: bool = True
    #: The hints and solutions that the bot shows keep to these. A player's answer may use any.
    operators: tuple[Operator, ...] = OPERATORS


class Bonus(StrEnum):
    """Each is worth a point, at the end of a sealed round."""

    FASTEST = "fastest"
    UNIQUE = "unique"


@dataclass(frozen=True, slots=True)
class Find:
    """An answer that scored."""

    player: int
    #: Names the solution: two answers with one key are the same idea.
    key: str
    expression: str
    at: Milliseconds
    points: Count
    won: bool
    #: The message or interaction that brought it, by which a second delivery is known.
    source: int
    bonuses: tuple[Bonus, ...] = ()
    #: It was given in private, and its solution is not shown while the roll is open.
    sealed: bool = False


@dataclass(frozen=True, slots=True)
class WinMessage:
    """The message that announced a round's win, and what it says that the round does not know."""

    id: int
    #: As in `events.Scored`.
    withheld: Count = 0
    personal_best: bool = False
    in_chat: bool = True


@dataclass(frozen=True, slots=True)
class Round:
    number: Count
    deal: Deal
    started: Milliseconds
    #: The last moment at which an answer counts: the deadline, or in a race the end of its grace.
    closes: Milliseconds | None
    #: When somebody last answered, tapped or took a hint; at first, when the roll was posted.
    touched: Milliseconds
    #: Who asked for this roll, if they are taken to be there.
    roller: int | None
    #: Who tried the round before and who answered in this one, and when they last did.
    answered_before: dict[int, int] = field(default_factory=dict)
    answered: dict[int, int] = field(default_factory=dict)
    #: Who has opened its keypad, and when they last tapped.
    keypads: dict[int, int] = field(default_factory=dict)
    #: Who gave a right answer whose solution was already public.
    repeated: tuple[int, ...] = ()
    #: Who sits out, and since when.
    out: dict[int, int] = field(default_factory=dict)
    gave_up: tuple[int, ...] = ()
    #: When each hint was shown.
    hints: tuple[Milliseconds, ...] = ()
    #: The key of the solution that the latest hint leads to, and how many hints it has had.
    hinted: str = ""
    hint_depth: Count = 0
    #: How many private hints each player took.
    helped: dict[int, Count] = field(default_factory=dict)
    #: For a report: each player's mistakes in typed answers, and their slips on a keypad.
    mistakes: dict[int, tuple[Mistake, ...]] = field(default_factory=dict)
    slips: dict[int, str] = field(default_factory=dict)
    #: In a sealed round: when each solution was first typed in chat, where anybody could copy it.
    exposed: dict[str, int] = field(default_factory=dict)
    finds: tuple[Find, ...] = ()
    attempts: int = 0
    ending: Ending | None = None
    #: The message that shows the roll, once it is posted.
    message: int | None = None
    win_message: WinMessage | None = None
    #: It has ended, so that play can go on, but it has not closed: it still takes answers.
    left_open: bool = False

    @property
    def is_open(self) -> bool:
        return self.ending is None or self.left_open

    @property
    def grace_ends(self) -> int:
        """When the next roll need no longer wait for this one, which has been won."""
        assert self.win is not None
        return self.win.at + self.deal.grace

    @property
    def tried(self) -> set[int]:
        """Who has answered in time, or opened the keypad."""
        return {*self.answered, *self.keypads}

    @property
    def only_repeated(self) -> set[int]:
        """Who solved it, but only with a solution that was already public."""
        return set(self.repeated) - {find.player for find in self.finds}

    @property
    def win(self) -> Find | None:
        return next((find for find in self.finds if find.won), None)

    @property
    def found(self) -> int:
        return len({find.key for find in self.finds})

    @property
    def public(self) -> set[str]:
        """The keys of the solutions that have scored for all to see."""
        return {find.key for find in self.finds if not find.sealed}

    def hides(self, find: Find) -> bool:
        """Whether the find's solution must not be shown yet."""
        return find.sealed and self.is_open

    @property
    def done(self) -> set[int]:
        """Who has scored or sits out."""
        return {find.player for find in self.finds}.union(self.out) - {NOBODY}

    def has_scored(self, player: int) -> bool:
        return any(find.player == player for find in self.finds)

    def is_aided(self, player: int) -> bool:
        """Whether the player has had a hint, in public or alone."""
        return bool(self.hints) or player in self.helped

    def time_of(self, find: Find) -> int:
        return max(find.at - self.started, 0)


@dataclass(frozen=True, slots=True)
class Game:
    id: int
    guild: int
    channel: int
    request: Request
    starter: int
    names: dict[int, str]
    #: The language of public messages where the server has set none.
    locale: str = "en"
    #: The standings. In a game that is open to all, a player gets a side by scoring or joining.
    sides: tuple[Side, ...] = ()
    #: If its puzzle is the day's, the number of that puzzle.
    daily: Count = 0
    phase: Phase = Phase.WAITING
    #: Outside a round: when the challenge or lobby ends, the next round begins, or the game ended.
    wakes: Milliseconds = 0
    #: The first deal, until its round begins.
    upcoming: Deal | None = None
    latest: Round | None = None
    members: dict[int, Member] = field(default_factory=dict)
    #: How many rounds in a row nobody played, before the latest.
    idle: int = 0
    #: A game that waits for this one's round to end.
    queued: "Game | None" = None
    #: The place's rounds before the latest that can still get answers, newest first. Each is kept
    #: with its game, this one or another, as that then stood: see `game/rules/open_rounds.py`.
    older_rounds: "tuple[Game, ...]" = ()
    #: The message that shows the challenge or the lobby, once it is posted.
    invitation: int | None = None
    #: When the channel was last shown the roll or the invitation; None if that has been deleted.
    shown_at: Milliseconds | None = None
    #: It began as a challenge, which has been accepted.
    accepted: bool = False
    #: Somebody ended it before its time.
    stopped: bool = False

    @property
    def mode(self) -> "Mode":
        return self.request.mode

    @property
    def waits_aside(self) -> bool:
        """A challenge is not its channel's game until it is accepted."""
        return not (self.mode.opening.open_to_all or self.accepted)

    @property
    def place(self) -> Place:
        if self.waits_aside:
            return Place(self.channel, self.starter, CHALLENGE_SLOT)
        return Place.of(self.mode.slot, self.guild, self.channel, self.starter)

    @property
    def is_hidden(self) -> bool:
        """Whether it is shown only in private replies. In a direct message there is no need."""
        return self.mode.private and self.guild != DIRECT_MESSAGES

    @property
    def is_solitary(self) -> bool:
        """Whether its one player is the only person who can see it."""
        return self.mode.private or self.guild in (DIRECT_MESSAGES, TERMINAL)

    @property
    def finished_at(self) -> int | None:
        """When the last thing that the place was waiting for happened. None until it has."""
        if self.phase is not Phase.OVER or self.queued or self.open_rolls:
            return None
        return max([self.wakes, *(each.round.closes or 0 for each in self.kept_rounds)])

    @property
    def uses_outbox(self) -> bool:
        """Whether its messages go to a channel, through the outbox."""
        return self.guild != TERMINAL and not self.is_hidden

    @property
    def awaits_delivery(self) -> bool:
        """Whether its invitation or roll has yet to reach the channel. Its clock waits for that."""
        if self.phase is Phase.WAITING:
            return self.uses_outbox and self.invitation is None
        on_its_way = self.phase is Phase.OPEN and self.round.message is None
        # Somebody who has won it has evidently seen it, and the grace period is running.
        return self.uses_outbox and on_its_way and self.round.win is None

    @property
    def kept_rounds(self) -> "tuple[Game, ...]":
        """Each round that the place keeps, newest first, as a snapshot of its game."""
        return (self, *self.older_rounds) if self.latest else self.older_rounds

    @property
    def open_rolls(self) -> "tuple[Game, ...]":
        """Those of `kept_rounds` that have not closed. A game that is over can still have some."""
        return tuple(each for each in self.kept_rounds if each.round.is_open)

    @property
    def round_id(self) -> RoundId:
        return RoundId(self.id, self.latest.number if self.latest else 0)

    @property
    def round(self) -> Round:
        """The latest round. Only a game that has not begun has none."""
        assert self.latest is not None
        return self.latest

    def player(self, player: int) -> Player:
        return Player(player, self.names.get(player, ""))
