"""What `present` hands to a front end: Markdown text, with files and buttons beside it."""

from dataclasses import dataclass
from typing import Literal

from bot.present.presses import Press

#: The most characters that Discord takes in a message.
MAX_TEXT = 2_000


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    data: bytes
    alt: str = ""


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    press: Press
    style: Literal["primary", "secondary", "danger"] = "secondary"
    disabled: bool = False


@dataclass(frozen=True, slots=True)
class Reply:
    """One message. The text says all that its pictures show, so they can be left out."""

    text: str
    files: tuple[Attachment, ...] = ()
    buttons: tuple[Button, ...] = ()
    private: bool = False


class Problem(Exception):
    """Stops a command. Its message is ready to show: it names the cause and what to do."""
