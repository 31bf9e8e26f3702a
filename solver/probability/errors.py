"""Why a query is refused."""

from enum import StrEnum

MAX_LENGTH = 1_000
MAX_NUMBER = 1_000_000_000
MAX_DEPTH = 12
#: Of every kind but adding and subtracting.
MAX_OPERATIONS = 30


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
    TOO_DEEP = "too_deep"
    TOO_MANY_OPERATIONS = "too_many_operations"
    BRACKETS = "brackets"
    BAD_FACES = "bad_faces"
    BAD_ARGUMENTS = "bad_arguments"
    BAD_ATTACK = "bad_attack"
    DIVISION_BY_ZERO = "division_by_zero"
    REROLLS_FOR_EVER = "rerolls_for_ever"
    COUNT_NEEDS_TARGET = "count_needs_target"
    KEEP_WITH_COUNT = "keep_with_count"
    EXPLODING_FACTOR = "exploding_factor"
    ROLLED_NUMBER = "rolled_number"
    AMBIGUOUS_REROLL = "ambiguous_reroll"
    AMBIGUOUS_EXPLOSION = "ambiguous_explosion"
    AMBIGUOUS_X = "ambiguous_x"
    SEVERAL_ROLLS = "several_rolls"
    PENETRATING = "penetrating"
    UNIQUE = "unique"
    DISPLAY_ONLY = "display_only"
    DECIMAL = "decimal"
    OTHER_MATHS = "other_maths"
    GROUP = "group"
    OTHER_DICE = "other_dice"
    FATE_VARIANT = "fate_variant"
    WORDS = "words"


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
    Fault.CANNOT_EXPLODE: "some faces must explode, some must not, and none may be negative",
    Fault.EXPLODING_KEEP: "with ie, only kh and kl are supported, and only on the top face",
    Fault.EXPLODING_SUBTRACTED: "exploding dice cannot be subtracted exactly",
    Fault.EXPLODING_BOTH_SIDES: "two exploding rolls cannot be compared exactly",
    Fault.ADVANTAGE_NEEDS_D20: "adv and dis need one single d20, as in d20+5 adv",
    Fault.BAD_RANGE: "a range goes from low to high after = or !=, as in =10..12",
    Fault.NO_COMPARISON: "expected a comparison such as >=15",
    Fault.EXTRA_COMPARISON: "one comparison too many",
    Fault.TOO_DEEP: f"over the limit of {MAX_DEPTH} brackets or operations inside one another",
    Fault.TOO_MANY_OPERATIONS: f"over the limit of {MAX_OPERATIONS} operations besides + and -",
    Fault.BRACKETS: "brackets come in pairs, with a sign before them, as in 2*(d6+1)",
    Fault.BAD_FACES: "custom faces are whole numbers, as in d{0,0,1,2}",
    Fault.BAD_ARGUMENTS: "max and min take two rolls or more, and floor, ceil and round take one",
    Fault.BAD_ATTACK: "expected attack(d20+5, 15, 2d6+3): one d20, and only damage may explode",
    Fault.DIVISION_BY_ZERO: "the divisor could be zero",
    Fault.REROLLS_FOR_EVER: "every face would be rerolled, for ever",
    Fault.COUNT_NEEDS_TARGET: "a count needs a target, as in 5d10t8f1, 6d10cs>=8 or 5B6>=4",
    Fault.KEEP_WITH_COUNT: "kept dice can be counted only with t and f, as in 5d10kh3t8",
    Fault.EXPLODING_FACTOR: "an exploding total takes only a positive factor or divisor",
    Fault.ROLLED_NUMBER: "rolling for the number of dice, sides or target is not supported",
    Fault.AMBIGUOUS_REROLL: "bots differ on r: say ro1 for once, or rr1 for as long as it takes",
    Fault.AMBIGUOUS_EXPLOSION: "bots differ: say ie6 for no limit; a limit is not supported",
    Fault.AMBIGUOUS_X: "bots differ on x: say * to multiply or ! to explode; there is no repeat",
    Fault.SEVERAL_ROLLS: "repeated or separate rolls are not supported: join them with + or vs",
    Fault.PENETRATING: "penetrating dice are not supported",
    Fault.UNIQUE: "rerolling duplicates is not supported",
    Fault.DISPLAY_ONLY: "sorting and critical marks are not supported, and change no total",
    Fault.DECIMAL: "decimals are not supported: for *1.5, say *3/2",
    Fault.OTHER_MATHS: "powers, remainders, // and this function are not supported",
    Fault.GROUP: "groups of rolls are not supported: use max(...), min(...) or +",
    Fault.OTHER_DICE: "BCDice's R and U dice are not supported: see ie and !",
    Fault.FATE_VARIANT: "dF.1 and dF.2 are not supported: say d{-1,0,0,0,0,1} or dF",
    Fault.WORDS: "comments, labels and a game's own commands are not supported",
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
