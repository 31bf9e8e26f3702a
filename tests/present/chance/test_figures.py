from fractions import Fraction

import pytest

from bot.present.chance import figures


@pytest.mark.parametrize(
    ("chance", "alone", "in_a_column"),
    [
        (Fraction(0), "0%", "0.00%"),
        (Fraction(1), "100%", "100.00%"),
        (Fraction(1, 2), "50%", "50.00%"),
        (Fraction(7, 72), "9.722%", "9.72%"),
        (Fraction(1, 46656), "0.00214%", "<0.01%"),
        (Fraction(1, 6**1000), "7.06×10^−777%", "<0.01%"),
        (Fraction(46655, 46656), "99.9979%", ">99.99%"),
        (1 - Fraction(1, 6**1000), ">99.999999%", ">99.99%"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_only_the_impossible_is_0_percent_and_only_the_certain_100(chance, alone, in_a_column):
    assert figures.percent(*chance.as_integer_ratio()) == alone
    assert figures.column_percent(*chance.as_integer_ratio()) == in_a_column


def test_numbers_round_half_up_and_lose_needless_zeros():
    values = [Fraction(753, 40), -2.5, 1000, -0.001, 0]
    assert list(map(figures.signed, values)) == ["18.83", "−2.5", "1,000", "0", "0"]


def test_digits_are_counted_rightly_beside_a_power_of_ten():
    for digits in (1, 2, 17, 5_000):
        assert figures.digit_count(10**digits - 1) == digits
        assert figures.digit_count(10**digits) == digits + 1


def test_fractions_too_long_for_python_to_print_are_printed():
    chance = Fraction(1, 10**5_000 + 7)
    assert figures.shortened(chance) == "1/100000…000007"
    assert figures.in_full(chance) == f"1/1{'0' * 4_999}7"
