"""How a dice query was read, in words.

Dice bots disagree about what some notation means, so every reply spells out the meaning used.
"""

from collections.abc import Iterator

from bot.present.chance.figures import signed
from bot.present.language import Language, marked
from bot.present.markdown import code
from solver.probability.query import Condition, Dice, Question

_MOST_TERMS = 6

_AGAINST_NUMBER = {
    "=": marked("The total must be exactly {low}."),
    "≠": marked("The total must not be {low}."),
    "<": marked("The total must be less than {low}."),
    "≤": marked("The total must be {low} or less."),
    ">": marked("The total must be more than {low}."),
    "≥": marked("The total must be {low} or more."),
}
_AGAINST_RANGE = {
    "=": marked("The total must be from {low} to {high}, both included."),
    "≠": marked("The total must be less than {low} or more than {high}."),
}
_AGAINST_ROLL = {
    "=": marked("The two rolls must tie."),
    "≠": marked("The two rolls must not tie."),
    "<": marked("The first roll must be lower; a tie fails."),
    "≤": marked("The first roll must be lower, or tie."),
    ">": marked("The first roll must be higher; a tie fails."),
    "≥": marked("The first roll must be higher, or tie."),
}


def reading(t: Language, question: Question, room: int) -> str:
    """The question explained term by term, leaving out terms to fit into `room` characters."""
    terms = question.roll.dice + (question.rival.dice if question.rival else ())
    shown = list(terms) if len(terms) <= _MOST_TERMS else _one_of_each_notation(terms)
    while len(text := "\n".join(_lines(t, question, shown, len(terms)))) > room and shown:
        shown.pop()
    return text


def _one_of_each_notation(terms: tuple[Dice, ...]) -> list[Dice]:
    """Enough terms to explain a long roll: those that are first to use some piece of notation."""
    firsts, seen = [], set[object]()
    for dice in terms:
        keep = dice.keeps_lowest if dice.dropped else None
        uses = (dice.fudge, dice.subtracted, dice.reroll is None, dice.explodes, keep)
        pieces = set(enumerate((*uses, dice.success is None)))
        if not pieces <= seen:
            firsts.append(dice)
            seen |= pieces
    return firsts


def _lines(t: Language, question: Question, shown: list[Dice], terms: int) -> Iterator[str]:
    for dice in shown:
        notation = code(f"−{dice}" if dice.subtracted else dice)
        yield f"- {notation}: {' '.join(_steps(t, dice))}"
    if len(shown) < terms:
        yield "- " + t.plural(
            "{n} more term is read the same way.",
            "{n} more terms are read the same way.",
            terms - len(shown),
        )
    if closing := " ".join(_closing(t, question)):
        yield f"- {closing}"


def _steps(t: Language, dice: Dice) -> Iterator[str]:
    if dice.fudge:
        yield t.plural(
            "Roll {n} Fate die: −1, 0 or +1.", "Roll {n:,} Fate dice, each −1, 0 or +1.", dice.count
        )
    else:
        yield t.plural(
            "Roll {n} die numbered 1 to {sides:,}.",
            "Roll {n:,} dice numbered 1 to {sides:,}.",
            dice.count,
            sides=dice.sides,
        )
    if dice.reroll is not None:
        yield t("Any roll of {face:,} or less is rerolled, once.", face=dice.reroll)
    if dice.explodes:
        yield t(
            "Each {face:,} rolls again and adds to the same die, without limit.", face=dice.sides
        )
    if dice.dropped and dice.keeps_lowest:
        yield t.plural("Keep the lowest.", "Keep the lowest {n:,}.", dice.kept)
    elif dice.dropped:
        yield t.plural("Keep the highest.", "Keep the highest {n:,}.", dice.kept)
    if dice.success is not None:
        yield t("Count the dice that make {target:,} or more.", target=dice.success)
    elif dice.kept > 1:
        yield t("Add up the dice.")
    if dice.subtracted:
        yield t("Subtract the result.")


def _closing(t: Language, question: Question) -> Iterator[str]:
    if question.rival and question.condition:
        yield t(_AGAINST_ROLL[question.condition.relation])
        yield t("The totals below are the first roll minus the second.")
        return
    constant = question.roll.constant
    if constant > 0:
        yield t("Add {number:,}.", number=constant)
    elif constant < 0:
        yield t("Subtract {number:,}.", number=-constant)
    if question.condition:
        yield _condition(t, question.condition)


def _condition(t: Language, condition: Condition) -> str:
    sentences = _AGAINST_NUMBER if condition.low == condition.high else _AGAINST_RANGE
    return t(sentences[condition.relation], low=signed(condition.low), high=signed(condition.high))
