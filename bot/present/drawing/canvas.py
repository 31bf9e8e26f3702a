"""What the pictures share: the colours, the frame of a chart, and PNG output."""

import io

from PIL import Image, ImageDraw

from bot.present.drawing.lettering import fitted, font

Colour = tuple[int, int, int]

#: Pillow draws jagged shapes, so they are drawn this many times too large and scaled down.
OVERSAMPLING = 3

WHITE: Colour = (255, 255, 255)
INK: Colour = (16, 18, 20)
FELT: Colour = (28, 128, 90)
#: What a picture points out. It is far lighter than FELT, so the colour-blind can tell them apart.
AMBER: Colour = (255, 190, 60)

#: A chart's own drawing starts below this height.
BAND_HEIGHT = 76
_BAND_MARGIN, _BAND_GAP = 20, 32
#: The largest that fits is used. None is small, since a phone shows a picture at under half size.
_TITLE_SIZES = (40, 34, 28)
#: Enough for a few flat colours and the blends along their edges.
_PALETTE_SIZE = 96


def framed(
    size: tuple[int, int], title: str, answer: str = ""
) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    """A white chart and its pen, under a band of felt that says what it shows.

    `size` includes the band, which has the title on the left and the answer on the right. A title
    that does not fit is shortened.
    """
    picture = Image.new("RGB", size, WHITE)
    pen = ImageDraw.Draw(picture)
    pen.rectangle((0, 0, size[0], BAND_HEIGHT - 1), FELT)
    for letters in map(font, _TITLE_SIZES):
        room = size[0] - 2 * _BAND_MARGIN - _BAND_GAP * bool(answer) - letters.getlength(answer)
        if letters.getlength(title) <= room:
            break
    middle = BAND_HEIGHT // 2 - 2  # This font's letters sit a little below its middle.
    pen.text((_BAND_MARGIN, middle), fitted(title, letters, room), WHITE, letters, "lm")
    pen.text((size[0] - _BAND_MARGIN, middle), answer, WHITE, letters, "rm", stroke_width=0.5)
    return picture, pen


def framed_drawing(large: Image.Image, title: str, answer: str) -> bytes:
    """A PNG of a drawing under its band. It is drawn twice too large, to smooth its edges."""
    drawing = large.reduce(2)
    picture, _ = framed((drawing.width, BAND_HEIGHT + drawing.height), title, answer)
    picture.paste(drawing, (0, BAND_HEIGHT))
    # With few colours it is the same to the eye, and far smaller.
    return png(picture.quantize(_PALETTE_SIZE, Image.Quantize.MAXCOVERAGE))


def mix(start: Colour, end: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue


def png(picture: Image.Image, compression: int = 6) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=compression)
    return file.getvalue()
