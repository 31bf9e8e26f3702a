"""Leading a paced party: ending a round early, adding a minute, and going on."""

from bot.game.actions import AddTime, EndRound, GoOn
from bot.game.dealing import next_deal
from bot.game.refusals import Refusal, Why
from bot.game.state import Game, Phase, RoundId
from bot.service.caller import Caller
from bot.service.engine.deciding import Outcome
from bot.service.engine.games import Games


def party_at(games: Games, caller: Caller, round_id: RoundId) -> Game:
    """The channel's game, if that is its latest round. Raises `Refusal` otherwise."""
    game = games.game_at(caller.place())
    if game is None or game.id != round_id.game or game.phase is Phase.OVER:
        raise Refusal(Why.PARTY_OVER)
    if game.round_id != round_id:
        raise Refusal(Why.ROUND_OVER, mode=game.mode)
    return game


async def change_round(
    games: Games, caller: Caller, round_id: RoundId, how: type[EndRound | AddTime]
) -> Outcome:
    game = party_at(games, caller, round_id)
    return await games.act(
        game.place, how(caller.player, caller.at, round_id, moderator=caller.moderator)
    )


async def go_on(games: Games, caller: Caller, game: Game) -> Outcome:
    """From the results of the game's latest round. A second press finds that round gone."""
    settings = await games.guilds.settings(caller.guild)
    dealt = next_deal(game, settings, games.rng, caller.at)
    action = GoOn(caller.player, caller.at, game.round_id, moderator=caller.moderator, deal=dealt)
    return await games.act(game.place, action)
