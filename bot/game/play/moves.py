"""What a player can do besides answering: take a hint, give up, look, or stop the game."""

from dataclasses import replace

from bot.game.actions import GiveUp, Hint, Look, Move, Stop
from bot.game.events import GameEnded, Hinted, Result, SatOut
from bot.game.play.rounds import end_round, taking_part, with_round
from bot.game.play.sides import may_play
from bot.game.play.starting import call_off
from bot.game.refusals import Refusal, Why
from bot.game.state import Ending, Game, Phase
from solver.hints import hints

#: When others are playing too: from the roll to the first hint, and from each hint to the next.
FIRST_HINT, NEXT_HINT = 30_000, 10_000


def require_open(game: Game) -> None:
    if game.phase is Phase.WAITING:
        raise Refusal(Why.CHALLENGE_PENDING, until=game.wakes)
    if game.phase is not Phase.OPEN:
        raise Refusal(Why.NEXT_ROUND_SOON if game.phase is Phase.BETWEEN else Why.ROUND_OVER)


def _require_playing(game: Game, action: Move) -> None:
    require_open(game)
    if not may_play(game, action.player.id):
        raise Refusal(Why.SPECTATOR)


def hint(game: Game, action: Hint) -> Result:
    _require_playing(game, action)
    round_, at = game.round, action.at
    if round_.deal.blind or not game.mode.hints:
        raise Refusal(Why.NO_HINTS)
    if round_.finds:
        raise Refusal(Why.ALREADY_SOLVED)
    if len(round_.hints) >= len(hints(round_.deal.puzzle, round_.deal.rules)):
        raise Refusal(Why.NO_MORE_HINTS)
    if taking_part(game, at) - {action.player.id}:
        opens = round_.hints[-1] + NEXT_HINT if round_.hints else round_.started + FIRST_HINT
        if at < opens:
            raise Refusal(Why.HINT_NOT_YET, until=opens)
    game = with_round(game, hints=(*round_.hints, at), touched=max(round_.touched, at))
    return game, [Hinted(game)]


def _sit_out(game: Game, action: Move) -> Game:
    """A player who is already out stays out from the earlier moment."""
    return with_round(game, out={action.player.id: action.at} | game.round.out)


def _is_finished(game: Game, player: int) -> bool:
    """Whether the player has scored in a round that is won, and so can earn no more in it."""
    return game.round.win is not None and game.round.has_scored(player)


def give_up(game: Game, action: GiveUp, now: int) -> Result:
    player = action.player.id
    _require_playing(game, action)
    if _is_finished(game, player):
        raise Refusal(Why.ALREADY_SCORED)
    gave_up = {*game.round.gave_up, player}
    game = with_round(_sit_out(game, action), gave_up=tuple(sorted(gave_up)))
    if taking_part(game, action.at) <= gave_up:
        return end_round(game, Ending.GAVE_UP, action.at, now)
    return game, [SatOut(game)]


def look(game: Game, action: Look) -> Result:
    """Unlike giving up, this never ends the round, so a teacher can peek."""
    if game.phase is not Phase.OPEN or _is_finished(game, action.player.id):
        return game, []
    game = _sit_out(game, action)
    return game, [SatOut(game)]


def may_stop(game: Game, player: int, *, moderator: bool) -> bool:
    return moderator or player == game.starter


def stop(game: Game, action: Stop, now: int) -> Result:
    if game.phase is Phase.OVER:
        raise Refusal(Why.NO_GAME)
    if not may_stop(game, action.player.id, moderator=action.moderator):
        raise Refusal(Why.NOT_YOURS_TO_STOP)
    if game.phase is Phase.WAITING:
        return call_off(game, action.player.name, now)
    if game.phase is Phase.BETWEEN:
        game = replace(game, phase=Phase.OVER, wakes=now)
        return game, [GameEnded(game)]
    return end_round(replace(game, queued=None), Ending.STOPPED, action.at, now, last=True)
