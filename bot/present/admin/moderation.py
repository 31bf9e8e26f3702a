"""One player's season as an admin sees it, corrections, and ending a season."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from bot.game.results import Correction, PlayerHistory, Result
from bot.present import presses
from bot.present.language import Language, marked
from bot.present.markdown import escape
from bot.present.play import buttons, phrases
from bot.present.reply import Button, Reply

#: By the reason that a correction has in the ledger.
_DONE = {
    "correction": marked("corrected"),
    "void": marked("result voided"),
    "reset": marked("scores reset"),
    "bar": marked("barred"),
    "unbar": marked("bar lifted"),
}


def _when(moment: int) -> str:
    return f"<t:{moment // 1000}:f>"


def player_page(t: Language, report: PlayerHistory) -> Reply:
    player, season = report.player, report.season
    name = escape(player.name) or f"<@{player.id}>"
    lines = [
        f"## {name}",
        t("Season {number}: {points}", number=season, points=phrases.points(t, report.total)),
    ]
    if report.barred:
        lines.append(
            t("🚫 **Barred**: they hold no rank, and their answers earn and claim nothing.")
        )
    lines.append(t("### Recent scores"))
    results = [_result(t, number, result) for number, result in enumerate(report.results, 1)]
    lines += results or [t("None this season.")]
    if report.corrections:
        lines += [t("### Corrections"), *(_correction(t, each) for each in report.corrections)]
    return Reply("\n".join(lines), buttons=tuple(_buttons(t, report)), private=True)


def _buttons(t: Language, report: PlayerHistory) -> Iterator[Button]:
    player, season = report.player.id, report.season
    for number, result in enumerate(report.results, 1):
        if not result.voided:
            void = presses.Void(player, season, *result.played_in, result.at)
            yield Button(t("Void {number}", number=number), void)
    yield from buttons.paging(t, partial(presses.PlayerPage, player), report.page, more=report.more)
    if report.results or report.total or report.streak or report.corrections:
        yield Button(t("Reset this player"), presses.Reset(player, season), "danger")
    label = t("Lift the bar") if report.barred else t("Bar")
    yield Button(label, presses.Bar(player, not report.barred), "danger")


def _result(t: Language, number: int, result: Result) -> str:
    facts = [
        _when(result.at),
        f"<#{result.channel}>",
        phrases.duration(t, result.time),
        phrases.points(t, result.points),
    ]
    text = " · ".join(facts) + (" 🏆" if result.won else "")
    return f"`{number}.` " + (f"~~{text}~~" if result.voided else text)


def _correction(t: Language, correction: Correction) -> str:
    admin = t("an admin") if correction.admin is None else escape(correction.admin)
    done = t(_DONE[correction.reason])
    if correction.points:
        done += f" **{phrases.signed(correction.points)}**"
    return " · ".join([_when(correction.at), done, t("by {name}", name=admin)])


def _confirm(t: Language, text: str, label: str, press: presses.Void | presses.Reset) -> Reply:
    back = Button(t("Cancel"), presses.PlayerPage(press.player, 0))
    return Reply(
        text, buttons=(Button(label, replace(press, sure=True), "danger"), back), private=True
    )


def confirm_void(t: Language, press: presses.Void) -> Reply:
    text = t(
        "Void the result of {when}? Its points, win and time are taken back. Ratings, streaks and "
        "other players stay as they are. This can't be undone.",
        when=_when(press.at),
    )
    return _confirm(t, text, t("Yes, void it"), press)


def confirm_reset(t: Language, press: presses.Reset) -> Reply:
    text = t(
        "Take {player} off every board of this season? Their points, wins, rating, times and daily "
        "streak all go. This can't be undone.",
        player=f"<@{press.player}>",
    )
    return _confirm(t, text, t("Yes, reset them"), press)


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
