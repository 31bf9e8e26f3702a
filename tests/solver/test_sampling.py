import random
from collections import Counter
from functools import partial
from itertools import cycle, product
from math import log

import pytest

from solver.sampling import chi_squared_tail, dice5, dice7, distcheck, make_die, traced_d7


def seeded_d5(seed=1):
    return partial(dice5, random.Random(seed))


def outcomes_of_every_source(sides, source_sides, depth, rolls, recycle):
    """Over every sequence of `depth` source rolls, what came out, by source rolls left over."""
    found = {}
    for sequence in product(range(1, source_sides + 1), repeat=depth):
        source = iter(sequence)
        die = make_die(sides, source.__next__, source_sides, recycle=recycle)
        try:
            faces = tuple([die() for _ in range(rolls)])
        except StopIteration:
            continue
        found.setdefault(len(list(source)), Counter())[faces] += 1
    return found


def test_dice7_makes_seven_groups_of_three_pairs_and_rolls_four_again():
    faces, again = Counter(), 0
    for pair in product(range(1, 6), repeat=2):
        source = iter([*pair, 1, 1])
        face = dice7(source.__next__)
        if list(source):
            faces[face] += 1
        else:
            again += 1
    assert (faces, again) == (dict.fromkeys(range(1, 8), 3), 4)


def test_the_default_dice_show_all_their_faces_and_no_others():
    assert {dice5() for _ in range(2_000)} == set(range(1, 6))
    assert {dice7() for _ in range(2_000)} == set(range(1, 8))


@pytest.mark.parametrize("recycle", [False, True])
@pytest.mark.parametrize(
    ("sides", "source_sides", "depth", "rolls"),
    [
        (7, 5, 6, 1),
        (7, 5, 6, 2),
        (7, 5, 6, 3),
        (3, 2, 12, 3),
        (2, 7, 4, 3),
        (20, 6, 5, 2),
        (1, 2, 3, 2),
    ],
)
def test_every_run_of_faces_is_equally_likely_however_many_source_rolls_it_took(
    sides, source_sides, depth, rolls, recycle
):
    found = outcomes_of_every_source(sides, source_sides, depth, rolls, recycle)
    assert found
    for counts in found.values():
        assert set(counts) == set(product(range(1, sides + 1), repeat=rolls))
        assert len(set(counts.values())) == 1


@pytest.mark.parametrize(
    ("recycle", "rate", "slack"), [(False, 50 / 21, 0.02), (True, log(7, 5), 0.002)]
)
def test_source_rolls_spent_on_each_d7(recycle, rate, slack):
    trace = traced_d7(recycle, 20_000, seeded_d5())
    assert sum(len(drawn) for _, drawn in trace) / 20_000 == pytest.approx(rate, abs=slack)


@pytest.mark.parametrize("recycle", [False, True])
@pytest.mark.parametrize(("roll", "message"), [(5, "not fair"), (0, "1 to 5"), (2.0, "1 to 5")])
def test_a_broken_source_is_an_error_rather_than_a_hang(roll, message, recycle):
    with pytest.raises(ValueError, match=message):
        make_die(7, lambda: roll, 5, recycle=recycle)()


@pytest.mark.parametrize(("sides", "source_sides"), [(0, 5), (7, 1), (2.5, 5)])
def test_dice_that_cannot_be_made_are_refused(sides, source_sides):
    with pytest.raises(ValueError, match="sides must be"):
        make_die(sides, dice5, source_sides)


def test_the_check_catches_the_sum_of_two_d5_modulo_seven():
    d5 = seeded_d5()
    check = distcheck(lambda: (d5() + d5()) % 7 + 1, 10_000, 10)
    assert not check.passed
    assert check.p_value < 1e-20


def test_the_check_catches_a_missing_face_only_when_told_the_faces():
    assert distcheck(cycle(range(1, 7)).__next__, 600, 1).passed
    check = distcheck(cycle(range(1, 7)).__next__, 600, 1, faces=range(1, 8))
    assert (check.passed, check.counts[7], check.deviation) == (False, 0, 100)


def test_one_stray_face_fails_the_check():
    check = distcheck(iter([*[1, 2] * 500, 3]).__next__, 1_001, 1, faces=[1, 2])
    assert (check.passed, check.p_value, check.counts) == (False, 0, {1: 500, 2: 500, 3: 1})


@pytest.mark.parametrize(("heads", "passed"), [(1_003, True), (1_004, False)])
def test_exactly_delta_percent_is_still_within(heads, passed):
    flips = iter("H" * heads + "T" * (2_000 - heads))
    assert distcheck(flips.__next__, 2_000, 0.3).passed is passed


def test_progress_adds_up_to_the_calls():
    reports = []
    check = distcheck(lambda: 1, 45_000, 1, progress=reports.append)
    assert sum(reports) == check.counts[1] == 45_000
    assert len(reports) > 1


@pytest.mark.parametrize(
    ("calls", "delta", "faces"), [(0, 1, None), (9, -1, None), (9, float("nan"), None), (9, 1, [])]
)
def test_a_check_that_means_nothing_is_refused(calls, delta, faces):
    with pytest.raises(ValueError, match=r"calls|delta|faces"):
        distcheck(dice5, calls, delta, faces)


@pytest.mark.parametrize(
    ("statistic", "freedom", "p"),
    [
        (3.841, 1, 0.05),
        (13.277, 4, 0.01),
        (11.070, 5, 0.05),
        (22.458, 6, 0.001),
        (124.342, 100, 0.05),
    ],
)
def test_chi_squared_gives_the_textbook_critical_values(statistic, freedom, p):
    assert chi_squared_tail(statistic, freedom) == pytest.approx(p, rel=1e-3)
