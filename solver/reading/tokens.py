"""Cutting an unwrapped message into tokens: numbers, signs, brackets, punctuation and words."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum, auto
from fractions import Fraction

from solver.expression import Number
from solver.reading.vocabulary import VOCABULARIES, words_in


class Is(IntEnum):
    """What a token is."""

    NUMBER = auto()
    DECIMAL = auto()
    SIGN = auto()
    OPEN = auto()
    CLOSE = auto()
    EQUALS = auto()
    #: Arithmetic that the game does not have: before a number (`√`), or after one (`²`, `^`).
    PREFIX = auto()
    SUFFIX = auto()
    #: What comes between steps. In order: `, ;` or a line break; an arrow; one of `. ! ?`.
    BREAK = auto()
    ARROW = auto()
    STOP = auto()
    #: Any other punctuation.
    MARK = auto()
    #: Talk, and emoji.
    WORD = auto()
    # See `Vocabulary` for these. `context` turns each into something else.
    BETWEEN = auto()
    LINK = auto()
    FILLER = auto()
    LABEL = auto()
    UNIT = auto()
    #: What lies beyond either end of the message.
    NOTHING = auto()


@dataclass(slots=True)
class Token:
    kind: Is
    #: The usual symbol for it, or else the text itself.
    symbol: str
    start: int = 0
    end: int = 0
    #: Whether a space comes before it.
    spaced: bool = True
    #: Whether it was written as a word, and so may be only talk.
    spelled: bool = False
    value: Number = 0
    #: As it stands in the folded message.
    text: str = ""


NOTHING = Token(Is.NOTHING, "")
#: The symbol of a break that may be meant as arithmetic, like the comma in "4,5". A number beside
#: one is never taken for talk.
DOUBTFUL_BREAK = ",?"
STARTS_OPERAND = frozenset({Is.NUMBER, Is.DECIMAL, Is.OPEN, Is.PREFIX})
ENDS_OPERAND = frozenset({Is.NUMBER, Is.DECIMAL, Is.CLOSE, Is.SUFFIX})

_SYMBOLS = {
    symbol: kind
    for kind, symbols in [
        (Is.SIGN, "+-*×/÷:"),
        (Is.OPEN, "([{"),
        (Is.CLOSE, ")]}"),
        (Is.EQUALS, "="),
        (Is.PREFIX, "√"),
        (Is.SUFFIX, "^²½%"),
        (Is.BREAK, ",;\n"),
    ]
    for symbol in symbols
}


def _meanings() -> Iterator[tuple[str, tuple[Is, str]]]:
    # These look like signs but have other uses, so they count as words. The х is Cyrillic.
    for word in ("❌", "✗", "✘", "х"):
        yield word, (Is.SIGN, "×")
    yield "ー", (Is.SIGN, "ー")
    for row in VOCABULARIES.values():
        # These come first, so that a word that means something by itself too keeps that meaning.
        for phrase in row.phrases:
            yield from ((word, (Is.WORD, word)) for word in phrase.split() if word not in "AB")
        for word, number in row.numbers.items():
            yield word, (Is.NUMBER, str(number))
        for symbol, listed in row.signs.items():
            yield from ((word, (_SYMBOLS[symbol], symbol)) for word in words_in(listed))
        tables = {Is.BETWEEN: row.between, Is.PREFIX: row.prefixes, Is.SUFFIX: row.suffixes}
        for kind, table in tables.items():
            for symbol, listed in table.items():
                yield from ((word, (kind, symbol)) for word in words_in(listed))
        lists = {Is.LINK: row.links, Is.FILLER: row.fillers, Is.LABEL: row.labels}
        for kind, listed in (lists | {Is.UNIT: row.units}).items():
            yield from ((word, (kind, word)) for word in words_in(listed))


def _any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of the words. They are grouped by first letter, for speed."""
    endings: dict[str, list[str]] = {}
    for word in sorted(words, key=len, reverse=True):
        whole = "(?![a-z])" if word.isascii() else ""
        endings.setdefault(word[0], []).append(re.escape(word[1:]).replace(r"\ ", " +") + whole)
    return "|".join(f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in endings.items())


