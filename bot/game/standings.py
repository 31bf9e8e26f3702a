"""The standings within one game: its sides, its members and teams, and their points."""

from dataclasses import replace
from fractions import Fraction

from bot.game.state import NOBODY, Find, Game, Round, Side

#: A member is away after this many whole rounds with no sign of life.
AWAY_AFTER = 2


def players_of(game: Game) -> set[int]:
    """Everybody who is on a side."""
    return {player for side in game.sides for player in side.players}


def may_play(game: Game, player: int) -> bool:
    return game.mode.open_to_all or player in players_of(game)


def present(game: Game) -> set[int]:
    """The members who are not away."""
    since = game.round_id.number - AWAY_AFTER
    return {player for player, member in game.members.items() if member.last_seen >= since}


def is_present(game: Game, player: int) -> bool:
    member = game.members.get(player)
    return member is not None and member.last_seen >= game.round_id.number - AWAY_AFTER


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


def add_side(game: Game, player: int) -> Game:
    """Make the player a side of their own, unless they are on one."""
    return game if side_of(game, player) else replace(game, sides=(*game.sides, Side((player,))))


def forfeit(game: Game, player: int) -> Game:
    """In a game between invited players, the player's side gives it up."""
    if game.mode.opening.open_to_all:
        return game
    sides = (
        replace(side, forfeited=True) if player in side.players else side for side in game.sides
    )
    return replace(game, sides=tuple(sides))


def draw_teams(game: Game) -> Game:
    """From the best player down, each goes to the smallest team, and of those to the weakest."""
    if not game.request.teams:
        return game
    ratings = {player: member.rating for player, member in game.members.items()}
    teams: list[list[int]] = [[] for _ in range(game.request.teams)]
    for player in sorted(ratings, key=lambda player: -ratings[player]):
        neediest = min(teams, key=lambda team: (len(team), sum(ratings[each] for each in team)))
        neediest.append(player)
    return replace(
        game,
        sides=tuple(Side(tuple(team), team=number) for number, team in enumerate(teams, 1)),
        members={player: replace(member, rating=0) for player, member in game.members.items()},
    )


def join_smallest_team(game: Game, player: int) -> Game:
    """Those who are away do not count toward a team's size, as they do not toward its score."""
    here = present(game)
    smallest = min(game.sides, key=lambda team: len(here.intersection(team.players)))
    joined = replace(smallest, players=(*smallest.players, player))
    return replace(game, sides=tuple(joined if team is smallest else team for team in game.sides))


def add_find(game: Game, find: Find, found_in: Round) -> Game:
    """Add a right answer to the standings. `found_in` is its round, which already lists it."""
    is_their_first = sum(other.player == find.player for other in found_in.finds) == 1
    game = _pay(game, find.player, find.points, rounds_solved=int(is_their_first))
    # Teams are paid when a round ends, so only an answer that missed the end is added to one here.
    return _pay_team(game, find.player, find.points) if found_in.ending else game


def finds_that_count(game: Game) -> list[Find]:
    """The latest round's, without those of anybody who has since been deleted or barred."""
    playing = players_of(game) - {NOBODY}
    return [find for find in game.round.finds if find.player in playing]


def add_round(game: Game) -> Game:
    """At the end of the latest round: add its bonuses, and pay the teams."""
    for find in finds_that_count(game):
        if find.bonuses:
            game = _pay(game, find.player, len(find.bonuses))
        game = _pay_team(game, find.player, find.points + len(find.bonuses))
    return game


def _pay(game: Game, player: int, points: int, *, rounds_solved: int = 0) -> Game:
    if member := game.members.get(player):
        paid = replace(member, points=member.points + points, solved=member.solved + rounds_solved)
        game = replace(game, members=game.members | {player: paid})
    return game if game.request.teams else _credit(add_side(game, player), player, points)


def _pay_team(game: Game, player: int, points: int) -> Game:
    """A team earns the mean of its members who are there, so each adds their share of that."""
    team = side_of(game, player) if game.request.teams else None
    if team is None:
        return game
    return _credit(game, player, Fraction(points, len(present(game).intersection(team.players))))


def _credit(game: Game, player: int, points: int | Fraction) -> Game:
    sides = (
        replace(side, points=side.points + points) if player in side.players else side
        for side in game.sides
    )
    return replace(game, sides=tuple(sides))
