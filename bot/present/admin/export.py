"""A season's scores as a CSV file."""

from collections.abc import Sequence

from bot.game.results import SeasonScore
from bot.present import csv_file
from bot.present.language import Language
from bot.present.reply import Attachment, Reply


class Sheet:
    """Takes the rows a few at a time, so that a large export does not hold up the bot."""

    def __init__(self, t: Language) -> None:
        self._t = t
        self._players = 0
        self.pieces: list[bytes] = []

    def add(self, rows: Sequence[SeasonScore]) -> None:
        self._players += len(rows)
        self.pieces.append(csv_file.lines(map(_cells, rows)))

    def join(self, pieces: Sequence[bytes]) -> bytes:
        """A whole file from some of the pieces, since a large export is split into several."""
        t = self._t
        heads = [t("Rank"), t("Name"), t("Discord ID"), t("Points"), t("Wins"), t("Rating")]
        return csv_file.whole([*heads, t("Fastest (s)")], pieces)

    def replies(self, season: int, files: Sequence[tuple[str, bytes]]) -> list[Reply]:
        text = self._t.plural(
            "Season {number}: the scores of {n} player.",
            "Season {number}: the scores of {n} players.",
            self._players,
            number=season,
        )
        return one_file_each(self._t, text, files)


def sheet_name(season: int) -> str:
    return f"jamaica-season-{season}.csv"


def one_file_each(t: Language, text: str, files: Sequence[tuple[str, bytes]]) -> list[Reply]:
    """A private message for each file. If there are several, each says which part it has."""
    replies = []
    for number, file in enumerate(files, 1):
        part = t("This is part {number} of {total}.", number=number, total=len(files))
        said = f"{text}\n{part}" if len(files) > 1 else text
        replies.append(Reply(said, (Attachment(*file),), private=True))
    return replies


def _cells(row: SeasonScore) -> list[object]:
    seconds = "" if row.fastest is None else f"{row.fastest / 1000:.3f}"
    name, player = csv_file.text(row.name), csv_file.text(str(row.player))
    return [row.rank, name, player, row.points, row.wins, row.rating, seconds]
