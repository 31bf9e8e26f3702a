"""What the starter of a paced game can do: end a round early, add a minute, and go on."""

from dataclasses import replace

from bot.game.actions import AddTime, EndRound, GoOn, Pace
from bot.game.events import GameEnded, Result, Updated
from bot.game.refusals import Refusal, Why
from bot.game.rules.invitations import why_paced
from bot.game.rules.rounds import begin_round, end_round, goes_on, with_round
from bot.game.settings import MAX_SECONDS
from bot.game.state import Ending, Game, Phase

EXTRA_TIME = 60_000


def _require(game: Game, action: Pace, phase: Phase) -> None:
    if not game.mode.opening.paced or game.phase is not phase:
        raise Refusal(Why.ROUND_OVER, mode=game.mode)
    if action.player.id != game.starter and not action.moderator:
        raise why_paced(game)


def end_early(game: Game, action: EndRound, now: int) -> Result:
    _require(game, action, Phase.OPEN)
    return end_round(game, Ending.SOLVED if game.round.finds else Ending.TIME, action.at, now)


def add_time(game: Game, action: AddTime) -> Result:
    _require(game, action, Phase.OPEN)
    closes = (game.round.closes or action.at) + EXTRA_TIME
    if closes - game.round.started > MAX_SECONDS * 1000:
        raise Refusal(Why.LONGEST_ROUND, number=MAX_SECONDS // 60)
    game = with_round(game, closes=closes)
    return game, [Updated(game)]


def go_on(game: Game, action: GoOn, now: int) -> Result:
    """From a round's results to the next roll, or after the last round to the podium."""
    _require(game, action, Phase.BETWEEN)
    if goes_on(game):
        return begin_round(game, action.deal, action.at)
    game = replace(game, phase=Phase.OVER, wakes=now)
    return game, [GameEnded(game)]
