"""How a round begins and ends, and who is taking part in it."""

from dataclasses import replace
from typing import Any, assert_never

from bot.game.events import Event, GameEnded, Result, Rolled, RoundEnded, Updated
from bot.game.modes import Length
from bot.game.play.sides import leaders, players_of
from bot.game.state import NOBODY, Deal, Ending, Game, Phase, Round

#: From the end of one round to the next roll.
PAUSE = 3_000
#: How long an answer in the round before keeps a player taking part.
RECENT = 600_000


def with_round(game: Game, **changes: Any) -> Game:
    return replace(game, latest=replace(game.round, **changes))


def taking_part(game: Game, at: int) -> set[int]:
    """The players whom the round waits for."""
    if not game.mode.open_to_all:
        return players_of(game)
    round_ = game.round
    players = {player for player, when in round_.earlier.items() if at - when <= RECENT}
    players.update(round_.answered)
    if round_.roller is not None:
        players.add(round_.roller)
    return players


def won_alone(game: Game, at: int) -> bool:
    """Whether the round is won, and nobody else is there to use its grace period."""
    win = game.round.win
    return win is not None and taking_part(game, at) == {win.player}


def begin_round(game: Game, deal: Deal, at: int, before: Round | None) -> Result:
    """`before` is the place's previous round, of this game or of another."""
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
        earlier=before.answered if before else {},
    )
    # Other names were needed only by the round before, and are not kept longer than that.
    still_named = {game.starter, *players_of(game)}
    game = replace(
        game,
        phase=Phase.OPEN,
        upcoming=None,
        latest=round_,
        idle=0 if first else idle_rounds(game),
        names={player: name for player, name in game.names.items() if player in still_named},
    )
    return game, [Rolled(game)]


def end_round(game: Game, ending: Ending, at: int, now: int, *, last: bool = False) -> Result:
    """Answers stamped before `at` still count. `last` ends the game too, whatever its mode."""
    closes = at - 1 if game.round.closes is None else min(at - 1, game.round.closes)
    game = with_round(game, ending=ending, closes=closes)
    if not last and goes_on(game):
        game = replace(game, phase=Phase.BETWEEN, wakes=now + PAUSE)
        return game, [RoundEnded(game)]
    game = replace(game, phase=Phase.OVER, wakes=now)
    events: list[Event] = [RoundEnded(game)]
    if game.mode.length is not Length.ONE_ROUND:
        events.append(GameEnded(game))
    return game, events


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
    """How many rounds in a row, the latest included, have had no attempt."""
    return 0 if game.round.answered else game.idle + 1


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
