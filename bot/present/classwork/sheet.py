"""The whole of a report as a CSV file: one row for each pupil and puzzle."""

from bot.game.classwork import Pupil, Report, Work, mistakes_of
from bot.present import csv_file
from bot.present.classwork.homework import title
from bot.present.classwork.report import MISTAKES
from bot.present.language import Language
from bot.present.reply import Attachment, Reply


def sheet(t: Language, report: Report) -> Reply:
    heads = [t("Name"), t("Discord ID"), t("Solved in all"), t("Number"), t("Puzzle"), t("Result")]
    heads += [t("Time (s)"), t("Hints"), t("Saw solutions"), t("Solution"), t("Mistakes")]
    pupils = sorted(report.pupils, key=lambda pupil: (pupil.name.casefold(), pupil.id))
    rows = (row for pupil in pupils for row in _rows(t, report, pupil))
    assignment = report.assignment
    name = f"homework-{assignment.set_number}" if assignment.is_homework else "party"
    file = Attachment(f"jamaica-{name}.csv", csv_file.whole(heads, [csv_file.lines(rows)]))
    text = t("**{title}**: a row for each pupil and puzzle.", title=title(t, assignment))
    return Reply(text, (file,), private=True)


def _rows(t: Language, report: Report, pupil: Pupil) -> list[list[object]]:
    who = [csv_file.text(pupil.name), csv_file.text(str(pupil.id)), pupil.solved]
    rows = []
    for number, (puzzle, _) in report.puzzles.items():
        work = pupil.work.get(number, Work())
        seconds = "" if work.time is None else f"{work.time / 1000:.1f}"
        solution = "" if number == report.sealed else csv_file.text(work.expression)
        mistakes = ", ".join(f"{t(MISTAKES[kind])} ({n})" for kind, n in mistakes_of([work]))
        how = [_result(t, work), seconds, work.hints, int(work.looked), solution, mistakes]
        rows.append([*who, number, puzzle, *how])
    return rows


def _result(t: Language, work: Work) -> str:
    if work.solved:
        return t("solved")
    if work.shown is None:
        return t("not opened")
    return t("stuck") if work.stuck else t("working on it")
