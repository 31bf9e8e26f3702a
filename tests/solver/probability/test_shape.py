from fractions import Fraction

import pytest

from solver.probability import chance, distribution
from solver.probability.notation import parse
from solver.probability.shape import bars, quantiles


@pytest.mark.parametrize("query", ["d1000=333..667", "d1000!=500", "d1000<2", "d4>9", "d4!=9"])
def test_bars_cover_each_total_once_and_the_marked_ones_add_up_to_the_chance(query):
    question = parse(query)
    odds = distribution(str(question.roll))
    drawn = bars(odds, question.condition, 30)
    assert [total for bar in drawn for total in bar.totals] == list(odds.totals)
    assert len(drawn) <= 33
    marked = sum(bar.weight for bar in drawn if bar.matches)
    assert Fraction(marked, odds.outcomes) == chance(query)


@pytest.mark.parametrize("asked", [">=45", ">40", "<45", "<=40", "=40", "=45", "!=45", "=25..55"])
def test_evenly_spaced_totals_get_a_bar_each(asked):
    question, odds = parse(f"2d6*10{asked}"), distribution("2d6*10")
    drawn = bars(odds, question.condition, 30)
    assert [(*bar.totals, bar.matches) for bar in drawn] == [
        (total, total in question.condition) for total in range(20, 121, 10)
    ]


def test_totals_that_were_counted_in_steps_get_a_bar_each():
    drawn = bars(distribution("d{1,3,7}*1000000"), parse("d6>3000000").condition, 30)
    assert [(*bar.totals, bar.weight, bar.matches) for bar in drawn] == [
        (1_000_000, 1, False),
        (3_000_000, 1, False),
        (5_000_000, 0, True),
        (7_000_000, 1, True),
    ]


def test_empty_tails_are_cropped_unless_they_are_asked_about():
    odds = distribution("100d6")
    assert 400 < bars(odds, None, 30)[-1].totals[-1] < 420
    last = bars(odds, parse("100d6=600").condition, 30)[-1]
    assert (last.totals, last.matches) == (range(600, 601), True)


def test_quantiles_are_the_first_totals_to_reach_each_share():
    assert quantiles(distribution("d20"), 5, 6, 95) == [1, 2, 19]
