"""What learners and phone users type and dictate, for 2 4 5 6 6 → 53. Model-labelled."""

import pytest

from solver.judge import judge
from solver.puzzle import Puzzle, Rules
from solver.reading.screening import has_too_few_dice

PUZZLE = Puzzle((2, 4, 5, 6, 6), 53)
R = "6x(4+6)-2-5"
W = "6x(4+6)-5+2"

# fmt: off
CASES = {
    "correct": [
        # Dictated in English.
        "Four plus six is ten, ten times six is sixty, sixty minus five minus two is fifty three",
        "four plus six equals 10 times six equals 60 minus five equals 55 minus two equals 53",
        "Six times (four plus six) minus two minus five.", "6 TIMES (4 PLUS 6) MINUS 2 MINUS 5",
        "6 times open bracket 4 plus 6 close bracket minus 2 minus 5",
        "6times(4plus6)minus2minus5",
        "4 plus 6 makes 10 and 10 times 6 makes 60 and 60 take away 7 is 53 and 2 plus 5 is 7",
        "4+6 is 10, times it by 6, take away 5, take away 2",
        "4+6=10 multiply by 6 subtract 5 subtract 2", "4 plus 6, times 6, minus 5, minus 2",
        "4 plus 6 then times 6 then minus 5 then minus 2",
        "4 plus 6 which is 10, times the other 6, minus the 5 and minus the 2",
        "start with 4, add 6, times 6, minus 5, minus 2",
        "4+6 gives you 10. Times 6 gives 60. Minus 5. Minus 2.", "6 lots of (4+6) take 5 take 2",
        "(4+6) all times 6 minus 2 minus 5", "4 plus 6 is equal to 10, x6-5-2",
        "4 plus 6 is 10 10 times 6 is 60 60 minus 5 is 55 55 minus 2 is 53",
        "4 plus 6 is ten ten times 6 is sixty sixty minus 5 is fifty-five fifty-five minus 2",
        "so I did 4+6 and got 10, then 10x6 to get 60, then 60-5-2",
        "4+6 that's 10, 10x6 that's 60, 60-5-2",
        "four, plus six, times six, minus five, minus two",
        "53 is 6 times (4 plus 6) minus 2 minus 5", f"{R} equals 53", f"{R} is fifty three",
        f"{R} makes 53 I think", f"the answer is {R}", f"my answer for 53 is {R}",
        f"that one was easy: {R}", f"{R} that's one way", f"one sec {R}", f"{R} game over",
        f"{R} plus I was fastest", f"I tried 3 times, {R}", f"{R} is it right",
        f"{R} is 100% right", f"{R} took two tries", f"number one: {R}", f"{R}, two minutes!",
        f"with 2 4 5 6 6 I get {R}", f"2,4,5,6,6: {R}", f"{R} gg 2 ez", f"{R} - 12 seconds",
        "add 4 and 6, times 6, minus 5, minus 2", "4+6, x6, take 5, take 2", "6x\n(4+6)-2-5",
        "add 4 to 6 to get 10, multiply 10 by 6, subtract 5 from 60, take 2 from 55",
        "4 add 6 and 2 add 5 and 6 times 10 minus 7", f"{R}, add 4 and 6 first",
        # Dictated or typed in Japanese.
        "4と6を足して10、10に6をかけて60、60から5を引いて55、55から2を引くと53",
        "4+6=10、6をかけて60、5を引いて55、2を引いて53", "(4+6)の6倍ひく5ひく2",
        "4+6に6をかけて、5をひいて2をひくと53です", f"{R}\n6をかけるのがコツ",
        "4たす6は10、10かける6は60、60ひく5ひく2は53",
        "四たす六は十、十かける六は六十、六十ひく五は五十五、五十五ひく二は五十三",
        "４足す６は１０。１０掛ける６は６０。６０引く５は５５。５５引く２は５３。",
        "六かける（四たす六）ひく二ひく五", "6かけるかっこ4たす6かっことじひく2ひく5",
        "(4プラス6)カケル6マイナス5マイナス2イコール53です",
        "4たす6で10、かける6で60、ひく5で55、ひく2で53",
        "まず4+6=10、次に10×6=60、最後に60-5-2=53", "（４十６）×６一５一２",
        "（四十六）×六一五一二", "6×(4+6)ー2ー5だと思う", "6×(4+6)-2-5ですー",
        "答えは6×(4+6)-2-5=53だよ", "2回目：6×(4+6)-2-5", "その2 6×(4+6)-2-5",
        "6×(4+6)-2-5 一番乗り！", "4+6=10→×6=60→ー5=55→ー2=53", "53は6×(4+6)-2-5",
        "6×(4+6)-2-5はどう？", "6×(4+6)-2-5で53",
        "４＋６＝１０　１０×６＝６０　６０－５－２＝５３", "6×(4+6)-2-5、十分かんたん",
        "これかな？6×（4+6）−2−5", "4 たす 6 は 10 かける 6 は 60 ひく 5 ひく 2",
        "・4+6=10\n・10×6=60\n・60-5-2=53", "6×(4+6)-2-5ｗ",
        # Steps.
        "4+6\nx6\n-5\n-2", "4+6=10\n*6=60\n-5=55\n-2=53", "4+6, *6, -5, -2", "4+6;x6;-5;-2",
        "4+6,x6,-5,-2", "4+6 -> x6 -> -5 -> -2", "4+6 => 10 => x6 => 60 => -5-2 => 53",
        "4+6=10 x6=60 -5=55 -2=53", "60-7=53, 2+5=7, 6x10=60, 4+6=10",
        "53=60-7 (60=6x10, 10=4+6, 7=2+5)", "60-7\n6x10\n4+6\n2+5",
        "6x10-7 where 10=4+6 and 7=2+5", "6x10-2-5 (10=4+6)", "6x10-2-5, 10 is 4+6",
        "6x10-2-5 because 4+6=10", "4 + 6 = 10\n10 × 6 = 60\n60 − 5 = 55\n55 − 2 = 53",
        "4+6=10,10x6=60,60-5=55,55-2=53", "4+6\n10\n10x6\n60\n60-5-2\n53",
        "(1) 4+6=10\n(2) 10x6=60\n(3) 60-5-2=53", "a) 4+6=10 b) 10x6=60 c) 60-5-2",
        "Step 1: 4+6=10 Step 2: 10x6=60 Step 3: 60-5-2=53",
        "step one 4+6=10, step two 10x6=60, step three 60-5-2", "4+6=10 | 10x6=60 | 60-5-2=53",
        "4+6=10 with 2 dice, x6, -5, -2", "- 4+6=10\n- 10x6=60\n- 60-5-2=53",
        "4+6=10\n2+5=7\n10x6-7", "4+6=10!! x6=60!! -5-2=53!!", f"{R} = 6x10-7 = 60-7 = 53",
        f"{R}\n=60-2-5\n=53", "6x(4+6)=60, 2+5=7, 60-7=53", "4+6=10 10x6=60 2+5=7 60-7=53",
        "4+6=10 and then x6=60 and then -5-2",
        "4+6=10 / 10x6=60 / 60-5=55 / 55-2=53", "4+6=10／10×6=60／60-5-2=53", "4+6=10 / 10x6-5-2",
        "6 / 2 = 3 / 4 + 6 = 10 / 10 x 5 = 50 / 50 + 3",
        "6, :2, +5(4+6)", "1) 4+6=10 2) 10x6=60 3) 60-5-2=53",
        "(1) 4+6=10 (2) 10x6=60 (3) 60-5-2", "1. 4+6=10, 2. 10x6=60, 3. 60-5-2",
        # Several tries, and corrections.
        f"{W} / {R}",
        f"{W} or {R}", f"{W} {R}", f"{W} | {R}", f"{W}\n*{R}", f"{W} *{R}", f"{W}\n{R}*",
        f"{W}=53\n{R}=53", f"{W} ❌\n{R} ✅", f"❌ {W}\n✅ {R}", f"1. {W}\n2. {R}",
        f"try 1: {W} try 2: {R}", f"{W} oops - {R}", f"6x(4+6-2-5\n{R}", f"{R}* sorry", f"* {R}",
        f"{W}, no, {R}", f"~~{W}~~ {R}", "6x(4+6)-2~~+5~~-5",
        "4+6=10, 10x5=50, no wait 10x6=60, 60-5-2=53", "4+6=11 oops 4+6=10, 10x6=60, 60-5-2=53",
        "4+6=10, 10x5=50, 50+6-2=54\n4+6=10, 10x6=60, 60-5-2=53", f"> {W}\nno it's {R}",
        f"{R}\n>>> {W}",
        # Labels, and the target.
        f"2nd try: {R}", f"Attempt #3: {R}", f"try 2 {R}", f"try 2 - {R}", f"try two: {R}",
        f"answer 2: {R}", f"take 2: {R}", "try 2 (4+6)x6-2-5", "try 6x(4+6)-2-5", f"2) {R}",
        f"Q3. {R}", f"round 4 is {R}", f"53: {R}", f"{R}: 53", "53 (4+6)x6-2-5",
        "(4+6)x6-(2+5) 53", "(4+6)x6-(2+5)(53)", f"{R} [53]", f"{R} (50+3)", f"{R} 53!",
        f"{R} 53 yay", f"target 53 {R}", f"{R} ==> 53", f"{R} (=53)", f"50+3 = {R}", f"{R}, 53",
        f"{R} =53=50+3",
        f"No.2 {R}", f"No. 2: {R}", f"№2 {R}", f"no. {R}", f"team 1: {R}", f"答え2：{R}",
        f"{R} 1分かかった", f"{R} 3点", f"{R}\n^ this",
        f"I tried 3 times\n{R}",
        # LaTeX and look-alikes.
        r"$6\times(4+6)-2-5=53$", r"\[6\cdot\left(4+6\right)-2-5\]", r"6\,\times\,(4+6)-2-5",
        r"5\times(4+6)+\frac{6}{2}", r"5(4+6)+\dfrac62", r"$$\left(4+6\right)5+6\div2$$",
        "6❌(4➕6)➖2➖5", "6☓(4+6)-2-5", "6⋅(4+6)—2—5", "6️⃣✖️(4️⃣➕6️⃣)➖2️⃣➖5️⃣",
        "ｓｉｘ×(4+6)-2-5", "5(4+6)+6:2", "so 6: 2+5(4+6)",
    ],
    "wrong_value": [
        f"maybe {W}", f"try 2: {W}", f"{W} 53", f"{W} (53)", f"*{W}", f"{W}*",
        f"{W} or 2+4+5+6+6", f"{W}\n2+4+5+6+6", "six times (four plus six) minus five plus two",
        "4たす6たす6たす5たす2は53", "4+6, x6, -5, +2", f"{W}かな？",
        "4+6=10, x6=66, -5=61, -2=59", "4+6=11, x6, -5, -2", "4+6 → 11 → x6 → -5 → -2",
        "53=60-7, 60=6*10, 10=4+6, 7=5-2", "4 plus 6 times 6 minus 5 minus 2", f"{R}=54",
        f"{R} is 54", f"I think {R} = 52", "6-6-5-4-2", "2/4/5/6/6", r"$6\times 4+6-2-5$",
        f"{W} in 10 secs", f"> {R}\n{W}", "4+6=10 and 10x6=60 and 60-5=55 and 55+2=57",
        "4+6=10 / 10x6=60 / 60-5=55 / 55+2=57", f"No.2 {W}", "6x4=24, :2=12, +5+6",
    ],
    "wrong_dice": [
        "4+6=10, 10x5=50, 6/2=3", "so 4+6=10, 10x5=50 and 6/2=3", "56-4+6/2", "6x10-2-5",
        "6x10-2-5=53", "6x9-6+5", "4+6=10, 10x6=60, 60-7=53", "4+6=10 then 10x6=60 then 60-5=53",
        "6x6=53", "65-6-6", "(4+6)x6-5", "2+4+5", "4+6=11, 11x6=66",
        "4+6=10, 10x6=60, 60-4=56, 56-4=52", f"{R}+1", f"{R}, +1",
        "six times ten minus five minus two", "4+6=10, 10x10=100, 100/2=50", "4たす6たす5",
        "<@12> 6x10-2-5",
    ],
    "unreadable": [
        "is it 6x(4+6-2-5", "6^2+4+5+6 maybe", "6 squared plus 4 plus 5 plus 6",
        "5/2=2.4, 2.4*6+4+6", "6.5*4+6-2", "6の2乗+4+5+6", r"\sqrt{4}+2+5+6+6", "4!+2+5+6+6",
        "6x(4+6)-2-5-",
    ],
    "negative_step": [
        "6/2-5x(-4-6)", "minus 2 minus 5 plus 6 times (4 plus 6)", "-2-5=-7, -7+6x(4+6)",
    ],
    "not_an_answer": [
        "4+6=10", "4+6=10, 10x6=60, 60-5=55", "4+6=10, 6/2=3", "4+6, x6",
        "4 plus 6 is 10, times 6 is 60", "6x6=36+5=41", "4+6=10、10×6=60", "60-7=53", "50+3",
        "50+3=53", "53", "53!", "2 4 5 6 6", "2, 4, 5, 6, 6 → 53", "24566", "6-4", "6-4 6-2 6-4",
        "4/5/26", "2/5 4/6", "4:56", "5:45-6:25", "4:05:06", "6:2:4", "2-4-6-8", "6-2, 6-4",
        "won 6-4 6-2 yesterday", "see you at 4 or 5 or 6", "give me two minutes",
        "one two three four five six", "two plus two is four",
        "I have 2 cats and 4 dogs plus 5 fish", "is 6x6 any use?", "what about (4+6)x6",
        "I keep getting 52 or 54", "5 times I got 6 over 2 hours", "2 4 5 6 6 is so hard",
        "four times five times six lol", "one more time", "take five", "I got 6x10-2-5",
        "三回やったけど五分かかった", "4時5分から6時まで", "二、四、五、六、六", "4は2回使える？",
        "6は2つある", "一二三四五六", "4〜6人で5分", f"> {R}", f"> {R}\nhow did you see that",
        f"＞ {R}", "4 + 6", "6 x 6", "v2.4.5", "$4.56", "2+ hours, 4+ people, 5+ games", "6*6=35",
        "5'6\" 4'2\"", "(2, 4, 5)", "6*6=36 / 4*5=20",
    ],
}
# fmt: on


