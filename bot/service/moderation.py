"""What an admin can do about one player. Each action is one write, and is entered in the ledger."""

from contextlib import suppress

from bot.game.refusals import Refusal, Why
from bot.game.reports import Dossier
from bot.game.settings import GuildSettings
from bot.game.state import Aim, Player
from bot.service.engine.deciding import is_barred
from bot.service.engine.games import Games
from bot.service.privacy import fingerprint_of
from bot.service.visit import Visit
from bot.store import guilds
from bot.store.database import Conflict, Statement
from bot.store.scoring import moderation, scores
from bot.store.scoring.moderation import Who

RESULTS_A_PAGE = 5
_CORRECTIONS_SHOWN = 5


async def dossier(games: Games, visit: Visit, player: Player, page: int = 0) -> Dossier:
    db, settings = games.db, await games.guilds.settings(visit.guild)
    who = Who(visit.guild, settings.season, player.id)
    results = await moderation.results(db, who, page * RESULTS_A_PAGE, RESULTS_A_PAGE + 1)
    return Dossier(
        Player(player.id, player.name or await scores.name_of(db, visit.guild, player.id) or ""),
        settings.season,
        await scores.total(db, *who),
        await is_barred(db, settings, player.id),
        results[:RESULTS_A_PAGE],
        await moderation.corrections(db, who, _CORRECTIONS_SHOWN),
        page,
        more=len(results) > RESULTS_A_PAGE,
    )


def _entry(visit: Visit, player: int, reason: str, points: int = 0) -> scores.Entry:
    return scores.Entry(player, visit.at, points, 0, reason, visit.id, admin=visit.player.id)


def _signed(visit: Visit, player: Player) -> list[Statement]:
    """Lock the rows of the player and of the admin, whose row holds the name to show."""
    # Always in the same order, so that two writes cannot each wait for the other.
    both = sorted((player, visit.player), key=lambda each: each.id)
    return [guilds.add(visit.guild), *(scores.lock_player(visit.guild, each) for each in both)]


async def correct(games: Games, visit: Visit, player: Player, points: int) -> int:
    """Add or take away points, but never below zero. Returns the player's total for the season."""
    guild, settings = visit.guild, await games.guilds.settings(visit.guild)
    statements = [
        *_signed(visit, player),
        scores.set_name(guild, player),
        *scores.enter(guild, settings, _entry(visit, player.id, moderation.CORRECTION, points)),
    ]
    if points < 0:
        statements.append(scores.require_not_negative(guild, settings.season, player.id))
    entered = False
    # In turn, so that of two admins at once each is told the total that their own change left.
    async with games.turns.of_player(player.id):
        with suppress(Conflict):
            if points:
                await games.db.write(statements)
                entered = True
        total = await scores.total(games.db, guild, settings.season, player.id)
    if not entered:
        raise Refusal(Why.BAD_CORRECTION, number=total, name=player.name)
    return total


async def _current(
    games: Games, visit: Visit, player: int, season: int
) -> tuple[GuildSettings, Player]:
    """Raises `Refusal` if the button is for a season that has ended, or a player who is gone."""
    settings = await games.guilds.settings(visit.guild)
    name = await scores.name_of(games.db, visit.guild, player)
    if season != settings.season or name is None:
        raise Refusal(Why.OUT_OF_DATE)
    return settings, Player(player, name)


async def void(
    games: Games, visit: Visit, player: int, season: int, played_in: Aim, at: int
) -> None:
    """Take back one result's points, win and time, but no points already corrected away."""
    who = Who(visit.guild, season, player)
    async with games.turns.of_player(player):
        settings, named = await _current(games, visit, player, season)
        earned = await moderation.earned_by(games.db, who, played_in, at)
        if earned is None:
            raise Refusal(Why.OUT_OF_DATE)
        points = min(earned.points, await scores.total(games.db, *who))
        entry = _entry(visit, player, moderation.VOID, -points)
        statements = [
            *_signed(visit, named),
            *moderation.void(who, played_in, at),
            *scores.enter(visit.guild, settings, entry._replace(wins=-earned.wins, day=earned.day)),
        ]
        try:
            await games.db.write(statements)
        except Conflict:
            raise Refusal(Why.OUT_OF_DATE) from None


async def reset(games: Games, visit: Visit, player: int, season: int) -> None:
    async with games.turns.of_player(player):
        settings, named = await _current(games, visit, player, season)
        entry = _entry(visit, player, moderation.RESET)
        # An entry of no points shows the reset even if the player had none left.
        noted = scores.add_to_ledger(visit.guild, settings, entry)
        taken_back = moderation.reset(Who(visit.guild, season, player), entry)
        await games.db.write([*_signed(visit, named), noted, *taken_back])


async def set_bar(games: Games, visit: Visit, player: int, *, barred: bool) -> None:
    """Bar the player, or lift their bar. Doing it twice is the same as once."""
    guild, settings = visit.guild, await games.guilds.settings(visit.guild)
    async with games.turns.of_player(player):
        statements = [moderation.set_bar(guild, await fingerprint_of(games, player), barred=barred)]
        # A player of whom nothing is stored, as after a deletion, is left that way.
        if (name := await scores.name_of(games.db, guild, player)) is not None:
            entry = _entry(visit, player, moderation.BAR if barred else moderation.UNBAR)
            statements += [
                *_signed(visit, Player(player, name)),
                scores.add_to_ledger(guild, settings, entry),
            ]
        with suppress(Conflict):
            async with games.guilds.changing(guild):
                await games.db.write([guilds.add(guild), *statements])
