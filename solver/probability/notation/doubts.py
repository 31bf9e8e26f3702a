"""Finding the notes that a tree deserves. Those that depend on spelling come from the parser."""

from collections.abc import Iterator
from dataclasses import replace

from solver.probability.condition import Condition
from solver.probability.dice import Dice
from solver.probability.notes import Doubtful, Note
from solver.probability.query import Comparison, Product, Question, Quotient

_FEWEST_IN_A_POOL = 3


def with_notes(question: Question, spelt: list[Note]) -> Question:
    """The question with the first note of each kind."""
    firsts: dict[Doubtful, Note] = {}
    for note in (*_notes(question), *spelt):
        firsts.setdefault(note.about, note)
    return replace(question, notes=tuple(firsts.values())) if firsts else question


def _notes(question: Question) -> Iterator[Note]:
    yield from _sum_or_count(question)
    divisions, early = 0, False
    for roll in question.rolls:
        for term, subtracted in roll.walk():
            if isinstance(term, Dice):
                yield from _about_dice(term)
            elif isinstance(term, Comparison):
                yield from _sum_or_count(term.question)
            elif _rounds_unasked(term):
                divisions += 1
                early |= subtracted
            elif isinstance(term, Product):
                early |= any(_rounds_unasked(t) for r in term.operands for t, _ in r.terms)
    # Rounding a single quotient that is only added to is the same as rounding at the end.
    if early or divisions > 1:
        yield Note(Doubtful.EARLY_ROUNDING)


def _rounds_unasked(term: object) -> bool:
    return isinstance(term, Quotient) and not term.stated


def _about_dice(dice: Dice) -> Iterator[Note]:
    if dice.sides == 66 and dice.numbered:
        yield Note(Doubtful.D66, "d6*10+d6")
    if dice.explodes and dice.success:
        edges = dice.success.edges + (dice.failure.edges if dice.failure else [])
        if max(edges) <= dice.top_face:
            yield Note(Doubtful.IDLE_EXPLOSION, str(_adding_dice(dice)))


def _sum_or_count(question: Question) -> Iterator[Note]:
    dice, asked = question.roll.lone, question.condition
    if not isinstance(dice, Dice) or dice.kept < _FEWEST_IN_A_POOL or not asked or question.rival:
        return
    if dice.numbered and not dice.success and 1 <= asked.low == asked.high <= dice.sides:
        yield Note(Doubtful.SUM_OR_COUNT, str(_counting(dice, asked.inclusive())))


def _counting(dice: Dice, success: Condition) -> Dice:
    # Only a count of high dice can go with keeping.
    pool = dice if success.relation == "≥" else replace(dice, dropped=0, keeps_lowest=False)
    return replace(_adding_dice(pool) if pool.explodes else pool, success=success)


def _adding_dice(dice: Dice) -> Dice:
    """With `ie` for `!`. Added dice cannot be kept or dropped, so that is left out."""
    return replace(dice, explodes=False, adds_from=dice.top_face, dropped=0, keeps_lowest=False)
