"""Starting a game in a place that may already have one."""

from dataclasses import replace
from typing import assert_never

from bot.game.actions import Start
from bot.game.events import Queued, Result, ShownAgain
from bot.game.modes import OfTheDay
from bot.game.refusals import Refusal, Why
from bot.game.rules.invitations import open_game, why_between, why_waiting
from bot.game.rules.moves import has_a_chance
from bot.game.rules.rounds import begin_round, end_round, in_company, is_deserted, with_round
from bot.game.state import Ending, Game, Phase

#: A roll that nobody has touched for this long is abandoned.
ABANDONED = 120_000
#: The least time between two messages that show the channel the same roll or invitation.
SHOWN_AGAIN_AFTER = 30_000


def start(current: Game | None, action: Start, now: int) -> Result:
    """A place has one game at a time, so what becomes of a new one depends on the current one.

    With none, or a finished one, the new game opens. A game that is waiting for its players is
    shown again. Between two rounds the new one is refused, except that this is how the player of a
    private game asks for its next roll. During a round it depends on whether that round has been
    won: see `_after_a_win` and `_before_a_win`.
    """
    new, at = action.game, action.at
    if current is None:
        return open_game(new, at, None)
    if isinstance(current.mode.puzzles, OfTheDay):
        return _start_daily(current, new, at, now)
    if new.id == current.id or (current.queued and new.id == current.queued.id):
        return current, []  # Discord delivered the same request twice.
    match current.phase:
        case Phase.WAITING:
            return _while_inviting(current, new, at)
        case Phase.BETWEEN if current.mode.private:
            assert new.upcoming is not None
            return begin_round(current, new.upcoming, at)
        case Phase.BETWEEN:
            raise why_between(current)
        case Phase.OVER:
            return open_game(_next_game(current, new), at, current)
        case Phase.OPEN:
            start_in_round = _after_a_win if current.round.win else _before_a_win
            return start_in_round(current, action, now)
    assert_never(current.phase)


def _while_inviting(current: Game, new: Game, at: int) -> Result:
    """Anybody can be pointed to a lobby. A challenge is repeated only if it is the same one."""
    if not current.waits_aside and not new.accepted:
        return _show_again(current, at)
    same = (new.request, new.sides) == (current.request, current.sides)
    if same and _may_show_again(current, at):
        return _show_again(current, at)
    raise why_waiting(current)


def _start_daily(current: Game, new: Game, at: int, now: int) -> Result:
    """The player gets the game that they already have, unless a later puzzle has come out.

    Even then, one that they can still finish comes first: it may be holding their streak.
    """
    can_finish = has_a_chance(current, new.starter, at) and at <= (current.round.closes or 0)
    if new.daily <= current.daily or can_finish:
        return current, [ShownAgain(current, public=False)]
    if current.phase is Phase.OVER:
        return open_game(new, at, current)
    return _give_way(current, new, Ending.REPLACED, at, now)


def _after_a_win(current: Game, action: Start, now: int) -> Result:
    """The round is in its grace period, and in company the next roll waits for that to end."""
    new, at = action.game, action.at
    alone = not new.accepted and not in_company(current, new.starter, at, action.others_wrote)
    # A find in the grace period can still tie the standings, and so bring a deciding round.
    if current.mode.length.may_go_on(current) and not is_deserted(current):
        if alone and new.request.any_roll_will_do:
            return _move_along(current, Ending.SOLVED, at, now)
        raise Refusal(Why.NEXT_ROUND_SOON)
    following = _next_game(current, new)
    if not alone and at <= current.round.grace_ends:
        return _queue(current, following)
    return _give_way(current, following, Ending.SOLVED, at, now)


def _before_a_win(current: Game, action: Start, now: int) -> Result:
    """The round stays, unless it is abandoned and its mode lets an abandoned one be replaced."""
    new, at, mode = action.game, action.at, current.mode
    if mode.length.replaceable and at - current.round.touched >= ABANDONED:
        if mode.length.may_go_on(current) and new.request.any_roll_will_do:
            return _move_along(current, Ending.REPLACED, at, now)
        return _give_way(current, _next_game(current, new), Ending.REPLACED, at, now)
    if mode.private and not mode.ends_on_a_podium and new.request != current.request:
        return _give_way(current, new, Ending.REPLACED, at, now)
    if new.accepted and mode.is_just_a_roll:
        return _queue(current, _next_game(current, new))
    # Showing the open roll is an answer only to somebody who wanted a roll, or this very game.
    if new.mode.is_just_a_roll or mode.private or _asks_for(new, current):
        return _show_again(current, at)
    raise Refusal(Why.OTHER_GAME_RUNNING)


def _asks_for(new: Game, running: Game) -> bool:
    """Whether whoever asked for `new` can join a game just like it, whatever its dice are."""
    any_dice = replace(running.request, dice=None, target=None)
    return running.mode.open_to_all and new.request in (running.request, any_dice)


def _may_show_again(game: Game, at: int) -> bool:
    return game.shown_at is None or at - game.shown_at >= SHOWN_AGAIN_AFTER


def _show_again(game: Game, at: int) -> Result:
    if not game.mode.private and not _may_show_again(game, at):
        return game, [ShownAgain(game, public=False)]
    game = replace(game, shown_at=at)
    if game.mode.scoring.clock_restarts:
        game = with_round(game, started=at, touched=at)
    return game, [ShownAgain(game, public=True)]


def _queue(current: Game, following: Game) -> Result:
    current = replace(current, queued=following)
    return current, [Queued(current)]


def _next_game(current: Game, new: Game) -> Game:
    """Which game comes next: the new one, or one that is already queued.

    Both askers must get what they were promised, so one of the two games has to do for both.
    """
    queued = current.queued
    if queued is None:
        return new
    if _asks_for(new, queued) or (new.request.any_roll_will_do and queued.mode.open_to_all):
        return queued
    if queued.request.any_roll_will_do:
        return new
    raise Refusal(Why.OTHER_GAME_QUEUED)


def _move_along(game: Game, ending: Ending, at: int, now: int) -> Result:
    """End the round, and have the timer bring the same game's next roll without the usual pause."""
    game, events = end_round(game, ending, at, now, leave_open=ending is Ending.SOLVED)
    return replace(game, wakes=now), events


def _give_way(current: Game, new: Game, ending: Ending, at: int, now: int) -> Result:
    ended, events = end_round(
        current, ending, at, now, last=True, leave_open=ending is Ending.SOLVED
    )
    game, opened = open_game(new, at, ended)
    return game, events + opened
