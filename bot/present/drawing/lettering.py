"""The font of every picture, and making text fit it.

It is Noto Sans CJK JP, from a package, so the machine needs no fonts of its own. It has Japanese,
Chinese, Korean, the signs of arithmetic and the commoner Latin, Greek and Cyrillic letters.
"""

import unicodedata
from importlib.resources import files

from PIL import ImageFont

#: No font has this character, so it is drawn as the box that stands for any missing one.
_NO_CHARACTER = "\uffff"
#: Letters that the font lacks, and that Unicode does not spell as a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans("ŁłıĦħ", "LliHh")


def font_file() -> str:
    return str(files("noto_cjk_sans_jp_regular") / "NotoSansCJKjp-Regular.otf")


def font(size: int) -> ImageFont.FreeTypeFont:
    """It is not cached: opening it takes a millisecond, and each size that is kept holds 4 MB."""
    # The other layout engine is there only on some machines, and pictures are to be alike on all.
    return ImageFont.truetype(font_file(), size, layout_engine=ImageFont.Layout.BASIC)


def fitted(text: str, letters: ImageFont.FreeTypeFont, room: float) -> str:
    """`text`, without its middle if it is wider than `room`."""
    shown = text
    # How many characters are kept at each end. Start with more than can fit, and count down.
    ends = min(len(text) // 2, int(room / letters.size) * 2)
    while ends > 0 and letters.getlength(shown) > room:
        shown = f"{text[:ends]}…{text[-ends:]}"
        ends -= 1
    return shown


def drawable(name: str) -> str:
    """A player's name without the emoji, accents and ornaments that the font lacks.

    It is empty if what is left would not pass for the name, which the message's text then has to
    give: when the font lacks most of its letters, or some of an alphabet that it otherwise has.

    >>> drawable("🎲 ｻｸﾗ 🌸"), drawable("𝓩𝓸𝓮 Dvořák"), drawable("꒰ঌさくら໒꒱")
    ('サクラ', 'Zoe Dvorák', 'さくら')
    >>> drawable("สมชาย B"), drawable("Məmmədov")
    ('', '')
    """
    letters = font(16)
    box = list(letters.getmask(_NO_CHARACTER))

    def has(character: str) -> bool:
        return list(letters.getmask(character)) != box

    kept, lacking = "", ""
    for character in unicodedata.normalize("NFKC", " ".join(name.split())):
        if unicodedata.category(character)[0] in "CM":  # Invisible, or piled on another letter.
            continue
        unaccented = unicodedata.normalize("NFD", character)[0].translate(_PLAIN_LETTERS)
        if form := next(filter(has, (character, unaccented)), None):
            kept += form
        else:
            lacking += character
    drawn, left_out = _alphabets(kept), _alphabets(lacking)
    if len(left_out) > len(drawn) or set(left_out) & set(drawn):
        return ""
    return " ".join(kept.split())


def _alphabets(text: str) -> list[str]:
    """That of each letter. It is the first word of the letter's name, such as LATIN or THAI."""
    return [unicodedata.name(letter, "").partition(" ")[0] for letter in text if letter.isalpha()]
