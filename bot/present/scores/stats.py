"""One player's figures, and how their times have changed."""

from collections.abc import Iterator
from datetime import date

from bot.game.reports import Measure, Stats, Times
from bot.present.drawing.progress import progress_chart
from bot.present.language import Language
from bot.present.markdown import escape
from bot.present.play import phrases
from bot.present.puzzle.levels import level_name
from bot.present.reply import Attachment, Reply
from bot.present.scores.boards import MEASURES, value_of
from solver import Level

Weeks = dict[Level, list[tuple[date, int]]]


def stats(t: Language, name: str, figures: Stats) -> Reply:
    lines = [f"## {escape(name)}"]
    if not (figures.lines or figures.times or figures.practice):
        lines.append(
            t("Nothing solved this season yet. `/jamaica practice` is a gentle way to start.")
        )
    lines += [
        t(
            "{measure}: **{value}** · rank {rank}",
            measure=t(MEASURES[by]),
            value=line.value if by.has_period else value_of(t, by, line),
            rank=line.rank,
        )
        for by, line in figures.lines.items()
    ]
    if figures.lines and Measure.RATING not in figures.lines:
        lines.append(t("No rating yet: it comes from rounds that somebody else answers too."))
    if figures.lines and Measure.STREAK not in figures.lines:
        lines.append(t("No daily streak: `/jamaica daily` starts one."))
    if best := figures.streak.best:
        lines.append(t.plural("Best streak: **{n} day**", "Best streak: **{n} days**", best))
    if figures.times:
        lines += [t("### Right answers"), *_times(t, figures.times)]
    if figures.practice:
        lines += [t("### Practice"), *_times(t, figures.practice)]
    played, practised = (_with_a_trend(weeks) for weeks in (figures.weeks, figures.practice_weeks))
    if not played and not practised:
        return Reply("\n".join(lines))
    trends = _trends(t, played) + [
        t("Practice, {trend}", trend=each) for each in _trends(t, practised)
    ]
    lines += [t("### Typical time, week by week"), *trends]
    chart = Attachment("progress.png", progress_chart(played, practised), " ".join(trends)[:1_000])
    return Reply("\n".join(lines), (chart,))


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
    return [
        t(
            "{level}: from {first} in the week of {day} to {last}.",
            level=level_name(t, level),
            first=phrases.duration(t, medians[0][1]),
            day=medians[0][0],
            last=phrases.duration(t, medians[-1][1]),
        )
        for level, medians in weeks.items()
    ]
