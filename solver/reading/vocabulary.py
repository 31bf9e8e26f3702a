"""Each language's words for calling a roll impossible.

Every row is read in every server, whatever language the bot speaks there.
"""

import re
from typing import NamedTuple


class Vocabulary(NamedTuple):
    #: Ways to say that a roll has no solution.
    impossible: tuple[str, ...]


VOCABULARIES = {
    "en": Vocabulary(impossible=("impossible",)),
    "ja": Vocabulary(impossible=("不可能", "無理", "むり", "ムリ", "できない")),
}

_IMPOSSIBLE = "|".join(re.escape(word) for row in VOCABULARIES.values() for word in row.impossible)
_CALL = re.compile(rf"\s*(?:<@[!&]?\d+>)?[\s*_`|]*(?:{_IMPOSSIBLE})[\s*_`|!.！。]*", re.IGNORECASE)


def calls_impossible(text: str) -> bool:
    """Whether the text is one such word, apart from a mention, Markdown and a final stop.

    >>> calls_impossible("**Impossible!**"), calls_impossible("this looks impossible")
    (True, False)
    """
    return _CALL.fullmatch(text) is not None
