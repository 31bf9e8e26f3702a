"""Taking Discord's wrapping off a folded message.

Characters are overwritten, never removed, so that an error can still point into the message.
"""

import re
from collections.abc import Iterator

_MENTIONS_IN_FRONT = re.compile(r"\A[\s`|*_]*?(?:<@[!&]?\d+>[\s,]*)+:?(?![)(])")
_LINK_OR_TAG = re.compile(
    r"(?:https?://|www\.)[!-{}~]+"
    r"|<(?:a?:\w+:|@[!&]?|\#|/[\w -]+:)\d+>"  # custom emoji, mention, channel, command
    r"|<t:-?\d+(?::\w)?>"
    r"|@[A-Za-z][A-Za-z0-9_.#]*(?= )|:(?:\+1|100):"  # a name or an emoji that stayed as typed
)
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
_BULLET = re.compile(r"^ *(?:[-*+] |×)", re.MULTILINE)
_BREAK_BEFORE_MINUS = re.compile(r"[\n,;][\s,;]*(?=-)")


def blank(match: re.Match[str]) -> str:
    """Spaces in place of a match."""
    return " " * len(match[0])


def readings(text: str) -> Iterator[str]:
    """The message unwrapped; then, where its layout leaves a doubt, what else it may mean."""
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
    listed = "".join(_LIST_NUMBER.findall(text))
    if len(listed) > 1 and "123456789".startswith(listed):
        text = _LIST_NUMBER.sub(blank, text)
    return _without_emphasis(text)


def _blank_but_stars(match: re.Match[str]) -> str:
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
    if _ends_with(before, _ENDS_OPERAND):
        return before.endswith(" ") and after[:1].isalpha()
    return stars != "*" or not _ends_with(before, _OPERATORS)


def _can_close(before: str, stars: str, after: str) -> bool:
    if not (_ends_with(before, _ENDS_OPERAND) and _STARTS_OPERAND.match(after)):
        return True
    # A lone star multiplies across a space; a double one before a space closes the bold.
    return stars != "*" and after.startswith(" ") and not before.endswith(" ")


def _ends_with(text: str, endings: tuple[str, ...]) -> bool:
    return text.rstrip(" ").endswith(endings)
