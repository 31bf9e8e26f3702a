"""A game's clock: when it starts, when the game next needs attention, and what happens then.

A roll or an invitation is stored first and posted afterwards, and Discord can fail for hours in
between. So its deadline is only provisional, and is not due, until `Posted` starts the clock.
"""

from dataclasses import replace

from bot.game.actions import Posted, Tick, WinPosted
from bot.game.events import Event, GameEnded, InvitationUpdated, Moved, Result, Updated, WinUpdated
from bot.game.rules.invitations import has_guests, open_game, time_is_up
from bot.game.rules.rounds import (
    begin_round,
    close_open_rolls,
    end_round,
    given_up_at,
    rest,
    should_rest,
    with_round,
)
from bot.game.state import Ending, Game, Phase

#: The timer's allowance for messages on their way.
IN_FLIGHT = 2_000
#: A roll or invitation that took longer than this to be posted gets the lost time back.
SLOW_POST = 3_000


def due(game: Game) -> int | None:
    """When the game next needs a `Tick`: to go on, or to close a roll that was left open."""
    left_open = (each.round for each in game.kept_rounds if each.round.left_open)
    return _earliest(_goes_on_at(game), *(_after_flight(round_.closes) for round_ in left_open))


def _earliest(*moments: int | None) -> int | None:
    return min((moment for moment in moments if moment is not None), default=None)


def _after_flight(moment: int | None) -> int | None:
    return None if moment is None else moment + IN_FLIGHT


def _goes_on_at(game: Game) -> int | None:
    if game.awaits_delivery:
        return None
    if game.phase is Phase.OPEN:
        round_ = game.round
        if round_.win:
            return round_.grace_ends + IN_FLIGHT
        return _earliest(given_up_at(game), _after_flight(round_.closes))
    return None if game.phase is Phase.OVER and game.queued is None else game.wakes


def tick(game: Game, action: Tick, now: int) -> Result:
    game, closed = close_open_rolls(game, now, expired_by=now - IN_FLIGHT)
    game, events = _go_on(game, action, now)
    return game, closed + events


def _go_on(game: Game, action: Tick, now: int) -> Result:
    when = _goes_on_at(game)
    if when is None or now < when:
        return game, []
    if game.phase is Phase.WAITING:
        return time_is_up(game, now)
    if game.phase is Phase.BETWEEN:
        if game.mode.private or game.mode.opening.paced:
            game = replace(game, phase=Phase.OVER, wakes=now)
            return game, [GameEnded(game, lapsed=True)]
        if action.deal is None:
            return game, []
        return begin_round(game, action.deal, now)
    events: list[Event] = []
    if game.phase is Phase.OPEN:
        if should_rest(game, now) and _ending(game, when) is Ending.TIME:
            return rest(game)
        has_time_left = game.round.win is not None and now < (game.round.closes or 0) + IN_FLIGHT
        game, events = end_round(game, _ending(game, when), now, now, leave_open=has_time_left)
    if game.queued:
        game, opened = open_game(game.queued, now, game)
        events += opened
    return game, events


def _ending(game: Game, when: int) -> Ending:
    if game.round.win:
        return Ending.SOLVED
    return Ending.GAVE_UP if when == given_up_at(game) else Ending.TIME


def posted(game: Game, action: Posted) -> Result:
    """Note which message shows the roll or invitation. The first to show it starts the clock.

    If play has moved on while the message was on its way, the message is already out of date.
    """
    if (action.game, action.number) == (game.id, 0):
        return _invitation_posted(game, action)
    if game.round_id != (action.game, action.number) or game.round.message == action.message:
        return game, []
    round_, old_message = game.round, game.round.message
    game = with_round(game, message=action.message)
    if old_message is not None:
        return game, [Moved(game, old_message), Updated(game)]
    if round_.win or round_.ending:
        return game, [Updated(game)]
    game = replace(game, shown_at=action.at)
    game = with_round(game, started=action.at, touched=max(round_.touched, action.at))
    if round_.closes is None or action.at - round_.started <= SLOW_POST:
        return game, [Updated(game)] if round_.finds else []
    game = with_round(game, closes=action.at + round_.deal.duration)
    return game, [Updated(game)]


def win_posted(game: Game, action: WinPosted) -> Result:
    if game.round_id != (action.game, action.number) or game.round.win_message:
        return game, []
    game = with_round(game, win_message=action.message)
    is_as_announced = game.round.ending is None and len(game.round.finds) == 1
    return game, [] if is_as_announced else [WinUpdated(game)]


def _invitation_posted(game: Game, action: Posted) -> Result:
    old_message, untouched = game.invitation, game.phase is Phase.WAITING and not has_guests(game)
    game = replace(game, invitation=action.message)
    if old_message is not None and old_message != action.message:
        return game, [Moved(game, old_message), InvitationUpdated(game)]
    if not untouched:
        return game, [InvitationUpdated(game)]
    ends = action.at + (game.mode.opening.invitation_lasts or 0)
    if old_message is not None or ends - game.wakes <= SLOW_POST:
        return game, []
    game = replace(game, wakes=ends, shown_at=action.at)
    return game, [InvitationUpdated(game)]
