"""The chance that a roll can be solved: overall, and target by target."""

from collections.abc import Mapping
from fractions import Fraction

from PIL import Image, ImageDraw

from bot.present.drawing.canvas import BAND_HEIGHT, FELT, INK, WHITE, Colour, framed, mix, png
from bot.present.drawing.lettering import font
from bot.present.language import Language
from bot.present.reply import Attachment, Reply
from solver.puzzle import FACES, Rules

_CELL_WIDTH, _CELL_HEIGHT, _GAP, _MARGIN = 112, 88, 6, 14
#: Where the cells start, which leaves room for the axes and their names.
_LEFT, _TOP = 84, BAND_HEIGHT + 92
_LINE_HEIGHT = 40
_RARE: Colour = (236, 128, 60)
_MIDDLING: Colour = (250, 240, 200)
_SURE = mix(FELT, WHITE, 0.35)


def odds_reply(
    t: Language, chances: Mapping[int, Fraction], rules: Rules, target: int | None
) -> Reply:
    """`chances` must have all 36 targets. They are equally likely, so the mean is taken."""
    overall = _percent(sum(chances.values(), Fraction()) / len(chances), 2)
    lines = [t("**{percent}%** of all rolls can be solved.", percent=overall)]
    if target is not None:
        percent = _percent(chances[target], 2)
        lines.append(
            t("Target **{target}**: **{percent}%** of rolls.", target=target, percent=percent)
        )
    lines += [
        _rule(t, rules),
        t("Percent by target, the sum of the two black dice:"),
        f"```\n{_table(chances, target)}\n```",
    ]
    alt = t(
        "A heat map of the table in this message: the greener a target, the more rolls make it."
    )
    picture = _heat_map(t, f"{overall}%", chances, rules, target)
    return Reply("\n".join(lines), (Attachment("odds.png", picture, alt),))


def _rule(t: Language, rules: Rules) -> str:
    return t("Fractions are allowed.") if rules.fractions else t("Every division must be whole.")


def _percent(chance: Fraction, decimals: int) -> str:
    """Rounded, but 100 only for a certainty."""
    scale = 10**decimals
    units = round(chance * 100 * scale)
    if chance < 1:
        units = min(units, 100 * scale - 1)
    return f"{units // scale}.{units % scale:0{decimals}}"


def _table(chances: Mapping[int, Fraction], asked: int | None) -> str:
    """Narrow enough for a phone, where a code block wraps at about 34 columns."""
    rows = ["  " + "".join(f"{f'+{units}':>5}" for units in FACES)]
    for tens in FACES:
        cells = (
            f"{'>' if target == asked else ' '}{_percent(chances[target], 1)}".rjust(5)
            for target in range(10 * tens + 1, 10 * tens + 7)
        )
        rows.append(f"{10 * tens}{''.join(cells)}")
    return "\n".join(rows)


def _heat_map(
    t: Language, overall: str, chances: Mapping[int, Fraction], rules: Rules, asked: int | None
) -> bytes:
    across, down = _CELL_WIDTH + _GAP, _CELL_HEIGHT + _GAP
    width, foot = _LEFT + 6 * across - _GAP + _MARGIN, _TOP + 6 * down
    size = (width, foot + 2 * _LINE_HEIGHT + _MARGIN)
    picture, pen = framed(size, t("Jamaica: rolls that can be solved"), overall)
    large, small = font(36), font(26)
    _name_the_axes(t, pen, across, down)
    for row, note in enumerate(
        (t("Each square: a target, and the share of rolls that can make it."), _rule(t, rules))
    ):
        pen.text((_MARGIN, foot + (row + 0.5) * _LINE_HEIGHT), note, INK, small, "lm")
    lowest, highest = min(chances.values()), max(chances.values())
    for target, chance in chances.items():
        left = _LEFT + (target % 10 - 1) * across
        top = _TOP + (target // 10 - 1) * down
        right, bottom = left + _CELL_WIDTH - 1, top + _CELL_HEIGHT - 1
        shade = _shade(float((chance - lowest) / (highest - lowest or 1)))
        pen.rectangle((left, top, right, bottom), shade)
        if target == asked:
            pen.rectangle((left - 4, top - 4, right + 4, bottom + 4), outline=INK, width=7)
        middle = left + _CELL_WIDTH // 2
        pen.text((middle, top + 42), str(target), INK, large, anchor="ms", stroke_width=0.6)
        pen.text((middle, top + 73), f"{_percent(chance, 1)}%", INK, small, anchor="ms")
    return png(picture.quantize(256, Image.Quantize.MAXCOVERAGE))


def _name_the_axes(t: Language, pen: ImageDraw.ImageDraw, across: int, down: int) -> None:
    """The rows are the faces of one black die, and the columns those of the other."""
    letters, y = font(26), BAND_HEIGHT + 26
    pen.text((_MARGIN, y), f"↓ {t('Black die: tens')}", INK, letters, "lm")
    pen.text((_LEFT + 6 * across - _GAP, y), f"{t('Black die: units')} →", INK, letters, "rm")
    for index, face in enumerate(FACES):
        beside = _LEFT // 2, _TOP + index * down + _CELL_HEIGHT // 2
        above = _LEFT + index * across + _CELL_WIDTH // 2, _TOP - 24
        pen.text(beside, str(10 * face), INK, letters, "mm", stroke_width=0.5)
        pen.text(above, f"+{face}", INK, letters, "mm", stroke_width=0.5)


def _shade(share: float) -> Colour:
    if share < 0.5:
        return mix(_RARE, _MIDDLING, 2 * share)
    return mix(_MIDDLING, _SURE, 2 * share - 1)