@pytest.mark.parametrize(
    ("text", "expected"), [(text, name) for name, texts in CASES.items() for text in texts]
)
def test_each_message_gets_a_fair_verdict(text, expected):
    assert judge(text, PUZZLE).kind == expected


@pytest.mark.parametrize(
    "text",
    [
        "8 ÷ 3 = 8/3, 3 − 8/3 = 1/3, 8 ÷ 1/3 = 24",
        "8 ÷ 3 = (8/3)\n3 − (8/3) = (1/3)\n8 ÷ (1/3) = 24",
        "8/3=8/3, 3-8/3=1/3, 8/1/3=24",
        r"\frac{8}{3-\frac{8}{3}}",
    ],
)
def test_a_fraction_names_the_result_of_a_step(text):
    assert judge(text, Puzzle((3, 3, 8, 8), 24), Rules(fractions=True)).correct


@pytest.mark.parametrize(
    "text", ["6*4=24 / 3 = 8 + 6 / 2 = 11", "6*4=24 / 3+6 / 2", "6*4, :3, +6:2"]
)
def test_a_slash_or_colon_after_a_result_can_still_divide_it(text):
    assert judge(text, Puzzle((2, 3, 4, 6, 6), 11)).correct


@pytest.mark.parametrize(
    "text", ["good morning", "someone help", "brb 5 min", "at 4-5", "おはよう 🎉"]
)
def test_small_talk_is_screened_out(text):
    assert has_too_few_dice(text, PUZZLE)


@pytest.mark.parametrize("text", ["4x6", "Four times six", "四かける六", "4 times six"])
def test_two_dice_that_make_the_target_are_an_attempt(text):
    assert judge(text, Puzzle((2, 4, 5, 6, 6), 24)).kind == "wrong_dice"
