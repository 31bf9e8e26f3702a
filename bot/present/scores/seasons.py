"""The podium with which a season ends."""

from bot.game.reports import Podium
from bot.present.drawing.podium import podium_picture
from bot.present.language import Language
from bot.present.play import phrases
from bot.present.reply import Attachment, Reply

_NAMED_TOGETHER = 3


def _together(t: Language, names: list[str]) -> str:
    shown, more = (
        ", ".join(map(phrases.short, names[:_NAMED_TOGETHER])),
        len(names) - _NAMED_TOGETHER,
    )
    return t("{names} and {count} more", names=shown, count=more) if more > 0 else shown


def podium(t: Language, report: Podium) -> Reply:
    """This draws a picture, so it belongs off the event loop."""
    season, top = report.season, report.lines[:3]
    lines = [t("## 🏆 Season {number} is over", number=season)]
    lines += [
        f"{phrases.rank_mark(line.rank)} **{phrases.short(line.name)}** "
        f"· {phrases.points(t, line.value)}"
        for line in report.lines
    ] or [t("Nobody scored.")]
    if report.past:
        lines.append(t("### Past champions"))
        lines += [
            f"{t('Season {number}', number=n)} · {_together(t, names)}"
            for n, names in report.past.items()
        ]
    lines.append(t("Season {number} starts now, with everybody at 0.", number=season + 1))
    alt = t("The podium of season {number}.", number=season)
    files = (Attachment("podium.png", podium_picture(season, top), alt),) if top else ()
    return Reply("\n".join(lines), files)
