"""The fonts for the Japanese words of a PDF. They are embedded, so that any reader shows them."""

import io
import zlib
from functools import cache
from pathlib import Path

from fontTools import ttLib
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from bot.present.drawing.lettering import font_file

MAX_FONT_MEGABYTES = 100

#: Kana, and kanji in the forms that Chinese and Korean fonts tend to lack.
_SAMPLE = "あアー。数答解黒計算"
#: How far a redrawn curve may stray, in thousandths of a character's height.
_CURVE_ERROR = 1


def is_japanese(character: str) -> bool:
    """Whether the character is one of those that Helvetica leaves to the Japanese font."""
    return character >= "\u3000"


@cache
def font_for(words: str) -> str:
    """Make a font of these words' characters in the pictures' typeface, and give its name.

    reportlab can embed only TrueType's kind of curve, and that typeface has PostScript's. To redraw
    all of its 65,000 characters would take minutes, so each phrase gets a font of just its own.
    """
    source = _typeface()
    outlines, known = source.getGlyphSet(), source.getBestCmap()
    characters = {ord(character): known[ord(character)] for character in sorted(words)}
    glyphs = {}
    for name in (".notdef", *characters.values()):
        pen = TTGlyphPen(None)
        outlines[name].draw(Cu2QuPen(pen, _CURVE_ERROR, reverse_direction=True))
        glyphs[name] = pen.glyph()
    title = f"NotoSansCJKjp-{zlib.crc32(words.encode()):08x}"
    builder, file = FontBuilder(source["head"].unitsPerEm), io.BytesIO()
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(characters)
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics({name: source["hmtx"][name] for name in glyphs})
    builder.setupHorizontalHeader(ascent=source["hhea"].ascent, descent=source["hhea"].descent)
    builder.setupNameTable({"familyName": title, "styleName": "Regular", "psName": title})
    builder.setupPost()
    # With the source's dates, and not today's, one seed always gives the same file.
    builder.updateHead(created=source["head"].created, modified=source["head"].modified)
    builder.save(file)
    pdfmetrics.registerFont(TTFont(title, io.BytesIO(file.getvalue())))
    return title


@cache
def _typeface() -> ttLib.TTFont:
    return ttLib.TTFont(font_file())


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
