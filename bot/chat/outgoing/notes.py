"""Lines about answers typed in chat. Those of one round share one message, which is edited."""

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.chat.outgoing.pacer import Priority
from bot.chat.outgoing.sender import Channel, Sender
from bot.chat.recent import Recent
from bot.present.admin.diagnosis import Lack
from bot.present.reply import Reply, fits

#: The message keeps this many of the newest lines.
NOTE_LINES = 6


class Note(NamedTuple):
    """A line about one answer."""

    #: The message that holds the answer.
    about: int
    #: How the line reads as a reply to that message.
    alone: str
    #: How it reads among the lines for other players, with its own player's name.
    addressed: str


@dataclass(slots=True)
class _Sheet:
    """The notes on one topic, and the message that they share."""

    notes: deque[Note] = field(default_factory=lambda: deque(maxlen=NOTE_LINES))
    message: int | None = None
    #: The message is on its way, and so cannot be edited yet.
    posting: bool = False


class Notes:
    def __init__(self, sender: Sender) -> None:
        self._sender = sender
        self._sheets: Recent[Hashable, _Sheet] = Recent(2_000)

    def add(self, channel: Channel, topic: Hashable, note: Note) -> None:
        """Notes with the same topic share a message."""
        sheet = self._sheets.get(topic)
        if sheet is None:
            sheet = self._sheets[topic] = _Sheet()
        sheet.notes.append(note)
        if sheet.message:
            self._edit(channel, sheet, sheet.message)
        elif not sheet.posting:
            self._post(channel, sheet)

    def _post(self, channel: Channel, sheet: _Sheet) -> None:
        newest = sheet.notes[-1]

        def posted(message: int | None) -> None:
            sheet.message, sheet.posting = message, False
            if message and sheet.notes[-1] is not newest:
                self._edit(channel, sheet, message)

        sheet.posting = True
        as_reply = len(sheet.notes) == 1 and Lack.HISTORY not in self._sender.lacks(channel)
        self._sender.post(
            channel,
            Reply(newest.alone) if as_reply else _all(sheet),
            answering=newest.about if as_reply else None,
            then=posted,
            priority=Priority.FEEDBACK,
        )

    def _edit(self, channel: Channel, sheet: _Sheet, message: int) -> None:
        def gone() -> None:
            if sheet.message == message:
                sheet.message = None
                self._post(channel, sheet)

        self._sender.edit(channel, message, _all(sheet), priority=Priority.FEEDBACK, gone=gone)


def _all(sheet: _Sheet) -> Reply:
    """The newest lines that fit in one message."""
    lines = [note.addressed for note in sheet.notes]
    while len(lines) > 1 and not fits("\n".join(lines)):
        del lines[0]
    return Reply("\n".join(lines))
