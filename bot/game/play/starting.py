"""Starting a game in a place that may already have one, and replying to a challenge."""

from dataclasses import replace
from typing import assert_never

from bot.game.actions import Respond, Start
from bot.game.events import CalledOff, Challenged, Queued, Result, ShownAgain
from bot.game.modes import Length, Opening, Replacement
from bot.game.play.rounds import begin_round, end_round, goes_on, won_alone
from bot.game.play.sides import may_play
from bot.game.refusals import Refusal, Why
from bot.game.state import Ending, Game, Phase, Round

#: A roll that nobody has touched for this long is abandoned.
ABANDONED = 120_000
CHALLENGE_LASTS = 120_000


def start(current: Game | None, action: Start, now: int) -> Result:
    """A place has one game at a time, so what becomes of a new one depends on the current one.

    With none, or a finished one, the new game opens. While the current game is waiting for
    something (a reply to its challenge, or its next roll) the new one is refused. During a round
    it depends on whether that round has been won: see `_after_a_win` and `_before_a_win`.
    """
    new, at = action.game, action.at
    if current is None:
        return open_game(new, at, None)
    if current.mode.replacement is Replacement.BY_LATER_DAILY:
        return _start_daily(current, new, at, now)
    if new.id == current.id or (current.queued and new.id == current.queued.id):
        return current, []  # Discord delivered the same request twice.
    match current.phase:
        case Phase.WAITING:
            raise Refusal(Why.CHALLENGE_PENDING, until=current.wakes)
        case Phase.BETWEEN:
            raise Refusal(Why.NEXT_ROUND_SOON)
        case Phase.OVER:
            return open_game(_next_game(current, new), at, current.latest)
        case Phase.OPEN:
            start_in_round = _after_a_win if current.round.win else _before_a_win
            return start_in_round(current, new, at, now)
    assert_never(current.phase)


def _start_daily(current: Game, new: Game, at: int, now: int) -> Result:
    """The player gets the game that they already have, unless a later puzzle has come out."""
    if new.daily <= current.daily:
        return current, [ShownAgain(current)]
    if current.phase is Phase.OVER:
        return open_game(new, at, current.latest)
    return _give_way(current, new, Ending.REPLACED, at, now)


def _after_a_win(current: Game, new: Game, at: int, now: int) -> Result:
    """The round is in its grace period, which is cut short only if nobody else could use it."""
    alone = won_alone(current, at)
    # A find in the grace period can still tie the standings, and so bring a deciding round.
    if goes_on(current) or current.mode.deciders:
        if alone and new.request.any_roll_will_do:
            return _move_along(current, Ending.SOLVED, at, now)
        raise Refusal(Why.NEXT_ROUND_SOON)
    following = _next_game(current, new)
    closes = current.round.closes
    if not alone and closes is not None and at <= closes:
        current = replace(current, queued=following)
        return current, [Queued(current)]
    return _give_way(current, following, Ending.SOLVED, at, now)


def _before_a_win(current: Game, new: Game, at: int, now: int) -> Result:
    """The round stays, unless it is abandoned and its mode lets an abandoned one be replaced."""
    mode = current.mode
    if mode.replacement is Replacement.WHEN_ABANDONED and at - current.round.touched >= ABANDONED:
        if mode.length is not Length.ONE_ROUND and new.request.any_roll_will_do:
            return _move_along(current, Ending.REPLACED, at, now)
        return _give_way(current, new, Ending.REPLACED, at, now)
    # Showing the open roll is an answer only to somebody who wanted a roll, or this kind of game.
    if new.mode.any_roll_will_do or (new.mode is mode and mode.open_to_all):
        return current, [ShownAgain(current)]
    raise Refusal(Why.OTHER_GAME_RUNNING)


def _next_game(current: Game, new: Game) -> Game:
    """Which game comes next: the new one, or one that is already queued.

    Both askers must get what they were promised, so one of the two games has to do for both.
    """
    queued = current.queued
    if queued is None:
        return new
    if new.request.any_roll_will_do or (new.request, new.sides) == (queued.request, queued.sides):
        return queued
    if queued.request.any_roll_will_do:
        return new
    raise Refusal(Why.OTHER_GAME_QUEUED)


def _move_along(game: Game, ending: Ending, at: int, now: int) -> Result:
    """End the round, and have the timer bring the same game's next roll without the usual pause."""
    game, events = end_round(game, ending, at, now)
    return replace(game, wakes=now), events


def _give_way(current: Game, new: Game, ending: Ending, at: int, now: int) -> Result:
    ended, events = end_round(current, ending, at, now, last=True)
    game, opened = open_game(new, at, ended.round)
    return game, events + opened


def open_game(game: Game, at: int, before: Round | None) -> Result:
    """`before` is the place's previous round, whose players may still be there."""
    assert game.upcoming is not None
    match game.mode.opening:
        case Opening.AT_ONCE:
            return begin_round(game, game.upcoming, at, before)
        case Opening.CHALLENGE:
            game = replace(game, phase=Phase.WAITING, wakes=at + CHALLENGE_LASTS)
            return game, [Challenged(game)]
    assert_never(game.mode.opening)


def respond(game: Game, action: Respond, now: int) -> Result:
    """Anybody in a challenge can call it off, and anybody but its starter can accept it."""
    if game.phase is not Phase.WAITING or game.upcoming is None:
        raise Refusal(Why.CHALLENGE_OVER)
    player = action.player.id
    if not may_play(game, player) or (action.accept and player == game.starter):
        raise Refusal(Why.NOT_CHALLENGED)
    if action.accept:
        return begin_round(game, game.upcoming, action.at, None)
    return call_off(game, action.player.name, now)


def call_off(game: Game, by: str | None, now: int) -> Result:
    game = replace(game, phase=Phase.OVER, wakes=now, upcoming=None)
    return game, [CalledOff(game, by)]
