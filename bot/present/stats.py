"""One player's figures, and how their times have changed."""

from collections.abc import Iterator
from dataclasses import replace

from bot.game.results import Measure, Stats, Times
from bot.present.boards import MEASURES, value_of
from bot.present.drawing.progress import Weeks, progress_chart
from bot.present.language import Language
from bot.present.markdown import escape
from bot.present.play import phrases
from bot.present.presses import Press
from bot.present.puzzles import level_name
from bot.present.reply import Attachment, Button, Reply
from solver import Level

#: Discord takes a little more than this as the description of a picture.
_MAX_ALT = 1_000


class ShareStats(Press):
    """Post the figures of whoever presses it."""

    code = "sharestats"


def private_stats(t: Language, name: str, figures: Stats, *, own: bool) -> Reply:
    """Only the player whom they are about can show them to the channel."""
    if not _is_empty(figures):
        share = (Button(t("Share"), ShareStats()),) if own else ()
        return replace(stats(t, name, figures), buttons=share, private=True)
    if own:
        why = t("Nothing solved this season yet. `/jamaica practice` is a gentle way to start.")
    else:
        # They may have practised for hours. This reads the same whether or not they have.
        why = t("No points this season yet. Practice earns none, and only its player can see it.")
    return replace(_figures(t, name, figures, why), private=True)


def stats(t: Language, name: str, figures: Stats) -> Reply:
    """A player's own figures. These can be empty only in a direct message, which has no points."""
    why = t("No practice yet: try `/jamaica practice`. For your points, ask in a server.")
    return _figures(t, name, figures, why)


def _figures(t: Language, name: str, figures: Stats, why_empty: str) -> Reply:
    """This may draw a chart, so it belongs off the event loop."""
    lines = [f"## {escape(name)}", *([why_empty] if _is_empty(figures) else [])]
    lines += _standing(t, figures)
    if figures.times:
        lines += [t("### Right answers"), *_times(t, figures.times)]
    if figures.practice:
        lines += [t("### Practice"), *_times(t, figures.practice)]
    played, practised = _with_a_trend(figures.weeks), _with_a_trend(figures.practice_weeks)
    if not played and not practised:
        return Reply("\n".join(lines))
    trends = _trends(t, played)
    trends += [t("Practice, {trend}", trend=each) for each in _trends(t, practised)]
    lines += [t("### Typical time, week by week"), *trends]
    alt = " ".join(trends)[:_MAX_ALT]
    chart = Attachment("progress.png", progress_chart(t, name, played, practised), alt)
    return Reply("\n".join(lines), (chart,))


def _is_empty(figures: Stats) -> bool:
    return not (figures.lines or figures.times or figures.practice)


def _standing(t: Language, figures: Stats) -> Iterator[str]:
    """Where the player is on each board, and how to get on those that they are missing from."""
    for by, line in figures.lines.items():
        # The measures that have periods are plain counts, and their name says of what.
        value = line.value if by.has_period else value_of(t, by, line)
        yield t(
            "{measure}: **{value}** · rank {rank}",
            measure=t(MEASURES[by]),
            value=value,
            rank=line.rank,
        )
    if figures.lines and Measure.RATING not in figures.lines:
        yield t("No rating yet: it comes from rounds that somebody else tries too.")
    if figures.lines and Measure.STREAK not in figures.lines:
        yield t("No daily streak: `/jamaica daily` starts one.")
    if best := figures.streak.best:
        yield t.plural("Best streak: **{n} day**", "Best streak: **{n} days**", best)


def _times(t: Language, by_level: dict[Level, Times]) -> Iterator[str]:
    for level, (count, best, median) in by_level.items():
        if best is None or median is None:
            yield t("{level} ({count} solved)", level=level_name(t, level), count=count)
        else:
            yield t(
                "{level} ({count} solved): best {best}, median {median}",
                level=level_name(t, level),
                count=count,
                best=phrases.duration(t, best),
                median=phrases.duration(t, median),
            )


def _with_a_trend(weeks: Weeks) -> Weeks:
    """One week shows no change, so a level is left out until it has two."""
    return {level: medians for level, medians in weeks.items() if len(medians) > 1}


def _trends(t: Language, weeks: Weeks) -> list[str]:
    trends = []
    for level, medians in weeks.items():
        (monday, first), (_, last) = medians[0], medians[-1]
        trends.append(
            t(
                "{level}: from {first} in the week of {day} to {last}.",
                level=level_name(t, level),
                first=phrases.duration(t, first),
                day=monday,
                last=phrases.duration(t, last),
            )
        )
    return trends
