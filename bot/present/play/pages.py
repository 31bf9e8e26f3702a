"""A list that is too long for one message, shown a page at a time."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import NamedTuple, Self, TypeVar

from bot.present.language import Language
from bot.present.play import buttons
from bot.present.presses import Press
from bot.present.reply import Button

T = TypeVar("T")


class Page(NamedTuple):
    #: Counted from 0.
    number: int
    pages: int
    size: int

    @classmethod
    def nearest(cls, asked: int, *, items: int, size: int) -> Self:
        """An old button can ask for a page that the list no longer has.

        >>> Page.nearest(7, items=41, size=20)
        Page(number=2, pages=3, size=20)
        """
        pages = max(ceil(items / size), 1)
        return cls(max(min(asked, pages - 1), 0), pages, size)

    def part_of(self, items: Sequence[T]) -> Sequence[T]:
        start = self.number * self.size
        return items[start : start + self.size]

    def footer(self, t: Language) -> list[str]:
        """No line at all for a list of one page."""
        if self.pages == 1:
            return []
        return [t("-# Page {page} of {pages}", page=self.number + 1, pages=self.pages)]

    def buttons(self, t: Language, to_page: Callable[[int], Press]) -> tuple[Button, ...]:
        return buttons.paging(t, to_page, self.number, more=self.number + 1 < self.pages)
