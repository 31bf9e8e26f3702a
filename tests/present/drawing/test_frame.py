from bot.present.drawing.canvas import BAND_HEIGHT, FELT, WHITE, framed
from bot.present.drawing.lettering import fitted, font


def test_a_frame_is_a_band_of_felt_with_white_words_over_an_empty_plot():
    picture, _ = framed((400, 200), "3d6", "50%")
    assert picture.getpixel((0, 0)) == FELT
    assert WHITE in {colour for _, colour in picture.crop((0, 0, 400, BAND_HEIGHT)).getcolors(999)}
    assert [colour for _, colour in picture.crop((0, BAND_HEIGHT, 400, 200)).getcolors()] == [WHITE]


def test_a_long_title_keeps_both_ends_and_fits():
    text = fitted("1d4 + " * 200 + "7 ≥ 15", font(28), 400)
    assert text.startswith("1d4") and text.endswith("≥ 15")
    assert 300 < font(28).getlength(text) <= 400
