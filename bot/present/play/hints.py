"""The words of a hint."""

from bot.game.modes import Contest
from bot.game.play.answers import prize
from bot.game.play.hints import hints_so_far
from bot.game.state import Game
from bot.present.language import Language
from bot.present.markdown import code
from bot.present.play import phrases
from solver.expression import Number
from solver.hints import HintStep


def hint(t: Language, game: Game, player: int) -> str:
    """The one that the player has just asked for."""
    round_, contest = game.round, game.mode.contest
    every, number = hints_so_far(game, player)
    last, *earlier = every[number - 1].steps
    lines = [
        t("💡 **Hint {number} of {total}**", number=number, total=len(every)),
        t("It can end {step}.", step=_operation(last)),
        *(
            t("{value} can be {step}.", value=step.result, step=_operation(step))
            for step in earlier
        ),
    ]
    if contest is Contest.SEALED and player not in round_.out:
        lines.append(t("-# A right answer still earns its points, but no bonus."))
    elif contest is Contest.HUNT and round_.finds:
        lines.append(t("-# This leads to a solution that nobody has found."))
    elif contest is Contest.RACE and round_.deal.scoring:
        worth = phrases.points(t, prize(round_, round_.hints[-1]))
        lines.append(t("-# The round is now worth {points}.", points=worth))
    return "\n".join(lines)


def _operation(step: HintStep) -> str:
    return code(f"{_number(step.left)} {step.operator} {_number(step.right)}")


def _number(number: Number) -> str:
    return str(number) if number.denominator == 1 else f"({number})"
