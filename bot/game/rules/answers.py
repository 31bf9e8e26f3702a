"""What an answer earns.

An answer is judged by its timestamp, not by when it arrives, so one that was held up counts even
after the round has ended. Judging one twice changes nothing, so a channel can be read back safely.
"""

from dataclasses import dataclass
from typing import TypeAlias

from bot.game.actions import Answer
from bot.game.events import (
    Miscalled,
    Missed,
    NoPoints,
    Redelivered,
    Repeated,
    Result,
    Scored,
    Unscored,
)
from bot.game.mistakes import MOST_MISTAKES, mistake_in
from bot.game.refusals import Refusal, Why
from bot.game.rules.moves import cannot_score_again, require_open
from bot.game.rules.rounds import (
    close,
    end_round,
    in_company,
    rest,
    should_rest,
    stays_open,
    with_name,
    with_round,
)
from bot.game.rules.timing import IN_FLIGHT
from bot.game.standings import add_find, may_play
from bot.game.state import NOBODY, Deal, Ending, Find, Game, Round
from solver import Kind, Verdict, judge
from solver.expression import show
from solver.reading.vocabulary import calls_impossible

#: Stored as the key and the expression of a true call that a roll has no solution.
IMPOSSIBLE = "impossible"
#: The channel is read back to this long after a round closes, for answers that just missed it.
#: It is also how long a right answer to a private puzzle is told that it came too late.
JUST_MISSED = 15_000


@dataclass(frozen=True, slots=True)
class ImpossibleCall:
    """A player's claim that the roll has no solution."""

    true: bool


Attempt: TypeAlias = Verdict | ImpossibleCall


def _rounds_to_hear(game: Game) -> tuple[Game, ...]:
    return *game.kept_rounds[:1], *game.open_rolls


def heard_since(game: Game) -> int:
    """The first moment from which a message may not have been judged yet, for any open roll.

    An answer to the round before can still have been on its way when the oldest of them began.
    """
    oldest = _rounds_to_hear(game)[-1]
    return oldest.round.started - (0 if oldest is game.kept_rounds[-1] else IN_FLIGHT)


def heard_until(game: Game) -> int | None:
    """The last moment at which a message can matter to any open roll, if there is one."""
    if game.awaits_delivery or game.mode.length.rests_after:
        return None
    rounds = [each.round for each in _rounds_to_hear(game)]
    # A win at the last moment would be followed by a whole grace period.
    ends = [each.closes + each.deal.grace for each in rounds if each.closes is not None]
    return max(ends) + JUST_MISSED if len(ends) == len(rounds) else None


def has_scored_in(round_: Round, answer: Answer) -> bool:
    """Whether this very answer has. A deleted player's find keeps only its moment."""
    return any(
        find.at == answer.at and (find.source == answer.source or find.player == NOBODY)
        for find in round_.finds
    )


def answer(game: Game, action: Answer, now: int) -> Result:
    if game.latest is None:
        if action.direct:
            require_open(game)
        return game, []
    round_ = game.round
    if action.at < round_.started and not action.direct:
        return game, []
    if any((find.source, find.at) == (action.source, action.at) for find in round_.finds):
        return game, [Redelivered(game)]
    if has_scored_in(round_, action):
        return game, []  # Its player has been deleted since, and must not score again.

    attempt = _read(action, round_.deal)
    if isinstance(attempt, Verdict) and attempt.kind in (Kind.NOT_AN_ANSWER, Kind.TOO_LONG):
        if action.direct and not round_.is_open:
            raise Refusal(Why.ROUND_OVER)
        return game, [Missed(game, attempt)] if action.direct else []

    # If the bot was down at the deadline, the timer has not yet left this roll open.
    game, rested = rest(game) if should_rest(game, action.at) else (game, [])
    game, judged = _attempt(game, action, attempt, now)
    return game, rested + judged


def _read(action: Answer, deal: Deal) -> Attempt:
    if deal.blind and calls_impossible(action.text):
        return ImpossibleCall(true=deal.solutions == 0)
    return judge(action.text, deal.puzzle, deal.rules, direct=action.direct)


def _attempt(game: Game, action: Answer, attempt: Attempt, now: int) -> Result:
    round_ = game.round
    is_call = isinstance(attempt, ImpossibleCall)
    right = attempt.true if isinstance(attempt, ImpossibleCall) else attempt.correct
    late_by = 0 if round_.closes is None or game.awaits_delivery else action.at - round_.closes
    late = late_by > 0
    worth_a_reply = right and (not game.mode.private or late_by <= JUST_MISSED)
    if late and not worth_a_reply:
        if action.direct:
            raise Refusal(Why.ROUND_OVER)
        return game, []
    # Until this roll is on show, chat is still about the one before. Only arithmetic that solves
    # this roll can be meant for it.
    too_soon = round_.number > 1 and round_.message is None and not action.direct
    if too_soon and (is_call or not right):
        return game, []

    if game.mode.scoring.sealed and right and not late and not action.direct:
        game = _expose(game, attempt, action.at)
    # Right or wrong, such an answer gets the same reply. Otherwise it would confirm a solution,
    # or that there is none, to the players who can still score with it.
    if (why := _why_no_points(game, action)) is not None:
        return game, [Unscored(game, why)]

    # An answer that is too late to score must not count toward a rating either.
    if not late:
        game = _note_attempt(game, action)
    is_new = game.round.attempts > round_.attempts
    if right:
        return _right(game, action, attempt, now, late=late)
    if isinstance(attempt, Verdict):
        game = _note_mistake(game, action, attempt) if is_new else game
        return game, [Missed(game, attempt)]
    game = with_round(game, out=round_.out | {action.player.id: action.at})
    return game, [Miscalled(game)]


