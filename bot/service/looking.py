"""Looking at a puzzle's solutions without spoiling it for anybody else."""

from typing import NamedTuple

from bot.game.actions import Look
from bot.game.events import SatOut
from bot.game.state import Game
from bot.service.daily import start_daily
from bot.service.games import Games
from bot.service.starting import Visit, is_daily, open_with
from solver import Puzzle


class Peek(NamedTuple):
    #: Others are still working on the puzzle, so only the asker may see the solutions.
    secret: bool
    sat_out: bool
    #: The open round of it in the asker's channel.
    here: Game | None


async def look(games: Games, visit: Visit, puzzle: Puzzle) -> Peek:
    """Sit the player out wherever the puzzle is open in their server."""
    rounds = open_with(games, visit, puzzle)
    places = [game.place for game in rounds]
    if await is_daily(games, visit, puzzle):
        await start_daily(games, visit)
        places.append(visit.seat)
    sat_out = False
    for place in places:
        outcome = await games.act(place, Look(visit.player, visit.at))
        sat_out |= any(isinstance(event, SatOut) for event in outcome.events)
    here = next((game for game in rounds if game.channel == visit.channel), None)
    return Peek(bool(places), sat_out, here)