#: Every known word, with its kind and symbol.
WORDS = dict(_meanings())
_LATEX = {"times": "×", "cdot": "×", "ast": "×", "div": "÷"}
#: These are talk, though they are made of signs and brackets.
_EMOTICONS = (
    r"(?:[:;=]'?-?|(?<!\S)x)\)+(?![\d(+*/×÷-])"  # :) ;-) x)
    r"|(?<!\S)(?:[:;=]-?[/*|\]]|\(:)(?= *(?:\Z|\n))"  # :/ (:
    r"|\^[_.ovwω-]*\^(?!\d)|[-+*]_+[-+*]|×{3,}"  # ^^ -_-
    r"|(?<!\d)</?3+(?!\d| *[-ー+*/×÷:(\[{]| *x *[\d(\[{])"  # <3
)
_TOKEN = re.compile(
    rf"(?P<talk>{_EMOTICONS}|\d\d?:0\d(?!\d))"  # the last is a time, such as 4:05
    r"|(?P<decimal>\d+\.\d+|(?<![a-zぁ-鿿])\.\d+)|(?P<number>\d+)|(?P<comma>(?<=\d),(?=\d))"
    r"|(?P<foreign>(?<=\d)(?u:\d)|(?u:\d)(?=\d))"  # another script's digit, joined to one of ours
    r"|(?P<arrow>[-=ー]+>|→)|(?P<stop>\.{2,}|…|\.|[!?]+)|(?P<doubled>\*\*+|//+)"
    rf"|\\(?P<latex>{'|'.join(_LATEX)})|(?P<fraction>\\[dt]?frac *(?:\d *\d)?)"
    rf"|(?P<known>{_any_of(WORDS)})|(?P<word>[a-z]+(?:'[a-z]+)?)|(?P<other>[^ ])",
    re.ASCII,
)


def tokenise(text: str) -> list[Token]:
    """Every token of the text, each taken by itself.

    >>> [token.symbol for token in tokenise("so 4 times (six-2)")]
    ['so', '4', '×', '(', '6', '-', '2', ')']
    """
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        start, end = match.span()
        spaced = start == 0 or text[start - 1] in " \n"
        token = Token(Is.WORD, match[0], start, end, spaced, text=match[0])
        _identify(token, match.lastgroup, match[match.lastgroup or 0])
        tokens.append(token)
    return _without_latex_fractions(tokens) if "frac" in text else tokens


def _identify(token: Token, group: str | None, text: str) -> None:
    match group:
        case "number":
            token.kind, token.value = Is.NUMBER, int(text)
        case "other":
            token.kind = _SYMBOLS.get(text) or (Is.MARK if _is_punctuation(text) else Is.WORD)
        case "known":
            token.kind, token.symbol = WORDS[" ".join(text.split())]
            token.spelled = True
            if token.kind is Is.NUMBER:
                token.value = int(token.symbol)
        case "decimal":
            exact = Fraction(text)
            token.kind, token.value = Is.DECIMAL, int(exact) if exact.denominator == 1 else exact
        case "comma":
            token.kind, token.symbol = Is.BREAK, DOUBTFUL_BREAK
        case "foreign":
            token.kind = Is.SUFFIX
        case "arrow":
            token.kind = Is.ARROW
        case "stop":
            token.kind = Is.STOP
        case "doubled":
            token.kind, token.symbol = Is.SUFFIX, "^" if text[0] == "*" else "//"
        case "latex":
            token.kind, token.symbol = Is.SIGN, _LATEX[text]


def _is_punctuation(character: str) -> bool:
    category = unicodedata.category(character)
    return character.isascii() or category[0] == "P" or category in ("Sm", "Cc")


def _without_latex_fractions(tokens: list[Token]) -> list[Token]:
    r"""Turns `\frac{a}{b}` into `({a}÷{b})`, and `\frac62` into `(6÷2)`."""
    result: list[Token] = []
    depth = 0
    #: For each bracket that would end a numerator or denominator: its depth, and what follows it.
    awaited: list[tuple[int, str]] = []

    def add(symbol: str, at: Token) -> None:
        kind, value = (Is.NUMBER, int(symbol)) if symbol.isdigit() else (_SYMBOLS[symbol], 0)
        result.append(Token(kind, symbol, at.start, at.end, spaced=False, value=value))

    for token in tokens:
        if token.kind is Is.WORD and token.symbol.startswith("\\"):
            digits = [character for character in token.symbol if character.isdigit()]
            for symbol in f"({'÷'.join(digits)})" if digits else "(":
                add(symbol, token)
            if not digits:
                awaited += [(depth, ")"), (depth, "÷")]
            continue
        result.append(token)
        depth += (token.symbol == "{") - (token.symbol == "}")
        if token.symbol == "}" and awaited and awaited[-1][0] == depth:
            add(awaited.pop()[1], token)
    return result


def holds_every_die(tokens: Iterable[Token], dice: tuple[int, ...]) -> bool:
    numbers = [token.value for token in tokens if token.kind is Is.NUMBER]
    return len(numbers) >= len(dice) and all(numbers.count(d) >= dice.count(d) for d in dice)


def has_words(tokens: list[Token]) -> bool:
    return any(token.kind is Is.WORD for token in tokens)


def at(tokens: list[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else NOTHING


def with_neighbours(tokens: list[Token]) -> Iterator[tuple[int, Token, Token, Token]]:
    return zip(range(len(tokens)), [NOTHING, *tokens], tokens, [*tokens[1:], NOTHING], strict=False)
