"""Taking a player out of a game, when they ask for their data to be deleted."""

from dataclasses import replace
from typing import TypeVar

from bot.game.play.rounds import end_round
from bot.game.state import NOBODY, Ending, Game, Phase, Round

T = TypeVar("T")


def forget(game: Game, player: int, now: int) -> Game:
    """The game without the player. It goes on for the others, unless they had a seat in it."""
    if player in game.seats and game.phase is Phase.OPEN:
        game, _ = end_round(game, Ending.STOPPED, now, now, last=True)
    elif player in game.seats and game.phase is not Phase.OVER:
        game = replace(game, phase=Phase.OVER, wakes=now, upcoming=None)
    queued = game.queued
    return replace(
        game,
        starter=_hide(game.starter, player),
        seats=tuple(_hide(seat, player) for seat in game.seats),
        names=_without(game.names, player),
        standings=_without(game.standings, player),
        latest=game.latest and _forget_in(game.latest, player),
        queued=None if queued is None or player in queued.names else queued,
    )


def knows(game: Game, player: int) -> bool:
    """Whether the game holds anything about the player."""
    return forget(game, player, game.wakes) != game


def _forget_in(round_: Round, player: int) -> Round:
    # Their finds stay, with nothing of theirs in them, so that no solution can score twice.
    finds = tuple(
        replace(find, player=NOBODY, expression=find.key, source=0)
        if find.player == player
        else find
        for find in round_.finds
    )
    return replace(
        round_,
        roller=None if round_.roller == player else round_.roller,
        earlier=_without(round_.earlier, player),
        answered=_without(round_.answered, player),
        out=_without(round_.out, player),
        gave_up=tuple(other for other in round_.gave_up if other != player),
        finds=finds,
    )


def _hide(somebody: int, player: int) -> int:
    return NOBODY if somebody == player else somebody


def _without(by_player: dict[int, T], player: int) -> dict[int, T]:
    return {other: value for other, value in by_player.items() if other != player}
