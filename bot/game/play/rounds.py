"""How a round begins and ends, and who is taking part in it."""

from dataclasses import replace
from typing import Any

from bot.game.events import Event, GameEnded, Result, Rolled, RoundEnded, Updated
from bot.game.modes import idle_rounds, mode_of
from bot.game.state import NOBODY, Deal, Ending, Game, Phase, Round

#: From the end of one round to the next roll.
PAUSE = 3_000
#: How long an answer in the round before keeps a player taking part.
RECENT = 600_000


def with_round(game: Game, **changes: Any) -> Game:
    return replace(game, latest=replace(game.round, **changes))


def taking_part(game: Game, at: int) -> set[int]:
    if game.seats:
        return set(game.seats)
    round_ = game.round
    players = {player for player, when in round_.earlier.items() if at - when <= RECENT}
    players.update(round_.answered)
    if round_.roller is not None:
        players.add(round_.roller)
    return players


def won_alone(game: Game, at: int) -> bool:
    win = game.round.win
    return win is not None and taking_part(game, at) == {win.player}


def begin_round(game: Game, deal: Deal, at: int, before: Round | None) -> Result:
    """`before` is the place's previous round, of this game or of another."""
    first = game.latest is None
    # Whoever set off endless play may be long gone, and must not be waited for.
    present = game.starter != NOBODY and (first or mode_of(game).rests_after is None)
    round_ = Round(
        number=1 if first else game.round.number + 1,
        deal=deal,
        started=at,
        closes=at + deal.duration,
        touched=at,
        roller=game.starter if present else None,
        earlier=before.answered if before else {},
    )
    needed = {game.starter, *game.seats, *game.standings}
    game = replace(
        game,
        phase=Phase.OPEN,
        upcoming=None,
        latest=round_,
        idle=0 if first else idle_rounds(game),
        names={player: name for player, name in game.names.items() if player in needed},
    )
    return game, [Rolled(game)]


def end_round(game: Game, ending: Ending, at: int, now: int, *, last: bool = False) -> Result:
    """Answers stamped before `at` still count. `last` ends the game too, whatever its mode."""
    closes = at - 1 if game.round.closes is None else min(at - 1, game.round.closes)
    game = with_round(game, ending=ending, closes=closes)
    goes_on = mode_of(game).goes_on
    if goes_on and not last and goes_on(game):
        game = replace(game, phase=Phase.BETWEEN, wakes=now + PAUSE)
        return game, [RoundEnded(game)]
    game = replace(game, phase=Phase.OVER, wakes=now)
    events: list[Event] = [RoundEnded(game)]
    if goes_on:
        events.append(GameEnded(game))
    return game, events


def should_rest(game: Game, at: int) -> bool:
    limit = mode_of(game).rests_after
    if limit is None or game.phase is not Phase.OPEN or game.round.closes is None:
        return False
    return at > game.round.closes and idle_rounds(game) >= limit


def rest(game: Game) -> Result:
    """Leave the roll open, with no deadline, for whoever comes by."""
    game = with_round(game, closes=None, roller=None)
    return game, [Updated(game)]
