"""Who may play in a game, and how its sides stand."""

from dataclasses import replace

from bot.game.state import Game, Side


def players_of(game: Game) -> set[int]:
    """Everybody who is on a side."""
    return {player for side in game.sides for player in side.players}


def may_play(game: Game, player: int) -> bool:
    return game.mode.open_to_all or player in players_of(game)


def credit(game: Game, player: int, points: int) -> Game:
    """Add points to the player's side. A player who is on none becomes a side of their own."""
    sides = game.sides if player in players_of(game) else (*game.sides, Side((player,)))
    credited = (
        replace(side, points=side.points + points) if player in side.players else side
        for side in sides
    )
    return replace(game, sides=tuple(credited))


def ranked(game: Game) -> list[tuple[int, Side]]:
    """Each side with its rank, best first. Ties share a rank."""
    order = sorted(game.sides, key=lambda side: -side.points)
    points = [side.points for side in order]
    return [(points.index(side.points) + 1, side) for side in order]


def leaders(game: Game) -> list[Side]:
    return [side for rank, side in ranked(game) if rank == 1]
