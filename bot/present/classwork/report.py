"""The report of a homework set or a paced party, in pages that fit a phone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from bot.game.classwork import Pupil, Report, Work, mistakes_of
from bot.game.mistakes import Mistake
from bot.present import presses
from bot.present.classwork.homework import CloseHomework, due, title
from bot.present.language import Language, marked
from bot.present.markdown import code
from bot.present.play import phrases
from bot.present.play.pages import Page
from bot.present.reply import Button, Reply
from bot.present.verdicts import shortened
from solver.tutoring.restricted import solutions_with

_PUPILS_ON_A_PAGE, _PUZZLES_ON_A_PAGE = 7, 5
#: The most that one line lists: of pupils who are stuck, puzzles, kinds of mistake, and solutions.
_STUCK_SHOWN, _NUMBERS_SHOWN, _KINDS_SHOWN, _SOLUTIONS_SHOWN = 5, 5, 3, 3

MISTAKES = {
    Mistake.WRONG_TOTAL: marked("missed the target"),
    Mistake.ORDER: marked("order of operations"),
    Mistake.FALSE_STEP: marked("a step worked wrong"),
    Mistake.JOINED_DICE: marked("joined dice"),
    Mistake.DICE_LEFT_OUT: marked("left dice out"),
    Mistake.WRONG_NUMBER: marked("extra number"),
    Mistake.NEGATIVE_STEP: marked("went below zero"),
    Mistake.FRACTION_STEP: marked("uneven division"),
    Mistake.DIVISION_BY_ZERO: marked("divided by zero"),
    Mistake.UNREADABLE: marked("unreadable"),
}


class Part(StrEnum):
    SUMMARY = "summary"
    PUPILS = "pupils"
    PUZZLES = "puzzles"


_LABELS = {
    Part.SUMMARY: marked("Summary"),
    Part.PUPILS: marked("By pupil"),
    Part.PUZZLES: marked("By puzzle"),
}


@dataclass(frozen=True)
class ReportPage(presses.Press):
    code = "reportpage"
    assignment: int
    #: A pupil's report has only one part, whatever this says.
    part: Part
    page: int = 0


@dataclass(frozen=True)
class ReportFile(presses.Press):
    code = "reportfile"
    assignment: int


def page(t: Language, report: Report, part: Part = Part.SUMMARY, number: int = 0) -> Reply:
    assignment = report.assignment
    heading = t("### 📋 {title} · report", title=title(t, assignment))
    if not report.for_teacher:
        part = Part.PUZZLES
    items = {Part.SUMMARY: 1, Part.PUPILS: len(report.pupils), Part.PUZZLES: len(report.puzzles)}
    size = _PUPILS_ON_A_PAGE if part is Part.PUPILS else _PUZZLES_ON_A_PAGE
    nearest = Page.nearest(number, items=items[part] if report.pupils else 0, size=size)
    if report.for_teacher:
        lines, choices = _for_teacher(t, report, part, nearest), _teachers_buttons(t, report, part)
    else:
        lines, choices = _for_pupil(t, report, nearest), _pupils_buttons(t, report)
    text = "\n".join([heading, *lines, f"-# {_status(t, report)}", *nearest.footer(t)])
    paging = nearest.buttons(t, partial(ReportPage, assignment.id, part))
    return Reply(text, buttons=(*choices, *paging), private=True)


def _status(t: Language, report: Report) -> str:
    if not report.is_open:
        return t("Ended {when}", when=f"<t:{report.assignment.ends // 1000 - 1}:D>")
    return due(t, report.assignment) if report.assignment.is_homework else t("Still being played")


# For the teacher.


def _for_teacher(t: Language, report: Report, part: Part, nearest: Page) -> list[str]:
    if part is Part.PUZZLES:
        numbers = nearest.part_of(list(report.puzzles))
        return [line for number in numbers for line in _puzzle(t, report, number)]
    if not report.pupils:
        return [t("Nobody has started yet.") if report.is_open else t("Nobody started.")]
    if part is Part.PUPILS:
        return [line for pupil in nearest.part_of(report.by_need()) for line in _pupil(t, pupil)]
    return [*_stuck(t, report), *_to_go_over(t, report), _totals(t, report)]


def _teachers_buttons(t: Language, report: Report, part: Part) -> list[Button]:
    its_id = report.assignment.id
    choices = [
        Button(t(label), ReportPage(its_id, other), row=0)
        for other, label in _LABELS.items()
        if other is not part
    ]
    choices.append(Button(t("CSV file"), ReportFile(its_id), row=0))
    if report.is_open and report.assignment.is_homework and part is Part.SUMMARY:
        choices.append(Button(t("Close now"), CloseHomework(its_id), "danger"))
    return choices


def _stuck(t: Language, report: Report) -> list[str]:
    stuck = report.stuck()
    if not stuck:
        return [t("👍 **Nobody is stuck.**")]
    lines = [t.plural("🆘 **{n} pupil is stuck**", "🆘 **{n} pupils are stuck**", len(stuck))]
    for pupil in stuck[:_STUCK_SHOWN]:
        where = (pupil.work[number] for number in pupil.stuck_on)
        facts = [phrases.short(pupil.name), _numbers(t, pupil.stuck_on), _mistakes(t, where, 1)]
        lines.append(f"- {_in_a_row(facts)}")
    if len(stuck) > _STUCK_SHOWN:
        lines.append(phrases.more_people(t, len(stuck) - _STUCK_SHOWN))
    return lines


def _to_go_over(t: Language, report: Report) -> list[str]:
    if (number := report.to_go_over()) is None:
        return []
    puzzle = code(report.puzzles[number].puzzle)
    lines = [t("🔍 **Go over puzzle {number}:** {puzzle}", number=number, puzzle=puzzle)]
    lines += [_solved_by(t, report, number), *_commonest_mistake(t, report, number)]
    if number != report.sealed:
        lines.append(_one_way(t, report, number))
    return lines


def _totals(t: Language, report: Report) -> str:
    finished = sum(pupil.solved == len(report.puzzles) for pupil in report.pupils)
    return t(
        "👥 {started} started, and {finished} solved every puzzle.",
        started=len(report.pupils),
        finished=finished,
    )


def _pupil(t: Language, pupil: Pupil) -> list[str]:
    headline = _in_a_row([f"**{phrases.short(pupil.name)}**", *_figures(t, pupil)])
    trouble = _in_a_row(
        [
            t("stuck on {puzzles}", puzzles=_numbers(t, pupil.stuck_on)) if pupil.stuck_on else "",
            t("saw the solutions of {count}", count=pupil.looks) if pupil.looks else "",
            _mistakes(t, pupil.work.values()),
        ]
    )
    return [headline, f"-# {trouble}"] if trouble else [headline]


def _puzzle(t: Language, report: Report, number: int) -> list[str]:
    lines = [f"**{_named(t, number)}** {code(report.puzzles[number].puzzle)}"]
    if not report.work_on(number):
        return lines
    given = report.solutions_given(number)
    lines += [_solved_by(t, report, number), *_commonest_mistake(t, report, number)]
    # One to a line, or a phone would break them in the middle.
    lines += [f"{code(shortened(each))} ({count})" for each, count in given[:_SOLUTIONS_SHOWN]]
    if len(given) > _SOLUTIONS_SHOWN:
        lines.append(t("…and {count} more", count=len(given) - _SOLUTIONS_SHOWN))
    return lines


def _solved_by(t: Language, report: Report, number: int) -> str:
    work = report.work_on(number)
    solved, unaided = sum(each.solved for each in work), sum(each.unaided for each in work)
    text = t("{solved} of {count} solved it", solved=solved, count=len(work))
    helped = t("{count} with help", count=solved - unaided) if solved > unaided else ""
    return _in_a_row([text, helped])


def _commonest_mistake(t: Language, report: Report, number: int) -> list[str]:
    commonest = _mistakes(t, report.work_on(number), 1)
    return [t("Commonest mistake: {mistake}", mistake=commonest)] if commonest else []


# For a pupil.


def _for_pupil(t: Language, report: Report, nearest: Page) -> list[str]:
    if not report.pupils:
        return [t("You have no results here. Only the teacher and moderators see other people's.")]
    (pupil,) = report.pupils
    lines = [_in_a_row([t("**You**"), *_figures(t, pupil)])]
    for number in nearest.part_of(list(report.puzzles)):
        lines += _own_work(t, report, number, pupil.work.get(number, Work()))
    return lines


def _pupils_buttons(t: Language, report: Report) -> list[Button]:
    finished = any(pupil.solved == len(report.puzzles) for pupil in report.pupils)
    if finished or not (report.is_open and report.assignment.is_homework):
        return []
    label = t("Carry on") if report.pupils else t("Start")
    return [Button(label, presses.DoHomework(report.assignment.id), "primary", row=0)]


def _own_work(t: Language, report: Report, number: int, work: Work) -> list[str]:
    mark = "✅" if work.solved else "⬜"
    if work.shown is None and report.is_open:
        return [f"{mark} **{_named(t, number)}**"]
    puzzle = code(report.puzzles[number].puzzle)
    facts = [
        code(shortened(work.expression)) if work.solved else "",
        _one_way(t, report, number) if not (work.solved or report.is_open) else "",
        "" if work.time is None else phrases.duration(t, work.time),
        _hints(t, work.hints),
        t("saw its solutions") if work.looked else "",
        _mistakes(t, [work]),
    ]
    headline, detail = f"{mark} **{_named(t, number)}** {puzzle}", _in_a_row(facts)
    return [headline, f"-# {detail}"] if detail else [headline]


# Phrases for both.


def _in_a_row(facts: Iterable[str]) -> str:
    return " · ".join(filter(None, facts))


def _named(t: Language, number: int) -> str:
    return t("Puzzle {number}", number=number)


def _numbers(t: Language, numbers: Sequence[int]) -> str:
    listed, more = ", ".join(map(str, numbers[:_NUMBERS_SHOWN])), len(numbers) - _NUMBERS_SHOWN
    if more > 0:
        listed = t("{numbers} and {count} more", numbers=listed, count=more)
    return t.plural("puzzle {numbers}", "puzzles {numbers}", len(numbers), numbers=listed)


def _figures(t: Language, pupil: Pupil) -> list[str]:
    time = pupil.usual_time
    return [
        t("solved {solved} of {rounds}", solved=pupil.solved, rounds=len(pupil.work)),
        "" if time is None else t("usually {time}", time=phrases.duration(t, time)),
        _hints(t, pupil.hints),
    ]


def _hints(t: Language, count: int) -> str:
    return t.plural("{n} hint", "{n} hints", count) if count else ""


def _mistakes(t: Language, work: Iterable[Work], most: int = _KINDS_SHOWN) -> str:
    made = mistakes_of(work)
    shown = [f"{t(MISTAKES[kind])} ({count})" for kind, count in made[:most]]
    return ", ".join([*shown, "…"] if 1 < most < len(made) else shown)


def _one_way(t: Language, report: Report, number: int) -> str:
    easiest = solutions_with(*report.puzzles[number], report.assignment.operators)[0]
    return t("One way: {solution}", solution=code(easiest))
