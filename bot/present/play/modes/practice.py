"""What a player is shown after each puzzle of practice."""

from bot.game.progress import LONGEST_TIME
from bot.game.state import Ending, Find, Game
from bot.present.language import Language
from bot.present.markdown import code
from bot.present.play import buttons, phrases
from bot.present.puzzle.levels import level_name
from bot.present.puzzle.solutions import step_by_step
from bot.present.reply import Reply
from solver import Level, Solution, judge, solve


def lesson(t: Language, game: Game, moved_to: Level | None) -> Reply | None:
    """The steps of their own answer, or else of the easiest solution, and one other way."""
    round_, deal, win = game.round, game.round.deal, game.round.win
    if round_.ending in (Ending.REPLACED, Ending.TIME):
        return None
    every, target = solve(deal.puzzle, deal.rules), deal.puzzle.target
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
    else:
        lines.append(t("That is the only way."))
    if moved_to:
        level = level_name(t, moved_to)
        if win:
            lines.append(t("⬆️ You're ready for **{level}** puzzles.", level=level))
        else:
            lines.append(t("The next puzzle will be a little gentler: **{level}**.", level=level))
    return Reply("\n".join(lines), buttons=(*buttons.again(t, game), buttons.solutions(t, game)))


def _as_answered(game: Game, win: Find) -> Solution:
    """In the player's own spelling, whose steps may differ from those of the listed one."""
    expression = judge(win.expression, game.round.deal.puzzle, game.round.deal.rules).expression
    assert expression is not None
    return Solution(expression, win.key)


def _solved(t: Language, time: int) -> str:
    if time > LONGEST_TIME:
        return t("✅ **Solved**")
    return t("✅ **Solved** in {time}", time=phrases.duration(t, time))
