"""Every change to a game: `step(game, action, now)` gives the new game and what happened."""

from dataclasses import replace

from bot.game import actions
from bot.game.actions import Action, Move
from bot.game.events import (
    CalledOff,
    Challenged,
    Event,
    GameEnded,
    Hinted,
    Queued,
    Refusal,
    Result,
    SatOut,
    ShownAgain,
    Updated,
    Why,
)
from bot.game.modes import mode_of
from bot.game.play.answers import answer
from bot.game.play.forgetting import forget
from bot.game.play.rounds import (
    begin_round,
    end_round,
    rest,
    should_rest,
    taking_part,
    with_round,
    won_alone,
)
from bot.game.state import Ending, Game, Phase, Round
from solver.hints import hints

#: The timer's allowance for messages on their way.
IN_FLIGHT = 2_000
#: A new roll replaces one that nobody has touched for this long.
ABANDONED = 120_000
CHALLENGE_LASTS = 120_000
FIRST_HINT, NEXT_HINT = 30_000, 10_000
#: A roll that took longer than this to be posted gets the lost time back.
SLOW_POST = 3_000


def step(game: Game | None, action: Action, now: int) -> Result:
    """`game` is the latest game in the place, if any. Raises `Refusal`."""
    if isinstance(action, actions.Start):
        return _start(game, action, now)
    if game is None:
        raise Refusal(Why.NO_GAME)
    if isinstance(action, Move) and action.aim not in (None, aim_of(game)):
        over = Why.CHALLENGE_OVER if isinstance(action, actions.Respond) else Why.ROUND_OVER
        raise Refusal(over)
    match action:
        case actions.Answer():
            if game.latest is None and action.direct:
                _require_open(game)
            return answer(game, action, now) if game.latest else (game, [])
        case actions.Tick():
            return _tick(game, action, now)
        case actions.Posted():
            return _posted(game, action)
        case actions.Hint():
            return _hint(game, action)
        case actions.GiveUp():
            return _give_up(game, action, now)
        case actions.Look():
            return _look(game, action)
        case actions.Stop():
            return _stop(game, action, now)
        case actions.Respond():
            return _respond(game, action, now)
        case actions.Forget():
            return forget(game, action.player, now), []


def due(game: Game) -> int | None:
    """When the game next needs a `Tick`."""
    if game.phase is Phase.OPEN:
        return None if game.round.closes is None else game.round.closes + IN_FLIGHT
    return None if game.phase is Phase.OVER and game.queued is None else game.wakes


def aim_of(game: Game) -> tuple[int, int]:
    """What the buttons of the game's latest round, or of its challenge, carry."""
    return game.id, game.latest.number if game.latest else 0


def may_stop(game: Game, player: int, *, moderator: bool) -> bool:
    return moderator or player == game.starter


def _start(game: Game | None, action: actions.Start, now: int) -> Result:
    new, at = action.game, action.at
    if game is None:
        return _open(new, at, None)
    if game.daily and game.daily >= new.daily:
        return game, [ShownAgain(game)]
    if new.id == game.id or (game.queued and new.id == game.queued.id):
        return game, []
    if game.phase is Phase.CHALLENGE:
        raise Refusal(Why.CHALLENGE_PENDING, game.wakes)
    if game.phase is Phase.BETWEEN:
        raise Refusal(Why.NEXT_ROUND_SOON)
    if game.phase is Phase.OVER:
        return _open(new, at, game.latest)

    round_, mode = game.round, mode_of(game)
    plain_roll = new.request.mode == "roll" and not new.request.by_hand
    if round_.win and not game.daily:
        alone = won_alone(game, at)
        # Until its grace period is over, any round of a duel may lead to a decider.
        more_rounds = mode.goes_on and (game.seats or mode.goes_on(game))
        if more_rounds and not (alone and plain_roll):
            raise Refusal(Why.NEXT_ROUND_SOON)
        if not alone and round_.closes is not None and at <= round_.closes:
            game = replace(game, queued=game.queued or new)
            return game, [Queued(game)]
        game, events = end_round(game, Ending.SOLVED, at, now)
    elif game.daily or at - round_.touched >= ABANDONED:
        # In an always-on channel, a plain roll moves the game along rather than ending it.
        moves_on = mode.rests_after is not None and plain_roll
        game, events = end_round(game, Ending.REPLACED, at, now, last=not moves_on)
    else:
        return game, [ShownAgain(game)]
    if game.phase is Phase.BETWEEN:
        return replace(game, wakes=now), events
    game, opened = _open(new, at, game.round)
    return game, events + opened


def _open(game: Game, at: int, before: Round | None) -> Result:
    if len(game.seats) > 1:
        game = replace(game, phase=Phase.CHALLENGE, wakes=at + CHALLENGE_LASTS)
        return game, [Challenged(game)]
    assert game.upcoming is not None
    return begin_round(game, game.upcoming, at, before)


