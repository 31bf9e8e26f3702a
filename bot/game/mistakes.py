"""The kinds of mistake that a teacher's report counts. A wrong answer itself is never kept."""

from collections import Counter
from enum import StrEnum

from solver import Kind, Verdict

#: The most mistakes that are counted for one player in one round, typed and again by keypad. So
#: many just fit in a keypad's button.
MOST_MISTAKES = 40


class Mistake(StrEnum):
    WRONG_TOTAL = "wrong_total"
    #: It would be right if × and ÷ did not come before + and −.
    ORDER = "order_of_operations"
    #: A step was said to make what it does not.
    FALSE_STEP = "false_step"
    JOINED_DICE = "joined_dice"
    DICE_LEFT_OUT = "dice_left_out"
    #: A number was used twice, or is on no die.
    WRONG_NUMBER = "wrong_number"
    NEGATIVE_STEP = "negative_step"
    FRACTION_STEP = "fraction_step"
    DIVISION_BY_ZERO = "division_by_zero"
    UNREADABLE = "unreadable"


_BY_KIND = {
    Kind.WRONG_VALUE: Mistake.WRONG_TOTAL,
    Kind.WRONG_DICE: Mistake.WRONG_NUMBER,
    Kind.NEGATIVE_STEP: Mistake.NEGATIVE_STEP,
    Kind.FRACTION_STEP: Mistake.FRACTION_STEP,
    Kind.DIVISION_BY_ZERO: Mistake.DIVISION_BY_ZERO,
    Kind.UNREADABLE: Mistake.UNREADABLE,
}


def mistake_in(verdict: Verdict) -> Mistake:
    """For an attempt that is wrong."""
    if verdict.joined:
        return Mistake.JOINED_DICE
    if verdict.kind is Kind.WRONG_DICE and not (verdict.reused or verdict.invented):
        return Mistake.DICE_LEFT_OUT
    if verdict.left_to_right:
        return Mistake.ORDER
    if verdict.kind is Kind.WRONG_VALUE and verdict.step is not None:
        return Mistake.FALSE_STEP
    return _BY_KIND[verdict.kind]


# A mistake on a keypad is a *slip*. A tap writes nothing, so the keypad's buttons carry the slips
# so far, as one letter for each.

SLIPS = {
    Kind.WRONG_VALUE: "t",
    Kind.WRONG_DICE: "w",
    Kind.NEGATIVE_STEP: "n",
    Kind.FRACTION_STEP: "f",
    Kind.DIVISION_BY_ZERO: "z",
}
_BY_LETTER = {letter: _BY_KIND[kind] for kind, letter in SLIPS.items()}


def with_slip(slips: str, kind: Kind) -> str:
    return (slips + SLIPS[kind])[:MOST_MISTAKES]


def merged_slips(known: str, carried: str) -> str:
    """What a round knows of, with what a button carries. Both include the earlier ones.

    >>> merged_slips("nt", "ntt"), merged_slips("nt", "n")
    ('ntt', 'nt')
    """
    counts = Counter(known) | Counter(letter for letter in carried if letter in _BY_LETTER)
    return "".join(counts.elements())[:MOST_MISTAKES]


def mistakes_in_slips(slips: str) -> tuple[Mistake, ...]:
    return tuple(_BY_LETTER[letter] for letter in slips)
