"""How a game starts, and so who is in it: one part of a mode.

The replies to an invitation (Accept, Join, Start) are in `game/rules/invitations.py`.
"""

from dataclasses import dataclass, replace
from typing import ClassVar

from bot.game.standings import add_side, join_smallest_team, players_of, present
from bot.game.state import Game, Member, Player

#: How long trying the round before keeps a player taking part.
RECENT = 600_000
MAX_MEMBERS = 200
#: A paced game that has waited this long for its starter ends.
WAITS_FOR_STARTER = 30 * 60_000


@dataclass(frozen=True)
class Opening:
    #: Milliseconds for which its invitation waits for a reply; None if it needs no invitation.
    invitation_lasts: ClassVar[int | None] = None
    #: If false, the game is between the players with whom it began. Any of them may stop it, and
    #: thereby loses it.
    open_to_all: ClassVar[bool] = True
    #: Players join, are listed in `Game.members`, and can be drawn into teams.
    has_members: ClassVar[bool] = False
    #: It begins, and goes on from each round's results, only when its starter says so.
    paced: ClassVar[bool] = False

    def taking_part(self, game: Game, at: int) -> set[int]:
        """The players whom the latest round waits for."""
        raise NotImplementedError

    def was_played(self, game: Game) -> bool:
        """Whether anybody was there for the latest round."""
        return bool(game.round.tried)

    def has_room_for(self, game: Game, player: int) -> bool:
        return True

    def admit(self, game: Game, player: Player, rating: int = 0) -> Game:
        """The player has shown that they are there."""
        return game


@dataclass(frozen=True)
class AtOnce(Opening):
    """The first roll comes straight away, and whoever tries it is playing."""

    def taking_part(self, game: Game, at: int) -> set[int]:
        round_ = game.round
        players = {player for player, when in round_.answered_before.items() if at - when <= RECENT}
        players.update(round_.tried)
        if round_.roller is not None:
            players.add(round_.roller)
        return players


@dataclass(frozen=True)
class Challenge(Opening):
    """One player names another, who must accept."""

    invitation_lasts = 120_000
    open_to_all = False

    def taking_part(self, game: Game, at: int) -> set[int]:
        return players_of(game)


@dataclass(frozen=True)
class Lobby(Opening):
    """Players gather first. Anybody can still join later, by a button or by answering."""

    invitation_lasts = 300_000
    has_members = True

    def taking_part(self, game: Game, at: int) -> set[int]:
        return present(game)

    def was_played(self, game: Game) -> bool:
        """Members who are thinking count as playing, until they have been silent for too long."""
        return bool(present(game))

    def has_room_for(self, game: Game, player: int) -> bool:
        return player in game.members or len(game.members) < MAX_MEMBERS

    def admit(self, game: Game, player: Player, rating: int = 0) -> Game:
        """If they are new and there is room, they join."""
        number, member = game.round_id.number, game.members.get(player.id)
        if member is not None and member.last_seen == number:
            return game
        if member is not None:
            seen = replace(member, last_seen=number)
            return replace(game, members=game.members | {player.id: seen})
        if not self.has_room_for(game, player.id):
            return game
        in_lobby = game.latest is None
        game = replace(
            game,
            members=game.members | {player.id: Member(number, rating if in_lobby else 0)},
            names=game.names | {player.id: player.name},
        )
        if not game.request.teams:
            return add_side(game, player.id)
        return game if in_lobby else join_smallest_team(game, player.id)


@dataclass(frozen=True)
class PacedLobby(Lobby):
    """A lesson. Its starter leads it and gets its report, and plays only if they press Join."""

    invitation_lasts = WAITS_FOR_STARTER
    paced = True
