"""What a round says when nothing is at stake, and its end shows how the puzzle is done."""

from bot.game.events import RoundEnded, Scored
from bot.game.progress import LONGEST_TIME
from bot.game.state import Find, Game
from bot.present.language import Language
from bot.present.markdown import code
from bot.present.play import buttons, phrases
from bot.present.play.scoring.race import RoundWords
from bot.present.puzzles import level_name
from bot.present.reply import Reply
from bot.present.solutions import step_by_step
from solver import Level, Solution, judge
from solver.tutoring.restricted import solutions_with


class LessonWords(RoundWords):
    def worth(self, t: Language, game: Game) -> str:
        return t("no points")

    def how_to_answer(self, t: Language, game: Game, *, reads_chat: bool) -> str:
        if game.is_hidden or not (reads_chat or game.mode.private):
            return t("Press **Keypad** to solve it by taps.")
        return t("Press **Keypad**, or type your answer here, with `x` for × and `/` for ÷.")

    def deadline(self, t: Language, game: Game) -> str:
        return t("Take your time, and hints are free.")

    def to_finder(self, t: Language, scored: Scored) -> str | None:
        """The round's end, which comes at once, says it all."""
        return "" if scored.in_chat else None

    def end(self, t: Language, ended: RoundEnded) -> Reply:
        return _lesson(t, ended.game, ended.moved_to)


def _lesson(t: Language, game: Game, moved_to: Level | None) -> Reply:
    """The steps of their own answer, or else of the easiest solution, and one other way."""
    round_, deal, win = game.round, game.round.deal, game.round.win
    every, target = solutions_with(deal.puzzle, deal.rules, deal.operators), deal.puzzle.target
    if win:
        shown = _as_answered(game, win)
        lines = [_solved(t, round_.time_of(win)), phrases.working(t, game, win)]
    else:
        shown = every[0]
        one_way = t(
            "Here is one way to make {target}: {solution}", target=target, solution=code(shown)
        )
        lines = [one_way]
    lines.append(step_by_step(t, shown))
    if other := next((each for each in every if each != shown), None):
        lines.append(t("Another way: {solution}", solution=code(f"{other} = {target}")))
    elif deal.solutions == 1:
        lines.append(t("That is the only way."))
    if moved_to:
        level = level_name(t, moved_to)
        if win:
            lines.append(t("⬆️ You're ready for **{level}** puzzles.", level=level))
        else:
            lines.append(t("The next puzzle will be a little gentler: **{level}**.", level=level))
    choices = (*buttons.going_on(t, game), buttons.solutions(t, game))
    return Reply("\n".join(lines), buttons=choices)


def _as_answered(game: Game, win: Find) -> Solution:
    """In the player's own spelling, whose steps may differ from those of the listed one."""
    expression = judge(win.expression, game.round.deal.puzzle, game.round.deal.rules).expression
    assert expression is not None
    return Solution(expression, win.key)


def _solved(t: Language, time: int) -> str:
    if time > LONGEST_TIME:
        return t("✅ **Solved**")
    return t("✅ **Solved** in {time}", time=phrases.duration(t, time))
