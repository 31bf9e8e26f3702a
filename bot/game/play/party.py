"""A party's members and teams, and what a sealed round pays them."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

from bot.game.play.sides import credit, side_of, team_of
from bot.game.reports import PartyResult
from bot.game.state import NOBODY, Bonus, Find, Game, Member, Player, Round, Side
from solver import Level

MAX_MEMBERS = 200
#: A member is away after this many whole rounds with no sign of life.
AWAY_AFTER = 2
POINTS = {Level.EASY: 2, Level.MEDIUM: 2, Level.HARD: 3, Level.EXPERT: 3}
#: For a right answer that was typed in chat, where it gives the solution away.
CHAT_POINTS = 1


def present(game: Game) -> set[int]:
    """The members who are not away."""
    since = game.aim.number - AWAY_AFTER
    return {player for player, member in game.members.items() if member.last_seen >= since}


def done(round_: Round) -> set[int]:
    """Who has nothing more to do in the round."""
    return {find.player for find in round_.finds}.union(round_.out) - {NOBODY}


def everybody_is_done(game: Game) -> bool:
    """A round with nobody to wait for is not cut short: it runs on for whoever comes by."""
    waited_for = present(game)
    return bool(waited_for) and waited_for <= done(game.round)


def has_room_for(game: Game, player: int) -> bool:
    return player in game.members or len(game.members) < MAX_MEMBERS


def arrive(game: Game, player: Player, rating: int = 0) -> Game:
    """Note a sign of life from the player. If they are new and there is room, they join."""
    number, member = game.aim.number, game.members.get(player.id)
    if member is not None and member.last_seen == number:
        return game
    if member is not None:
        return _with_member(game, player.id, replace(member, last_seen=number))
    if not has_room_for(game, player.id):
        return game
    in_lobby = game.latest is None
    game = _with_member(game, player.id, Member(number, rating if in_lobby else 0))
    game = replace(game, names=game.names | {player.id: player.name})
    if not game.request.teams:
        return credit(game, player.id, 0)  # That gives them a side of their own.
    return game if in_lobby else _join_smallest_team(game, player.id)


def _with_member(game: Game, player: int, member: Member) -> Game:
    return replace(game, members=game.members | {player: member})


def _join_smallest_team(game: Game, player: int) -> Game:
    """Those who are away do not count toward a team's size, as they do not toward its score."""
    here = present(game)
    smallest = min(game.sides, key=lambda team: len(here.intersection(team.players)))
    joined = replace(smallest, players=(*smallest.players, player))
    return replace(game, sides=tuple(joined if team is smallest else team for team in game.sides))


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


def award(game: Game, find: Find, *, settled: bool) -> Game:
    """Add a right answer to the standings. `settled`: its round has already been paid for."""
    if find.player not in game.members:
        return game
    game = _pay(game, find.player, find.points, solved=1)
    # Teams are paid when the round ends, so only an answer that missed that is added here.
    return _pay_team(game, find.player, find.points) if settled else game


def _pay(game: Game, player: int, points: int, *, solved: int = 0) -> Game:
    member = game.members[player]
    member = replace(member, points=member.points + points, solved=member.solved + solved)
    game = _with_member(game, player, member)
    return game if game.request.teams else credit(game, player, points)


def _pay_team(game: Game, player: int, points: int) -> Game:
    """A team earns the mean of its members who are there, so each adds their share of that."""
    team = side_of(game, player)
    if not game.request.teams or team is None:
        return game
    return credit(game, player, Fraction(points, len(present(game).intersection(team.players))))


def results(game: Game) -> list[PartyResult]:
    """Most points first."""
    every = [
        PartyResult(game.names[player], team_of(game, player), member.points, member.solved)
        for player, member in game.members.items()
    ]
    return sorted(every, key=lambda result: (-result.points, -result.solved))


def settle(game: Game) -> Game:
    """At the end of a sealed round: give the win and the bonuses, and pay the teams."""
    round_ = game.round
    if len(round_.finds) > 1:
        quickest = min(find.at for find in round_.finds)
        givers = Counter(find.key for find in round_.finds)
        finds = tuple(
            _with_bonuses(round_, find, fastest=find.at == quickest, unique=givers[find.key] == 1)
            for find in round_.finds
        )
        game = replace(game, latest=replace(round_, finds=finds))
    for find in game.round.finds:
        if find.player in game.members:
            if find.bonuses:
                game = _pay(game, find.player, len(find.bonuses))
            game = _pay_team(game, find.player, find.points + len(find.bonuses))
    return game


def _with_bonuses(round_: Round, find: Find, *, fastest: bool, unique: bool) -> Find:
    """There is no bonus after a hint, or for a solution that had been typed in chat by then."""
    copyable = find.key in round_.exposed and round_.exposed[find.key] <= find.at
    if copyable or find.player in round_.helped or find.player == NOBODY:
        return replace(find, won=fastest)
    earned = {Bonus.FASTEST: fastest, Bonus.UNIQUE: unique}
    return replace(find, won=fastest, bonuses=tuple(bonus for bonus in Bonus if earned[bonus]))
