"""Taking Discord's formatting, mentions and links off a message that has been folded.

Characters are overwritten, never removed, so that an error can still point into the message.
"""

import re

# Mentions that open a message only address it, so they become spaces. Any other mention, link or
# tag becomes the letter w, which makes it a word and keeps its digits from counting as dice.
_MENTIONS_IN_FRONT = re.compile(r"\A[\s`|*_]*?(?:<@[!&]?\d+>[\s,]*)+:?(?![)(])")
_LINK_OR_TAG = re.compile(
    r"(?:https?://|www\.)[!-{}~]+"
    r"|<(?:a?:\w+:|@[!&]?|\#|/[\w -]+:)\d+>"  # custom emoji, mention, channel, command
    r"|<t:-?\d+(?::\w)?>"
    r"|@[a-z][a-z0-9_.#]*(?= )|:(?:\+1|100):"  # a name or an emoji that stayed as typed
)
# Line by line: code marks, spoilers and strike-through; LaTeX's dollars and spacing; escaping
# backslashes; underscores that touch a number or bracket; the marks of small text or a heading.
_WRAPPING = re.compile(
    r"```[a-z][a-z+#]*(?=\n)|`+|\|\||~~"
    r"|\$|\\(?:left|right|bigg?[lr]?|quad)(?![a-z])|\\[,;! ]|\\(?=[^\w\s]|_)"
    r"|(?<=[\d)])_+|_+(?=[\d(])"
    r"|^ *(?:-#|#{1,3})(?= )",
    re.MULTILINE,
)
_QUOTED = re.compile(r"^ *>>> (?s:.*)|^ *> .*", re.MULTILINE)
_STRUCK_OUT = re.compile(r"~~.+?~~")
# Numbers that open a line, as in "1. " or "2) ", count its steps or tries, and are not dice.
_LIST_NUMBER = re.compile(r"^ *\d[.)](?= +[^-+*/×÷ ])", re.MULTILINE)
# "(1) " and "1: " could be arithmetic too, so and so could a "2) " between two steps on one line.
# They are list numbers only if they count up from 1.
_DOUBTFUL_LIST_NUMBER = re.compile(
    r"(?:^ *|(?:(?<=\d )|(?<=\d[,;] ))(?=\S+ +[\d(]))\(?([1-9])[.):](?= )", re.MULTILINE
)
_STARS = re.compile(r"\*+")
_ENDS_OPERAND = tuple("0123456789)]}")
_OPERATORS = tuple("+-*/×÷")
_STARTS_OPERAND = re.compile(r" *-?[\d(\[{]")


def unwrap(text: str) -> str:
    """The sender's own text, with spaces where its formatting was.

    >>> unwrap("> 2+2\\n**4*6**")
    '     \\n  4*6  '
    """
    text = _QUOTED.sub(_blank, text)
    # What is struck out has been taken back, unless the message has no other arithmetic.
    kept = _STRUCK_OUT.sub(_blank, text)
    if kept != text and any(map(str.isdigit, kept)):
        text = kept
    text = _MENTIONS_IN_FRONT.sub(_blank_but_stars, text)
    text = _LINK_OR_TAG.sub(lambda match: "w" * len(match[0]), text)
    text = _without_emphasis(_WRAPPING.sub(_blank, text))
    listed = "".join(_DOUBTFUL_LIST_NUMBER.findall(text))
    if len(listed) > 1 and "123456789".startswith(listed):
        return _DOUBTFUL_LIST_NUMBER.sub(_blank, text)
    return _LIST_NUMBER.sub(_blank, text)


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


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
    if not _STARTS_OPERAND.match(after):
        return True
    if not _ends_with(before, _ENDS_OPERAND):
        # One star here may begin a step that carries on, as both do in "3+5, *5, *2".
        return stars != "*" or (before[-1:].isalpha() and after.startswith(" "))
    # The stars are between two operands. One star there always multiplies. Several close the bold
    # only if they touch what comes before and a space follows, as in "**4*4** 2".
    return stars != "*" and after.startswith(" ") and not before.endswith(" ")


def _ends_with(text: str, endings: tuple[str, ...]) -> bool:
    return text.rstrip(" ").endswith(endings)
