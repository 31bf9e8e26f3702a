"""Telling a player what is stored, handing it over, and asking before it is deleted."""

import json
from collections.abc import Mapping, Sequence

from bot.present import presses
from bot.present.admin.export import one_file_each
from bot.present.language import Language
from bot.present.play import buttons
from bot.present.reply import Button, Reply

DATA_NAME = "jamaica-my-data.json"
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def notice(t: Language) -> Reply:
    lines = [
        t("## What Jamaica stores about you"),
        t(
            "Your Discord ID and display name, your scoring answers and their times, your points, "
            "ratings and daily streaks, which parties you joined, and whether you took part in a "
            "channel's latest five rounds, which includes opening the keypad. For two days, also "
            "which puzzles' solutions you saw."
        ),
        t(
            "Also the time of every right answer, your level in practice, your podium places and "
            "champion's role, and what admins did to your scores, or you did as an admin."
        ),
        t(
            "For homework and a paced party: who set it, and your times, hints, looks and kinds of "
            "mistake, which its teacher and moderators see. These go 90 days after it ends."
        ),
        t("A game that you start keeps the language that your Discord was in."),
        t("If you press Remind me, that is kept until you have not played for a week."),
        t(
            "If a server bars you, that stays under the scrambled code below, "
            "even after a deletion."
        ),
        t("Chat is read only to spot answers, and is never stored."),
        t(
            "After you delete your data, a scrambled code made from your ID is kept for a day, or "
            "until the next daily puzzle. It stops old answers and that puzzle from counting again."
        ),
        t("If you hold a champion's role, your ID stays until it is taken back, 30 days at most."),
        t("A server's data is deleted 30 days after the bot is removed from it."),
        t(
            "A message that is waiting for Discord is kept for a day at most, and a damaged game "
            "for 30 days. A deletion does not reach backups: the bot deletes its own within about "
            "30 days, except the newest. Other copies are up to whoever runs it."
        ),
    ]
    choices = (
        Button(t("Get my data"), presses.GetData(), "primary"),
        Button(t("Delete my data"), presses.AskToDelete(), "danger"),
    )
    return Reply("\n".join(lines), buttons=choices, private=True)


class DataFile:
    """A player's data as JSON, with a list for each table and a line for each row.

    It takes the rows a few at a time, so that a long history does not hold up the bot.
    """

    def __init__(self, player: int) -> None:
        self._player = player
        #: A table's name, and some of its rows.
        self.pieces: list[tuple[str, bytes]] = []

    def add(self, table: str, rows: Sequence[Mapping[str, object]]) -> None:
        self.pieces.append((table, ",\n".join(map(_ENCODER.encode, rows)).encode()))

    def join(self, pieces: Sequence[tuple[str, bytes]]) -> bytes:
        """A whole file from some of the pieces, since a long history is split into several."""
        tables: dict[str, list[bytes]] = {}
        for table, rows in pieces:
            tables.setdefault(table, []).append(rows)
        lists = (
            b',"%b":[%b]' % (table.encode(), b",\n".join(filter(None, rows)))
            for table, rows in tables.items()
        )
        return b"".join([b'{"player_id":%d' % self._player, *lists, b"}"])


def data_replies(t: Language, files: Sequence[tuple[str, bytes]]) -> list[Reply]:
    return one_file_each(t, t("Here is all that is stored about you, in every server."), files)


def confirm_deletion(t: Language) -> Reply:
    text = t(
        "Delete your points, answers, ratings and streaks in **every server**? "
        "This can't be undone."
    )
    delete = Button(t("Yes, delete everything"), presses.DeleteData(), "danger")
    return Reply(text, buttons=(delete, buttons.cancel(t)), private=True)


def deleted(t: Language) -> Reply:
    return Reply(t("Your data is deleted. If you play again, you start afresh."), private=True)
