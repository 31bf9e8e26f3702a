"""What a round's one message of notes says: its hint, later solvers, and lines about answers."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.game.events import Scored
from bot.present.language import Language
from bot.present.play import phrases
from bot.present.play.feedback import Feedback, Mark
from bot.present.reply import fits

#: The most lines about answers, and the most solvers, that the message has.
NOTE_LINES, SOLVER_LINES = 6, 10
#: Each part of the message starts with one of these.
_MARKS = tuple(Mark)


class Note(NamedTuple):
    """A line for one player, about a message of theirs."""

    player: int
    message: int
    at: int
    #: How the line reads as a reply to that message.
    alone: str
    #: How it reads among the lines for other players, with its own player's name.
    addressed: str


class Solver(NamedTuple):
    #: None for a line that was read back from the channel.
    player: int | None
    line: str


@dataclass(slots=True)
class RoundNotes:
    """Each part has room of its own, so that no flood of wrong answers can push out a hint."""

    #: The latest, which repeats those before it.
    hint: str = ""
    solvers: list[Solver] = field(default_factory=list)
    lines: list[Note] = field(default_factory=list)

    def add_hint(self, hint: str) -> None:
        """The lines that told players to wait for it are no longer true."""
        self.hint = hint
        self.lines = [line for line in self.lines if not line.alone.startswith(Mark.NOT_NOW)]

    def add_solver(self, solver: Solver) -> None:
        self.solvers = [*self.solvers, solver][-SOLVER_LINES:]

    def add(self, note: Note) -> None:
        """Whoever has the most lines loses their oldest, so one player cannot crowd out another."""
        # A message that was edited has only the line about what it says now.
        self.lines = [*(line for line in self.lines if line.message != note.message), note]
        if len(self.lines) > NOTE_LINES:
            counts = Counter(line.player for line in self.lines)
            self.lines.remove(max(self.lines, key=lambda line: counts[line.player]))

    @property
    def only_line(self) -> Note | None:
        """If there is nothing else, it can be sent as a reply, with no name."""
        return self.lines[0] if len(self.lines) == 1 and not (self.hint or self.solvers) else None

    @property
    def text(self) -> str:
        """Without the oldest lines, if it would be too long."""
        lines = [line.addressed for line in self.lines]
        solvers = [solver.line for solver in self.solvers]
        while True:
            parts = self.hint, "\n".join(solvers), "\n".join(lines)
            text = "\n\n".join(filter(None, parts))
            if fits(text) or len(lines) + len(solvers) <= 1:
                return text
            del (lines if len(lines) > 1 or not solvers else solvers)[0]

    @classmethod
    def read(cls, text: str) -> "RoundNotes":
        """The hint and the solvers of a message that was posted before a restart."""
        notes = cls()
        for part in text.split("\n\n"):
            if part.startswith(Mark.HINT):
                notes.hint = part
            elif part.startswith(Mark.RIGHT):
                lines = filter(_names_a_solver, part.split("\n"))
                notes.solvers += (Solver(None, line) for line in lines)
        return notes


def looks_like_notes(text: str) -> bool:
    """For a message of the bot's that has no buttons. A ✅ and a name alone is a win's mark."""
    return text.startswith(_MARKS) and not re.fullmatch(rf"{Mark.RIGHT} \*\*[^·\n]*\*\*", text)


def _names_a_solver(line: str) -> bool:
    return line.startswith(f"{Mark.RIGHT} **") and "** · " in line


def solver(t: Language, scored: Scored, roll: str) -> Solver:
    """Who has scored, and how fast. Only a hunt says how, since its finds are public at once.

    `roll` names the roll, where that is needed.
    """
    game, find = scored.game, scored.find
    time = phrases.duration(t, game.round.time_of(find))
    if not game.mode.scoring.once_a_round:
        deed = t("found {solution} in {time}", solution=phrases.working(t, game, find), time=time)
    elif find.won:
        deed = t("shares the win, in {time}", time=time)
    elif roll:
        deed = t("solved {puzzle} too, in {time}", puzzle=roll, time=time)
    else:
        deed = t("solved it too, in {time}", time=time)
    parts = [f"{Mark.RIGHT} **{phrases.listed(t, game, find.player)}**", deed]
    if game.round.deal.for_points and scored.earned:
        parts.append(f"**+{phrases.points(t, scored.earned)}**")
    return Solver(find.player, " · ".join(parts))


def on_roll(t: Language, feedback: Feedback, roll: str) -> Feedback:
    """Name the roll that the line is about, if there is one to name and it does not already."""
    if roll in feedback.line or not feedback.line:
        return feedback
    return feedback._replace(line=t("On {puzzle}: {line}", puzzle=roll, line=feedback.line))
