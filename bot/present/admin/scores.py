"""Corrections and seasons."""

from bot.present import presses
from bot.present.language import Language
from bot.present.markdown import escape
from bot.present.play import buttons, phrases
from bot.present.reply import Button, Reply


def admins_only(t: Language) -> str:
    return t("That needs the Manage Server permission. Ask one of this server's admins.")


def corrected(t: Language, name: str, points: int, total: int) -> Reply:
    text = t(
        "Entered {change} for **{name}**, who now has {total}.",
        change=phrases.signed(points),
        name=escape(name),
        total=phrases.points(t, total),
    )
    return Reply(text, private=True)


def bots_never_play(t: Language) -> str:
    return t("Bots never play. Choose a person.")


def confirm_season(t: Language, season: int) -> Reply:
    text = t(
        "End season {number}, and post its podium here? "
        "Points, wins, ratings and best times start afresh; daily streaks carry on. "
        "`/jamaica leaderboard season:{number}` will still show the old boards.",
        number=season,
    )
    start = Button(
        t("Start season {number}", number=season + 1), presses.EndSeason(season), "danger"
    )
    return Reply(text, buttons=(start, buttons.cancel(t)), private=True)


def no_podium_here(t: Language) -> str:
    return t("I can't post the podium in this channel. End the season in one where I can write.")


def season_started(t: Language, season: int) -> Reply:
    return Reply(t("🎉 Season {number} has begun.", number=season), private=True)
