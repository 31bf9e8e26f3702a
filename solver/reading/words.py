"""Telling the words of a message from its arithmetic.

`mask` overwrites a message, character for character, in a small alphabet: digits, operators,
brackets and `= , ! . ?` stand for themselves, `#` for any other punctuation, `w` for words and
emoji, and `W` for words that are part of the arithmetic ("4 squared"). An answer may be cut out
from between `w`s but never at a `W`, since leaving that word out would change the meaning.
"""

import re
import unicodedata
from collections.abc import Iterator

_LETTER = r"[^\W\d_²½]"
_LATIN = "[A-Za-z]"
_OPENS = r"[\d(\[{]"
_CLOSES = r"[\d)\]}]"

#: Characters that are not what they seem, and the mark that overwrites them, applied in order. If a
#: pattern has a group named `it`, only that group is overwritten.
_DISGUISES = [
    (re.compile(pattern, re.IGNORECASE), mark)
    for pattern, mark in [
        # Operators in disguise: a Latin or Cyrillic x, a wave dash, a root written as a word.
        (rf"{_CLOSES} *(?P<it>[xх])(?!{_LETTER}|\))", "×"),
        (rf"(?<!{_LETTER})[xх](?= *{_OPENS})", "×"),
        (rf"{_CLOSES} *(?P<it>〜)(?= *{_OPENS})", "-"),
        (rf"(?:(?<!{_LATIN})(?:sqrt|cbrt|root)|ル-ト)(?= *{_OPENS})", "√"),
        # Faces and hearts.
        (r"(?:[:;=]'?-?|(?<!\S)x)\)+(?![\d(+*/×÷-])", "w"),
        (r"(?<!\S)(?:[:;=]-?[/*|\]]|\(:)(?= *(?:\Z|\n))", "w"),
        (r"\^[_.ovwω-]*\^(?!\d)|[-+*]_+[-+*]|(?<!\d)</?3+(?!\d)|×{3,}", "w"),
        # Digits that are part of a word: "gr8 4×…", "Q1: 4×…", "…+5 2ez".
        (rf"(?<={_LATIN})\d+(?=:? +{_OPENS})|(?<=step )\d(?=[:.)] )", "w"),
        (rf"{_CLOSES} +(?P<it>\d+)(?={_LATIN}|[秒分回点位番])", "w"),
    ]
]
_ARITHMETIC_WORD = re.compile(
    rf"(?<!{_LATIN})(?:a?(?:sin|cos|tan)|log|ln|exp|abs|pow|floor|ceil|round|fact)(?=[\d(])"
    rf"|(?<={_CLOSES})(?: *(?:squared|cubed|factorial|の\d+乗)|e(?=\d))"
    rf"|(?<={_CLOSES}) *(?:plus|minus|times|over|divided by|mod|point"
    rf"|たす|足す|ひく|引く|かける|掛ける|わる|割る) *(?={_OPENS})",
    re.IGNORECASE,
)
_ARROW = re.compile(r"(?:[-=]+>|→)(?P<to_number>(?= *-?\d+ *(?![ \d+*/×÷:(]|-(?!>))))?")
#: Words in the middle of an expression, as in "4 apples + 2". They become `W`.
_INTERRUPTION = re.compile(
    rf"{_CLOSES} *(?:w[w ]*(?: [+*/×÷] *|[+*/×÷]| -)|[+*/×÷] *w[w ]*){_OPENS}"
)
_BRACKET = re.compile(r"[()\[\]{}]")
#: What comes before the bracket in a face such as ":(" or ";-(", once it is masked.
_SAD_EYES = re.compile(r"(?<!\S)#?[:,=]#?-?\Z")
_BEFORE_WORKING = re.compile(r"(?:\A|[w,\n])[ :#]*\Z")
_AFTER_WORKING = re.compile(r"[ !?.#]*(?:\Z|[w,\n])")

_BETWEEN_WORDS = re.compile(r"[^w]+")
_PUNCTUATION = " \n,:=!?.#-"
#: The start of a passage that really belongs to the words before it: the "3," of "round 3, 4*4".
_TAIL_OF_WORDS = re.compile(
    r"(?:[^\s\d(\[{]*\s)?"  # the rest of the word: "A+", "a)"
    r"(?:\s*\d+[ :!?.]*(?:\n|[,!?.] )(?!\s*[-+*/×÷=]))?"  # a number that ends their sentence
    r"(?:[\s,:=!?#]|(?<![\s=])-|-(?![\d(\[{])|(?<!\s)\.|\.(?!\d))*"  # but no sign or decimal point
)
#: The end of a passage that really belongs to the words after it: the ", 100%" of "4*4, 100% sure".
_HEAD_OF_WORDS = re.compile(r"(?:(?<![-+*/×÷=\s])\s*(?:\n|[,!?.] )[\s,]*\d+%? *|\s[/(]+)\Z")


