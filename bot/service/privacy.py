"""A player's rights over their data: to be given it, and to have it deleted."""

from bot.game.actions import Forget
from bot.game.refusals import Refusal, Why
from bot.game.state import DIRECT_MESSAGES, Place
from bot.service.games import Games
from bot.store import erasures, privacy
from bot.store import games as stored_games

#: How long a deletion is remembered by fingerprint: long enough for any outage to be caught up.
REMEMBERED = 24 * 3_600_000
_MOST_PASSES = 5


async def data_of(games: Games, player: int) -> dict[str, list[dict[str, object]]]:
    return await privacy.data_of(games.db, player)


async def forget(games: Games, player: int) -> None:
    """Delete all that is stored about a player, in every server.

    An answer of theirs can land while this runs, so it goes on until a pass finds nothing left.
    """
    db = games.db
    await db.write([erasures.offer_key(games.rng.randbytes(32).hex())])
    fingerprint = await erasures.fingerprint(db, player)
    assert fingerprint is not None
    async with games.turns.of_player(player):
        for _ in range(_MOST_PASSES):
            await db.write([erasures.note(fingerprint, games.now())])
            # A wrong answer in chat is known only in memory until its game is next stored.
            places = {game.place for game in games.live() if player in game.names}
            places.update(await privacy.places_naming(db, player))
            guilds = await privacy.guilds_of(db, player)
            if not places and not guilds:
                return
            for place in places:
                await _leave(games, place, player, fingerprint)
            for guild in guilds:
                await db.write(privacy.erase(guild, player))
    raise Refusal(Why.BUSY)


async def _leave(games: Games, place: Place, player: int, fingerprint: str) -> None:
    """A game that others share goes on without the player. One that was theirs alone is deleted."""
    game = (await games.load(place)).game
    if game is None:
        await games.discard(place)
    elif place.owner == player:
        seen = [erasures.note_daily(fingerprint, game.guild, game.daily)] if game.daily else []
        await games.discard(place, *seen)
    elif game.guild == DIRECT_MESSAGES:
        await games.discard(place, stored_games.delete_rounds(game.guild, game.channel))
    else:
        await games.act(place, Forget(player))


async def drop_old_fingerprints(games: Games) -> None:
    if statements := await erasures.expiring(games.db, games.now() - REMEMBERED):
        await games.db.write(statements)
