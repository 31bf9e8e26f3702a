"""Chances as figures, however tiny, nearly sure or long they are."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from math import floor, log10

_LONGEST_IN_FULL = 30
_END_DIGITS = 6


def percent(part: int, whole: int) -> str:
    """`23.15%`. Only the impossible is 0%, and only the certain is 100%."""
    if part in (0, whole):
        return "100%" if part else "0%"
    missing = whole - part
    if missing * 10**8 < whole:
        return ">99.999999%"
    if missing * 1_000 < whole:
        return f"{100 - rounded(100 * missing, whole, 2):f}%"
    return f"{figure(100 * part, whole, 4 if part * 100 >= whole else 3)}%"


def percent_of(chance: Fraction) -> str:
    return percent(chance.numerator, chance.denominator)


def abridged(notation: object, longest: int) -> str:
    """Notation without its middle, if it is much longer than `longest`."""
    text = str(notation)
    return text if len(text) <= longest else f"{text[: longest // 2]} … {text[-longest // 2 :]}"


def column_percent(part: int, whole: int) -> str:
    """A percentage with exactly two decimals, so that the decimal points line up in a table."""
    hundredths = (20_000 * part + whole) // (2 * whole)
    if hundredths in (0, 10_000) and part not in (0, whole):
        return ">99.99%" if hundredths else "<0.01%"
    return f"{hundredths / 100:.2f}%"


def figure(top: int, bottom: int, digits: int) -> str:
    """The positive ratio `top / bottom`, to `digits` significant figures.

    A number with more digits than that before the point keeps them all: 12,345, not 12,300. A very
    large or very small number is written with a power of ten.
    """
    value = rounded(top, bottom, digits)
    exponent = value.adjusted()
    if not -5 <= exponent < 12:
        return f"{value.scaleb(-exponent):f}×10^{signed(exponent)}"
    if exponent >= digits:
        return f"{(2 * top + bottom) // (2 * bottom):,}"
    return f"{value:,f}"


def rounded(top: int, bottom: int, digits: int) -> Decimal:
    """A positive ratio to `digits` significant figures. A float could not hold 6⁻¹⁰⁰⁰."""
    decimals = digits - 1 - floor(log10(top) - log10(bottom))
    top, bottom = top * 10 ** max(decimals, 0), bottom * 10 ** max(-decimals, 0)
    return Decimal((2 * top + bottom) // (2 * bottom)).scaleb(-decimals).normalize()


def signed(value: Fraction | float) -> str:
    """To at most two decimals, with a real minus sign."""
    units, cents = divmod((floor(abs(Fraction(value)) * 200) + 1) // 2, 100)
    sign = "−" if value < 0 and (units or cents) else ""
    return f"{sign}{units:,}.{cents:02}".rstrip("0").rstrip(".")


def is_short(chance: Fraction) -> bool:
    return bool(chance.denominator < 10**_LONGEST_IN_FULL)


def shortened(chance: Fraction) -> str:
    """The fraction as text, such as `25/108`. A very long number shows only its two ends."""
    return f"{_ends(chance.numerator)}/{_ends(chance.denominator)}"


def _ends(number: int) -> str:
    length = digit_count(number)
    if length <= _LONGEST_IN_FULL:
        return str(number)
    return f"{number // 10 ** (length - _END_DIGITS)}…{number % 10**_END_DIGITS:0{_END_DIGITS}}"


def digit_count(number: int) -> int:
    """`len(str(number))`, without `str`, which Python refuses for more than 4,300 digits."""
    nearest = round(log10(max(number, 1)))
    return max(1, nearest + int(number >= 10**nearest))


def in_full(value: Fraction) -> str:
    """The fraction with every digit, by way of Decimal, which has no limit of 4,300 digits."""
    return f"{Decimal(value.numerator):f}/{Decimal(value.denominator):f}"


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The lines of a table, with every column set to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.rjust, row, widths)) for row in rows]
