"""Finding a Japanese font on this machine that can be embedded in a PDF."""

import os
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont

MAX_FONT_MEGABYTES = 100

#: Kana, and kanji in the forms that Chinese and Korean fonts tend to lack.
_SAMPLE = "あアー。数答解黒計算"

#: File names in lower case, the best for children first. reportlab can embed only TrueType
#: outlines, which leaves out Hiragino on macOS and Noto Sans CJK on Linux.
_KNOWN_FONTS = (
    "uddigikyokashon-r.ttc",  # Windows: the letter forms of school textbooks
    "biz-udgothicr.ttc",
    "bizud*gothic-regular.ttf",
    "meiryo.ttc",
    "yugoth[mr].ttc",
    "msgothic.ttc",
    "ipaexg.ttf",
    "ipag*.ttf",
    "takao*gothic.ttf",
    "vl-*gothic-regular.ttf",
    "notosansjp-regular.ttf",
    "fonts-japanese-gothic.ttf",  # Debian's link to whichever font is installed
    "arial unicode.ttf",  # macOS
    "osaka.ttf",
    "ipa*.ttf",
    "msmincho.ttc",
    "fonts-japanese-mincho.ttf",
    "droidsansjapanese.ttf",
    "droidsansfallback*.ttf",  # last, since its kanji have Chinese shapes
)


def is_japanese(character: str) -> bool:
    """Whether the character is one of those that Helvetica leaves to the Japanese font."""
    return character >= "\u3000"


def font_folders(environ: Mapping[str, str]) -> list[Path]:
    """Where Windows, macOS and Linux keep fonts. Those of the other systems simply do not exist."""
    home = Path(os.path.expanduser("~"))
    windows = (("WINDIR", "Fonts"), ("LOCALAPPDATA", "Microsoft/Windows/Fonts"))
    return [
        *(Path(environ[name], folder) for name, folder in windows if environ.get(name)),
        home / "Library/Fonts",
        Path("/Library/Fonts"),
        Path("/System/Library/Fonts"),
        Path(environ.get("XDG_DATA_HOME") or home / ".local/share", "fonts"),
        home / ".fonts",
        Path("/usr/local/share/fonts"),
        Path("/usr/share/fonts"),
    ]


def find_font(folders: Iterable[Path]) -> str | None:
    """Load the best usable font in the folders, and give the name to draw with."""
    files = sorted(
        Path(folder, name) for top in folders for folder, _, names in os.walk(top) for name in names
    )
    known = (f for pattern in _KNOWN_FONTS for f in files if fnmatchcase(f.name.lower(), pattern))
    return next(filter(None, map(load_font, known)), None)


def load_font(path: Path) -> str | None:
    """The name to draw with, or None unless the file has Japanese and can be embedded."""
    try:
        if not path.is_file() or path.stat().st_size > MAX_FONT_MEGABYTES * 10**6:
            return None
        font = TTFont(str(path), str(path))
        if not all(font.face.charToGlyph.get(ord(character)) for character in _SAMPLE):
            return None
        # A file that is cut short would otherwise fail only when the PDF is saved.
        font.face.makeSubset([ord(character) for character in _SAMPLE])
    except Exception:  # On a damaged file, reportlab raises whatever its parser runs into.
        return None
    pdfmetrics.registerFont(font)
    return str(path)


def readers_font() -> str:
    """The last resort: a font that the PDF only names, for the reader to supply if it can."""
    name = "HeiseiKakuGo-W5"
    if name not in pdfmetrics.getRegisteredFontNames():
        pdfmetrics.registerFont(UnicodeCIDFont(name))
    return name
