"""A player's rights over their data: to be given it, and to have it deleted."""

from collections.abc import Callable

from bot.game.actions import Forget
from bot.game.refusals import Refusal, Why
from bot.game.state import DIRECT_MESSAGES, Game, Place
from bot.service.daily import write_and_edit_cards
from bot.service.engine.deciding import Outcome, nothing
from bot.service.engine.games import Games
from bot.service.outbox import edit_out
from bot.store import daily_card, erasures, privacy, seasons, tables
from bot.store import games as stored_games

_MOST_PASSES = 5
_KEY_BYTES = 32


async def data_of(games: Games, player: int, take: privacy.TakeData) -> None:
    await privacy.data_of(games.db, player, take)


async def fingerprint_of(games: Games, player: int) -> str:
    """This makes the installation's key, if it has none yet."""
    await games.db.write([erasures.offer_key(games.rng.randbytes(_KEY_BYTES).hex())])
    fingerprint = await erasures.fingerprint(games.db, player)
    assert fingerprint is not None
    return fingerprint


async def forget(games: Games, player: int, show: Callable[[Outcome], None]) -> None:
    """Delete all that is stored about a player, in every server.

    `show` is given what that does to their games and the daily cards, for the other players.
    An answer of theirs can land while this runs, so it goes on until a pass finds nothing left.
    If they hold a champion's role, their id stays until `seasons.move_roles` has taken it back.
    """
    db = games.db
    fingerprint = await fingerprint_of(games, player)
    async with games.turns.of_player(player):
        for _ in range(_MOST_PASSES):
            await db.write(
                [erasures.note(fingerprint, games.now()), *privacy.erase_outside_servers(player)]
            )
            # A wrong answer in chat is known only in memory until its game is next stored.
            places = {game.place for game in games.live() if _names(game, player)}
            places.update(await privacy.places_naming(db, player))
            guilds = await privacy.guilds_of(db, player)
            if not places and not guilds:
                # Last, because leaving a damaged game is what sets it aside.
                await db.write([*await edit_out(games, player), *privacy.erase_mentions(player)])
                await db.wipe_deleted()
                return
            for place in places:
                show(await _leave(games, place, player, fingerprint))
            for guild in guilds:
                await privacy.erase_history(db, guild, player)
                roles = seasons.give_up_roles(guild, player, fingerprint, games.now())
                erasure = [*roles, *privacy.erase(guild, player)]
                show(nothing()._replace(posts=await write_and_edit_cards(games, guild, erasure)))
    raise Refusal(Why.BUSY)


def _names(game: Game, player: int) -> bool:
    return any(player in each.names for each in (game, *game.older_rounds))


async def _leave(games: Games, place: Place, player: int, fingerprint: str) -> Outcome:
    """A game that others share goes on without the player. One that was theirs alone is deleted."""
    game = (await games.load(place)).game
    if game is None:
        await games.discard(place)
    elif game.waits_aside:
        return await games.hand_over(place, Forget(player))
    elif game.guild == DIRECT_MESSAGES:
        await games.discard(place, stored_games.delete_rounds(game.guild, game.channel))
    elif game.mode.private:
        seen = [erasures.note_daily(fingerprint, game.guild, game.daily)] if game.daily else []
        await games.discard(place, *seen)
    else:
        return await games.act(place, Forget(player))
    return nothing()


async def drop_what_has_expired(games: Games) -> None:
    now = games.now()
    await daily_card.renew_reminders_by_solves(games.db, now)
    await tables.drop_expired(games.db, now)
