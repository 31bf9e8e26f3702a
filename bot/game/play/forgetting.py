"""Taking a player out of a game, when they ask for their data to be deleted."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from bot.game.play.rounds import end_round
from bot.game.play.sides import players_of
from bot.game.state import NOBODY, Ending, Game, Phase, Round, Side

T = TypeVar("T")


def forget(game: Game, player: int, now: int) -> Game:
    """The game without the player. It goes on for the others if it is open to all."""
    if not game.mode.open_to_all and player in players_of(game):
        if game.phase is Phase.OPEN:
            game, _ = end_round(game, Ending.STOPPED, now, now, last=True)
        elif game.phase is not Phase.OVER:
            game = replace(game, phase=Phase.OVER, wakes=now, upcoming=None)
    queued = game.queued
    return replace(
        game,
        starter=NOBODY if game.starter == player else game.starter,
        sides=tuple(_sides_without(game, player)),
        names=_without(game.names, player),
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


def _sides_without(game: Game, player: int) -> Iterator[Side]:
    for side in game.sides:
        if side.players != (player,):
            yield replace(side, players=tuple(other for other in side.players if other != player))
        elif not game.mode.open_to_all:
            yield Side((NOBODY,))  # The game's messages still speak of both sides.


def _without(by_player: dict[int, T], player: int) -> dict[int, T]:
    return {other: value for other, value in by_player.items() if other != player}
