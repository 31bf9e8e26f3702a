"""Challenges and rematches; joining, leaving and starting a party; and a party's full lists."""

from contextlib import suppress

from bot.game.actions import Begin, Join, Leave, Respond
from bot.game.rating import NEWCOMER
from bot.game.refusals import Refusal, Why
from bot.game.results import PartyResult, Solver
from bot.game.standings import players_of
from bot.game.state import CHALLENGE_SLOT, Phase, Place, Request, RoundId
from bot.service.caller import Caller
from bot.service.engine.deciding import Outcome, nothing
from bot.service.engine.games import Games
from bot.store import games as stored_games
from bot.store import scores

#: What starting a game can be refused with, when the channel is taken.
_CHANNEL_TAKEN = (
    Why.OTHER_GAME_RUNNING,
    Why.OTHER_GAME_QUEUED,
    Why.NEXT_ROUND_SOON,
    Why.IN_LOBBY,
    Why.PACED,
)


async def rating_of(games: Games, caller: Caller) -> int:
    settings, player = await games.guilds.settings(caller.guild), caller.player.id
    ratings = await scores.ratings(games.db, caller.guild, settings.season, [player])
    return ratings.get(player, NEWCOMER)


async def join(games: Games, caller: Caller, party: int) -> Outcome:
    _require_party(games, caller, party)
    action = Join(caller.player, caller.at, game=party, rating=await rating_of(games, caller))
    return await games.act(caller.place(), action)


async def leave(games: Games, caller: Caller, party: int) -> Outcome:
    _require_party(games, caller, party)
    return await games.act(caller.place(), Leave(caller.player, caller.at, game=party))


async def begin(games: Games, caller: Caller, party: int) -> Outcome:
    _require_party(games, caller, party)
    action = Begin(caller.player, caller.at, game=party, moderator=caller.moderator)
    return await games.act(caller.place(), action)


def _require_party(games: Games, caller: Caller, party: int) -> None:
    game = games.game_at(caller.place())
    if game is None or game.id != party:
        raise Refusal(Why.PARTY_OVER)


async def note_sign_of_life(games: Games, caller: Caller) -> Outcome:
    """The caller has done something in the channel, so a party that they are in waits for them."""
    game = games.game_at(caller.place())
    # A press of Start was made in the lobby, though the first round has begun by now.
    if game and game.phase is not Phase.OVER and game.latest and caller.at > game.round.started:
        member = game.members.get(caller.player.id)
        if member and member.last_seen < game.round_id.number:
            with suppress(Refusal):  # The party may end while this waits for its turn.
                return await games.act(game.place, Join(caller.player, caller.at, game=game.id))
    return nothing()


async def solvers(games: Games, caller: Caller, round_: RoundId) -> list[Solver]:
    if found := await stored_games.solvers(games.db, caller.guild, round_):
        return found
    raise Refusal(Why.OUT_OF_DATE)


async def results(games: Games, caller: Caller, party: int) -> list[PartyResult]:
    if found := await stored_games.party_results(games.db, caller.guild, party):
        return found
    raise Refusal(Why.OUT_OF_DATE)


async def respond(
    games: Games, caller: Caller, round_id: RoundId, message: int | None = None, *, accept: bool
) -> Outcome:
    """`message` is the one that shows the challenge."""
    challenge = next(
        (game for game in games.live_in(caller.channel) if game.round_id == round_id), None
    )
    if challenge is None or not challenge.waits_aside:
        raise Refusal(Why.CHALLENGE_OVER)
    action = Respond(caller.player, caller.at, round_id, accept=accept, message=message)
    try:
        return await games.hand_over(challenge.place, action)
    except Refusal as refusal:
        if refusal.why in _CHANNEL_TAKEN:
            raise Refusal(Why.CANNOT_ACCEPT_NOW, until=challenge.wakes) from None
        if refusal.why is Why.NO_GAME:  # A second press, which waited for the first.
            raise Refusal(Why.CHALLENGE_OVER) from None
        raise


def rematch_opponent(caller: Caller, first: int, second: int) -> int:
    """The other of a finished duel's two players. Raises `Refusal` if the caller is neither."""
    if caller.player.id not in (first, second):
        raise Refusal(Why.NOT_YOUR_REMATCH)
    return second if caller.player.id == first else first


def rematch_offer(games: Games, caller: Caller, opponent: int, request: Request) -> RoundId | None:
    """The opponent's waiting challenge, if they have asked for this very duel first."""
    game = games.game_at(Place(caller.channel, opponent, CHALLENGE_SLOT))
    if game is None or game.phase is not Phase.WAITING or game.request != request:
        return None
    return game.round_id if caller.player.id in players_of(game) else None
