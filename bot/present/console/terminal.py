"""The words of the terminal game that differ from Discord's."""

from bot.game.command_words import command_in, squeezed
from bot.game.refusals import Refusal, Why
from bot.game.state import Game, Request
from bot.present.drawing.faces import PIPS, black_dice
from bot.present.language import Language, marked
from bot.present.play import phrases, refusals, rolls
from bot.present.play.scoring import words_for
from solver.puzzle import Puzzle

#: What a player can type. Their translations are accepted too, and the spellings of `command_in`.
COMMANDS = (
    marked("hint"),
    marked("solutions"),
    marked("giveup"),
    marked("roll"),
    marked("stop"),
    marked("scores"),
    marked("help"),
    marked("quit"),
)
_NO_ROLL_FITS = (Why.UNSOLVABLE, Why.NEEDS_FRACTIONS, Why.NO_SUCH_ROLL, Why.TOO_FEW_SOLUTIONS)
#: The inside of a white die, in characters.
_WIDTH = 7


def command(t: Language, line: str) -> str | None:
    """One of `COMMANDS`, "" for an empty line, or None for what may be an answer."""
    if not line:
        return ""
    word = squeezed(line).strip("/「」?")
    if not word and "?" in squeezed(line):
        return "help"
    name = command_in(word) or {squeezed(t(name)): name for name in COMMANDS}.get(word)
    return "roll" if name == "again" else name


def _listed(t: Language, *commands: str) -> str:
    return ", ".join(name if t(name) == name else f"{t(name)} ({name})" for name in commands)


def welcome(t: Language) -> str:
    return t(
        "Make the target from all five dice, each used once. `*` or `x` multiplies, `/` divides.\n"
        "Type an answer, or: {commands}.",
        commands=_listed(t, *COMMANDS),
    )


def roll(t: Language, game: Game, now: int, columns: int) -> str:
    puzzle = game.round.deal.puzzle
    lines = [*draw(puzzle, columns), f"**{puzzle}**", *rolls.terms(t, game)]
    lines.append(_time_left(t, game, now))
    return "\n" + "\n".join(lines)


def _time_left(t: Language, game: Game, now: int) -> str:
    if not game.mode.scoring.competitive:
        return words_for(game).deadline(t, game)
    seconds = max(round(((game.round.closes or now) - now) / 1000), 0)
    # Under a minute, `duration` would add tenths.
    left = phrases.duration(t, seconds * 1000) if seconds >= 60 else phrases.seconds(t, seconds)
    return t("You have {time}.", time=left)


def what_next(t: Language) -> str:
    commands = _listed(t, "solutions", "scores", "quit")
    return t("Press Enter to play again, or type: {commands}.", commands=commands)


def looked(t: Language) -> str:
    return t(
        "👀 You've seen the solutions, so you sit this roll out. To end it, type: {command}",
        command=_listed(t, "giveup"),
    )


def refusal(t: Language, refused: Refusal, request: Request) -> str:
    """A few refusals give other advice in a terminal. The rest read as they do on Discord."""
    least = request.mode.scoring.min_solutions
    match refused.why:
        case Why.ROUND_OVER | Why.NO_GAME:
            return t("No round is open. Press Enter for the next.")
        case Why.NO_MORE_HINTS:
            give_up = _listed(t, "giveup")
            return t("That was the last hint. If you're stuck, type: {command}", command=give_up)
        case why if why in _NO_ROLL_FITS and least > 1:
            return t(
                "A hunt needs a roll with at least {count} solutions. "
                "Change or leave out --dice, --target or --difficulty.",
                count=least,
            )
        case Why.NEEDS_FRACTIONS:
            return t("That puzzle has no solution in whole numbers. Add --fractions to play it.")
    return refusals.refusal(t, refused)


def by_hand_is_one_roll(t: Language) -> str:
    return t("--dice and --target set one roll or a hunt, not a match.")


def practice_chooses(t: Language) -> str:
    return t(
        "Practice has no time limit and chooses its puzzles. "
        "Leave out --seconds, --dice and --target."
    )


def no_scores(t: Language) -> str:
    return t("No points yet. Solve a roll that wasn't set by hand to earn some.")


def no_practice(t: Language) -> str:
    return t("Solve a puzzle, and your times will show here.")


def draw(puzzle: Puzzle, columns: int) -> list[str]:
    """The black dice beside the white ones, or else under them. No lines if neither fits."""
    white = [" ".join(row) for row in zip(*map(_white, puzzle.dice), strict=True)]
    black = [" ".join(row) for row in zip(*map(_black, black_dice(puzzle.target)), strict=True)]
    beside = ["   ".join(row) for row in zip(white, black, strict=True)]
    return next((lines for lines in (beside, white + black) if len(lines[0]) <= columns), [])


def _white(face: int) -> list[str]:
    rows = (" ".join("●" if (x, y) in PIPS[face] else " " for x in (-1, 0, 1)) for y in (-1, 0, 1))
    return [f"┌{'─' * _WIDTH}┐", *(f"│{row:^{_WIDTH}}│" for row in rows), f"└{'─' * _WIDTH}┘"]


def _black(face: int) -> list[str]:
    width = len(str(face)) + 6  # So that one digit and two both sit in the middle.
    rows = ("", str(face), "")
    return [f"╔{'═' * width}╗", *(f"║{row:^{width}}║" for row in rows), f"╚{'═' * width}╝"]
