"""Every change to a game: `step(game, action, now)` gives the new game and what happened.

A game goes from WAITING to OPEN, then to and fro between OPEN and BETWEEN for as many rounds as
its mode has, and ends OVER. The files in `play/` hold the rules of each action.
"""

from dataclasses import replace
from typing import assert_never

from bot.game import actions
from bot.game.actions import Action, Move
from bot.game.events import NoPoints, Result, Unscored
from bot.game.play import answers, earlier, forgetting, hints, invitations, moves, starting, timing
from bot.game.refusals import Refusal, Why
from bot.game.state import Game


def step(game: Game | None, action: Action, now: int) -> Result:
    """`game` is the latest game in the place, if any. Raises `Refusal`."""
    if isinstance(action, actions.Start):
        return starting.start(game, action, now)
    if game is None:
        raise Refusal(Why.NO_GAME)
    if isinstance(action, Move) and action.barred:
        return _barred(game, replace(action, barred=False), now)
    if isinstance(action, earlier.MayBeLate) and earlier.is_meant(game, action):
        return earlier.apply(game, action, now)
    if isinstance(action, Move) and action.aim not in (None, game.aim):
        over = Why.CHALLENGE_OVER if isinstance(action, actions.Respond) else Why.ROUND_OVER
        raise Refusal(over)
    match action:
        case actions.Answer():
            return answers.answer(game, action, now)
        case actions.Tick():
            return timing.tick(game, action, now)
        case actions.Posted():
            return timing.posted(game, action)
        case actions.Hint():
            return hints.hint(game, action)
        case actions.GiveUp():
            return moves.give_up(game, action, now)
        case actions.Look():
            return moves.look(game, action)
        case actions.Stop():
            return moves.stop(game, action, now)
        case actions.Respond():
            return invitations.respond(game, action, now)
        case actions.Join():
            return invitations.join(game, action)
        case actions.Leave():
            return invitations.leave(game, action)
        case actions.Begin():
            return invitations.begin(game, action)
        case actions.Forget():
            return forgetting.forget(game, action.player, now)
    assert_never(action)


def _barred(game: Game, move: Action, now: int) -> Result:
    """A barred player's answers change nothing, and they may not hold up or cheapen a round."""
    if isinstance(move, actions.Hint | actions.Join):
        raise Refusal(Why.BARRED)
    if not isinstance(move, actions.Answer):
        return step(game, move, now)
    # Their answer is judged only to learn whether anybody else would have had a reply to it.
    _, events = step(game, move, now)
    return game, [Unscored(game, NoPoints.BARRED)] if events else []
