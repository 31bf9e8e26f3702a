"""What an answer earns."""

import re
from dataclasses import replace

from bot.game.actions import Answer
from bot.game.events import (
    Event,
    Miscalled,
    Missed,
    NoPoints,
    Redelivered,
    Refusal,
    Repeated,
    Result,
    Scored,
    Unscored,
    Why,
)
from bot.game.modes import mode_of
from bot.game.play.rounds import end_round, rest, should_rest, with_round
from bot.game.state import NOBODY, Ending, Find, Game, Phase, Round
from solver import Kind, Level, Verdict, judge
from solver.expression import show

POINTS = {Level.EASY: 2, Level.MEDIUM: 3, Level.HARD: 4, Level.EXPERT: 5}
#: The key and the text of a true call that a roll has no solution.
IMPOSSIBLE = "impossible"
#: For this long after a round closes, a right answer in chat is told that it came too late.
JUST_MISSED = 15_000

_CALL = re.compile(
    r"\s*(<@[!&]?\d+>)?[\s*_`|]*(impossible|不可能|無理|むり|ムリ|できない)[\s*_`|!.！。]*",
    re.IGNORECASE,
)


def prize(round_: Round, at: int) -> int:
    """The points for the first right answer, given at `at`."""
    return max(POINTS[round_.deal.level] - sum(shown <= at for shown in round_.hints), 1)


def answer(game: Game, action: Answer, now: int) -> Result:
    """Judge by the answer's timestamp, so one that was held up counts even after the end."""
    round_ = game.round
    if action.at < round_.started and not action.direct:
        return game, []
    if any((find.source, find.at) == (action.source, action.at) for find in round_.finds):
        return game, [Redelivered(game)]
    # Reading the channel back must not restore what a player has had deleted.
    if any((find.player, find.at) == (NOBODY, action.at) for find in round_.finds):
        return game, []

    verdict = None
    if not (round_.deal.blind and _CALL.fullmatch(action.text)):
        verdict = judge(action.text, round_.deal.puzzle, round_.deal.rules)
        if verdict.kind in (Kind.NOT_AN_ANSWER, Kind.TOO_LONG):
            if action.direct and game.phase is not Phase.OPEN:
                raise Refusal(Why.ROUND_OVER)
            return game, [Missed(game, verdict)] if action.direct else []

    game, events = rest(game) if should_rest(game, action.at) else (game, [])
    game, judged = _attempt(game, action, verdict, now)
    return game, events + judged


def _attempt(game: Game, action: Answer, verdict: Verdict | None, now: int) -> Result:
    """`verdict` is None for a call of "impossible"."""
    round_, player = game.round, action.player.id
    right = verdict.kind is Kind.CORRECT if verdict else round_.deal.solutions == 0
    overdue = 0 if round_.closes is None else action.at - round_.closes
    if overdue > JUST_MISSED or (overdue > 0 and not right):
        if action.direct:
            raise Refusal(Why.ROUND_OVER)
        return game, []
    # Until a later roll is on show, a wrong answer or any call is about the roll before it.
    unseen = round_.number > 1 and round_.message is None and not action.direct
    if unseen and not (right and verdict):
        return game, []

    barred = _barred(game, action)
    if barred is not None:
        # A call of "impossible" gets one reply, true or false, or it would tell the others.
        told = right or not verdict or action.direct
        return game, [Unscored(game, barred)] if told else []

    game = _note_attempt(game, action)
    if right:
        return _right(game, action, verdict, now, late=overdue > 0)
    if verdict:
        return game, [Missed(game, verdict)]
    game = with_round(game, out=round_.out | {player: action.at})
    return game, [Miscalled(game)]


def _note_attempt(game: Game, action: Answer) -> Game:
    round_, player = game.round, action.player.id
    latest = round_.answered.get(player, -1)
    # Chat is read back after an outage, and must not count again or turn the clock back.
    if action.at <= latest and not action.direct:
        return game
    return with_round(
        replace(game, names=game.names | {player: action.player.name}),
        answered=round_.answered | {player: max(latest, action.at)},
        touched=max(round_.touched, action.at),
        attempts=round_.attempts + 1,
    )


def _barred(game: Game, action: Answer) -> NoPoints | None:
    player = action.player.id
    if game.seats and player not in game.seats:
        return NoPoints.SPECTATOR
    if player in game.round.out and game.round.out[player] <= action.at:
        return NoPoints.SITTING_OUT
    return None


def _right(game: Game, action: Answer, verdict: Verdict | None, now: int, *, late: bool) -> Result:
    round_, player = game.round, action.player.id
    key = expression = IMPOSSIBLE
    if verdict:
        assert verdict.key is not None and verdict.expression is not None
        key, expression = verdict.key, show(verdict.expression)

    race = mode_of(game).race
    won = race and (round_.win is None or action.at < round_.win.at)
    same = [find for find in round_.finds if find.key == key]
    own = next((find for find in same if find.player == player), None)
    # Only a win can be shared. Any other solution belongs to whoever's arrived first.
    if own or (same and not won):
        return game, [Repeated(game, own or same[0], own=own is not None)]
    if race and round_.has_scored(player):
        return game, [Unscored(game, NoPoints.ALREADY_SCORED)]
    if late:
        return game, [Unscored(game, NoPoints.LATE)]

    points = prize(round_, action.at) if won else 1
    return _score(game, Find(player, key, expression, action.at, points, won, action.source), now)


def _score(game: Game, find: Find, now: int) -> Result:
    round_, deal = game.round, game.round.deal
    closes = round_.closes
    if find.won and round_.win is None:
        grace_ends = find.at + deal.grace
        closes = grace_ends if closes is None or not round_.ending else min(closes, grace_ends)
    game = with_round(game, finds=(*round_.finds, find), closes=closes)
    if mode_of(game).standings:
        total = game.standings.get(find.player, 0) + find.points
        game = replace(game, standings=game.standings | {find.player: total})

    ended: list[Event] = []
    finished = game.round.found >= deal.solutions or (find.won and deal.grace == 0)
    if finished and game.phase is Phase.OPEN:
        # Not this find's own stamp: if it was held up, that would shut out others that were too.
        latest = max(other.at for other in game.round.finds)
        game, ended = end_round(game, Ending.SOLVED, latest, now)
    return game, [Scored(game, find), *ended]
