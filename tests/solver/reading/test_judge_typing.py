"""Messages as people type them, each with the verdict it must get, for 2 2 4 5 6 → 23."""

import sys
import unicodedata

import pytest

from solver.judge import judge
from solver.puzzle import Puzzle, Rules
from tests.support.decorations import WORDS, WRAPPINGS

PUZZLE = Puzzle((2, 2, 4, 5, 6), 23)
RIGHT = "4*(6-2)+2+5"
WRONG = "2+2+4+5+6"
STEPS = "6-2=4, 4*4=16, 16+2+5=23"
CHAIN = "6-2=4*4=16+2+5=23"


def kind(text, **rules):
    return judge(text, PUZZLE, Rules(**rules)).kind


@pytest.mark.parametrize("around", WRAPPINGS + WORDS)
def test_a_right_answer_wins_whatever_is_around_it(around):
    key = judge(RIGHT, PUZZLE).key
    for answer in (RIGHT, "(6 − 2) x 4 + (2 + 5)", "２＋５＋４（６ー２）", STEPS, CHAIN):
        assert judge(around.replace("…", answer), PUZZLE).key == key, answer


@pytest.mark.parametrize("around", WRAPPINGS)
def test_wrapping_does_not_hide_a_wrong_answer(around):
    assert kind(around.replace("…", WRONG)) == "wrong_value"
    assert kind(around.replace("…", "4*5+6/2")) == "wrong_dice"


@pytest.mark.parametrize("around", WORDS)
def test_words_hide_a_wrong_answer_only_if_it_has_the_wrong_dice(around):
    for answer, expected in [
        (WRONG, "wrong_value"),
        ("6*2=13, 13+2=14, 14+4+5=23", "wrong_value"),
        ("2^2*6-5+4", "unreadable"),
        ("4*6+5/(2-2)", "division_by_zero"),
        ("5/2*6+4*2", "fraction_step"),
        ("2-5+4*6+2", "negative_step"),
        ("4*5+6/2", "not_an_answer"),
        (f"{RIGHT}+1", "not_an_answer"),
    ]:
        assert kind(around.replace("…", answer)) == expected, answer


@pytest.mark.parametrize("times", [*"*xX×·⋅✖＊ｘＸ・х", "✖️", "*️⃣", "\\*", " x ", " * ", ""])
def test_every_way_to_multiply(times):
    assert kind(f"4{times}(6-2)+2+5") == "correct"
    assert kind(f"(6-2){times}4+2+5") == "correct"


@pytest.mark.parametrize("divide", [*"/÷:➗／：", " : ", " / "])
def test_every_way_to_divide(divide):
    assert kind(f"5*6{divide}2+4*2") == "correct"
    assert kind(f"so 5*6{divide}(2)+4*2 yay") == "correct"


def test_every_dash_is_a_minus():
    characters = map(chr, range(sys.maxunicode))
    for dash in [*(c for c in characters if unicodedata.category(c) == "Pd"), *"➖−ーｰ"]:
        assert kind(f"4*(6{dash}2)+2+5") == "correct", ascii(dash)


def test_every_space_is_a_space():
    for space in (c for c in map(chr, range(0x3001)) if unicodedata.category(c) == "Zs"):
        assert kind(space.join(WRONG)) == "wrong_value", ascii(space)


