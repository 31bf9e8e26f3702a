"""What a report puts first, that its pages fit a message, and its CSV file."""

import csv
import io

import pytest

from bot.game.classwork import Assignment, Pupil, Report, SetPuzzle, Work
from bot.game.mistakes import Mistake
from bot.present.classwork.report import Part, ReportPage, page
from bot.present.classwork.sheet import sheet
from bot.present.language import language
from bot.present.reply import fits
from solver import Rules
from tests.support.table import FIVE, MANY

T = language("en")
SET = Assignment(1, 2, 3, 4, 0, 86_400_000, ("+", "−", "×", "÷"), setter=9)
PUZZLES = {1: SetPuzzle(MANY, Rules()), 2: SetPuzzle(FIVE, Rules())}
SOLVED = Work(shown=1, solution="key", expression="4 × 6 + 2 + 2 − 5", time=20_000)
STUCK = Work(shown=1, hints=2, mistakes=(Mistake.ORDER, Mistake.JOINED_DICE, Mistake.ORDER))


def report_of(*pupils, puzzles=PUZZLES, for_teacher=True, is_open=True):
    return Report(SET, puzzles, list(pupils), for_teacher, is_open)


def test_it_opens_with_who_is_stuck_and_which_puzzle_to_go_over():
    pupils = (
        Pupil(1, "Alice", {1: SOLVED, 2: SOLVED}),
        Pupil(2, "Bob", {1: SOLVED, 2: STUCK}),
        Pupil(3, "Carol", {1: Work(shown=1), 2: STUCK}),
        Pupil(4, "Dave", {1: Work(shown=1, in_hand=True), 2: Work()}),
    )
    assert page(T, report_of(*pupils)).text.splitlines()[1:7] == [
        "🆘 **2 pupils are stuck**",
        "- Carol · puzzles 1, 2 · order of operations (2)",
        "- Bob · puzzle 2 · order of operations (2)",
        "🔍 **Go over puzzle 2:** `1 1 2 3 5 → 34`",
        "1 of 3 solved it",
        "Commonest mistake: order of operations (4)",
    ]


def test_a_class_with_no_trouble_has_nothing_to_go_over():
    text = page(T, report_of(Pupil(1, "Alice", {1: SOLVED, 2: SOLVED}))).text
    assert "Nobody is stuck" in text
    assert "Go over" not in text


def test_a_teacher_who_tried_a_puzzle_is_listed_but_is_not_one_to_help():
    found = report_of(Pupil(SET.setter, "Dana", {1: STUCK, 2: Work()}))
    summary = page(T, found).text
    assert "Nobody is stuck" in summary and "Go over" not in summary
    assert "Dana" in page(T, found, Part.PUPILS).text


def test_a_pupil_is_shown_a_solution_only_once_it_has_closed():
    bob = Pupil(2, "Bob", {1: STUCK, 2: Work()})
    while_open = page(T, report_of(bob, for_teacher=False)).text
    assert "One way" not in while_open
    assert str(FIVE) not in while_open
    assert page(T, report_of(bob, for_teacher=False, is_open=False)).text.count("One way") == 2


@pytest.mark.parametrize("locale", ["en", "ja"])
@pytest.mark.parametrize(
    ("part", "for_teacher"), [*((p, True) for p in Part), (Part.PUPILS, False)]
)
def test_the_fullest_pages_fit_a_message_and_lead_to_every_other(locale, part, for_teacher):
    troubled = STUCK._replace(mistakes=tuple(Mistake) * 20, looked=True, hints=5)

    def work(pupil, number):
        long = {"solution": str(pupil), "expression": "−(" * 140, "time": 1_799_000}
        return troubled._replace(**long) if (pupil + number) % 2 else troubled

    puzzles = dict.fromkeys(range(1, 51), PUZZLES[1])
    pupils = [Pupil(n, "*" * 32, {e: work(n, e) for e in puzzles}) for n in range(16)]
    found = report_of(
        *pupils[: None if for_teacher else 1], puzzles=puzzles, for_teacher=for_teacher
    )
    press, pages = ReportPage(1, part), 0
    while press:
        reply, pages = page(language(locale), found, press.part, press.page), pages + 1
        assert fits(reply.text)
        assert len({button.press.custom_id for button in reply.buttons}) == len(reply.buttons)
        onward = (b.press for b in reply.buttons if "▶" in b.label and not b.disabled)
        press = next(onward, None)
    assert pages == ({Part.SUMMARY: 1, Part.PUPILS: 3}.get(part, 10) if for_teacher else 10)


def test_the_file_has_every_pupil_and_puzzle_and_names_stay_text():
    pupils = Pupil(7, "=1+1", {1: SOLVED, 2: STUCK}), Pupil(8, "たろう", {2: SOLVED})
    (file,) = sheet(T, report_of(*pupils)).files
    _, *rows = csv.reader(io.StringIO(file.data.decode("utf-8-sig")))
    assert [[row[0], *row[3:4], *row[5:]] for row in rows] == [
        ["'=1+1", "1", "solved", "20.0", "0", "0", SOLVED.expression, ""],
        ["'=1+1", "2", "stuck", "", "2", "0", "", "order of operations (2), joined dice (1)"],
        ["たろう", "1", "not opened", "", "0", "0", "", ""],
        ["たろう", "2", "solved", "20.0", "0", "0", SOLVED.expression, ""],
    ]


def test_japanese_counts_pupils_as_people_and_puzzles_and_solutions_as_neither():
    puzzles = dict.fromkeys(range(1, 9), PUZZLES[1])
    stuck = report_of(
        *(Pupil(n, "A", dict.fromkeys(puzzles, STUCK)) for n in range(7)), puzzles=puzzles
    )
    summary = page(language("ja"), stuck).text
    assert "2通り" not in summary and "3人" not in summary
    solvers = report_of(*(Pupil(n, "A", {1: SOLVED._replace(solution=str(n))}) for n in range(5)))
    assert "2人" not in page(language("ja"), solvers, Part.PUZZLES).text
