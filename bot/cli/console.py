"""Getting along with the terminal: its language, and an encoding that may not be UTF-8."""

import argparse
import codecs
import contextlib
import io
import locale
import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping

from bot.present.console import usage
from bot.present.console.configuration import not_in_encoding
from bot.present.language import LANGUAGES, Language, language, spoken
from bot.present.markdown import plain
from bot.present.reply import Problem

_POWER_STARTS = re.compile("(?<![⁻⁰¹²³⁴-⁹])[⁻⁰¹²³⁴-⁹]")
#: Unicode's categories for emoji, and for the marks that modify and join them.
_DECORATION = ("So", "Sk", "Mn", "Me", "Cf")
#: ASCII for the signs that a console without UTF-8 cannot print.
STAND_INS = {
    # The judge accepts these three operators, so a printed solution can be typed in again.
    "×": "*",
    "÷": "/",
    "−": "-",
    "→": "->",
    "←": "<-",
    "≠": "!=",
    "≤": "<=",
    "≥": ">=",
    "✅": "[OK]",
    "❌": "[X]",
    "🔁": "[=]",
    "⚠": "[!]",
    "⏰": "[late]",
    "👀": "[out]",
    "⏳": "[wait]",
    "💡": "[hint]",
    "🥇": "1.",
    "🥈": "2.",
    "🥉": "3.",
    **dict.fromkeys("🏆🏁🔎🏳⏹⏭", ">>"),
    "🟩": "[OK]",
    "🟥": "[X]",
    "⁻": "-",
    "»": ">>",
    "ˋ": "'",
    **dict.fromkeys("–—·•", "-"),
    **dict.fromkeys("‘’“”", "'"),
    # One column each, so that drawn dice and bars keep their shape.
    "●": "o",
    "░": ".",
    "█": "#",
    "─": "-",
    "═": "=",
    **dict.fromkeys("│║", "|"),
    **dict.fromkeys("┌┐└┘╔╗╚╝", "+"),
}


def prepare() -> Language:
    """Make the standard streams safe for any text, and give the language to speak on them."""
    codecs.register_error("jamaica-stand-in", _write_stand_ins)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="jamaica-stand-in")
    if isinstance(sys.stdin, io.TextIOWrapper):
        # Bytes that are not in the terminal's encoding become U+FFFD, which spoils only their line.
        with contextlib.suppress(io.UnsupportedOperation):  # It has been read from already.
            sys.stdin.reconfigure(errors="replace")
    return language(language_code(os.environ, getattr(sys.stdout, "encoding", None) or "utf-8"))


def require_decoded(t: Language, arguments: Iterable[object]) -> None:
    """Refuse text that was not in the system's encoding. Python leaves surrogates in its place.

    A `Path` may have them, since a file's name can be any bytes.
    """
    for argument in arguments:
        if isinstance(argument, list):
            require_decoded(t, argument)
        elif isinstance(argument, str) and re.search("[\ud800-\udfff]", argument):
            raise Problem(not_in_encoding(t, sys.getfilesystemencoding()))


@contextlib.contextmanager
def plain_problems() -> Iterator[None]:
    """Take the Markdown off a `Problem` whose words are shared with Discord."""
    try:
        yield
    except Problem as problem:
        raise Problem(plain(str(problem))) from None


@contextlib.contextmanager
def argparse_speaking(t: Language) -> Iterator[None]:
    """argparse passes its own words through its `_`, but Python comes with no translations."""
    names, english = vars(argparse), vars(argparse)["_"]
    names["_"] = lambda sentence: usage.translated(t, sentence)
    try:
        yield
    finally:
        names["_"] = english


def language_code(environ: Mapping[str, str], encoding: str) -> str:
    """The first of the locale's languages that Jamaica speaks and `encoding` can write."""
    values = (environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    wanted = next(filter(None, values), None) or _windows_locale()
    for name in wanted.split(":"):
        code = spoken(name)
        if code and _can_write(LANGUAGES[code], encoding):
            return code
    return "en"


def _windows_locale() -> str:
    if sys.platform == "win32":
        import ctypes

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return ""


def _can_write(text: str, encoding: str) -> bool:
    return text.encode(encoding, "ignore").decode(encoding) == text


def _write_stand_ins(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text, at = error.object, error.start
    power = "^" if _POWER_STARTS.match(text, at) else ""  # Or 10⁵ would read as 105.
    return power + _stand_in(text[at]), at + 1


def _stand_in(character: str) -> str:
    if character in STAND_INS:
        return STAND_INS[character]
    if unicodedata.category(character) in _DECORATION:
        return ""  # Emoji only decorate: the words beside them say it all.
    unaccented = unicodedata.normalize("NFKD", character).encode("ascii", "ignore")
    return unaccented.decode() or "?"
