"""Each language's words for arithmetic, and for calling a roll impossible.

Every row is read in every server, whatever language the bot speaks there. A word only *may* mean
what it says here: `solver.reading.talk` decides whether it does, by its neighbours.
"""

import re
from typing import NamedTuple


class Vocabulary(NamedTuple):
    """Words are in lower case. Where a field is a string, commas separate its words."""

    #: Ways to say that a roll has no solution.
    impossible: str
    #: One to six must be here. Larger numbers let a player dictate results too.
    numbers: dict[str, int]
    #: Words for `+ - × ÷ = ( )`.
    signs: dict[str, str]
    #: Words that are a sign only when arithmetic comes before them.
    between: dict[str, str]
    #: Arithmetic that the game does not have, before or after a number. It must be known, or
    #: "4*6-5+2+2 squared" would pass for a right answer and a word. `?` stands for any other kind.
    prefixes: dict[str, str]
    suffixes: dict[str, str]
    #: Phrases that do not have their sign between the numbers `A` and `B`, with spaces between
    #: their words, and what they mean. A comma separates steps.
    phrases: dict[str, str]
    #: Words that lead from one step to the next.
    links: str
    #: Words that add nothing after a sign: "times *it by* 6".
    fillers: str
    #: Words that make the number after them ("try 2") or before them ("10 seconds") part of talk.
    labels: str
    units: str


def words_in(listed: str) -> list[str]:
    return listed.split(", ")


def _english_numbers() -> dict[str, int]:
    small = words_in(
        "zero, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, "
        "thirteen, fourteen, fifteen, sixteen, seventeen, eighteen, nineteen"
    )
    numbers = {word: number for number, word in enumerate(small)}
    all_tens = words_in("twenty, thirty, forty, fifty, sixty, seventy, eighty, ninety")
    for tens, word in enumerate(all_tens, 2):
        numbers[word] = 10 * tens
        for units in range(1, 10):
            numbers[f"{word} {small[units]}"] = numbers[f"{word}-{small[units]}"] = (
                10 * tens + units
            )
    return numbers


