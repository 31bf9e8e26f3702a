"""A homework set's card, and what its setter is told."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.game.classwork import MAX_OPEN_SETS, Assignment
from bot.present import presses
from bot.present.language import Language
from bot.present.play import buttons, phrases
from bot.present.reply import Button, Reply
from solver.tutoring.restricted import OPERATORS


@dataclass(frozen=True)
class CloseHomework(presses.Press):
    code = "closehw"
    assignment: int
    sure: bool = False


def title(t: Language, assignment: Assignment) -> str:
    if assignment.is_homework:
        return t("Homework {number}", number=assignment.set_number)
    return t("Paced party")


def due(t: Language, assignment: Assignment) -> str:
    # A minute before midnight, since "00:00" would name the day after the due day.
    return t("Due {when}", when=f"<t:{assignment.ends // 1000 - 60}:F>")


def card(t: Language, assignment: Assignment, puzzles: int, *, is_open: bool) -> Reply:
    count = t.plural("{n} puzzle", "{n} puzzles", puzzles)
    lines = [f"## 📚 {title(t, assignment)} · {count}"]
    report = buttons.report(t, assignment.id)
    who_sees = t(
        "-# The report has your times, hints and kinds of mistake. You see your own. "
        "The teacher and moderators see those of everybody who starts."
    )
    if not is_open:
        return Reply("\n".join([*lines, t("It has closed."), who_sees]), buttons=(report,))
    # The card is not edited when its day comes, but the countdown goes on to "2 days ago".
    lines.append(f"{due(t, assignment)} · {phrases.countdown(assignment.ends)}")
    if assignment.operators != OPERATORS:
        lines.append(t("You need only {operators}.", operators=" ".join(assignment.operators)))
    lines += [
        t("Press **Start** to solve them in private, at your own pace, and again to carry on."),
        who_sees,
    ]
    start = Button(t("Start"), presses.DoHomework(assignment.id), "primary")
    return Reply("\n".join(lines), buttons=(start, report))


def confirmation(t: Language, assignment: Assignment) -> Reply:
    text = t(
        "📚 **{title}** is set, and its card is in this channel. Press **Report** on it to see who "
        "needs help, or to close it early.",
        title=title(t, assignment),
    )
    return Reply(text, private=True)


def too_many_sets(t: Language, open_sets: Sequence[Assignment], asker: int) -> Reply:
    """The asker's own get a button each, since a card may have been deleted."""
    lines = [
        t(
            "This server has {count} homework sets open, which is the most. Wait until one is due, "
            "or press **Report** on its card and then **Close now**.",
            count=MAX_OPEN_SETS,
        )
    ]
    for each in open_sets:
        place = f"https://discord.com/channels/{each.guild}/{each.channel}/{each.card or ''}"
        lines.append(f"**{title(t, each)}** · {due(t, each)} · {place.rstrip('/')}")
    own = (
        Button(t("Close {title}", title=title(t, each)), CloseHomework(each.id))
        for each in open_sets
        if each.setter == asker
    )
    return Reply("\n".join(lines), buttons=tuple(own), private=True)


def confirm_closing(t: Language, assignment: Assignment) -> Reply:
    text = t(
        "Close **{title}** now? Nobody can work on it after that. Its report stays.",
        title=title(t, assignment),
    )
    close = Button(t("Close now"), CloseHomework(assignment.id, sure=True), "danger")
    return Reply(text, buttons=(close, buttons.cancel(t)), private=True)


def closed(t: Language, assignment: Assignment) -> Reply:
    text = t("**{title}** is closed.", title=title(t, assignment))
    return Reply(text, buttons=(buttons.report(t, assignment.id),), private=True)


def all_done(t: Language, assignment: int) -> Reply:
    text = t("🎉 You've solved every puzzle of this homework.")
    return Reply(text, buttons=(buttons.report(t, assignment),), private=True)
