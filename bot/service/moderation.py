"""What an admin can do about one player. Each action is one write, and is entered in the ledger.

Those that can change the day's card return its edits, for the caller to hand to the announcer.
"""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from bot.game.actions import Disqualify
from bot.game.outbox import Post
from bot.game.refusals import Refusal, Why
from bot.game.results import PlayerHistory
from bot.game.settings import GuildSettings
from bot.game.standings import players_of
from bot.game.state import Phase, Player, RoundId
from bot.service.caller import Caller
from bot.service.daily import write_and_edit_cards
from bot.service.engine.deciding import Outcome
from bot.service.engine.games import Games
from bot.service.privacy import fingerprint_of
from bot.service.seasons import settings_now
from bot.store import dailies, daily_card, guilds, moderation, scores, seasons
from bot.store.database import Conflict, Statement
from bot.store.moderation import PlayerSeason

RESULTS_A_PAGE = 5
_CORRECTIONS_SHOWN = 5


async def player_page(games: Games, caller: Caller, player: Player, page: int = 0) -> PlayerHistory:
    db, settings = games.db, await settings_now(games, caller.guild)
    who = PlayerSeason(caller.guild, settings.season, player.id)
    results = await moderation.results(db, who, page * RESULTS_A_PAGE, RESULTS_A_PAGE + 1)
    return PlayerHistory(
        Player(player.id, player.name or await scores.name_of(db, caller.guild, player.id) or ""),
        settings.season,
        await scores.total(db, *who),
        (await dailies.streak(db, caller.guild, player.id)).days,
        bool(await moderation.barred_among(db, caller.guild, [player.id])),
        results[:RESULTS_A_PAGE],
        await moderation.corrections(db, who, _CORRECTIONS_SHOWN),
        page,
        more=len(results) > RESULTS_A_PAGE,
    )


@asynccontextmanager
async def _acting_on(games: Games, guild: int, player: int) -> AsyncIterator[GuildSettings]:
    """During the block the season cannot end, and no other admin or deletion touches the player."""
    async with games.turns.of_player(player):
        await settings_now(games, guild)
        async with games.guilds.changing(guild) as settings:
            yield settings


def _entry(caller: Caller, player: int, reason: str, points: int = 0) -> scores.Entry:
    return scores.Entry(player, caller.at, points, 0, reason, caller.id, admin=caller.player.id)


def _lock_both(caller: Caller, player: Player) -> list[Statement]:
    """Lock the rows of the player and of the admin, whose row holds the name to show."""
    # Always in the same order, so that two writes cannot each wait for the other.
    both = sorted((player, caller.player), key=lambda each: each.id)
    return [guilds.add(caller.guild), *(scores.lock_player(caller.guild, each) for each in both)]


async def correct(games: Games, caller: Caller, player: Player, points: int) -> int:
    """Add or take away points, but never below zero. Returns the player's total for the season."""
    db, guild, entered = games.db, caller.guild, False
    async with _acting_on(games, guild, player.id) as settings:
        entry = _entry(caller, player.id, moderation.CORRECTION, points)
        statements = [
            *_lock_both(caller, player),
            scores.set_name(guild, player),
            # A barred player may have had no row until now, for instance after a deletion.
            moderation.mark(
                guild, player.id, barred=bool(await moderation.barred_among(db, guild, [player.id]))
            ),
            *scores.enter(guild, settings, entry),
        ]
        if points < 0:
            statements.append(scores.require_not_negative(guild, settings.season, player.id))
        with suppress(Conflict):
            if points:
                await db.write(statements)
                entered = True
        total = await scores.total(db, guild, settings.season, player.id)
    if not entered:
        raise Refusal(Why.BAD_CORRECTION, number=total, name=player.name)
    return total


async def _target(games: Games, who: PlayerSeason, settings: GuildSettings) -> Player:
    """Raises `Refusal` if the button is for a season that has ended, or a player who is gone."""
    name = await scores.name_of(games.db, who.guild, who.player)
    if who.season != settings.season or name is None:
        raise Refusal(Why.OUT_OF_DATE)
    return Player(who.player, name)


async def void(
    games: Games, caller: Caller, player: int, season: int, played_in: RoundId, at: int
) -> list[Post]:
    """Take back one result's points, win and time, but no points already corrected away."""
    who = PlayerSeason(caller.guild, season, player)
    async with _acting_on(games, caller.guild, player) as settings:
        named = await _target(games, who, settings)
        earned = await moderation.earned_by(games.db, who, played_in, at)
        if earned is None:
            raise Refusal(Why.OUT_OF_DATE)
        points = min(earned.points, await scores.total(games.db, *who))
        entry = _entry(caller, player, moderation.VOID, -points)
        statements = [
            *_lock_both(caller, named),
            *moderation.void(who, played_in, at),
            *scores.enter(
                caller.guild, settings, entry._replace(wins=-earned.wins, day=earned.day)
            ),
        ]
        try:
            return await write_and_edit_cards(games, caller.guild, statements)
        except Conflict:
            raise Refusal(Why.OUT_OF_DATE) from None


async def reset(games: Games, caller: Caller, player: int, season: int) -> list[Post]:
    """Take back all that one player has earned in the current season."""
    who = PlayerSeason(caller.guild, season, player)
    async with _acting_on(games, caller.guild, player) as settings:
        named = await _target(games, who, settings)
        entry = _entry(caller, player, moderation.RESET)
        # An entry of no points shows the reset even if the player had none left.
        noted = scores.add_to_ledger(caller.guild, settings, entry)
        taken_back = moderation.reset(who, entry)
        statements = [*_lock_both(caller, named), noted, *taken_back]
        return await write_and_edit_cards(games, caller.guild, statements)


async def set_bar(games: Games, caller: Caller, player: int, *, barred: bool) -> list[Post]:
    """Bar the player, or lift their bar. Doing it twice is the same as once.

    Their scores stay stored, so lifting it gives them back their ranks, titles and role.
    """
    guild, fingerprint = caller.guild, await fingerprint_of(games, player)
    async with _acting_on(games, guild, player) as settings:
        statements = [guilds.add(guild), moderation.set_bar(guild, fingerprint, barred=barred)]
        # A player of whom nothing is stored, as after a deletion, is left that way.
        if (name := await scores.name_of(games.db, guild, player)) is not None:
            entry = _entry(caller, player, moderation.BAR if barred else moderation.UNBAR)
            statements += [
                *_lock_both(caller, Player(player, name)),
                scores.add_to_ledger(guild, settings, entry),
            ]
        statements += [
            moderation.mark(guild, player, barred=barred),
            daily_card.remove_reminder(guild, player),
            seasons.reopen_for(guild, player),
        ]
        with suppress(Conflict):
            return await write_and_edit_cards(games, guild, statements)
    return []


async def take_out_of_games(
    games: Games, guild: int, player: int, show: Callable[[Outcome], None]
) -> None:
    """After a bar, the server's running games go on without the player, who gets no podium."""
    theirs = [
        game.place
        for game in games.live()
        if game.guild == guild
        and game.phase is not Phase.OVER
        and not (game.mode.private or game.waits_aside)
        and (player in players_of(game) or player in game.members)
    ]
    for place in theirs:
        # A game that has gone in the meantime needs nothing.
        with suppress(Refusal):
            show(await games.act(place, Disqualify(player)))
