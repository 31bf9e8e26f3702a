"""Why a dice query was refused, and where."""

from bot.present.language import Language, marked
from bot.present.markdown import code
from bot.present.reply import Problem
from solver.probability.errors import MAX_LENGTH, MAX_NUMBER, DiceError, Fault

_EXCERPT = 24

_REASONS = {
    Fault.TOO_LONG: marked("That is too long. A query can have up to {length:,} characters."),
    Fault.TOO_MUCH_WORK: marked(
        "That would take too long to count exactly. Use fewer dice, fewer sides or a nearer "
        "target: `1000d6`, `100d100kh50` and `20d6!` all work."
    ),
    Fault.NUMBER_TOO_BIG: marked("That number is too big. Numbers go up to {number:,}."),
    Fault.UNEXPECTED: marked(
        "I can't read all of that as dice. Try something like `2d6+3`, `4d6kh3>=15` or `d20 adv`."
    ),
    Fault.MISSING_TERM: marked("I expected a number, or dice such as `3d6`."),
    Fault.MISSING_NUMBER: marked("I expected a number, as in `2d6`, `2d6ro2` or `5d10t7`."),
    Fault.NO_DICE: marked("There are no dice to roll. Give at least one, as in `3d6`."),
    Fault.NO_SIDES: marked("A die needs at least one side, as in `2d6`."),
    Fault.REPEATED_MODIFIER: marked(
        "Dice take one modifier of each kind: one keep or drop, one `ro`, one `!` and one `t`."
    ),
    Fault.KEEPS_TOO_MANY: marked("That keeps more dice than it rolls. Keep fewer, as in `4d6kh3`."),
    Fault.KEEPS_NONE: marked("That leaves no dice to count. Keep at least one, as in `4d6dl1`."),
    Fault.CANNOT_EXPLODE: marked(
        "A `d1` would explode for ever, and a `dF` does not explode. Leave out the `!`."
    ),
    Fault.EXPLODING_KEEP: marked(
        "I can't give exact odds for keeping or dropping exploding dice. Use one or the other."
    ),
    Fault.EXPLODING_SUBTRACTED: marked(
        "I can't give exact odds for subtracting exploding dice. Add them, or leave out the `!`."
    ),
    Fault.EXPLODING_BOTH_SIDES: marked(
        "I can't give exact odds when both sides explode. Leave out the `!` on one side."
    ),
    Fault.ADVANTAGE_NEEDS_D20: marked(
        "`adv` and `dis` go with a single d20, as in `d20+5 adv`. "
        "For other dice, keep one of two: `2d12kh1`."
    ),
    Fault.BAD_RANGE: marked("Write a range from low to high with two dots, as in `=10..12`."),
    Fault.EXTRA_COMPARISON: marked(
        "Ask one comparison at a time, with the dice or as the sum. For a range, use `=10..12`."
    ),
    Fault.NO_COMPARISON: marked(
        "Give the sum as `8`, `>=15`, `10..12` or `>2d8`. The whole roll goes with the dice."
    ),
}
_ABOUT_THE_WHOLE = (Fault.TOO_LONG, Fault.TOO_MUCH_WORK)


def dice_problem(t: Language, error: DiceError) -> Problem:
    reason = t(_REASONS[error.kind], length=MAX_LENGTH, number=MAX_NUMBER)
    if error.kind in _ABOUT_THE_WHOLE or not error.text.strip():
        return Problem(reason)
    before, after = error.text[: error.position], error.text[error.position :]
    if len(before) > _EXCERPT:
        before = f"…{before[-_EXCERPT:]}"
    if len(after) > _EXCERPT:
        after = f"{after[:_EXCERPT]}…"
    if after:
        where = t(
            "Look at {rest}, from character {position} of {excerpt}.",
            rest=code(after),
            position=error.position + 1,
            excerpt=code(before + after),
        )
    else:
        where = t("It stops short after {excerpt}.", excerpt=code(before))
    return Problem(f"{reason}\n{where}")
