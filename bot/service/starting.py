"""Starting a game in a channel."""

from typing import NamedTuple

from bot.game.actions import Start
from bot.game.events import Refusal, Why
from bot.game.state import DIRECT_MESSAGES, Game, Phase, Place, Player, Request
from bot.service.games import Games, Outcome
from bot.store import dailies
from solver import Puzzle


class Visit(NamedTuple):
    """Who is asking, where and when. `id` is unique to the request, and names what it starts."""

    id: int
    guild: int
    channel: int
    player: Player
    at: int
    locale: str = "en"

    @property
    def place(self) -> Place:
        return Place(self.channel)

    @property
    def seat(self) -> Place:
        """Where the player's daily puzzle is."""
        return Place(self.guild, self.player.id)


async def start(
    games: Games, visit: Visit, request: Request, opponent: Player | None = None
) -> Outcome:
    if request.dice and request.target:
        # First, because even the refusal of an unsolvable puzzle says something about it.
        await _refuse_spoiler(games, visit, Puzzle(request.dice, request.target))
    deal = await games.deal(visit.guild, request)
    if request.by_hand:
        await _refuse_spoiler(games, visit, deal.puzzle)
    players = [visit.player, opponent] if opponent else [visit.player]
    game = Game(
        id=visit.id,
        guild=visit.guild,
        channel=visit.channel,
        request=request,
        starter=visit.player.id,
        names={player.id: player.name for player in players},
        locale=visit.locale,
        seats=tuple(player.id for player in players) if opponent else (),
        upcoming=deal,
    )
    return await games.act(visit.place, Start(game, visit.at))


def open_with(games: Games, visit: Visit, puzzle: Puzzle) -> list[Game]:
    """The channels' open rounds of that puzzle in the visitor's server."""
    return [
        game
        for game in games.live()
        if game.guild == visit.guild
        and game.phase is Phase.OPEN
        and game.round.deal.puzzle == puzzle
        and not game.daily
        and (game.guild != DIRECT_MESSAGES or game.channel == visit.channel)
    ]


async def is_daily(games: Games, visit: Visit, puzzle: Puzzle) -> bool:
    daily = await dailies.latest(games.db, visit.guild)
    today = (await games.guilds.settings(visit.guild)).day_of(visit.at)
    return daily is not None and daily.puzzle == puzzle and daily.day >= today


async def _refuse_spoiler(games: Games, visit: Visit, puzzle: Puzzle) -> None:
    """A copy of a puzzle that is worth points could be given up, to show its solution."""
    for_points = any(game.round.deal.scoring for game in open_with(games, visit, puzzle))
    if for_points or await is_daily(games, visit, puzzle):
        raise Refusal(Why.WOULD_SPOIL)
