"""A game's clock: when it starts, when the game next needs attention, and what happens then."""

from bot.game.actions import Posted, Tick
from bot.game.events import Event, Result, Updated
from bot.game.play.rounds import begin_round, end_round, rest, should_rest, with_round
from bot.game.play.starting import call_off, open_game
from bot.game.state import Ending, Game, Phase

#: The timer's allowance for messages on their way.
IN_FLIGHT = 2_000
#: A roll that took longer than this to be posted gets the lost time back.
SLOW_POST = 3_000


def due(game: Game) -> int | None:
    """When the game next needs a `Tick`."""
    if game.phase is Phase.OPEN:
        return None if game.round.closes is None else game.round.closes + IN_FLIGHT
    return None if game.phase is Phase.OVER and game.queued is None else game.wakes


def tick(game: Game, action: Tick, now: int) -> Result:
    when = due(game)
    if when is None or now < when:
        return game, []
    if game.phase is Phase.WAITING:
        return call_off(game, None, now)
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
        game, opened = open_game(game.queued, now, game.latest)
        events += opened
    return game, events


def posted(game: Game, action: Posted) -> Result:
    """Note which message shows the roll. The first to show it starts the round's clock."""
    if game.latest is None or game.aim != (action.game, action.number):
        return game, []
    before = game.round
    game = with_round(game, message=action.message)
    if before.message is not None:
        return game, []
    if before.finds or before.ending:
        # Play has moved on while the message was on its way, so it is already out of date.
        return game, [Updated(game)]
    game = with_round(game, started=action.at, touched=max(before.touched, action.at))
    if before.closes is not None and action.at - before.started > SLOW_POST:
        game = with_round(game, closes=action.at + before.deal.duration)
        return game, [Updated(game)]
    return game, []
