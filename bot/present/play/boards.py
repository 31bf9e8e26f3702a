"""Leaderboards, and one player's figures."""

from functools import partial

from bot.game.reports import Board, Leaderboard, Line, Measure, Period, Stats
from bot.present.drawing.pictures import progress_chart
from bot.present.language import Language, marked
from bot.present.markdown import escape
from bot.present.play import buttons, phrases
from bot.present.presses import BoardPage
from bot.present.puzzle.levels import level_name
from bot.present.reply import Attachment, Reply
from solver import Level

PERIODS = {
    Period.TODAY: marked("Today"),
    Period.WEEK: marked("This week"),
    Period.MONTH: marked("This month"),
    Period.ALL: marked("All time"),
}
MEASURES = {
    Measure.POINTS: marked("Points"),
    Measure.WINS: marked("Wins"),
    Measure.RATING: marked("Rating"),
    Measure.FASTEST: marked("Fastest solve"),
    Measure.STREAK: marked("Daily streak"),
}
#: How to get on each board.
_WAY_IN = {
    Measure.RATING: marked("Answer a `/jamaica roll` that somebody else answers too."),
    Measure.STREAK: marked("Solve `/jamaica daily` to start a streak."),
}
_ANY_WAY_IN = marked("Win a `/jamaica roll` to get on it.")


def leaderboard(t: Language, report: Leaderboard) -> Reply:
    ranking, board, asker, past = report
    by = ranking.by
    title = [t(MEASURES[by])]
    if by.has_period and not past:
        title.append(t(PERIODS[ranking.period]))
    if (past or ranking.season > 1) and by is not Measure.STREAK:
        title.append(t("Season {number}", number=ranking.season))
    lines = [f"## 🏆 {' · '.join(title)}", *board_lines(t, by, board)]
    way_in = "" if past else t(_WAY_IN.get(by, _ANY_WAY_IN))
    if not board.lines:
        lines.append(f"{t('Nobody is on this board.')} {way_in}".strip())
    elif board.own is None:
        lines.append(f"-# {t('{name} is not on this board.', name=escape(asker))} {way_in}".strip())
    if any(line and line.provisional for line in [*board.lines, board.own]):
        lines.append(t("-# A provisional rating rests on only a few rounds."))
    to_page = partial(BoardPage, by, ranking.period, ranking.season)
    paging = buttons.paging(t, to_page, board.page, more=board.more)
    return Reply("\n".join(lines), buttons=paging)


def board_lines(t: Language, by: Measure, board: Board) -> list[str]:
    """The page, with the asker's line marked, and added below if it is not there."""
    lines = [_line(t, by, line, own=line == board.own) for line in board.lines]
    if board.own and board.own not in board.lines:
        lines += ["…", _line(t, by, board.own, own=True)]
    return lines


def _line(t: Language, by: Measure, line: Line, *, own: bool) -> str:
    text = f"{escape(line.name)} · {_value(t, by, line)}"
    return f"{phrases.rank_mark(line.rank)} " + (f"**{text}** ←" if own else text)


def _value(t: Language, by: Measure, line: Line) -> str:
    match by:
        case Measure.POINTS:
            return phrases.points(t, line.value)
        case Measure.WINS:
            return t.plural("{n} win", "{n} wins", line.value)
        case Measure.RATING:
            provisional = t("{rating} (provisional)", rating=line.value)
            return provisional if line.provisional else str(line.value)
        case Measure.FASTEST:
            return phrases.duration(t, line.value)
        case Measure.STREAK:
            return t.plural("{n} day", "{n} days", line.value)


def stats(t: Language, name: str, figures: Stats) -> Reply:
    lines = [f"## {escape(name)}"]
    if not figures.lines:
        lines.append(t("No scores this season yet. Win a `/jamaica roll` to get some."))
    lines += [
        t(
            "{measure}: **{value}** · rank {rank}",
            measure=t(MEASURES[by]),
            value=line.value if by.has_period else _value(t, by, line),
            rank=line.rank,
        )
        for by, line in figures.lines.items()
    ]
    if figures.lines and Measure.RATING not in figures.lines:
        lines.append(t("No rating yet: it comes from rounds that somebody else answers too."))
    if figures.lines and Measure.STREAK not in figures.lines:
        lines.append(t("No daily streak: `/jamaica daily` starts one."))
    for level in Level:
        if times := figures.times.get(level):
            lines.append(
                t(
                    "{level} ({count} solved): best {best}, median {median}",
                    level=level_name(t, level),
                    count=times.solves,
                    best=phrases.duration(t, times.best),
                    median=phrases.duration(t, times.median),
                )
            )
    if not figures.progress:
        return Reply("\n".join(lines))
    (first_day, first), (last_day, last) = figures.progress[0], figures.progress[-1]
    progress = t("Total points on {day}: {total}.", day=last_day, total=last)
    if first_day != last_day:
        progress = t(
            "Total points went from {first} on {first_day} to {last} on {last_day}.",
            first=first,
            first_day=first_day,
            last=last,
            last_day=last_day,
        )
    chart = Attachment("progress.png", progress_chart(figures.progress), progress)
    return Reply("\n".join([*lines, f"-# {progress}"]), (chart,))
