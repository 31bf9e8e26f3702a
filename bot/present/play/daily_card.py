"""The day's card, which is the daily puzzle's one public message, and its Remind me switch."""

from dataclasses import dataclass
from typing import assert_never

from bot.game.daily_card import MOST_REMINDERS
from bot.game.results import Achievement, Card, Line, Recap, Reminder, WeekRecap
from bot.game.settings import GuildSettings
from bot.present import presses
from bot.present.language import Language
from bot.present.markdown import code
from bot.present.play import phrases
from bot.present.reply import Button, Reply, fits
from solver import solve

_MILESTONES_SHOWN, _NAMES_IN_A_LINE = 3, 3


@dataclass(frozen=True)
class RemindMe(presses.Press):
    code = "remind"
    #: None on the card, which is the same for everybody, and so turns the switch over.
    on: bool | None = None


def card(t: Language, report: Card) -> Reply:
    shown = report.milestones[:_MILESTONES_SHOWN]
    milestones = [_milestone(t, milestone) for milestone in shown]
    day = _day_before(t, report.day_before) if report.day_before else []
    week = _week_before(t, report.week_before) if report.week_before else []
    text = _cut_to_fit(_today(t, report), [milestones, day, week], _mentions(report))
    choices = (
        Button(t("Play"), presses.PlayDaily(), "primary"),
        Button(t("Remind me"), RemindMe()),
        Button(t("Today's board"), presses.DailyBoard(report.number)),
    )
    if not report.is_new:
        return Reply(text, buttons=choices)
    roles = (report.role,) if report.role else ()
    return Reply(text, buttons=choices, pings=tuple(report.reminded), role_pings=roles)


def _cut_to_fit(top: list[str], sections: list[list[str]], bottom: list[str]) -> str:
    """Each section has its most important lines first. The longest loses its last, and so on."""
    while True:
        text = "\n".join([*top, *(line for section in sections for line in section), *bottom])
        if fits(text) or not any(sections):
            return text
        longest = max(sections, key=len)
        longest.pop()
        if longest and longest[-1].startswith("### "):
            longest.pop()


def _today(t: Language, report: Card) -> list[str]:
    lines = [
        t("## 📅 Daily puzzle {number}", number=report.number),
        t("-# The same dice for everybody, solved in private. Play starts your clock."),
    ]
    if not report.solvers:
        return [*lines, t("Nobody has solved it yet.")]
    count = t.plural(
        "**{n} player** has solved it.", "**{n} players** have solved it.", report.solvers
    )
    fastest = (f"{phrases.rank_mark(line.rank)} {_timed(t, line)}" for line in report.fastest)
    return [*lines, count, *fastest]


def _timed(t: Language, line: Line) -> str:
    return f"{phrases.short(line.name)} · {phrases.duration(t, line.value)}"


def _names(t: Language, achieved: Achievement) -> str:
    # "And 1 more" would take as much room as that player's name.
    names = achieved.names
    shown = names if len(names) <= _NAMES_IN_A_LINE + 1 else names[:_NAMES_IN_A_LINE]
    return phrases.and_more(t, [phrases.short(name) for name in shown], len(names))


def _milestone(t: Language, reached: Achievement) -> str:
    return t("🔥 **{count} days in a row**: {names}", count=reached.value, names=_names(t, reached))


def _mentions(report: Card) -> list[str]:
    mentions = [f"<@&{report.role}>"] if report.role else []
    mentions += [f"<@{player}>" for player in report.reminded]
    return [f"-# 🔔 {' '.join(mentions)}"] if mentions else []


def _day_before(t: Language, recap: Recap) -> list[str]:
    daily = recap.daily
    title = t("### Puzzle {number} was {puzzle}", number=daily.number, puzzle=code(daily.puzzle))
    if not recap.solvers:
        easiest = code(solve(daily.puzzle, daily.rules)[0])
        return [title, t("Nobody solved it. One way is {solution}", solution=easiest)]
    solved = t.plural("**{n} player** solved it.", "**{n} players** solved it.", recap.solvers)
    if recap.fastest:
        solved += f" {phrases.rank_mark(1)} {_timed(t, recap.fastest)}"
    lines = [title, solved, *_solutions(t, recap.solutions)]
    if recap.run > 1:
        lines.append(t("🔥 This server has solved **{count} days in a row**.", count=recap.run))
    return lines


def _solutions(t: Language, found: list[tuple[str, int]]) -> list[str]:
    (popular, most), (rare, fewest) = found[0], found[-1]
    if len(found) == 1:
        return [t("Solved with {solution}", solution=code(popular))]
    if most == fewest:
        # None was more popular than another, so the first and the last to be found stand for all.
        return [
            t("Found first: {solution}", solution=code(popular)),
            t("Just as popular: {solution}", solution=code(rare)),
        ]
    return [
        t(
            "Most popular: {solution}",
            solution=f"{code(popular)} · {phrases.player_count(t, most)}",
        ),
        t("Rarest: {solution}", solution=f"{code(rare)} · {phrases.player_count(t, fewest)}"),
    ]


def _week_before(t: Language, week: WeekRecap) -> list[str]:
    lines = []
    if best := week.played_most:
        lines.append(
            t.plural(
                "🎲 Played most: {names} · {n} puzzle",
                "🎲 Played most: {names} · {n} puzzles",
                best.value,
                names=_names(t, best),
            )
        )
    if best := week.improved_most:
        lines.append(
            t(
                "📈 Improved most: {names} · {percent} less time",
                names=_names(t, best),
                percent=f"{best.value}%",
            )
        )
    if best := week.longest_streak:
        lines.append(
            t("🔥 Longest streak: {names} · {count} days", names=_names(t, best), count=best.value)
        )
    return [t("### Last week"), *lines] if lines else []


def reminder(t: Language, result: Reminder, settings: GuildSettings) -> Reply:
    choices: tuple[Button, ...] = ()
    match result:
        case Reminder.ON:
            lapses = t("-# It turns itself off after a week in which you don't play here.")
            text = f"{_when_pinged(t, settings)}\n{lapses}"
            choices = (Button(t("Stop reminding me"), RemindMe(on=False)),)
        case Reminder.OFF:
            text = t("🔕 Your reminder is off.")
            choices = (Button(t("Remind me"), RemindMe(on=True)),)
        case Reminder.FULL:
            text = t(
                "This server already has {count} reminders, which is all that fit. "
                "Try again another day, or ask an admin for a `daily_role`.",
                count=MOST_REMINDERS,
            )
        case Reminder.NO_CARDS:
            text = t(
                "This server has turned the daily puzzle's messages off, so I can't remind you. "
                "`/jamaica daily` still opens the puzzle."
            )
        case Reminder.BARRED:
            text = t("An admin has barred you from scoring here, so I can't remind you.")
        case _:
            assert_never(result)
    return Reply(text, buttons=choices, private=True)


def _when_pinged(t: Language, settings: GuildSettings) -> str:
    if settings.daily_channel is None:
        return t(
            "🔔 Your reminder is on. The ping comes with each day's first solve, "
            "since this server has no channel for the daily puzzle."
        )
    return t(
        "🔔 Your reminder is on. I'll ping you in {channel} with each new daily puzzle.",
        channel=f"<#{settings.daily_channel}>",
    )