def _respond(game: Game, action: actions.Respond, now: int) -> Result:
    if game.phase is not Phase.CHALLENGE or game.upcoming is None:
        raise Refusal(Why.CHALLENGE_OVER)
    player = action.player.id
    if player not in game.seats or (action.accept and player == game.starter):
        raise Refusal(Why.NOT_CHALLENGED)
    if action.accept:
        return begin_round(game, game.upcoming, action.at, None)
    return _call_off(game, action.player.name, now)


def _call_off(game: Game, by: str | None, now: int) -> Result:
    game = replace(game, phase=Phase.OVER, wakes=now, upcoming=None)
    return game, [CalledOff(game, by)]


def _tick(game: Game, action: actions.Tick, now: int) -> Result:
    when = due(game)
    if when is None or now < when:
        return game, []
    if game.phase is Phase.CHALLENGE:
        return _call_off(game, None, now)
    if game.phase is Phase.BETWEEN:
        if action.deal is None:
            return game, []
        return begin_round(game, action.deal, now, game.round)
    events: list[Event] = []
    if game.phase is Phase.OPEN:
        if should_rest(game, now):
            return rest(game)
        game, events = end_round(game, Ending.SOLVED if game.round.win else Ending.TIME, now, now)
    if game.queued:
        game, opened = _open(game.queued, now, game.latest)
        events += opened
    return game, events


def _posted(game: Game, action: actions.Posted) -> Result:
    if game.latest is None or aim_of(game) != (action.game, action.number):
        return game, []
    round_ = game.round
    game = with_round(game, message=action.message)
    if round_.finds or round_.ending:
        return game, [Updated(game)] if round_.message is None else []
    if round_.message is not None:
        return game, []
    game = with_round(game, started=action.at, touched=max(round_.touched, action.at))
    if round_.closes is not None and action.at - round_.started > SLOW_POST:
        game = with_round(game, closes=action.at + round_.deal.duration)
        return game, [Updated(game)]
    return game, []


def _require_open(game: Game, player: int | None = None) -> None:
    if game.phase is Phase.CHALLENGE:
        raise Refusal(Why.CHALLENGE_PENDING, game.wakes)
    if game.phase is not Phase.OPEN:
        raise Refusal(Why.NEXT_ROUND_SOON if game.phase is Phase.BETWEEN else Why.ROUND_OVER)
    if player is not None and game.seats and player not in game.seats:
        raise Refusal(Why.NOT_SEATED)


def _hint(game: Game, action: actions.Hint) -> Result:
    _require_open(game, action.player.id)
    round_, at = game.round, action.at
    if round_.deal.blind or not mode_of(game).hints:
        raise Refusal(Why.NO_HINTS)
    if round_.finds:
        raise Refusal(Why.ALREADY_SOLVED)
    if len(round_.hints) >= len(hints(round_.deal.puzzle, round_.deal.rules)):
        raise Refusal(Why.NO_MORE_HINTS)
    if taking_part(game, at) - {action.player.id}:
        opens = round_.hints[-1] + NEXT_HINT if round_.hints else round_.started + FIRST_HINT
        if at < opens:
            raise Refusal(Why.HINT_NOT_YET, opens)
    game = with_round(game, hints=(*round_.hints, at), touched=max(round_.touched, at))
    return game, [Hinted(game)]


def _sit_out(game: Game, action: Move) -> Game:
    return with_round(game, out={action.player.id: action.at} | game.round.out)


def _give_up(game: Game, action: actions.GiveUp, now: int) -> Result:
    player = action.player.id
    _require_open(game, player)
    if game.round.win and game.round.has_scored(player):
        raise Refusal(Why.ALREADY_SCORED)
    gave_up = {*game.round.gave_up, player}
    game = with_round(_sit_out(game, action), gave_up=tuple(sorted(gave_up)))
    if taking_part(game, action.at) <= gave_up:
        return end_round(game, Ending.GAVE_UP, action.at, now)
    return game, [SatOut(game)]


def _look(game: Game, action: actions.Look) -> Result:
    player = action.player.id
    if game.phase is not Phase.OPEN or (game.round.win and game.round.has_scored(player)):
        return game, []
    game = _sit_out(game, action)
    return game, [SatOut(game)]


def _stop(game: Game, action: actions.Stop, now: int) -> Result:
    if game.phase is Phase.OVER:
        raise Refusal(Why.NO_GAME)
    if not may_stop(game, action.player.id, moderator=action.moderator):
        raise Refusal(Why.NOT_YOURS_TO_STOP)
    if game.phase is Phase.CHALLENGE:
        return _call_off(game, action.player.name, now)
    if game.phase is Phase.BETWEEN:
        game = replace(game, phase=Phase.OVER, wakes=now)
        return game, [GameEnded(game)]
    return end_round(replace(game, queued=None), Ending.STOPPED, action.at, now, last=True)