class _Alphabet(dict[int, str]):
    """A table for `str.translate` that masks unlisted characters by their Unicode category."""

    def __missing__(self, code: int) -> str:
        category = unicodedata.category(chr(code))
        return "#" if category[0] == "P" or category in ("Sm", "Cc") else "w"


_ALPHABET = _Alphabet(
    {code: "w" if chr(code).isalpha() else "#" for code in range(128)}
    | {ord(kept): kept for kept in "0123456789+-*/:×÷()[]{}=,!.?^²√½% \n"}
    | {ord(";"): ","}
)


def mask(text: str) -> str:
    """An unwrapped message in the alphabet described above.

    >>> mask("got it: 4x(6-2) :)")
    'www ww: 4×(6-2) ww'
    """
    for pattern, mark in _DISGUISES:
        text = _overwrite(text, pattern, mark)
    text = _ARROW.sub(_arrow, text)
    masked = text.translate(_ALPHABET)
    for match in _ARITHMETIC_WORD.finditer(text):
        masked = _fill(masked, *match.span(), "W")
    masked = _without_prose_brackets(masked)
    return _INTERRUPTION.sub(lambda match: match[0].replace("w", "W"), masked)


def has_words(masked: str) -> bool:
    return "w" in masked or "W" in masked


def passages(masked: str, *, signed: bool) -> Iterator[str]:
    """The stretches between words, less the punctuation that belongs to the words.

    In "got it - 5+2" the dash may be a minus after all: `signed` keeps it.
    """
    for match in _BETWEEN_WORDS.finditer(masked):
        passage = match[0]
        if match.end() < len(masked):
            passage = _HEAD_OF_WORDS.sub("", passage).rstrip(_PUNCTUATION)
        if match.start() > 0 and (tail := _TAIL_OF_WORDS.match(passage)):
            sign = "-" if signed and tail[0].rstrip().endswith("-") else ""
            passage = sign + passage[tail.end() :]
        yield passage


def _overwrite(text: str, pattern: re.Pattern[str], mark: str) -> str:
    for match in pattern.finditer(text):
        text = _fill(text, *match.span(match.lastgroup or 0), mark)
    return text


def _fill(text: str, start: int, end: int, mark: str) -> str:
    return text[:start] + mark * (end - start) + text[end:]


def _arrow(match: re.Match[str]) -> str:
    """An arrow to a bare number becomes "=". Any other leads to the next step, so becomes ","."""
    return ("," if match["to_number"] is None else "=").ljust(len(match[0]))


def _without_prose_brackets(masked: str) -> str:
    """Overwrites the brackets of asides, faces and quotation, leaving those of arithmetic."""
    opened: list[int] = []
    for match in _BRACKET.finditer(masked):
        if match[0] in "([{":
            opened.append(match.start())
        elif opened:
            masked = _without_prose_pair(masked, opened.pop(), match.start())
    for start in opened:
        eyes = _SAD_EYES.search(masked, 0, start)
        if eyes and not masked[start + 1 : start + 2].isdigit():
            masked = _fill(masked, eyes.start(), start + 1, "w")
    return masked


def _without_prose_pair(masked: str, start: int, end: int) -> str:
    inside = masked[start + 1 : end]
    if inside.strip(" +-*/×÷") and not any(map(str.isdigit, inside)):
        return _fill(masked, start, end + 1, "w")
    if "w" in inside:
        mark = "w"
    elif "=" in inside and _encloses_working(masked, start, end):
        mark = " "
    else:
        return masked
    return masked[:start] + mark + inside + mark + masked[end + 1 :]


def _encloses_working(masked: str, start: int, end: int) -> bool:
    """Whether the brackets go round a whole step or result: "(6-2=4), (4*4=16)", "4*6 (=24)"."""
    opens = masked[start + 1] == "=" or _BEFORE_WORKING.search(masked, 0, start)
    return bool(opens and _AFTER_WORKING.match(masked, end + 1))
