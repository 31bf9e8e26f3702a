"""What a player is shown after each puzzle of practice."""

from bot.game.state import Ending, Game
from bot.present.language import Language
from bot.present.markdown import code
from bot.present.play import buttons, phrases
from bot.present.puzzle.solutions import step_by_step
from bot.present.reply import Reply
from solver import solve


def lesson(t: Language, game: Game) -> Reply | None:
    """The steps of their own solution, or else of the easiest, and one other way."""
    round_, deal, win = game.round, game.round.deal, game.round.win
    if round_.ending in (Ending.REPLACED, Ending.TIME):
        return None
    every = solve(deal.puzzle, deal.rules)
    shown = next((each for each in every if win and each.key == win.key), every[0])
    if win:
        time = phrases.duration(t, round_.time_of(win))
        lines = [t("✅ **Solved** in {time}", time=time), phrases.working(t, game, win)]
    else:
        lines = [
            t(
                "Here is one way to make {target}: {solution}",
                target=deal.puzzle.target,
                solution=code(shown),
            )
        ]
    lines.append(step_by_step(t, shown))
    if other := next((each for each in every if each is not shown), None):
        lines.append(t("Another way: {solution}", solution=code(f"{other} = {deal.puzzle.target}")))
    else:
        lines.append(t("That is the only way."))
    return Reply("\n".join(lines), buttons=(*buttons.again(t, game), buttons.solutions(t, game)))
