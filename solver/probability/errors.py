"""Why a query is refused."""

from enum import StrEnum

MAX_LENGTH = 1_000
MAX_NUMBER = 1_000_000_000


class Fault(StrEnum):
    TOO_LONG = "too_long"
    NUMBER_TOO_BIG = "number_too_big"
    TOO_MUCH_WORK = "too_much_work"
    UNEXPECTED = "unexpected"
    MISSING_TERM = "missing_term"
    MISSING_NUMBER = "missing_number"
    NO_DICE = "no_dice"
    NO_SIDES = "no_sides"
    REPEATED_MODIFIER = "repeated_modifier"
    KEEPS_TOO_MANY = "keeps_too_many"
    KEEPS_NONE = "keeps_none"
    CANNOT_EXPLODE = "cannot_explode"
    EXPLODING_KEEP = "exploding_keep"
    EXPLODING_SUBTRACTED = "exploding_subtracted"
    EXPLODING_BOTH_SIDES = "exploding_both_sides"
    ADVANTAGE_NEEDS_D20 = "advantage_needs_d20"
    BAD_RANGE = "bad_range"
    NO_COMPARISON = "no_comparison"
    EXTRA_COMPARISON = "extra_comparison"


_ENGLISH = {
    Fault.TOO_LONG: f"a query can have at most {MAX_LENGTH:,} characters",
    Fault.NUMBER_TOO_BIG: f"a number is over the limit of {MAX_NUMBER:,}",
    Fault.TOO_MUCH_WORK: "over the limit of about a second's work; use fewer or smaller dice",
    Fault.UNEXPECTED: "text left over that is not dice notation",
    Fault.MISSING_TERM: "expected a number, or dice such as 3d6",
    Fault.MISSING_NUMBER: "expected a number",
    Fault.NO_DICE: "a roll needs at least one die, as in 3d6",
    Fault.NO_SIDES: "a die needs at least one side",
    Fault.REPEATED_MODIFIER: "dice take only one modifier of each kind",
    Fault.KEEPS_TOO_MANY: "keeps more dice than it rolls",
    Fault.KEEPS_NONE: "leaves no dice to count",
    Fault.CANNOT_EXPLODE: "a d1 would explode for ever, and a dF does not explode",
    Fault.EXPLODING_KEEP: "exploding dice cannot be kept or dropped exactly",
    Fault.EXPLODING_SUBTRACTED: "exploding dice cannot be subtracted exactly",
    Fault.EXPLODING_BOTH_SIDES: "two exploding rolls cannot be compared exactly",
    Fault.ADVANTAGE_NEEDS_D20: "adv and dis need one single d20, as in d20+5 adv",
    Fault.BAD_RANGE: "a range goes from low to high after = or !=, as in =10..12",
    Fault.NO_COMPARISON: "expected a comparison such as >=15",
    Fault.EXTRA_COMPARISON: "one comparison too many",
}


class DiceError(ValueError):
    """`kind` says what is wrong with `text`, and `position` at which index, counting from 0."""

    def __init__(self, kind: Fault, text: str, position: int) -> None:
        super().__init__(kind, text, position)
        self.kind = kind
        self.text = text
        self.position = position

    def __str__(self) -> str:
        found = self.text[self.position : self.position + 20]
        where = f"at character {self.position + 1}: {found!r}" if found else "at the end"
        return f"{_ENGLISH[self.kind]} ({where})"
