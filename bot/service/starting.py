"""Starting a game."""

from dataclasses import replace

from bot.game.actions import Start
from bot.game.refusals import Refusal, Why
from bot.game.state import DIRECT_MESSAGES, Deal, Game, Phase, Player, Request, Side
from bot.service.games import Games, Outcome
from bot.service.visit import Visit
from bot.store import dailies
from solver import Puzzle


async def start(games: Games, visit: Visit, request: Request, *opponents: Player) -> Outcome:
    if request.dice and request.target:
        # First, because even the refusal of an unsolvable puzzle says something about it.
        await _refuse_spoiler(games, visit, Puzzle(request.dice, request.target))
    deal = await games.deal(visit.guild, request)
    if request.by_hand:
        await _refuse_spoiler(games, visit, deal.puzzle)
    game = new_game(visit, request, deal, *opponents)
    return await games.act(game.place, Start(game, visit.at))


def new_game(visit: Visit, request: Request, deal: Deal, *opponents: Player) -> Game:
    players = (visit.player, *opponents)
    game = Game(
        id=visit.id,
        guild=visit.guild,
        channel=visit.channel,
        request=request,
        starter=visit.player.id,
        names={player.id: player.name for player in players},
        locale=visit.locale,
        upcoming=deal,
    )
    if request.mode.open_to_all:
        return game
    return replace(game, sides=tuple(Side((player.id,)) for player in players))


def open_with(games: Games, visit: Visit, puzzle: Puzzle) -> list[Game]:
    """The channels' open rounds of that puzzle in the visitor's server."""
    return [
        game
        for game in games.live()
        if game.guild == visit.guild
        and game.phase is Phase.OPEN
        and game.round.deal.puzzle == puzzle
        and not game.mode.private
        and (game.guild != DIRECT_MESSAGES or game.channel == visit.channel)
    ]


async def is_daily(games: Games, visit: Visit, puzzle: Puzzle) -> bool:
    daily = await dailies.latest(games.db, visit.guild)
    today = (await games.guilds.settings(visit.guild)).day_of(visit.at)
    return daily is not None and daily.puzzle == puzzle and daily.day >= today


async def _refuse_spoiler(games: Games, visit: Visit, puzzle: Puzzle) -> None:
    """Otherwise a player could roll a copy of an open puzzle, give up, and see its solution."""
    for_points = any(game.round.deal.scoring for game in open_with(games, visit, puzzle))
    if for_points or await is_daily(games, visit, puzzle):
        raise Refusal(Why.WOULD_SPOIL)
