"""What the pictures share: the font, and the way that they become PNG files."""

import io
from functools import lru_cache

from PIL import Image, ImageFont

Colour = tuple[int, int, int]

#: Pillow draws jagged shapes, so they are drawn this many times too large and scaled down.
OVERSAMPLING = 3

WHITE: Colour = (255, 255, 255)
INK: Colour = (16, 18, 20)
FELT: Colour = (28, 128, 90)


@lru_cache(maxsize=8)
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own font. It has no Japanese and no × ÷ −, so pictures hold only numbers."""
    return ImageFont.load_default(size)


def mix(start: Colour, end: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue


def png(picture: Image.Image, compression: int = 6) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=compression)
    return file.getvalue()
