"""Leaderboards, and the podium with which a season ends."""

from functools import partial

from bot.game.results import Board, Leaderboard, Line, Measure, Period, Podium
from bot.present.drawing.podium import podium_picture
from bot.present.language import Language, marked
from bot.present.markdown import escape
from bot.present.play import buttons, phrases
from bot.present.presses import BoardPage
from bot.present.reply import Attachment, Button, Reply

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
    Measure.DAILIES: marked("Daily puzzles"),
}
#: How to get on each board.
_WAY_IN = {
    Measure.RATING: marked("Try a `/jamaica roll` that somebody else tries too."),
    Measure.WINS: marked("Win a `/jamaica roll` to get on it."),
    Measure.FASTEST: marked("Win a `/jamaica roll` to get on it."),
    Measure.STREAK: marked("Solve `/jamaica daily` to start a streak."),
    Measure.DAILIES: marked("Solve `/jamaica daily` to get on it."),
}
_ANY_WAY_IN = marked("Solve a `/jamaica roll` to get on it.")
#: The most champions who are named for one past season, if its win was shared.
_CHAMPIONS_NAMED = 3


class ShareBoard(BoardPage):
    code = "shareboard"


def is_personal(board: Board) -> bool:
    """Whether there is something to tell the asker alone: they are on another page, or on none."""
    return bool(board.lines) and board.own not in board.lines


def leaderboard(t: Language, report: Leaderboard, *, private: bool = False) -> Reply:
    """Only a private one says where the asker stands if they are not on the page."""
    ranking, board, by = report.ranking, report.board, report.ranking.by
    if not private and board.own not in board.lines:
        board = board._replace(own=None)
    lines = [f"## 🏆 {_title(t, report)}", *board_lines(t, by, board)]
    way_in = "" if report.past else t(_WAY_IN.get(by, _ANY_WAY_IN))
    if not board.lines:
        lines.append(f"{t('Nobody is on this board.')} {way_in}".strip())
    elif private and board.own is None:
        lines.append(f"-# {t('You are not on this board.')} {way_in}".strip())
    if any(line and line.provisional for line in [*board.lines, board.own]):
        lines.append(t("-# A provisional rating rests on only a few rounds."))
    which = (by, ranking.period, ranking.season)
    choices = buttons.paging(t, partial(BoardPage, *which), board.page, more=board.more)
    if private:
        choices += (Button(t("Share the board"), ShareBoard(*which, board.page)),)
    return Reply("\n".join(lines), buttons=choices, private=private)


def _title(t: Language, report: Leaderboard) -> str:
    ranking = report.ranking
    parts = [t(MEASURES[ranking.by])]
    if ranking.by.has_period and not report.past:
        parts.append(t(PERIODS[ranking.period]))
    # Streaks carry on from one season to the next.
    if (report.past or ranking.season > 1) and ranking.by is not Measure.STREAK:
        parts.append(t("Season {number}", number=ranking.season))
    return " · ".join(parts)


def board_lines(t: Language, by: Measure, board: Board) -> list[str]:
    """The page, with the asker's line marked, and added below if it is not there."""
    lines = [_line(t, by, line, own=line == board.own) for line in board.lines]
    if board.own and board.own not in board.lines:
        lines += ["…", _line(t, by, board.own, own=True)]
    return lines


def _line(t: Language, by: Measure, line: Line, *, own: bool) -> str:
    text = f"{escape(line.name)} · {value_of(t, by, line)}"
    return f"{phrases.rank_mark(line.rank)} " + (f"**{text}** ←" if own else text)


def value_of(t: Language, by: Measure, line: Line) -> str:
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
        case Measure.DAILIES:
            solved = t("{count} solved", count=line.value)
            return solved if line.time is None else f"{solved} · {phrases.duration(t, line.time)}"


def podium(t: Language, report: Podium) -> Reply:
    """This draws a picture, so it belongs off the event loop."""
    season = report.season
    lines = [t("## 🏆 Season {number} is over", number=season)]
    lines += [_ranked(t, line) for line in report.lines] or [t("Nobody scored.")]
    if report.past:
        lines.append(t("### Past champions"))
        lines += [_champions(t, number, names) for number, names in report.past.items()]
    lines.append(t("Season {number} starts now, with everybody at 0.", number=season + 1))
    if not report.lines:
        return Reply("\n".join(lines))
    picture = podium_picture(t, season, report.lines)
    alt = t("The podium of season {number}.", number=season)
    return Reply("\n".join(lines), (Attachment("podium.png", picture, alt),))


def _ranked(t: Language, line: Line) -> str:
    mark, name = phrases.rank_mark(line.rank), phrases.short(line.name)
    return f"{mark} **{name}** · {phrases.points(t, line.value)}"


def _champions(t: Language, season: int, names: list[str]) -> str:
    shown = [phrases.short(name) for name in names[:_CHAMPIONS_NAMED]]
    return f"{t('Season {number}', number=season)} · {phrases.and_more(t, shown, len(names))}"
