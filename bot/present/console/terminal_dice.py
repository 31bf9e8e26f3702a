"""A roll drawn in text."""

from bot.present.drawing.faces import PIPS, black_dice
from solver.puzzle import Puzzle

#: In characters: the inside of a white die, and the whole height of any die.
_WIDTH, _HEIGHT = 7, 5


def draw(puzzle: Puzzle) -> str:
    """Five lines of under 80 columns: the white dice with pips, then the black dice."""
    white = [_white(face) for face in puzzle.dice]
    black = [_black(face) for face in black_dice(puzzle.target)]
    return "\n".join(
        " ".join(die[row] for die in white) + "   " + " ".join(die[row] for die in black)
        for row in range(_HEIGHT)
    )


def _white(face: int) -> list[str]:
    rows = (" ".join("●" if (x, y) in PIPS[face] else " " for x in (-1, 0, 1)) for y in (-1, 0, 1))
    return [f"┌{'─' * _WIDTH}┐", *(f"│{row:^{_WIDTH}}│" for row in rows), f"└{'─' * _WIDTH}┘"]


def _black(face: int) -> list[str]:
    width = len(str(face)) + 6  # So that one digit and two both sit in the middle.
    rows = ("", str(face), "")
    return [f"╔{'═' * width}╗", *(f"║{row:^{width}}║" for row in rows), f"╚{'═' * width}╝"]
