"""How a round begins and ends."""

from dataclasses import replace
from typing import Any, assert_never

from bot.game.events import Event, GameEnded, Result, Rolled, RoundEnded, Updated
from bot.game.modes import Contest, Length
from bot.game.play import party
from bot.game.play.sides import leaders, players_of, ranked
from bot.game.state import NOBODY, Deal, Ending, Game, Phase, Round

#: Endless play can outlast any number of players. Past this many, the last drop off the standings.
MAX_SIDES = 200


def with_round(game: Game, **changes: Any) -> Game:
    return replace(game, latest=replace(game.round, **changes))


def as_before(game: Game) -> Game | None:
    """The place's game as the next round keeps it, in `Game.before`: one round deep, no more."""
    return game.before if game.latest is None else replace(game, before=None, queued=None)


def begin_round(game: Game, deal: Deal, at: int) -> Result:
    before = as_before(game)
    first = game.latest is None
    # Whoever set off endless play may be long gone, and must not be waited for.
    starter_is_here = first or game.mode.length is not Length.UNTIL_STOPPED
    round_ = Round(
        number=1 if first else game.round.number + 1,
        deal=deal,
        started=at,
        closes=at + deal.duration,
        touched=at,
        roller=game.starter if starter_is_here and game.starter != NOBODY else None,
        earlier=before.round.answered if before else {},
    )
    if len(game.sides) > MAX_SIDES:
        game = replace(game, sides=tuple(side for _, side in ranked(game)[:MAX_SIDES]))
    # Other names were needed only by the round before, and are not kept longer than that.
    still_named = {game.starter, *players_of(game)}
    game = replace(
        game,
        phase=Phase.OPEN,
        upcoming=None,
        latest=round_,
        before=before,
        idle=0 if first else idle_rounds(game),
        names={player: name for player, name in game.names.items() if player in still_named},
    )
    return game, [Rolled(game)]


def end_round(
    game: Game, ending: Ending, at: int, now: int, *, last: bool = False, keep_grace: bool = False
) -> Result:
    """Answers stamped before `at` still count, or with `keep_grace`, until they would have.

    `last` ends the game too, whatever its mode.
    """
    closes = game.round.closes
    if not keep_grace:
        closes = at - 1 if closes is None else min(at - 1, closes)
    game = with_round(game, ending=ending, closes=closes)
    if game.mode.contest is Contest.SEALED:
        game = party.settle(game)
    if not last and goes_on(game):
        game = replace(game, phase=Phase.BETWEEN, wakes=now + game.mode.pause)
        return game, [RoundEnded(game)]
    game = replace(game, phase=Phase.OVER, wakes=now)
    events: list[Event] = [RoundEnded(game)]
    if game.mode.length is not Length.ONE_ROUND:
        events.append(GameEnded(game))
    return game, events


def end_sealed_round(game: Game, at: int, now: int) -> Result:
    """End a sealed round early, because everybody in it is done."""
    return end_round(game, Ending.SOLVED if game.round.finds else Ending.GAVE_UP, at, now)


def goes_on(game: Game) -> bool:
    """Whether another round follows the latest, as things stand."""
    if is_deserted(game):
        return False
    match game.mode.length:
        case Length.ONE_ROUND:
            return False
        case Length.SET_ROUNDS:
            deciders = game.mode.deciders if len(leaders(game)) > 1 else 0
            return game.round.number < game.request.rounds + deciders
        case Length.UNTIL_STOPPED:
            return True
    assert_never(game.mode.length)


def idle_rounds(game: Game) -> int:
    """How many rounds in a row, the latest included, nobody has played.

    In a party a round counts as played while it has anybody to wait for, and elsewhere once it has
    had an attempt.
    """
    sealed = game.mode.contest is Contest.SEALED
    played = party.present(game) if sealed else game.round.answered
    return 0 if played else game.idle + 1


def is_deserted(game: Game) -> bool:
    limit = game.mode.deserted_after
    return limit is not None and idle_rounds(game) >= limit


def should_rest(game: Game, at: int) -> bool:
    """Whether the round has run out of time in a channel that has gone quiet."""
    limit = game.mode.rests_after
    if limit is None or game.phase is not Phase.OPEN or game.round.closes is None:
        return False
    return at > game.round.closes and idle_rounds(game) >= limit


def rest(game: Game) -> Result:
    """Leave the roll open, with no deadline, for whoever comes by."""
    game = with_round(game, closes=None, roller=None)
    return game, [Updated(game)]
