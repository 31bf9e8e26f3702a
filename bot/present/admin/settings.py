"""What a server's admins are told."""

from bot.game.settings import GuildSettings
from bot.present.language import LANGUAGES, Language
from bot.present.markdown import code, escape
from bot.present.play import phrases
from bot.present.puzzle.levels import level_name
from bot.present.reply import Button, Reply


def settings_shown(t: Language, settings: GuildSettings, *, changed: bool) -> Reply:
    def switch(on: bool) -> str:
        return t("on") if on else t("off")

    channel = settings.daily_channel
    values = {
        "fractions": switch(settings.fractions),
        "negatives": switch(settings.negatives),
        "impossible_rolls": switch(settings.impossible_rolls),
        "difficulty": level_name(t, settings.level) if settings.level else t("Any"),
        "seconds": phrases.seconds(t, settings.seconds),
        "grace": phrases.seconds(t, settings.grace),
        "reasons": switch(settings.reasons),
        "language": LANGUAGES[settings.language] if settings.language else t("Automatic"),
        "time_zone": escape(settings.time_zone),
        "daily_channel": f"<#{channel}>" if channel else t("off"),
    }
    lines = [t("## Settings · season {number}", number=settings.season)]
    lines += [f"{code(t.name(option))} **{value}**" for option, value in values.items()]
    if changed:
        lines.append(t("-# Saved. An open round keeps the rules that it began with."))
    else:
        lines.append(t("-# To change one, use this command again with that option."))
    return Reply("\n".join(lines), private=True)


def unknown_time_zone(t: Language, typed: str) -> str:
    return t(
        "I don't know the time zone {zone}. Type a city and pick from the list, like `Asia/Tokyo`.",
        zone=code(typed),
    )


def cannot_announce(t: Language, channel: int) -> str:
    return t(
        "I can't post in {channel}. Give me View Channel and Send Messages there, "
        "or choose another. Nothing was changed.",
        channel=f"<#{channel}>",
    )


def announce_where(t: Language) -> str:
    return t("To announce the daily puzzle, choose a `daily_channel`. Nothing was changed.")


def admins_only(t: Language) -> str:
    return t("That needs the Manage Server permission. Ask one of this server's admins.")


def corrected(t: Language, name: str, points: int, total: int) -> Reply:
    text = t(
        "Entered {change} for **{name}**, who now has {total}.",
        change=f"{points:+}".replace("-", "−"),
        name=escape(name),
        total=phrases.points(t, total),
    )
    return Reply(text, private=True)


def bad_correction(t: Language, name: str, total: int) -> str:
    return t(
        "**{name}** has {total}. Give a change other than 0 that doesn't take them below zero.",
        name=escape(name),
        total=phrases.points(t, total),
    )


def bots_never_play(t: Language) -> str:
    return t("Bots never play. Choose a person.")


def confirm_season(t: Language, season: int) -> Reply:
    text = t(
        "End season {number}? Points, wins, ratings and best times start afresh; daily streaks "
        "carry on. `/jamaica leaderboard season:{number}` will still show the old boards.",
        number=season,
    )
    start = Button(t("Start season {number}", number=season + 1), "season", (season,), "danger")
    return Reply(text, buttons=(start, Button(t("Cancel"), "cancel")), private=True)


def season_started(t: Language, season: int) -> Reply:
    return Reply(t("🎉 Season {number} has begun.", number=season), private=True)


def cancelled(t: Language) -> Reply:
    return Reply(t("Cancelled. Nothing was changed."), private=True)
