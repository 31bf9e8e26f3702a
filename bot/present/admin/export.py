"""A season's scores as a CSV file that Excel opens correctly."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence

from bot.game.reports import SeasonScore
from bot.present.language import Language
from bot.present.reply import Attachment, Reply

#: What a spreadsheet would run as a formula, or turn into a number, a date or a truth value.
_NOT_PLAIN_TEXT = re.compile(
    r"\s*([=+\-@\t\r]|[\d\s.,:/%$()eE-]*\d[\d\s.,:/%)-]*$|(?i:true|false)$)"
)


def scores_file(t: Language, season: int, rows: Sequence[SeasonScore]) -> Reply:
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(
        [
            t("Rank"),
            t("Name"),
            t("Discord ID"),
            t("Points"),
            t("Wins"),
            t("Rating"),
            t("Fastest (s)"),
        ]
    )
    for rank, name, player, points, wins, rating, fastest in rows:
        seconds = "" if fastest is None else f"{fastest // 1000}.{fastest % 1000:03}"
        writer.writerow([rank, _text(name), _text(str(player)), points, wins, rating, seconds])
    # Without the byte-order mark, Excel reads the file in the computer's old code page.
    file = Attachment(f"jamaica-season-{season}.csv", sheet.getvalue().encode("utf-8-sig"))
    text = t.plural(
        "Season {number}: the scores of {n} player.",
        "Season {number}: the scores of {n} players.",
        len(rows),
        number=season,
    )
    return Reply(text, (file,), private=True)


def _text(value: str) -> str:
    """`value` with an apostrophe wherever a spreadsheet might not treat it as plain text."""
    risky = _NOT_PLAIN_TEXT.match(unicodedata.normalize("NFKC", value))
    # In some regions Excel splits cells at semicolons, so a formula could also begin after a
    # semicolon (or a tab) in the middle of a name.
    return re.sub(r"(?<=[;\t])(?=\s*[=+\-@])", "'", f"'{value}" if risky else value)