# fmt: off
CASES = {
    "correct": [
        "4 * ( 6 - 2 ) + 2 + 5", "(4)(6-2)+2+5", "{4[6-2]}+2+5", "４＊｛６－２｝＋２＋５",
        "4x6-5+2+2", "2x2x6-5+4", "2*2*6-5+4", "4 *6 -5 +2 +2", "+4*6-5+2+2", "**4** * 6-5+2+2",
        "4*(6-2)\n+2+5", "4*(6-2)+\n2+5", "4*(\n6-2\n)+2+5", "4\u200d*\u2060(6-2)+2+5",
        "16+7 = 4*(6-2)+2+5", f"- {RIGHT}", f"・{RIGHT}", f"<@123> - {RIGHT}",
        # Steps.
        "6-2=4;4*4=16;16+2+5=23", "6-2=4,4*4=16,16+2+5=23", "6-2, 4*4, 16+2+5",
        "６ー２＝４、４×４＝１６、１６＋２＋５＝２３", "6-2=4。4×4=16。16+2+5",
        "6-2=4. 4*4=16. 16+2+5=23.", "6-2=4 4*4=16 16+2+5=23", "6-2=4,\n4*4=16,\n\n16+2+5=23",
        "6-2=\n4*4=\n16+2+5=", "6-2\n=4\n4*4\n=16\n16+2+5\n=23", "4=6-2, 16=4*4, 23=16+2+5",
        "2+5=7, 6-2=4, 4*4=16, 7+16=23", "6-2=4*4=16, 2+5=7+16=23", "6-2=4, *4=16, +2+5=23",
        "4*6=24\n+2+2=28\n-5=23", "6-2=4=4*4=16=16+2+5", "6-2=(4*4)+2+5", "4*(6-2)=4*4=16+2+5",
        "6/2=3, 5*3=15, 4*2=8, 15+8=23", "2*2=4, 4*6=24, 24-5=19, 19+4=23",
        "6-2=4 → 4*4=16 → 16+2+5=23", "6-2→4, 4*4→16, 16+2+5→23", "(6-2=4), (4*4=16), 16+2+5",
        "- 6-2=4\n- 4*4=16\n- 16+2+5=23", "* 6-2=4\n* 4*4=16\n* 16+2+5=23",
        "1. 6-2=4\n2. 4*4=16\n3. 16+2+5=23", "1) 6-2=4\n2) 4*4=16\n3) 16+2+5=23",
        "6-2=4...4*4=16...16+2+5=23", "**6-2=4** **4*4=16** **16+2+5=23**",
        "①6-2=4 ②4*4=16 ③16+2+5=23", "`6-2=4` `4*4=16` `16+2+5=23`", "6-2=4 & 4*4+2+5=23",
        "first 6-2=4, then 4*4=16 and 16+2+5=23!", "6-2 is 4, 4*4 is 16, 16+2+5 is 23",
        "step 1: 6-2=4\nstep 2: 4*4=16\nstep 3: 16+2+5=23",
        "6-2=4で、4×4=16、あとは16+2+5=23だよー", "4*6=24 ✅\n2+2=4 ✅\n24+4-5=23 🎉",
        # What follows a finished answer only restates it.
        f"{RIGHT} = 4*4+7 = 16+7 = 23", f"{RIGHT}\n= 16+7\n= 23", f"{RIGHT} = 4*4=16+7=23",
        f"{RIGHT}, {STEPS}", f"{RIGHT} = 4*6-5+2+2", f"{RIGHT} or 4*6-5+2+2",
        f"{RIGHT}\n{WRONG}", f"{WRONG}\n{RIGHT}", f"ok {WRONG}, {RIGHT}", f"6-2=4, {RIGHT}",
        f"4*5+6/2, {RIGHT}", f"{RIGHT}ー", "4*(6-2) lol +2+5",
        # What is quoted, struck out or taken back is not the answer.
        f"> {WRONG}\n{RIGHT}", f"~~{WRONG}~~ {RIGHT}", f"{WRONG} no wait {RIGHT}",
        f"2 2 4 5 6 → 23\n{RIGHT}", f"22456\n{RIGHT}", f"23: {RIGHT}", f"for 23: {RIGHT}",
    ],
    "not_an_answer": [
        " ", "lol", "2+2", "4*6=24", "20+3=23", "2 2 4 5 6 → 23", "2 2 4 5 6 -> 23", "2,2,4,5,6",
        "2, 4, 6, 8!", "22456", "2 4 5 = 23", "12:45", "4/5", "555-2456", "2.4.5", "2.5+4.6",
        "192.168.2.4:5", "2% 4% 5%", "2+2=5 lol", "see you at 4:5:6",
        "I have 2 cats, 4 dogs + 5 fish", "<:a:2><:b:4><:c:5>", "<@2> <@4> <@5>",
        "<t:2:R> - <t:4:R> - <t:5:R>", "２、４、５かなー", f"https://example.com/{RIGHT}",
        "example.com/2/4/5/6", "4-5-6", f"> {RIGHT}", f">>> so\n{RIGHT}",
    ],
    "unreadable": [
        "4*6-2)+2+5", "4*(6-2]+2+5", "4*()6-5+2+2", "4*6++2+2-5", "4*6-5+2+*2", "4*6---5+2+2",
        f"{RIGHT}-", f"{RIGHT}x", f"{RIGHT}:",
        f"{RIGHT}**", "4*6-5+2 2", f"1 {RIGHT}", f"{RIGHT}²", f"{RIGHT}²²",
        f"{RIGHT}^1", "2 ** 2*6-5+4", "2\\*\\*2*6-5+4", "**2**2*6-5+4**", "**2 ** 2*6-5+4**",
        "2**2*6-5+4**1", "2＾2*6-5+4", f"√{RIGHT}", "sqrt(4)*(6-2)+2+5", "ルート4*(6-2)+2+5",
        f".{RIGHT}", f"{RIGHT}.0", f"{RIGHT}½", "２．５×６＋４×２", f"{RIGHT}%", "4*6%5+2+2",
        "4!-5+6-2+2", "4!=24, 24-5+6-2", "(2+2)!-5+6-4", "4*(6-2)&2+5", "4*6\\2+2+5",
        f"{RIGHT} ≠ 23", "2 2 4 5 6 - 23", "4*(6-5=19)+2+2",
    ],
    "wrong_dice": [
        "2+2+2", "2(2)(4)", f"1{RIGHT}", f"{RIGHT}0", f"{RIGHT}+0", f"{RIGHT} x2",
        f"{RIGHT}\n+1", f"1, {RIGHT}", f"2,{RIGHT}", "2️⃣6️⃣-5+4-2", "2\u200b6-5+4-2",
        "4*5+6/2=23", "4*5+6/2 = 20+3", "6-2=4, 4*4=16, 2+5=7", "6-2=4, 4*4=16, 16+7=23",
        "2+2=4, 4*4+4+5-6", "6-2=4*4=16+2+5+1=24",
        "5/(2-2)",
    ],
    "division_by_zero": [
        "2-2=0, 5/0=0, 4*6+0", "4*6+5:(2-2)=23", f"{RIGHT}=23/0", "2-2=1, 5/1+4*6",
    ],
    "wrong_value": [
        f"-{RIGHT}", f"{RIGHT}=24", f"24={RIGHT}", f"{RIGHT}=20+4", f"{RIGHT}=16+8=23",
        f"{RIGHT},5", f"{RIGHT}=23+1=24", f"{RIGHT}, 6-2=5", f"{WRONG}=19", f"{WRONG}=19+4=23",
        f"{WRONG}\nis that right?", "6*2=13 so 13+2=14 so 14+4+5=23",
        "6-2=5, 5*4=20, 20+5-2=23", "6-2=5*4=20+5-2=23", "5=6-2, 5*4+5-2",
        "6-2=4, 4*4=16, 16+2+5=22", "2-6-5+4/2", "6/2(2+4)-5", "4*6-(5+2+2)",
    ],
    "negative_step": [
        "4*6+-5+2+2", "4*-(2-6)+2+5", "-(5-4*6)+2+2", "2-6=-4, 4*-4=-16, 2+5-(-16)=23",
        "2-5=-3+4*6=21+2=23", "ー５＋４×６＋２＋２", "- 5+4*6+2+2", "2+2=4\n-5+4*6+4",
    ],
    "fraction_step": ["5/2=5/2, 5/2*6=15, 15+4*2=23", "6*(5/2)+4*2", "5/2, 6*5/2=15, 15+4*2"],
}
#: A number is never cut off, nor its sign or decimal point.
SPOILT = [
    f"so 1+{RIGHT}", f"so 1 - {RIGHT}", f"so 1{RIGHT}", f"so 1 {RIGHT}", f"so 2: {RIGHT}",
    f"{RIGHT}+1 lol", f"{RIGHT} - 1 lol", f"{RIGHT}0 lol", f"{RIGHT} 1 lol", f"{RIGHT}:1 lol",
    f"{RIGHT}.5 lol", f"{RIGHT},5 lol", f"{RIGHT} x2 lol", f"{RIGHT}² lol", f"{RIGHT}½ lol",
    f"{RIGHT}% lol", f"{RIGHT}=24 lol", f"やったー1ー{RIGHT}", f"{RIGHT}ー1です", f"so .{RIGHT}",
    f"so 2,{RIGHT}", f"so √{RIGHT}", f"it's -{RIGHT}", f"x=-{RIGHT}", f"so 2*({RIGHT}) lol",
    f"so 2*({RIGHT} lol)", f"{RIGHT} 🎉 +1", f"1 + 🎉 {RIGHT}", f"{RIGHT} plus 1", f"{RIGHT}e3",
    f"{RIGHT} squared", f"{RIGHT}の2乗", "log(4)*(6-2)+2+5", f"{RIGHT} + something",
    "got it :(4*6-5+2+2", f"{RIGHT} plus one", f"{RIGHT} times ten", f"one plus {RIGHT}",
    f"{RIGHT}, x1", f"{RIGHT} then -1", f"{RIGHT}\n- 1", f"{RIGHT}, -1+2", f"{RIGHT}\n* 2+1",
    f"{RIGHT}, 23+1=24", f"{RIGHT}=23, 23*1=23", f"1\n+{RIGHT}", f"{RIGHT} is 24",
    f"{RIGHT}, which is 24", f"{RIGHT} → 24", f"{RIGHT} 24", f"{RIGHT} (24)",
    f"{RIGHT} then squared", f"{RIGHT} point 5", f"{RIGHT}十1", f"{RIGHT}一1", f"{RIGHT}たす一",
    f"{RIGHT}は24です", f"minus {RIGHT}", f"twice {RIGHT}", f"half of {RIGHT}",
    f"2*(lol {RIGHT} lol)", "4 million * 6-5+2+2", "4 apples * 6-5+2+2", "1+1=2*2*6-5+4",
    "2.5*6+4*2", f"{RIGHT} 2+1", "2+2=4, 4*6=24, 24-5=19, 19+2+2=23", f"{RIGHT} minus one lol",
    f"{RIGHT} plus 1 lol", f"{RIGHT}に1を足す", f"{RIGHT}の2倍", f"{RIGHT}, take 1",
    f"add 1 to {RIGHT}", f"multiply 2 by {RIGHT}", f"subtract 1 from {RIGHT}", f"{RIGHT} ❌ 2",
    f"\\frac{{{RIGHT}}}{{1}}", f"\\sqrt{{{RIGHT}}}", f"{RIGHT}\\times 1",
    f"{RIGHT} plus about 2", f"{RIGHT} divided by like 2", f"{RIGHT} times 🎉 2",
    f"{RIGHT} minus, 2", f"{RIGHT} plus\n2", f"2 times\n{RIGHT}", f"٢{RIGHT}", f"{RIGHT}𝟐",
    f"{RIGHT}百", "百四かける6ひく5たす2たす2", "one hundred and four times 6-5+2+2",
    f"{RIGHT} / 2+1", f"{RIGHT}=23 / 2+1", f"{RIGHT}=23 / (2)", f"so 23 = 1 / {RIGHT} lol",
    f"so 23 = 1 / {STEPS}", "6-2=4 / 2*1=2, 4*4=16, 16+2+5", f"{RIGHT}, :2", f"no. 2+{RIGHT}",
    f"no.2({RIGHT})", "(1) 4 (2) *6-5+2+2", f"{RIGHT}+1 seconds", f"try 2 -{RIGHT}",
    f"{RIGHT}\n= 20+4",
]
# fmt: on


@pytest.mark.parametrize("text", SPOILT)
def test_nothing_is_cut_off_to_make_an_answer_right(text):
    assert kind(text, fractions=True, negatives=True) != "correct"


@pytest.mark.parametrize(
    ("text", "expected"), [(text, name) for name, texts in CASES.items() for text in texts]
)
def test_each_message_gets_its_verdict(text, expected):
    assert kind(text) == expected


@pytest.mark.parametrize("text", CASES["negative_step"] + CASES["fraction_step"])
def test_a_broken_rule_is_no_fault_once_the_rule_is_off(text):
    assert kind(text, fractions=True, negatives=True) == "correct"


@pytest.mark.parametrize("words", ["got it ", "got it: ", "got it - ", "答えは", "<@1> ", "ok\n"])
def test_a_leading_minus_survives_words(words):
    assert kind(words + "-5+4*6+2+2", negatives=True) == "correct"