def _expose(game: Game, right: Attempt, at: int) -> Game:
    """Note that from now on anybody can copy this solution from the channel."""
    exposed = game.round.exposed
    newly = {key: at for key in _keys_of(right) if key not in exposed or at < exposed[key]}
    return with_round(game, exposed=exposed | newly) if newly else game


def _why_no_points(game: Game, action: Answer) -> NoPoints | None:
    player = action.player.id
    if not may_play(game, player):
        return NoPoints.SPECTATOR
    if player in game.round.out and game.round.out[player] <= action.at:
        return NoPoints.SITTING_OUT
    if not game.mode.opening.has_room_for(game, player):
        return NoPoints.PARTY_FULL
    return None


def _note_attempt(game: Game, action: Answer) -> Game:
    """Record that the player is taking part, and when they last answered."""
    round_, player = game.round, action.player.id
    game = game.mode.opening.admit(game, action.player)
    latest = round_.answered.get(player, -1)
    # A message no newer than the player's latest has been counted already, or was held up.
    if action.at <= latest and not action.direct:
        return game
    return with_round(
        with_name(game, action.player),
        answered=round_.answered | {player: max(latest, action.at)},
        touched=max(round_.touched, action.at),
        attempts=round_.attempts + 1,
    )


def _note_mistake(game: Game, action: Answer, verdict: Verdict) -> Game:
    player, round_ = action.player.id, game.round
    if not game.mode.has_report or round_.has_scored(player):
        return game
    made = (*round_.mistakes.get(player, ()), mistake_in(verdict))[:MOST_MISTAKES]
    return with_round(game, mistakes=round_.mistakes | {player: made})


def _right(game: Game, action: Answer, attempt: Attempt, now: int, *, late: bool) -> Result:
    """A right answer scores unless its solution is public, its player has scored, or it is late."""
    player, round_, scoring = action.player.id, game.round, game.mode.scoring
    same_solution = [find for find in round_.finds if find.key in _keys_of(attempt)]
    public = [find for find in same_solution if not find.sealed]
    worth = scoring.worth(round_, action, found_before=bool(public))

    # The reply to a repeat quotes the original, so in chat that must not be a sealed one.
    quotable = same_solution if action.direct else public
    if own := next((find for find in quotable if find.player == player), None):
        return game, [Repeated(game, own, own=True)]
    if cannot_score_again(game, player):
        return game, [Unscored(game, NoPoints.ALREADY_SCORED)]
    if late:
        return game, [Unscored(game, NoPoints.LATE)]
    if worth.taken:
        if player not in round_.repeated:
            game = with_round(game, repeated=(*round_.repeated, player))
        return game, [Repeated(game, public[0], own=False)]

    key, expression = _solution_of(attempt)
    sealed = action.direct and scoring.seals_private_finds and not game.is_solitary
    find = Find(
        player, key, expression, action.at, worth.points, worth.won, action.source, sealed=sealed
    )
    alone = worth.won and not in_company(game, player, action.at, action.others_wrote)
    game, ended = _score(game, find, now)
    return game, [Scored(game, find, in_chat=not action.direct, alone=alone), *ended]


def _keys_of(right: Attempt) -> tuple[str, ...]:
    """Every solution that a right answer can be read as. Steps may have several readings."""
    return (IMPOSSIBLE,) if isinstance(right, ImpossibleCall) else right.keys


def _solution_of(right: Attempt) -> tuple[str, str]:
    """The key of a right answer's solution, and the answer as it is printed."""
    if isinstance(right, ImpossibleCall):
        return IMPOSSIBLE, IMPOSSIBLE
    assert right.key is not None and right.expression is not None
    return right.key, show(right.expression)


def _score(game: Game, find: Find, now: int) -> Result:
    """Add the find. The events are those of the round's end, if it brings that about."""
    round_ = game.round
    game = with_round(game, finds=(*round_.finds, find), closes=_closes_after(game, find))
    game = add_find(game, find, game.round)
    if not round_.is_open or not game.mode.scoring.is_finished(game, find.at):
        return game, []
    # End the round at its newest find. This one may have arrived late, and ending at its older
    # time would make other delayed answers count as too late.
    newest = max(other.at for other in game.round.finds)
    return close(game, newest) if round_.left_open else end_round(game, Ending.SOLVED, newest, now)


def _closes_after(game: Game, find: Find) -> int | None:
    """The first win starts the grace period, which may run past the deadline.

    A race closes when that ends. A roll that stays open keeps its deadline, or if it was resting
    and had none, gets a round's length from the win.
    """
    round_ = game.round
    if not find.won or round_.win is not None:
        return round_.closes
    grace_ends = find.at + round_.deal.grace
    if round_.ending and round_.closes is not None:
        # A round that has ended has shown a solution, so a win that was held up must not extend it.
        return round_.closes if stays_open(game) else min(round_.closes, grace_ends)
    if not stays_open(game):
        return grace_ends
    return max(grace_ends, round_.closes or find.at + round_.deal.duration)
