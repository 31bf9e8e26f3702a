"""The daily puzzle: a player's own puzzle and result, and the day's board."""

from dataclasses import dataclass, replace

from bot.game.modes import DAILY_OVERTIME
from bot.game.results import Board, DailyResult, Measure, Streak
from bot.game.state import Find, Game
from bot.present import presses
from bot.present.boards import board_lines
from bot.present.language import Language
from bot.present.markdown import code
from bot.present.play import buttons, phrases, rolls
from bot.present.puzzles import level_name
from bot.present.reply import Button, Reply

_TRIES_DRAWN = 10


@dataclass(frozen=True)
class GiveUpDaily(presses.Press):
    """The yes to `confirm_giving_up`."""

    code = "dailygiveup"
    game: int
    number: int


def confirm_giving_up(t: Language, game: Game, streak: Streak) -> Reply:
    """`streak` is the one that solving this puzzle would carry on, if there is one."""
    lines = [
        t("Give up on **daily puzzle {number}**? You can't try it again.", number=game.daily),
    ]
    if streak.days and streak.spare:
        lines.append(t("🛟 Your streak would then need your spare day."))
    elif streak.days:
        lines.append(
            t.plural(
                "🔥 That ends your streak of {n} day.",
                "🔥 That ends your streak of {n} days.",
                streak.days,
            )
        )
    yes = Button(t("Yes, give up"), GiveUpDaily(*game.round_id), "danger")
    return Reply("\n".join(lines), buttons=(yes, buttons.cancel(t)), private=True)


def puzzle(t: Language, game: Game, now: int) -> Reply:
    reply = rolls.roll(t, game)
    midnight = (game.round.closes or 0) - DAILY_OVERTIME
    if now <= midnight:
        return reply
    why = t(
        "-# This is yesterday's puzzle. Solve it or give up, and `/jamaica daily` opens today's."
    )
    return replace(reply, text=f"{reply.text}\n{why}")


def result(t: Language, report: DailyResult) -> Reply:
    """For a player who has solved today's puzzle, or is out of it."""
    game, win = report.game, report.game.round.win
    lines = _solved(t, report, win) if win else [_out(t, game)]
    lines.append(todays_board(t, game.daily, report.board).text)
    if report.next_at is None:
        lines.append(t("-# Today's puzzle is ready: `/jamaica daily` opens it."))
    else:
        lines.append(t("-# The next puzzle opens {when}.", when=phrases.countdown(report.next_at)))
    choices = [buttons.solutions(t, game)]
    if win and report.shareable:
        choices.append(Button(t("Share"), presses.ShareDaily(game.daily), "primary"))
    return Reply("\n".join(lines), buttons=tuple(choices), private=True)


def _solved(t: Language, report: DailyResult, win: Find) -> list[str]:
    game, streak = report.game, report.streak
    headline = t(
        "✅ **Daily puzzle {number}** solved in {time} · **+{points}**",
        number=game.daily,
        time=phrases.duration(t, game.round.time_of(win)),
        points=phrases.points(t, win.points),
    )
    lines = [headline, phrases.working(t, game, win), _streak(t, streak)]
    if streak.spared:
        lines.append(t("🛟 You missed a day, and your spare day covered it."))
    if streak.spare:
        lines.append(t("-# You hold a spare day, which covers one missed puzzle."))
    if not report.timed:
        lines.append(
            t("-# Your time is not on the boards: that solution was already public, or was voided.")
        )
    return lines


def _out(t: Language, game: Game) -> str:
    return t(
        "📅 You're out of **daily puzzle {number}**, {puzzle}.",
        number=game.daily,
        puzzle=code(game.round.deal.puzzle),
    )


def todays_board(t: Language, number: int, board: Board) -> Reply:
    lines = board_lines(t, Measure.FASTEST, board)
    nobody = t("Nobody has solved it yet.")
    title = t("### Fastest on daily puzzle {number}", number=number)
    return Reply("\n".join([title, *(lines or [nobody])]), private=True)


def shared(t: Language, game: Game, streak: Streak) -> Reply:
    """Says how it went, and nothing about the dice or the solution."""
    round_, win = game.round, game.round.win
    assert win is not None
    headline = t(
        "📅 **{name}** solved daily puzzle {number} ({level}) in {time}",
        name=phrases.who(t, game, win.player),
        number=game.daily,
        level=level_name(t, round_.deal.level),
        time=phrases.duration(t, round_.time_of(win)),
    )
    tries = "🟥" * min(round_.attempts - 1, _TRIES_DRAWN) + "🟩"
    play = Button(t("Play today's puzzle"), presses.PlayDaily(), "primary")
    return Reply(f"{headline}\n{tries} {_streak(t, streak)}", buttons=(play,))


def _streak(t: Language, streak: Streak) -> str:
    return t.plural("🔥 Streak: {n} day", "🔥 Streak: {n} days", streak.days)
