from collections import Counter
from itertools import product

import pytest

from solver.probability.combinations import few_combinations
from solver.probability.notation import parse


@pytest.mark.parametrize(("dice", "faces"), [("4d6", range(1, 7)), ("4dF", range(-1, 2))])
def test_combinations_and_orderings_agree_with_listing_every_roll(dice, faces):
    rolls = Counter(tuple(sorted(roll)) for roll in product(faces, repeat=4))
    for total in range(-5, 26):
        found = [
            (tuple(face for face, times in runs for _ in range(times)), orderings)
            for runs, orderings in few_combinations(parse(f"{dice}+2={total + 2}"), 99)
        ]
        assert found == sorted(item for item in rolls.items() if sum(item[0]) == total)


def test_a_thousand_dice_can_have_few_combinations():
    assert few_combinations(parse("1000d6>=5999"), 12) == [
        (((5, 1), (6, 999)), 1000),
        (((6, 1000),), 1),
    ]


@pytest.mark.parametrize("query", ["1000d100=50000", "4d6kh3=18", "2d6!>30", "2d6>d6", "3d6"])
def test_many_combinations_or_modified_dice_list_none(query):
    assert few_combinations(parse(query), 12) == []
