"""What a server's admins can do."""

import asyncio
from functools import cache
from typing import Any
from zoneinfo import available_timezones

import discord
from discord.app_commands import Choice, Range

from bot.chat.commands.ask import Ask, Interaction
from bot.chat.commands.declaring import Press, choices, command
from bot.chat.commands.scores import Season, existing_season
from bot.chat.outgoing.sender import Channel
from bot.game.settings import MAX_GRACE, MAX_SECONDS, MIN_SECONDS
from bot.game.state import Player
from bot.present.about.commands import ANY_LEVEL, AUTOMATIC_LANGUAGE
from bot.present.admin import diagnosis
from bot.present.admin import settings as words
from bot.present.admin.export import scores_file
from bot.present.language import LANGUAGES
from bot.present.play import feedback
from bot.present.puzzle.levels import LEVELS
from bot.present.reply import Problem
from bot.store import boards
from solver import Level

MAX_CORRECTION = 1_000_000
_UNSET = "auto"


def _admin(ask: Ask) -> Ask:
    """Commands are also guarded by Discord, where a server can hand them to other roles.

    Discord does not tell the bot of that, and does not guard buttons, so those need the permission.
    """
    ask.require_server()
    if ask.pressed and not ask.interaction.permissions.manage_guild:
        raise Problem(words.admins_only(ask.t))
    return ask


@command("settings")
@choices(
    difficulty={"any": ANY_LEVEL, **LEVELS}, language={_UNSET: AUTOMATIC_LANGUAGE, **LANGUAGES}
)
async def settings(
    interaction: Interaction,
    fractions: bool | None = None,
    negatives: bool | None = None,
    impossible_rolls: bool | None = None,
    difficulty: str | None = None,
    seconds: Range[int, MIN_SECONDS, MAX_SECONDS] | None = None,
    grace: Range[int, 0, MAX_GRACE] | None = None,
    reasons: bool | None = None,
    language: str | None = None,
    time_zone: Range[str, 1, 100] | None = None,
    daily_channel: discord.TextChannel | None = None,
    announce_daily: bool | None = None,
) -> None:
    ask = _admin(Ask.of(interaction))
    given = {
        "fractions": fractions,
        "negatives": negatives,
        "impossible_rolls": impossible_rolls,
        "seconds": seconds,
        "grace": grace,
        "reasons": reasons,
    }
    changes: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if difficulty:
        changes["level"] = None if difficulty == "any" else Level(difficulty)
    if language:
        changes["language"] = None if language == _UNSET else language
    if time_zone:
        changes["time_zone"] = await _time_zone(ask, time_zone)
    if announce_daily is False:
        changes["daily_channel"] = None
    elif daily_channel:
        if ask.bot.sender.lacks(Channel(ask.visit.guild, daily_channel.id)) & diagnosis.FATAL:
            raise Problem(words.cannot_announce(ask.t, daily_channel.id))
        changes["daily_channel"] = daily_channel.id
    elif announce_daily and (await ask.settings()).daily_channel is None:
        raise Problem(words.announce_where(ask.t))
    current = await ask.games.guilds.change(ask.visit.guild, **changes)
    await ask.reply(words.settings_shown(ask.t, current, changed=bool(changes)))


@cache
def _zones() -> dict[str, str]:
    """Each time zone by its searchable name. Listing them reads hundreds of files."""
    return {_searchable(zone): zone for zone in sorted(available_timezones() - {"localtime"})}


def _searchable(name: str) -> str:
    return name.strip().casefold().replace(" ", "_")


async def _time_zone(ask: Ask, typed: str) -> str:
    zones, wanted = await asyncio.to_thread(_zones), _searchable(typed)
    # Etc/GMT+9 is nine hours *behind*, so "GMT+9" must not find it.
    cities = [z for name, z in zones.items() if name.endswith(f"/{wanted}") and "etc/" not in name]
    if wanted not in zones and len(cities) != 1:
        raise Problem(words.unknown_time_zone(ask.t, typed))
    return zones.get(wanted) or cities[0]


@settings.autocomplete("time_zone")
async def offer_zones(interaction: Interaction, typed: str) -> list[Choice[str]]:
    zones, wanted = await asyncio.to_thread(_zones), _searchable(typed)
    found = [zone for name, zone in zones.items() if wanted in name and "etc/" not in name]
    return [Choice(name=zone, value=zone) for zone in found[:25]]


@command("check")
async def check(interaction: Interaction) -> None:
    ask = _admin(Ask.of(interaction))
    ask.bot.sender.permissions_changed([ask.visit.channel])
    lacks = ask.lacks() if ask.bot.reads_chat else ask.lacks() | {diagnosis.Lack.CONTENT}
    await ask.reply(diagnosis.check(ask.t, lacks))


@command("points")
async def points(
    interaction: Interaction,
    player: discord.User,
    points: Range[int, -MAX_CORRECTION, MAX_CORRECTION],
) -> None:
    ask = _admin(Ask.of(interaction))
    if player.bot:
        raise Problem(words.bots_never_play(ask.t))
    visit, current, name = ask.visit, await ask.settings(), player.display_name
    ranking = boards.Ranking(visit.guild, current.season, current.day_of(visit.at))
    line = await boards.line_of(ask.bot.db, ranking, player.id)
    total = line.value if line else 0
    if points == 0 or total + points < 0:
        raise Problem(words.bad_correction(ask.t, name, total))
    await ask.games.guilds.correct(
        visit.guild, Player(player.id, name), points, at=visit.at, source=visit.id
    )
    await ask.reply(words.corrected(ask.t, name, points, total + points))


@command("season")
async def season(interaction: Interaction) -> None:
    ask = _admin(Ask.of(interaction))
    await ask.reply(words.confirm_season(ask.t, (await ask.settings()).season))


async def start_season(ask: Ask, ending: str) -> None:
    if (await _admin(ask).settings()).season != int(ending):
        raise Problem(feedback.button_gone(ask.t))
    current = await ask.games.guilds.change(ask.visit.guild, season=int(ending) + 1)
    await ask.replace(words.season_started(ask.t, current.season))


async def cancel(ask: Ask) -> None:
    await ask.replace(words.cancelled(ask.t))


@command("export")
async def export(interaction: Interaction, season: Season | None = None) -> None:
    ask = _admin(Ask.of(interaction))
    season = await existing_season(ask, season)
    with ask.bot.workers.turn(ask.t, ("export", ask.visit.player.id)):
        rows = await boards.season_scores(ask.bot.db, ask.visit.guild, season)
        reply = await asyncio.to_thread(scores_file, ask.t, season, rows)
        await ask.reply(reply, files_needed=True)


BUTTONS: dict[str, Press] = {"season": start_season, "cancel": cancel}
