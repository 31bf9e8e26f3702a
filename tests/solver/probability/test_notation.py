import pickle
import random

import pytest

from solver.probability import DiceError, chance, distribution
from solver.probability.notation import parse, parse_form


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("d%", "1d100"),
        ("4 D f - 1", "4dF − 1"),
        ("4d6k3", "4d6kh3"),
        ("4d6DL1", "4d6kh3"),
        ("4d6dh", "4d6kl3"),
        ("2d20kl", "2d20kl1"),
        ("4d6kh3ro1", "4d6ro1kh3"),
        ("-d4+2+3", "−1d4 + 5"),
        ("adv+5", "2d20kh1 + 5"),
        ("d20dis", "2d20kl1"),
        ("adv d20+5", "2d20kh1 + 5"),
        ("d20+d4+5 Disadvantage", "2d20kl1 + 1d4 + 5"),
        ("d20+d20 adv", "1d20 + 2d20kh1"),
        ("d20 adv > d20+1 dis", "2d20kh1 > 2d20kl1 + 1"),
        ("2d6!=7", "2d6 ≠ 7"),
        ("2d6！＝7", "2d6 ≠ 7"),
        ("2d6! =7", "2d6! = 7"),
        ("2d6!!=7", "2d6! ≠ 7"),
        ("2d6!>7", "2d6! > 7"),
        ("３ｄ６　≧　１５", "3d6 ≥ 15"),
        ("3d6ー2≦4", "3d6 − 2 ≤ 4"),
        ("4dF=-2..-1", "4dF = −2..−1"),
        ("3d6＝１０～１２", "3d6 = 10..12"),
        ("10<3d6", "3d6 > 10"),
        ("3d6>=2d6!", "2d6! ≤ 3d6"),
    ],
)
def test_notation_is_read_as(typed, read):
    assert str(parse(typed)) == read


@pytest.mark.parametrize(
    ("typed", "kind", "position"),
    [
        ("", "missing_term", 0),
        ("3d6+>4", "missing_term", 4),
        ("3d>4", "missing_number", 2),
        ("3d6ro>4", "missing_number", 5),
        ("3d6=1 0", "unexpected", 6),
        ("3d6*2>4", "unexpected", 3),
        ("3d6>1.5", "unexpected", 5),
        ("٣d6>4", "missing_term", 0),
        ("3>2", "no_dice", 0),
        ("d6+0d6>2", "no_dice", 3),
        ("d6+2d0>2", "no_sides", 3),
        ("5d6dh1dl1>2", "repeated_modifier", 6),
        ("d6!!>2", "repeated_modifier", 3),
        ("3d6kh4>2", "keeps_too_many", 3),
        ("3d6dl3>2", "keeps_none", 3),
        ("3d6kh0>2", "keeps_none", 3),
        ("4dF!>2", "cannot_explode", 0),
        ("d4+4d6!kh3>2", "exploding_keep", 3),
        ("d20-d6!>2", "exploding_subtracted", 4),
        ("d6!>d8!", "exploding_both_sides", 4),
        ("3d6 adv>2", "advantage_needs_d20", 4),
        ("d20+d20+1 adv>2", "advantage_needs_d20", 10),
        ("3d6=12..10", "bad_range", 4),
        ("3d6>10..12", "bad_range", 4),
        ("3<3d6<9", "extra_comparison", 5),
        ("3d6", "no_comparison", 3),
        ("3d6>1000000001", "number_too_big", 4),
        ("3d6>1000000000+1", "number_too_big", 15),
        ("3d6>" + "9" * 5000, "too_long", 1000),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_a_refusal_says_what_and_where(typed, kind, position):
    with pytest.raises(DiceError, match=f"character {position + 1}|the end") as caught:
        chance(typed)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.kind, error.text, error.position) == (kind, typed, position)


@pytest.mark.parametrize("typed", ["3d6>4", "3", "3d6 x"])
def test_a_distribution_takes_a_roll_and_nothing_else(typed):
    with pytest.raises(DiceError):
        distribution(typed)


@pytest.mark.parametrize(
    ("dice", "total", "read"),
    [
        ("3", "8", "3d6 = 8"),
        (" ３ ", None, "3d6"),
        ("3", " ", "3d6"),
        ("4d6kh3", ">=15", "4d6kh3 ≥ 15"),
        ("3d6", "10..12", "3d6 = 10..12"),
        ("4dF", "-2", "4dF = −2"),
        ("3", ">2d8", "3d6 > 2d8"),
        ("2d6!", "=7", "2d6! = 7"),
        ("2d6!", "7", "2d6! = 7"),
        ("2d6>=7", None, "2d6 ≥ 7"),
    ],
)
def test_the_boxes_of_a_form_are_read_apart(dice, total, read):
    assert str(parse_form(dice, total)) == read


@pytest.mark.parametrize(
    ("dice", "total", "kind", "text"),
    [
        ("3d6>4", "8", "extra_comparison", "3d6>4"),
        ("3d6+", "8", "missing_term", "3d6+"),
        ("0", "8", "no_dice", "0"),
        ("3", "eight", "missing_term", "eight"),
        ("d20+5", "adv", "no_comparison", "adv"),
        ("3", "10-12", "bad_range", "10-12"),
    ],
)
def test_a_refused_form_names_the_box_at_fault(dice, total, kind, text):
    with pytest.raises(DiceError) as caught:
        parse_form(dice, total)
    assert (caught.value.kind, caught.value.text) == (kind, text)


PIECES = ["+d20", "+3d6", "-2dF", "kh2", "dh", "ro1", "t3", "adv", "..", *"!>=4-d ²İ"]


def test_any_text_is_refused_or_written_back_as_the_same_question():
    rng, read = random.Random(1), 0
    for _ in range(3_000):
        text = "d20" + "".join(rng.choices(PIECES, k=rng.randint(0, 5)))
        try:
            question = parse(text)
        except DiceError as error:
            assert 0 <= error.position <= len(text)
        else:
            assert parse(str(question)) == question
            read += 1
    assert read > 500
