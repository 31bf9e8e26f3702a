"""Solving by taps, as with real dice on a table.

Tap a number, a sign and a number, and the two numbers become their result. That stays selected, so
a sign carries on from it. Five dice take four steps, and so at most twelve taps.

Each key is one character: a number's position in the row, a sign, Undo or Start over. Positions
tell twin dice apart. A keypad is nothing but its puzzle and the taps that led to it, so the taps
are all that its buttons carry. They hold no value, and whatever taps somebody forges, the numbers
are still worked out here from the puzzle's own dice.

>>> keypad = Keypad.after("4-0*2+0+1", Puzzle((2, 2, 4, 5, 6), 23), Rules())
>>> keypad.answer
'(6 − 2) × 4 + 2 + 5'
"""

from typing import NamedTuple

from bot.game.state import Game, Pressed
from solver import Kind, Puzzle, Rules, WorkedStep
from solver.expression import Expression, Number, Operator, Step, apply, show

POSITIONS = "01234"
SIGNS: dict[str, Operator] = {"+": "+", "-": "−", "*": "×", "/": "÷"}
UNDO, START_OVER = "u", "s"
_TAPS_IN_A_STEP = 3
MOST_TAPS = 12


class Operand(NamedTuple):
    """A number that is still to be used, and how it was made from the dice."""

    value: Number
    expression: Expression


class RefusedStep(NamedTuple):
    """A step that was not made. `why` is `WRONG_DICE` if one number was tapped for both sides."""

    why: Kind
    left: Number
    sign: Operator
    right: Number


class Keypad(NamedTuple):
    puzzle: Puzzle
    rules: Rules
    operands: tuple[Operand, ...]
    steps: tuple[WorkedStep, ...] = ()
    #: Three taps for each of the steps.
    step_taps: str = ""
    #: The positions of the latest step's result, and of the number that the next step starts from.
    result: int | None = None
    selected: int | None = None
    #: The key of the sign that waits for its second number.
    sign: str = ""
    #: Set only by the tap that tried it.
    refused: RefusedStep | None = None

    @classmethod
    def after(cls, taps: str, puzzle: Puzzle, rules: Rules) -> "Keypad":
        """Raises ValueError if one of the taps is on a key that the keypad did not have."""
        keypad = cls(puzzle, rules, tuple(Operand(die, die) for die in puzzle.dice))
        for key in taps:
            keypad = keypad.tap(key)
        return keypad

    @property
    def taps(self) -> str:
        """Taps that lead straight here, without whatever was undone, refused or changed."""
        if self.selected == self.result and not self.sign:
            return self.step_taps
        return f"{self.step_taps}{self.selected}{self.sign}"

    @property
    def made(self) -> Number | None:
        """The number that is left once every die has been used."""
        return self.operands[0].value if len(self.operands) == 1 else None

    @property
    def answer(self) -> str | None:
        """If just the target is left: the steps as one expression, for the judge."""
        return show(self.operands[0].expression) if self.made == self.puzzle.target else None

    @property
    def slip(self) -> Kind | None:
        """The last tap's mistake, if any: a step that broke a rule, or ending off the target."""
        if self.refused:
            return self.refused.why
        return Kind.WRONG_VALUE if self.made not in (None, self.puzzle.target) else None

    @property
    def takes_a_sign(self) -> bool:
        return self.selected is not None and len(self.operands) > 1

    def tap(self, key: str) -> "Keypad":
        """Raises ValueError for a key that this keypad does not have."""
        if key in SIGNS:
            return self._choosing(self.selected, key if self.takes_a_sign else "")
        if key == START_OVER:
            return self.after("", self.puzzle, self.rules)
        if key == UNDO:
            # Half a step is taken back tap by tap, and a whole one at once.
            undone = _TAPS_IN_A_STEP if self.taps == self.step_taps else 1
            return self.after(self.taps[:-undone], self.puzzle, self.rules)
        position = POSITIONS.index(key, 0, len(self.operands))
        if self.selected is not None and self.sign:
            return self._step(self.selected, position)
        return self._choosing(position)

    def _choosing(
        self, selected: int | None, sign: str = "", refused: RefusedStep | None = None
    ) -> "Keypad":
        puzzle, rules, operands, steps, step_taps, result, *_ = self
        return Keypad(puzzle, rules, operands, steps, step_taps, result, selected, sign, refused)

    def _step(self, first: int, second: int) -> "Keypad":
        left, sign, right = self.operands[first], SIGNS[self.sign], self.operands[second]
        if first == second:
            same_number = RefusedStep(Kind.WRONG_DICE, left.value, sign, right.value)
            return self._choosing(first, self.sign, same_number)
        if why := _broken_rule(left.value, sign, right.value, self.rules):
            # The sign is let go. Otherwise a player who now starts from the other number, as in
            # 6 − 2 for 2 − 6, would only make the same step again.
            return self._choosing(first, "", RefusedStep(why, left.value, sign, right.value))
        value = apply(left.value, sign, right.value)
        operands = [each for at, each in enumerate(self.operands) if at not in (first, second)]
        # The result appears under the finger, so a slow double tap hits it and changes nothing.
        result = min(second, len(operands))
        operands.insert(result, Operand(value, Step(left.expression, sign, right.expression)))
        return Keypad(
            self.puzzle,
            self.rules,
            tuple(operands),
            (*self.steps, WorkedStep(left.value, sign, right.value, value)),
            f"{self.step_taps}{first}{self.sign}{second}",
            result,
            selected=result,
        )


class KeypadView(NamedTuple):
    """What a player's keypad is to show."""

    pressed: Pressed
    player: int
    #: As of the keypad's round; None if that ended too long ago to be remembered.
    game: Game | None
    #: None once the player can no longer score in that round.
    keypad: Keypad | None
    #: The round is the last of a game that ends on a podium, so no next roll is to be offered.
    is_last: bool = False
    #: The player's mistakes so far, if a report counts them: see `game/mistakes.py`.
    slips: str = ""


def _broken_rule(left: Number, sign: Operator, right: Number, rules: Rules) -> Kind | None:
    if sign == "÷" and right == 0:
        return Kind.DIVISION_BY_ZERO
    if sign == "−" and left < right and not rules.negatives:
        return Kind.NEGATIVE_STEP
    if sign == "÷" and left % right and not rules.fractions:
        return Kind.FRACTION_STEP
    return None
