"""Who may play in a game, and how its sides stand."""

from dataclasses import replace
from fractions import Fraction

from bot.game.state import Game, Side


def players_of(game: Game) -> set[int]:
    """Everybody who is on a side."""
    return {player for side in game.sides for player in side.players}


def may_play(game: Game, player: int) -> bool:
    return game.mode.open_to_all or player in players_of(game)


def credit(game: Game, player: int, points: int | Fraction) -> Game:
    """Add points to the player's side. A player who is on none becomes a side of their own."""
    sides = game.sides if player in players_of(game) else (*game.sides, Side((player,)))
    credited = (
        replace(side, points=side.points + points) if player in side.players else side
        for side in sides
    )
    return replace(game, sides=tuple(credited))


def side_of(game: Game, player: int) -> Side | None:
    return next((side for side in game.sides if player in side.players), None)


def team_of(game: Game, player: int) -> int:
    """Its number, or 0 for none."""
    side = side_of(game, player)
    return side.team if side else 0


def ranked(game: Game) -> list[tuple[int, Side]]:
    """Each side that has players, with its rank, best first. Ties share a rank."""

    def worst_last(side: Side) -> tuple[bool, Fraction]:
        return side.forfeited, -side.points

    order = sorted((side for side in game.sides if side.players), key=worst_last)
    first_position: dict[tuple[bool, Fraction], int] = {}
    for position, side in enumerate(order, 1):
        first_position.setdefault(worst_last(side), position)
    return [(first_position[worst_last(side)], side) for side in order]


def leaders(game: Game) -> list[Side]:
    return [side for rank, side in ranked(game) if rank == 1]


def forfeit(game: Game, player: int) -> Game:
    """The player's side, if they have one, gives up the game, in a mode that allows it."""
    if not game.mode.forfeits:
        return game
    sides = (
        replace(side, forfeited=True) if player in side.players else side for side in game.sides
    )
    return replace(game, sides=tuple(sides))
