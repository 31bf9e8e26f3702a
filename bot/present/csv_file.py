"""CSV files that Excel opens correctly, and in which a user's text stays text."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence

#: What a spreadsheet would run as a formula, or turn into a number, a date or a truth value.
_NOT_PLAIN_TEXT = re.compile(
    r"\s*([=+\-@\t\r]|[\d\s.,:/%$()eE-]*\d[\d\s.,:/%)-]*$|(?i:true|false)$)"
)


def whole(heads: Sequence[str], pieces: Iterable[bytes]) -> bytes:
    """A file of these columns, from pieces that `lines` has made."""
    # Without the byte-order mark, Excel reads the file in the computer's old code page.
    return b"".join([codecs.BOM_UTF8, lines([heads]), *pieces])


def lines(rows: Iterable[Sequence[object]]) -> bytes:
    written = io.StringIO()
    csv.writer(written).writerows(rows)
    return written.getvalue().encode()


def text(value: str) -> str:
    """`value` with an apostrophe wherever a spreadsheet might not treat it as plain text."""
    risky = _NOT_PLAIN_TEXT.match(unicodedata.normalize("NFKC", value))
    # In some regions Excel splits cells at semicolons, so a formula could also begin after a
    # semicolon (or a tab) in the middle of a name.
    return re.sub(r"(?<=[;\t])(?=\s*[=+\-@])", "'", f"'{value}" if risky else value)
