"""A game's clock: when it starts, when the game next needs attention, and what happens then."""

from dataclasses import replace

from bot.game.actions import Posted, Tick
from bot.game.events import Event, InvitationUpdated, Moved, Result, Updated
from bot.game.play.company import given_up_at
from bot.game.play.invitations import has_guests, open_game, time_is_up
from bot.game.play.rounds import begin_round, end_round, rest, should_rest, with_round
from bot.game.state import Ending, Game, Phase

#: The timer's allowance for messages on their way.
IN_FLIGHT = 2_000
#: A roll that took longer than this to be posted gets the lost time back.
SLOW_POST = 3_000


def due(game: Game) -> int | None:
    """When the game next needs a `Tick`."""
    if game.phase is Phase.OPEN:
        closes = game.round.closes
        moments = (given_up_at(game), None if closes is None else closes + IN_FLIGHT)
        return min((moment for moment in moments if moment is not None), default=None)
    return None if game.phase is Phase.OVER and game.queued is None else game.wakes


def tick(game: Game, action: Tick, now: int) -> Result:
    when = due(game)
    if when is None or now < when:
        return game, []
    if game.phase is Phase.WAITING:
        return time_is_up(game, now)
    if game.phase is Phase.BETWEEN:
        if action.deal is None:
            return game, []
        return begin_round(game, action.deal, now)
    events: list[Event] = []
    if game.phase is Phase.OPEN:
        if should_rest(game, now) and _ending(game, when) is Ending.TIME:
            return rest(game)
        game, events = end_round(game, _ending(game, when), now, now)
    if game.queued:
        game, opened = open_game(game.queued, now, game)
        events += opened
    return game, events


def _ending(game: Game, when: int) -> Ending:
    if game.round.win:
        return Ending.SOLVED
    return Ending.GAVE_UP if when == given_up_at(game) else Ending.TIME


def posted(game: Game, action: Posted) -> Result:
    """Note which message shows the roll. The first to show it starts the round's clock.

    If play has moved on while the message was on its way, the message is already out of date.
    """
    if (action.game, action.number) == (game.id, 0):
        game = replace(game, invitation=action.message)
        moved_on = game.phase is not Phase.WAITING or has_guests(game)
        return game, [InvitationUpdated(game)] if moved_on else []
    if game.aim != (action.game, action.number) or game.round.message == action.message:
        return game, []
    old_message = game.round.message
    game = with_round(game, message=action.message)
    if old_message is not None:
        return game, [Moved(game, old_message), Updated(game)]
    if game.round.finds or game.round.ending:
        return game, [Updated(game)]
    return _start_clock(game, action.at)


def _start_clock(game: Game, shown_at: int) -> Result:
    round_ = game.round
    game = with_round(game, started=shown_at, touched=max(round_.touched, shown_at))
    if round_.closes is not None and shown_at - round_.started > SLOW_POST:
        game = with_round(game, closes=shown_at + round_.deal.duration)
        return game, [Updated(game)]
    return game, []
