"""A printable worksheet: puzzles with room to write, then an answer key on pages of its own."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

from bot.present.drawing.faces import PIPS, black_dice
from bot.present.language import Language
from bot.present.puzzle.levels import level_name
from solver import Level, Puzzle, Rules, Solution

_PAPERS = {"a4": A4, "letter": LETTER}
_PLAIN, _BOLD = "Helvetica", "Helvetica-Bold"
# Helvetica has no Japanese. This is one of the fonts that PDF readers supply themselves.
_JAPANESE = "HeiseiKakuGo-W5"

# Lengths are in points, measured down from the top margin.
_MARGIN, _HEADER, _DIE, _DIE_GAP = 48, 92, 36, 6
_PUZZLES_A_PAGE, _ANSWERS_A_PAGE = 6, 30
_GREY, _FAINT = 0.35, 0.7


@dataclass(frozen=True, slots=True)
class Exercise:
    puzzle: Puzzle
    level: Level
    #: Easiest first.
    solutions: Sequence[Solution]


def worksheet_pdf(
    t: Language, exercises: Sequence[Exercise], rules: Rules, paper: str, command: str
) -> bytes:
    """The worksheet as a PDF.

    `command` is the command line that makes the same sheet again. It is printed only on the answer
    key, since a pupil could run it to get the answers.
    """
    sheet = _Sheet(t("Jamaica worksheet"), paper)
    numbered = list(enumerate(exercises, 1))
    for first in range(0, len(numbered), _PUZZLES_A_PAGE):
        _puzzle_page(t, sheet, numbered[first : first + _PUZZLES_A_PAGE], rules)
    for first in range(0, len(numbered), _ANSWERS_A_PAGE):
        _key_page(t, sheet, numbered[first : first + _ANSWERS_A_PAGE], command)
    return sheet.finish()


class _Sheet:
    """A canvas whose origin is the top left corner inside the margins, with y running down."""

    def __init__(self, title: str, paper: str) -> None:
        width, height = _PAPERS[paper]
        self.width, self.height = width - 2 * _MARGIN, height - 2 * _MARGIN
        self._file = io.BytesIO()
        # `invariant` leaves out the date, so that one seed always gives the same file.
        self._canvas = Canvas(self._file, (width, height), invariant=True, pageCompression=1)
        self._canvas.setTitle(title)
        self._canvas.setAuthor("Jamaica")
        self._canvas.setSubject("")

    def _at(self, x: float, y: float) -> tuple[float, float]:
        return _MARGIN + x, _MARGIN + self.height - y

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float,
        *,
        font: str = _PLAIN,
        grey: float = 0,
        align: float = 0,
        room: float | None = None,
    ) -> float:
        """Write one line, shrunk if need be to fit `room`, and give its width.

        `align` is the share of the line that lies left of `x`: 0.5 centres it, and 1 ends it there.
        """
        if any(character >= "\u3000" for character in text):
            font = _JAPANESE
            if font not in pdfmetrics.getRegisteredFontNames():
                pdfmetrics.registerFont(UnicodeCIDFont(font))
        natural = pdfmetrics.stringWidth(text, font, size)
        width = min(natural, room or self.width)
        self._canvas.setFont(font, size * width / natural)
        self._canvas.setFillGray(grey)
        self._canvas.drawString(*self._at(x - align * width, y), text)
        return width

    def rule(self, left: float, right: float, y: float, grey: float = _FAINT) -> None:
        self._canvas.setStrokeGray(grey)
        self._canvas.setLineWidth(0.6)
        self._canvas.line(*self._at(left, y), *self._at(right, y))

    def white_die(self, x: float, y: float, face: int) -> None:
        self._die(x, y, filled=False)
        for across, down in PIPS[face]:
            centre = self._at(x + _DIE * (0.5 + 0.26 * across), y + _DIE * (0.5 + 0.26 * down))
            self._canvas.circle(*centre, _DIE * 0.09, stroke=0, fill=1)

    def black_die(self, x: float, y: float, face: int) -> None:
        self._die(x, y, filled=True)
        self.text(x + _DIE / 2, y + _DIE * 0.7, str(face), 21, font=_BOLD, grey=1, align=0.5)

    def _die(self, x: float, y: float, *, filled: bool) -> None:
        self._canvas.setStrokeGray(0)
        self._canvas.setFillGray(0)
        self._canvas.setLineWidth(1.2)
        self._canvas.roundRect(*self._at(x, y + _DIE), _DIE, _DIE, _DIE * 0.17, fill=filled)

    def end_page(self) -> None:
        number = str(self._canvas.getPageNumber())
        self.text(self.width, self.height + 16, number, 9, grey=_GREY, align=1)
        self._canvas.showPage()

    def finish(self) -> bytes:
        self._canvas.save()
        return self._file.getvalue()


def _puzzle_page(
    t: Language, sheet: _Sheet, exercises: Sequence[tuple[int, Exercise]], rules: Rules
) -> None:
    sheet.text(0, 20, t("Jamaica"), 24, font=_BOLD, room=130)
    for label, left, right in ((t("Name"), 150, 370), (t("Date"), 385, sheet.width)):
        sheet.rule(left + sheet.text(left, 20, label, 11) + 6, right, 22, _GREY)
    instructions = (
        t("Add the two black dice: that is your target."),
        t("Make it from all five white dice, each used once, with + − × ÷ and brackets."),
        t("A step may be a fraction, but may not go below zero.")
        if rules.fractions
        else t("Every division must come out whole, and no step may go below zero."),
    )
    for line, sentence in enumerate(instructions):
        sheet.text(0, 44 + 14 * line, sentence, 10.5)
    height = (sheet.height - _HEADER) / _PUZZLES_A_PAGE
    for row, (number, exercise) in enumerate(exercises):
        _exercise(t, sheet, _HEADER + row * height, height, number, exercise)
    sheet.end_page()


def _exercise(
    t: Language, sheet: _Sheet, top: float, height: float, number: int, exercise: Exercise
) -> None:
    puzzle, step, indent, baseline = exercise.puzzle, _DIE + _DIE_GAP, 38, top + _DIE * 0.64
    sheet.text(0, baseline, f"{number}.", 14, font=_BOLD)
    for column, face in enumerate(puzzle.dice):
        sheet.white_die(indent + column * step, top, face)
    arrow = indent + len(puzzle.dice) * step + 16
    sheet.text(arrow, baseline + 1, "→", 22, align=0.5)
    for column, face in enumerate(black_dice(puzzle.target)):
        sheet.black_die(arrow + 22 + column * step, top, face)
    sheet.text(sheet.width, baseline, level_name(t, exercise.level), 9, grey=_GREY, align=1)
    spacing = (height - _DIE - 14) / 2
    sheet.rule(indent, sheet.width, top + _DIE + spacing)
    sheet.rule(indent, sheet.width - 50, top + _DIE + 2 * spacing)
    sheet.text(sheet.width, top + _DIE + 2 * spacing - 2, f"= {puzzle.target}", 16, align=1)


def _key_page(
    t: Language, sheet: _Sheet, exercises: Sequence[tuple[int, Exercise]], command: str
) -> None:
    sheet.text(0, 20, t("Answer key"), 24, font=_BOLD)
    note = t("Each row shows the easiest solution. Any other that follows the rules is right too.")
    sheet.text(0, 44, note, 10.5)
    columns = ((0, 34), (38, 110), (155, 190), (355, 65), (425, sheet.width - 425))
    headings = ("#", t("Puzzle"), t("Easiest solution"), t("Level"), t("Solutions in all"))
    rows = [
        (
            f"{number}.",
            str(exercise.puzzle),
            f"{exercise.solutions[0]} = {exercise.puzzle.target}",
            level_name(t, exercise.level),
            str(len(exercise.solutions)),
        )
        for number, exercise in exercises
    ]
    height = (sheet.height - _HEADER) / (_ANSWERS_A_PAGE + 0.5)
    for index, row in enumerate([headings, *rows]):
        y = _HEADER - 14 + index * height
        for (x, room), cell in zip(columns, row, strict=True):
            sheet.text(x, y, cell, 11, font=_PLAIN if index else _BOLD, room=room)
        sheet.rule(0, sheet.width, y + 6.5, _FAINT if index else 0)
    sheet.text(0, sheet.height + 16, command, 8, grey=_GREY, room=sheet.width - 30)
    sheet.end_page()
