"""The daily puzzle: its announcement, a player's result, and the day's board."""

from bot.game.reports import Board, DailyResult, Measure
from bot.game.state import Game
from bot.present import presses
from bot.present.language import Language
from bot.present.markdown import code
from bot.present.play import buttons, phrases
from bot.present.play.boards import board_lines
from bot.present.puzzle.levels import level_name
from bot.present.reply import Button, Reply

_TRIES_DRAWN = 10


def _play(t: Language) -> Button:
    return Button(t("Play today's puzzle"), presses.PlayDaily(), "primary")


def _board(t: Language, number: int) -> Button:
    return Button(t("Today's board"), presses.DailyBoard(number))


def announcement(t: Language, number: int) -> Reply:
    text = t(
        "📅 **Daily puzzle {number}** is ready. Only you will see it, "
        "and your clock starts when you do.",
        number=number,
    )
    return Reply(text, buttons=(_play(t), _board(t, number)))


def result(t: Language, report: DailyResult) -> Reply:
    """For a player who has solved today's puzzle, or is out of it."""
    game, streak, board, next_at = report
    round_, win = game.round, game.round.win
    choices = [buttons.solutions(t, game)]
    if win:
        lines = [
            t(
                "✅ **Daily puzzle {number}** solved in {time} · **+{points}**",
                number=game.daily,
                time=phrases.duration(t, round_.time_of(win)),
                points=phrases.points(t, win.points),
            ),
            phrases.working(t, game, win),
            _streak(t, streak),
        ]
        choices.append(Button(t("Share"), presses.ShareDaily(game.daily), "primary"))
    else:
        lines = [
            t(
                "📅 You're out of **daily puzzle {number}**, {puzzle}.",
                number=game.daily,
                puzzle=code(round_.deal.puzzle),
            )
        ]
    lines += [todays_board(t, game.daily, board).text]
    lines += [t("-# The next puzzle opens {when}.", when=phrases.countdown(next_at))]
    return Reply("\n".join(lines), buttons=tuple(choices), private=True)


def todays_board(t: Language, number: int, board: Board) -> Reply:
    lines = board_lines(t, Measure.FASTEST, board)
    nobody = t("Nobody has solved it yet.")
    title = t("### Fastest on daily puzzle {number}", number=number)
    return Reply("\n".join([title, *(lines or [nobody])]), private=True)


def shared(t: Language, game: Game, streak: int) -> Reply:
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
    return Reply(f"{headline}\n{tries} {_streak(t, streak)}", buttons=(_play(t),))


def _streak(t: Language, streak: int) -> str:
    return t.plural("🔥 Streak: {n} day", "🔥 Streak: {n} days", streak)
