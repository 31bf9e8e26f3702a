"""The faces behind a total: which combinations make it, and in how many orders."""

from collections.abc import Iterator
from itertools import chain, islice
from math import comb
from typing import NamedTuple

from solver.probability.dice import Dice
from solver.probability.query import Question

#: (face, how many dice show it), lowest face first.
Faces = tuple[tuple[int, int], ...]


class Combination(NamedTuple):
    faces: Faces
    orderings: int


def few_combinations(question: Question, most: int) -> list[Combination]:
    """Every combination of faces that meets the question's condition.

    Empty if there are more than `most`, or unless the roll is several dice of one kind, added up
    without modifiers.
    """
    (dice, subtracted), *others = question.subject.terms
    if others or subtracted or not isinstance(dice, Dice) or question.condition is None:
        return []
    if dice.count == 1 or dice != Dice(dice.count, dice.sides, dice.fudge):
        return []
    lowest = question.roll.constant + dice.count * dice.lowest_face
    totals = question.condition.matching(range(lowest, lowest + dice.count * (dice.sides - 1) + 1))
    found = (
        tuple((pips + dice.lowest_face, times) for pips, times in partition)
        for total in chain.from_iterable(totals)
        for partition in _partitions(total - lowest, dice.count, dice.sides - 1)
    )
    few = list(islice(found, most + 1))
    if len(few) > most:
        return []
    few.sort(key=lambda faces: [(face, -times) for face, times in faces])
    return [Combination(faces, _orderings(faces)) for faces in few]


def _partitions(total: int, count: int, highest: int) -> Iterator[Faces]:
    """The ways for `count` numbers from 0 to `highest` to make `total`, ignoring their order.

    It picks the largest number and how often that occurs, then recurses. The bounds of both loops
    allow only choices that can be completed, so the first few results come quickly for any dice.
    """
    if total == 0:
        yield ((0, count),) if count else ()
        return
    for top in range(min(highest, total), (total - 1) // count, -1):
        fewest = max(1, total - count * (top - 1))
        for times in range(total // top, fewest - 1, -1):
            for rest in _partitions(total - top * times, count - times, top - 1):
                yield (*rest, (top, times))


def _orderings(faces: Faces) -> int:
    orderings, placed = 1, 0
    for _, times in faces:
        placed += times
        orderings *= comb(placed, times)
    return orderings
