"""Breaking long lines between words. Left to itself, a terminal breaks even 13 into 1 and 3."""

import re
from collections.abc import Callable

_JAPANESE = "[\u3001-\u9fff\uff01-\uff9f]"
#: No line starts with closing punctuation or a small kana, nor ends with an opening bracket.
_ALLOWED = "(?<![（「])(?![ 、。！？：）」・·ーぁぃぅぇぉっゃゅょァィゥェォッャュョ])"
#: After a space, but for a particle after a number and for the English in `ヒント (hint)`. Japanese
#: has no spaces, but a phrase ends at punctuation, or at a particle before another script.
_BETWEEN_WORDS = re.compile(
    f"{_ALLOWED}(?:(?<= )(?!(?<=[0-9a-z)÷] )[ぁ-ん]|(?<={_JAPANESE} )[(])"
    "|(?<=[、。！？：を])|(?=[（「])|(?<=[はがのにでともへてらば])(?=[0-9ァ-ヶ一-鿿]))"
)
_LAST_RESORT = re.compile(f"{_ALLOWED}(?:(?<= )|(?<={_JAPANESE})|(?={_JAPANESE}))")
#: A sum, a row of dice or the list of signs.
_ARITHMETIC = re.compile(r"[0-9(+][0-9 ()+−×÷/=→]*[0-9)÷]")


def wrapped(text: str, columns: int, width: Callable[[str], int]) -> str:
    """Arithmetic stays on one line if it can. `width` says how many columns some text takes.

    >>> wrapped("It can end 11 + 2, and so make 13.", 16, len)
    'It can end\\n11 + 2, and so\\nmake 13.'
    """
    lines = []
    for line in text.split("\n"):
        while width(line) > columns and (at := _break_in(line, columns, width)):
            lines.append(line[:at].rstrip(" "))
            line = line[at:]
        lines.append(line)
    return "\n".join(lines)


def _break_in(line: str, columns: int, width: Callable[[str], int]) -> int | None:
    """Where to end its first part. A word that is wider than the screen is left whole."""
    in_sums = {
        at for sum_ in _ARITHMETIC.finditer(line) for at in range(sum_.start() + 1, sum_.end())
    }
    best, others = (
        [found.start() for found in places.finditer(line, 1) if found.start() < len(line)]
        for places in (_BETWEEN_WORDS, _LAST_RESORT)
    )
    for places in ([at for at in best if at not in in_sums], others):
        if fitting := [at for at in places if width(line[:at].rstrip(" ")) <= columns]:
            return fitting[-1]
    return min(others, default=None)
