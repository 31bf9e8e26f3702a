"""Drawing words, lines and dice on the pages of a PDF."""

import io
from itertools import groupby

from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from bot.present.drawing.faces import CORNER_RADIUS, NUMERAL_SIZE, PIP_STEP, PIPS
from bot.present.drawing.fonts import font_for, is_japanese

# Lengths are in points, and shades run from 0 to 1.
BLACK, GREY, FAINT, WHITE = 0, 0.35, 0.7, 1
#: Where a line of text lies, as the share of it that is left of its `x`.
STARTS_AT, CENTRED_ON, ENDS_AT = 0, 0.5, 1
DIE = 27
#: How far below the bottom margin the foot of a page is written.
FOOT = 14
#: The size of page that fills a wide screen.
SLIDE = "slide"

_MARGIN = 42
_PAGE_NUMBER_SIZE = 9
_RULE_LINE, _FRAME_LINE = 0.6, 0.8
_FRAME_RADIUS = 6
#: As shares of a die's side.
_PIP_RADIUS, _NUMERAL_BASELINE, _DIE_LINE = 0.09, 0.72, 0.04
_SIZES = {"a4": A4, "letter": LETTER, SLIDE: (960, 540)}


class Paper:
    """A canvas whose origin is the top left corner inside the margins, with y running down."""

    def __init__(self, title: str, size: str, japanese_font: str | None) -> None:
        width, height = _SIZES[size]
        self.width, self.height = width - 2 * _MARGIN, height - 2 * _MARGIN
        self._japanese_font = japanese_font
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
        bold: bool = False,
        grey: float = BLACK,
        align: float = STARTS_AT,
        room: float | None = None,
    ) -> float:
        """Write one line, shrunk if need be to fit `room`, and give its width."""
        runs, natural = self._runs(text, bold=bold), self.width_of(text, size, bold=bold)
        width = min(natural, room or self.width)
        self._canvas.setFillGray(grey)
        line = self._canvas.beginText(*self._at(x - align * width, y))
        for run, font in runs:
            line.setFont(font, size * width / natural)
            line.textOut(run)
        self._canvas.drawText(line)
        return width

    def width_of(self, text: str, size: float, *, bold: bool = False) -> float:
        return sum(stringWidth(run, font, size) for run, font in self._runs(text, bold=bold))

    def _runs(self, text: str, *, bold: bool) -> list[tuple[str, str]]:
        """The stretches of the text, each with its font."""
        # Some Japanese fonts have no digits or signs, so those are always in Helvetica.
        latin = "Helvetica-Bold" if bold else "Helvetica"
        runs = (("".join(run), japanese) for japanese, run in groupby(text, is_japanese))
        return [
            (run, (self._japanese_font or font_for(run)) if japanese else latin)
            for run, japanese in runs
        ]

    def rule(self, left: float, right: float, y: float, grey: float = FAINT) -> None:
        self._pen(grey, _RULE_LINE)
        self._canvas.line(*self._at(left, y), *self._at(right, y))

    def frame(self, x: float, y: float, width: float, height: float) -> None:
        self._pen(GREY, _FRAME_LINE)
        self._canvas.roundRect(*self._at(x, y + height), width, height, _FRAME_RADIUS)

    def white_die(self, x: float, y: float, face: int, side: float = DIE) -> None:
        self._die(x, y, side, filled=False)
        for across, down in PIPS[face]:
            centre = x + side * (0.5 + PIP_STEP * across), y + side * (0.5 + PIP_STEP * down)
            self._canvas.circle(*self._at(*centre), side * _PIP_RADIUS, stroke=0, fill=1)

    def black_die(self, x: float, y: float, face: int, side: float = DIE) -> None:
        self._die(x, y, side, filled=True)
        middle, baseline, size = x + side / 2, y + side * _NUMERAL_BASELINE, side * NUMERAL_SIZE
        self.text(middle, baseline, str(face), size, bold=True, grey=WHITE, align=CENTRED_ON)

    def _die(self, x: float, y: float, side: float, *, filled: bool) -> None:
        self._pen(BLACK, side * _DIE_LINE)
        self._canvas.setFillGray(BLACK)
        radius = side * CORNER_RADIUS
        self._canvas.roundRect(*self._at(x, y + side), side, side, radius, fill=filled)

    def _pen(self, grey: float, width: float) -> None:
        self._canvas.setStrokeGray(grey)
        self._canvas.setLineWidth(width)

    def end_page(self) -> None:
        number = str(self._canvas.getPageNumber())
        self.text(
            self.width, self.height + FOOT, number, _PAGE_NUMBER_SIZE, grey=GREY, align=ENDS_AT
        )
        self._canvas.showPage()

    def finish(self) -> bytes:
        self._canvas.save()
        return self._file.getvalue()
