"""One spelling for each symbol, whatever keyboard it came from.

Unicode's own normalisation (NFKC) will not do: it turns `3²` into `32`, and leaves `× ÷ − ー`
as they are.
"""

INVISIBLE = frozenset(
    "\u00ad\u034f\u061c\u180e\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
    "\u2060\u2061\u2062\u2063\u2064\u2066\u2067\u2068\u2069\ufeff"
    "\ufe0e\ufe0f\u20e3"  # what turns a digit into a keycap
)
_SPELLINGS = {
    " ": "\t\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u202f\u205f\u2800\u3000\u3164",
    "\n": "\r\v\f\x85\u2028\u2029",
    "+": "➕﹢",
    "-": "➖−ーｰ‐‑‒–—―⁃─━﹘﹣⸺⸻︱︲֊־᐀᠆⸗⸚⹀⹝゠˗\U00010ead",
    "×": "·⋅✖✕☓⨯⨉╳∗∙•・･﹡",
    "÷": "➗∕⁄∶",
    "=": "🟰﹦",
    "[": "「｢『【〔",
    "]": "」｣』】〕",
    ",": "、､。｡",
    "〜": "〰",
    "→": "⇒⟶⇨➡➔➜➝➞⮕⟹",
    "²": "⁰¹³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ₀₁₂₃₄₅₆₇₈₉",
    "√": "∛∜",
    "½": "¼¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞",
}
_FULL_WIDTH_SHIFT = ord("！") - ord("!")
_FOLDED: dict[int, str | None] = {
    # ASCII maps to itself for speed: `translate` raises and catches an exception for every
    # character that is missing from the table.
    **{code: chr(code) for code in range(128)},
    **{code + _FULL_WIDTH_SHIFT: chr(code) for code in range(ord("!"), ord("~") + 1)},
    **{ord(other): usual for usual, others in _SPELLINGS.items() for other in others},
    **dict.fromkeys(map(ord, INVISIBLE)),
    ord("🔟"): "10",
}
_FOLDED_FOR_WORDS = {code: usual and usual.lower() for code, usual in _FOLDED.items()} | {
    ord(mark): "ー" for mark in "ーｰ"
}


def fold(text: str) -> str:
    """`text` in the usual spellings, without its invisible characters.

    >>> fold("４✖️（６ー２）")
    '4×(6-2)'
    """
    return text.translate(_FOLDED)


def fold_words(text: str) -> str:
    """Like `fold`, but in lower case, and keeping `ー`, which is a letter as well as a minus."""
    return text.translate(_FOLDED_FOR_WORDS)


def unfolded_position(text: str, position: int) -> int:
    """Where in `text` the character at `position` of `fold(text)` came from."""
    return [index for index, character in enumerate(text) for _ in fold(character)][position]
