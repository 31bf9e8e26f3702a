"""Starting a game, unless it would give away a puzzle that is open."""

from dataclasses import replace
from typing import NamedTuple

from bot.game.actions import Start
from bot.game.modes import DAILY_OVERTIME
from bot.game.refusals import Refusal, Why
from bot.game.rules.moves import takes_answers
from bot.game.state import DIRECT_MESSAGES, Deal, Game, Phase, Player, Request, Side
from bot.service import pacing
from bot.service.caller import Caller
from bot.service.engine.deciding import Outcome
from bot.service.engine.games import Games
from bot.service.invitations import rating_of
from bot.service.sources import first_deal
from bot.store import dailies
from solver import Puzzle


async def start(games: Games, caller: Caller, request: Request, *opponents: Player) -> Outcome:
    opening = request.mode.opening
    if opening.invitation_lasts:
        caller.require_server()
    lacks_opponent = not opening.open_to_all and not opponents
    if lacks_opponent or any(opponent.id == caller.player.id for opponent in opponents):
        raise Refusal(Why.BAD_OPPONENT)
    if request.dice and request.target:
        # First, because even the refusal of an unsolvable puzzle says something about it.
        await _refuse_spoiler(games, caller, Puzzle(request.dice, request.target))
    settings = await games.guilds.settings(caller.guild)
    before = (await games.load(caller.place(request.mode.slot))).game
    waits = before and before.mode.opening.paced and before.phase is Phase.BETWEEN
    if before and waits and request.any_roll_will_do:
        return await pacing.go_on(games, caller, before)
    deal, statements = await first_deal(games.db, caller, request, settings, games.rng, before)
    if request.by_hand:
        await _refuse_spoiler(games, caller, deal.puzzle)
    game = new_game(caller, request, deal, *opponents)
    if opening.has_members and not opening.paced:
        game = opening.admit(game, caller.player, await rating_of(games, caller))
    # A private game that is only shown again has not used the new deal.
    current = games.game_at(game.place)
    unused = current and current.phase is Phase.OPEN and current.request == request
    return await games.act(game.place, Start(game, caller.at), *([] if unused else statements))


def new_game(caller: Caller, request: Request, deal: Deal, *opponents: Player) -> Game:
    players = (caller.player, *opponents)
    game = Game(
        id=caller.id,
        guild=caller.guild,
        channel=caller.channel,
        request=request,
        starter=caller.player.id,
        names={player.id: player.name for player in players},
        locale=caller.locale,
        upcoming=deal,
    )
    if request.mode.open_to_all:
        return game
    return replace(game, sides=tuple(Side((player.id,)) for player in players))


def open_with(games: Games, puzzle: Puzzle, at: int) -> list[Game]:
    """The rounds of that puzzle that take answers, in any server that this process serves.

    A round that is open behind a later roll is given as its game then stood.
    """
    return [
        game
        for latest in games.live()
        for game in latest.kept_rounds
        if game.round.deal.puzzle == puzzle and takes_answers(game, at)
    ]


def is_public_to(caller: Caller, game: Game) -> bool:
    """Whether the game is in a channel of the caller's server."""
    if game.mode.private or game.guild != caller.guild:
        return False
    return game.guild != DIRECT_MESSAGES or game.channel == caller.channel


class PlayableDaily(NamedTuple):
    number: int
    #: If false it is yesterday's, which those who have opened it can still finish.
    is_todays: bool


async def playable_daily(games: Games, caller: Caller, puzzle: Puzzle) -> PlayableDaily | None:
    """The daily puzzle that this is, if it can still be played."""
    settings = await games.guilds.settings(caller.guild)
    daily = await dailies.latest(games.db, caller.guild)
    if daily is None:
        return None
    just_after_midnight = caller.at < settings.start_of(daily.day) + DAILY_OVERTIME
    if daily.puzzle != puzzle and just_after_midnight:
        daily = await dailies.latest(games.db, caller.guild, before=daily.number)
    if daily is None or daily.puzzle != puzzle:
        return None
    ends = settings.end_of(daily.day)
    if caller.at >= ends + DAILY_OVERTIME:
        return None
    return PlayableDaily(daily.number, is_todays=caller.at < ends)


async def _refuse_spoiler(games: Games, caller: Caller, puzzle: Puzzle) -> None:
    """Otherwise a player could roll a copy of an open puzzle, give up, and see its solution."""
    rounds = open_with(games, puzzle, caller.at)
    for_points = any(game.round.deal.for_points and is_public_to(caller, game) for game in rounds)
    if for_points or await playable_daily(games, caller, puzzle):
        raise Refusal(Why.WOULD_SPOIL)
