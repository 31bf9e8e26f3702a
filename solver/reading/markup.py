"""Taking Discord's formatting, mentions and links off a message that has been through `fold`.

Characters are overwritten, never removed, so that an error can still point into the message.
"""

import re
from collections.abc import Iterator

# Mentions that open a message only address it, so they become spaces. Any other mention, link or
# tag becomes the letter w, which makes it a word and keeps its digits from counting as dice.
_MENTIONS_IN_FRONT = re.compile(r"\A[\s`|*_]*?(?:<@[!&]?\d+>[\s,]*)+:?(?![)(])")
_LINK_OR_TAG = re.compile(
    r"(?:https?://|www\.)[!-{}~]+"
    r"|<(?:a?:\w+:|@[!&]?|\#|/[\w -]+:)\d+>"  # custom emoji, mention, channel, command
    r"|<t:-?\d+(?::\w)?>"
    r"|@[A-Za-z][A-Za-z0-9_.#]*(?= )|:(?:\+1|100):"  # a name or an emoji that stayed as typed
)
# Line by line: code marks, spoilers, strike-through and escaping backslashes; underscores that
# touch a number or bracket; the marks that begin a quote, small text or a heading.
_WRAPPING = re.compile(
    r"```[A-Za-z][A-Za-z+#]*(?=\n)|`+|\|\||~~|\\(?=[^\w\s]|_)"
    r"|(?<=[\d)])_+|_+(?=[\d(])"
    r"|^ *(?:>>>|>|-#|#{1,3})(?= )",
    re.MULTILINE,
)
_LIST_NUMBER = re.compile(r"^ *(\d)[.)](?= )", re.MULTILINE)
_STARS = re.compile(r"\*+")
_ENDS_OPERAND = tuple("0123456789)]}")
_OPERATORS = tuple("+-*/×÷")
_STARTS_OPERAND = re.compile(r" *-?[\d(\[{]")

_SET_ASIDE = re.compile(r"^> .*|~~.+?~~", re.MULTILINE)
# Layout that can be read two ways: a sign that starts a line may be a bullet or an operator, and a
# minus after a break may start a new step or continue the one before.
_BULLET = re.compile(r"^ *(?:[-*+] |×)", re.MULTILINE)
_BREAK_BEFORE_MINUS = re.compile(r"[\n,;][\s,;]*(?=-)")


def blank(match: re.Match[str]) -> str:
    """Spaces in place of a match."""
    return " " * len(match[0])


def readings(text: str) -> Iterator[str]:
    """The message without its formatting, then any other ways in which its layout can be read."""
    plain = _unwrap(text)
    yield plain
    if _SET_ASIDE.search(text):  # quoted or struck out: perhaps not part of the answer
        yield _unwrap(_SET_ASIDE.sub(blank, text))
    for doubt in (_BULLET, _BREAK_BEFORE_MINUS):
        if doubt.search(plain):
            yield doubt.sub(blank, plain)


def _unwrap(text: str) -> str:
    text = _MENTIONS_IN_FRONT.sub(_blank_but_stars, text)
    text = _LINK_OR_TAG.sub(lambda match: "w" * len(match[0]), text)
    text = _WRAPPING.sub(blank, text)
    # "1." and "2." at the start of lines are list numbers, not dice, if they count up from 1.
    listed = "".join(_LIST_NUMBER.findall(text))
    if len(listed) > 1 and "123456789".startswith(listed):
        text = _LIST_NUMBER.sub(blank, text)
    return _without_emphasis(text)


def _blank_but_stars(match: re.Match[str]) -> str:
    """Stars are left for `_without_emphasis`, which needs both ends of a pair."""
    return re.sub(r"[^*]", " ", match[0])


def _without_emphasis(text: str) -> str:
    """Blanks the stars that pair up as bold or italics, leaving those that do arithmetic."""
    result = text
    opened: dict[str, int] = {}
    for match in _STARS.finditer(text):
        stars, before, after = match[0], text[: match.start()], text[match.end() :]
        if stars in opened and _can_close(before, stars, after):
            for at in (opened.pop(stars), match.start()):
                result = result[:at] + " " * len(stars) + result[at + len(stars) :]
        elif _can_open(before, stars, after):
            opened[stars] = match.start()
    return result


def _can_open(before: str, stars: str, after: str) -> bool:
    """Whether these stars may begin bold or italics, rather than do arithmetic."""
    if _ends_with(before, _ENDS_OPERAND):
        return before.endswith(" ") and after[:1].isalpha()
    return stars != "*" or not _ends_with(before, _OPERATORS)


def _can_close(before: str, stars: str, after: str) -> bool:
    """Whether these stars may end bold or italics, rather than do arithmetic."""
    if not (_ends_with(before, _ENDS_OPERAND) and _STARTS_OPERAND.match(after)):
        return True
    # The stars are between two operands. One star there always multiplies. Several close the bold
    # only if they touch what comes before and a space follows, as in "**4*4** 2".
    return stars != "*" and after.startswith(" ") and not before.endswith(" ")


def _ends_with(text: str, endings: tuple[str, ...]) -> bool:
    return text.rstrip(" ").endswith(endings)