def _japanese_numbers() -> dict[str, int]:
    digits = ["", *"一二三四五六七八九"]
    all_tens = ["", "十", *(f"{digit}十" for digit in digits[2:])]
    return {all_tens[n // 10] + digits[n % 10]: n for n in range(1, 100)}


def _japanese_phrases() -> dict[str, str]:
    """The verb comes last, so each phrase carries on from what is before it: 10 に 6 を かけて."""
    phrases = {"の A 倍": ", × A ,", "を A 倍": ", × A ,"}
    for sign, openings, particle, continuing, ending in [
        ("+", "に, と", "を", "足して, たして", "足す, たす, 足すと, たすと"),
        ("-", "から", "を", "引いて, ひいて", "引く, ひく, 引くと, ひくと"),
        ("×", "に, と", "を", "掛けて, かけて", "掛ける, かける, 掛けると, かけると"),
        ("÷", "を", "で", "割って, わって", "割る, わる, 割ると, わると"),
    ]:
        for verb in words_in(f"{continuing}, {ending}"):
            # Without its opening, 6をかける is as likely to be a remark as a step.
            optional = [""] if verb.endswith(("て", "と")) else []
            for opening in words_in(openings) + optional:
                phrases[f"{opening} A {particle} {verb}"] = f", {sign} A ,"
    return phrases


VOCABULARIES = {
    "en": Vocabulary(
        impossible="impossible, no solution",
        numbers=_english_numbers(),
        signs={
            "+": "plus, add, add on, added to",
            "-": "minus, take away, takeaway, take off, subtract, negative",
            "×": "x, times, time, multiply, multiplied, multiplied by, multiplied with, timesed",
            "÷": "divide, divided, divided by, div, over, shared by, shared between",
            "=": "is, equal, equals, equal to, equals to, is equal to, make, makes, gives, "
            "gives you, gives me, gets, to get, to make, leaves, "
            "which is, which equals, which makes, which gives",
            "(": "open bracket, open brackets, open paren, open parenthesis, open parentheses, "
            "left bracket, left paren, left parenthesis",
            ")": "close bracket, close brackets, close paren, close parenthesis, "
            "close parentheses, closed bracket, end bracket, right bracket, right paren, "
            "right parenthesis",
        },
        between={
            "-": "take, less",
            "×": "lots of, groups of",
            "^": "to the, to the power, to the power of",
            "%": "mod, modulo",
            ".": "point, e",
        },
        prefixes={
            "√": "sqrt, cbrt, root, root of",
            "?": "sin, cos, tan, log, ln, exp, abs, pow, floor, ceil, half of, twice, double, "
            "hundred and, thousand and",
        },
        suffixes={
            "^": "squared, cubed",
            "!": "factorial",
            "%": "percent",
            "?": "doubled, halved, tripled, hundred, thousand, million, and a half",
        },
        phrases={
            "add A and B": "A + B",
            "add A to B": "B + A",
            "subtract A from B": "B - A",
            "take A from B": "B - A",
            "multiply A by B": "A × B",
            "multiply A and B": "A × B",
            "times A by B": "A × B",
            "divide A by B": "A ÷ B",
        },
        links="then, and, so, next, now, finally",
        fillers="by, it, that, this, the, a, an, another, other, last, remaining, um, uh, er",
        labels="try, attempt, guess, step, round, question, solution, option, method, "
        "answer, ans, number, no., №, version, idea, edit, line, part, way, puzzle, problem, "
        "roll, game, day, team, group, player",
        units="s, sec, secs, seconds, min, mins, minute, minutes, tries, attempts, points, pts, "
        "ways, st, nd, rd, th",
    ),
    "ja": Vocabulary(
        impossible="不可能, 無理, むり, ムリ, できない, 解なし, "
        "不可能です, 無理です, むりです, ムリです, できません",
        numbers=_japanese_numbers(),
        signs={
            "+": "たす, 足す, タス, プラス, ぷらす",
            "-": "ひく, 引く, ヒク, マイナス, まいなす",
            "×": "かける, 掛ける, カケル, 掛け, かけ, バツ, ばつ",
            "÷": "わる, 割る, ワル",
            "=": "は, イコール, いこーる",
            "(": "かっこ, カッコ, 括弧",
            ")": "かっことじ, かっことじる, かっこ閉じ, かっこ閉じる, とじかっこ, 閉じかっこ, "
            "カッコとじ, カッコ閉じ, カッコトジ, 閉じカッコ, 括弧閉じ, 閉じ括弧",
        },
        between={"-": "〜", ".": "点", "?": "分の"},
        prefixes={"√": "ルート"},
        suffixes={
            "^": "乗, の2乗, の3乗, の二乗, の三乗",
            "!": "の階乗",
            "?": "倍, の半分, 百, 千, 万, 億",
        },
        phrases=_japanese_phrases(),
        links="で, そして, それから, 次に, つぎに, 最後に, さいごに",
        fillers="ことの, 万歳",
        labels="その, 第, ステップ, 問, 問題, 答え, 解答, 回答, 別解",
        units="秒, 分, 回, 番, 位, 問目, 個, つ, 通り",
    ),
}

_IMPOSSIBLE = "|".join(
    re.escape(word) for row in VOCABULARIES.values() for word in words_in(row.impossible)
)
_CALL = re.compile(rf"\s*(?:<@[!&]?\d+>)?[\s*_`|]*(?:{_IMPOSSIBLE})[\s*_`|!.！。]*", re.IGNORECASE)


def calls_impossible(text: str) -> bool:
    """Whether the text is just such a call, apart from a mention, Markdown and a final stop.

    >>> calls_impossible("**Impossible!**"), calls_impossible("this looks impossible")
    (True, False)
    >>> [calls_impossible(text) for text in ("むりです。", "No solution", "むりかも")]
    [True, True, False]
    """
    return _CALL.fullmatch(text) is not None
