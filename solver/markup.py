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
)
_WRAPPING = re.compile(
    r"```[A-Za-z][A-Za-z+#]*(?=\n)|`+|\|\||~~|\\(?=[^\w\s]|_)"
    r"|(?<=[\d)])_+|_+(?=[\d(])"
    r"|^ *(?:>>>|>|-#|#{1,3})(?= )",
    re.MULTILINE,
)
_LIST_NUMBER = re.compile(r"^ *(\d)[.)](?= )", re.MULTILINE)
_STARS = re.compile(r"\*+")
_ENDS_OPERAND = re.compile(r"[\d)\]}] *\Z")
_ENDS_OPERATOR = re.compile(r"[-+*/×÷] *\Z")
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
    opened: dict[str, int] = {}
    for match in _STARS.finditer(text):
        stars, (start, end) = match[0], match.span()
        after_operand = _ENDS_OPERAND.search(text, 0, start)
        if stars in opened and not (after_operand and _joins_operand(stars, text[end:])):
            for at in (opened.pop(stars), start):
                text = text[:at] + " " * len(stars) + text[at + len(stars) :]
        elif not after_operand and not (stars == "*" and _ENDS_OPERATOR.search(text, 0, start)):
            opened[stars] = start
    return text


def _joins_operand(stars: str, rest: str) -> bool:
    """A lone star multiplies across a space; a double one before a space closes the bold."""
    return bool(_STARTS_OPERAND.match(rest)) and (stars == "*" or not rest.startswith(" "))
