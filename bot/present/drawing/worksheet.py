"""A printable worksheet: puzzles with room to write, then an answer key on pages of its own."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.game.worksheets import Criteria, Exercise, Line, Worksheet
from bot.present.drawing.faces import black_dice
from bot.present.drawing.paper import BLACK, CENTRED_ON, DIE, ENDS_AT, FOOT, GREY, Paper
from bot.present.language import Language
from bot.present.puzzles import level_name
from solver import Puzzle
from solver.expression import Number, show
from solver.puzzle import WHITE_DICE

_COLUMNS, _ROWS, _ANSWERS_A_PAGE = 2, 3, 18
_STEPS = WHITE_DICE - 1

# Lengths are in points, measured from the top left corner inside the margins. Text is placed by
# its baseline. A small number added to a position below is only a nudge, chosen by eye.
_HEADING_Y, _TITLE_WIDTH = 20, 125
_CODE_TOP, _CODE_WIDTH, _CODE_HEIGHT = 3, 78, 22
_NAME_END, _DATE_START = 315, 323
_INSTRUCTIONS_Y, _INSTRUCTION_PITCH = 48, 18
_EXAMPLE_TOP, _EXAMPLE_HEIGHT, _EXAMPLE_PITCH = 96, 82, 17.5
_PUZZLES_TOP, _PUZZLE_GAP = 194, 18
_DIE_PITCH, _ARROW_WIDTH, _NUMBER_WIDTH = DIE + 2.5, 18, 22
#: Its number, the white dice, the arrow, and the two black dice.
_PUZZLE_WIDTH = _NUMBER_WIDTH + WHITE_DICE * _DIE_PITCH + _ARROW_WIDTH + _DIE_PITCH + DIE
_NOTES_Y, _ANSWERS_TOP, _KEY_PITCH = 44, 84, 14
_PAGE_NUMBER_WIDTH = 30

# Font sizes.
_TITLE, _TARGET, _WORKING, _NUMBER, _BODY, _CAPTION = 22, 16, 14, 13, 12.5, 12
_LABEL, _NOTE, _KEY_STEPS, _COMMAND = 11, 10.5, 9.5, 8


class _Column(NamedTuple):
    """Of the answer key."""

    x: float
    width: float


_SOLUTION_COLUMN = _Column(140, 215)
#: For the number, the puzzle, the solution and the level. The count of solutions comes after them.
_KEY_COLUMNS = (_Column(0, 30), _Column(34, 100), _SOLUTION_COLUMN, _Column(365, 62))
_COUNT_X = 432


def worksheet_pdf(
    t: Language, sheet: Worksheet, size: str, command: str, japanese_font: str | None
) -> bytes:
    """The worksheet as a PDF.

    `command` is the command line that makes the same sheet again. It is printed only on the answer
    key, since a pupil could run it to get the answers.
    """
    paper = Paper(t("Jamaica worksheet"), size, japanese_font)
    numbered = list(enumerate(sheet.exercises, 1))
    for first in range(0, len(numbered), _COLUMNS * _ROWS):
        _puzzle_page(t, paper, sheet, numbered[first : first + _COLUMNS * _ROWS])
    for first in range(0, len(numbered), _ANSWERS_A_PAGE):
        _key_page(t, paper, sheet, numbered[first : first + _ANSWERS_A_PAGE], command)
    return paper.finish()


def _heading(t: Language, paper: Paper, title: str, code: str) -> None:
    paper.text(0, _HEADING_Y, title, _TITLE, bold=True, room=_TITLE_WIDTH)
    paper.frame(paper.width - _CODE_WIDTH, _CODE_TOP, _CODE_WIDTH, _CODE_HEIGHT)
    label, middle = t("Sheet {code}", code=code), paper.width - _CODE_WIDTH / 2
    room = _CODE_WIDTH - 8
    paper.text(middle, _HEADING_Y - 2, label, _LABEL, bold=True, align=CENTRED_ON, room=room)


def _blank(paper: Paper, label: str, left: float, right: float) -> None:
    """A label in the heading, and a line after it for the pupil to write on."""
    width = paper.text(left, _HEADING_Y, label, _LABEL)
    paper.rule(left + width + 5, right, _HEADING_Y + 3, GREY)


def _puzzle_page(
    t: Language, paper: Paper, sheet: Worksheet, exercises: Sequence[tuple[int, Exercise]]
) -> None:
    _heading(t, paper, t("Jamaica"), sheet.code)
    _blank(paper, t("Name"), _TITLE_WIDTH, _NAME_END)
    _blank(paper, t("Date"), _DATE_START, paper.width - _CODE_WIDTH - 10)
    for line, sentence in enumerate(_instructions(t, sheet.criteria)):
        paper.text(0, _INSTRUCTIONS_Y + _INSTRUCTION_PITCH * line, sentence, _BODY)
    if sheet.example:
        _example(t, paper, sheet.example)
    height = (paper.height - _PUZZLES_TOP) / _ROWS
    for index, (number, exercise) in enumerate(exercises):
        row, column = divmod(index, _COLUMNS)
        x, y = column * (paper.width - _PUZZLE_WIDTH), _PUZZLES_TOP + row * height
        _exercise(paper, x, y, height, number, exercise.puzzle)
    paper.end_page()


def _instructions(t: Language, criteria: Criteria) -> tuple[str, str, str]:
    if criteria.needs_fractions:
        rule = t("Write one step on each line. You will need a fraction. Never go below zero.")
    elif "÷" not in criteria.operators:
        rule = t("Write one step on each line. Never go below zero.")
    elif criteria.fractions:
        rule = t("Write one step on each line. A step may be a fraction. Never go below zero.")
    else:
        rule = t("Write one step on each line. Divide only with no remainder. Never go below zero.")
    return (
        t("Add the two black dice. That is the number to make."),
        t(
            "Make it with all five white dice. Use each one once. You may use:  {signs}",
            signs="  ".join(criteria.operators),
        ),
        rule,
    )


def _example(t: Language, paper: Paper, example: Exercise) -> None:
    """A solved puzzle in a frame: its dice on the left, and its working on the right."""
    puzzle, first_line = example.puzzle, _EXAMPLE_TOP + 19
    paper.frame(0, _EXAMPLE_TOP, paper.width, _EXAMPLE_HEIGHT)
    paper.text(_NUMBER_WIDTH, first_line, t("Example"), _BODY, bold=True)
    _dice(paper, _NUMBER_WIDTH, first_line + 8, puzzle)
    tens, units = black_dice(puzzle.target)
    target = t("Black dice: {sum}", sum=f"{tens} + {units} = {puzzle.target}")
    paper.text(_PUZZLE_WIDTH, _EXAMPLE_TOP + _EXAMPLE_HEIGHT - 10, target, _CAPTION, align=ENDS_AT)
    left = paper.width - _PUZZLE_WIDTH + _NUMBER_WIDTH
    left += paper.text(left, first_line, t("White dice:"), _CAPTION) + 10
    for row, line in enumerate(example.working):
        y = first_line + _EXAMPLE_PITCH * row
        paper.text(left, y, written(line), _WORKING, bold=row == _STEPS - 1)


def _exercise(paper: Paper, x: float, y: float, height: float, number: int, puzzle: Puzzle) -> None:
    """The dice, over a line for each step. The last line ends with the target."""
    paper.text(x, y + DIE * 0.68, f"{number}.", _NUMBER, bold=True, room=_NUMBER_WIDTH - 3)
    left, right = x + _NUMBER_WIDTH, x + _PUZZLE_WIDTH
    _dice(paper, left, y, puzzle)
    spacing = (height - DIE - _PUZZLE_GAP) / _STEPS
    for line in range(1, _STEPS):
        paper.rule(left, right, y + DIE + line * spacing)
    last = y + DIE + _STEPS * spacing
    target_width = paper.text(right, last - 2, f"= {puzzle.target}", _TARGET, align=ENDS_AT)
    paper.rule(left, right - target_width - 6, last)


def _dice(paper: Paper, x: float, y: float, puzzle: Puzzle) -> None:
    for column, face in enumerate(puzzle.dice):
        paper.white_die(x + column * _DIE_PITCH, y, face)
    arrow = x + WHITE_DICE * _DIE_PITCH
    paper.text(arrow + _ARROW_WIDTH / 2 - 1, y + DIE * 0.64, "→", _WORKING, align=CENTRED_ON)
    for column, face in enumerate(black_dice(puzzle.target)):
        paper.black_die(arrow + _ARROW_WIDTH + column * _DIE_PITCH, y, face)


def _key_page(
    t: Language,
    paper: Paper,
    sheet: Worksheet,
    exercises: Sequence[tuple[int, Exercise]],
    command: str,
) -> None:
    _heading(t, paper, t("Answer key"), sheet.code)
    for line, note in enumerate(_key_notes(t, sheet.criteria)):
        paper.text(0, _NOTES_Y + _KEY_PITCH * line, note, _NOTE)
    # The number of solutions is for all four operators, so it would mislead on a sheet with fewer.
    columns = _KEY_COLUMNS if sheet.criteria.restricted else (*_KEY_COLUMNS, _count_column(paper))
    headings = ("#", t("Puzzle"), t("Solution and steps"), t("Level"), t("Solutions in all"))
    _cells(paper, _ANSWERS_TOP - 6, columns, headings, bold=True)
    paper.rule(0, paper.width, _ANSWERS_TOP, BLACK)
    height = (paper.height - _ANSWERS_TOP) / _ANSWERS_A_PAGE
    for index, (number, exercise) in enumerate(exercises):
        top = _ANSWERS_TOP + index * height
        _answer(t, paper, top, columns, number, exercise)
        paper.rule(0, paper.width, top + height)
    room = paper.width - _PAGE_NUMBER_WIDTH
    paper.text(0, paper.height + FOOT, command, _COMMAND, grey=GREY, room=room)
    paper.end_page()


def _key_notes(t: Language, criteria: Criteria) -> list[str]:
    notes = [t("Each row shows one solution. Any other that follows the rules is right too.")]
    if criteria.restricted:
        notes.append(
            t(
                "The levels are for all four signs. The solutions here use only:  {signs}",
                signs="  ".join(criteria.operators),
            )
        )
    return notes


def _count_column(paper: Paper) -> _Column:
    """It takes what the other columns leave of the page's width."""
    return _Column(_COUNT_X, paper.width - _COUNT_X)


def _answer(
    t: Language,
    paper: Paper,
    top: float,
    columns: Sequence[_Column],
    number: int,
    exercise: Exercise,
) -> None:
    """One row of the key, with the solution's steps on a second line."""
    solution = f"{show(exercise.answer)} = {exercise.puzzle.target}"
    level = level_name(t, exercise.level)
    cells = (f"{number}.", str(exercise.puzzle), solution, level, str(exercise.solutions))
    _cells(paper, top + _KEY_PITCH, columns, cells)
    steps, x = ",   ".join(map(written, exercise.working)), _SOLUTION_COLUMN.x
    paper.text(x, top + 2 * _KEY_PITCH, steps, _KEY_STEPS, grey=GREY, room=paper.width - x)


def _cells(
    paper: Paper, y: float, columns: Sequence[_Column], cells: Sequence[str], *, bold: bool = False
) -> None:
    """A cell with no column is left out."""
    for column, cell in zip(columns, cells, strict=False):
        paper.text(column.x, y, cell, _LABEL, bold=bold, room=column.width)


def written(line: Line) -> str:
    return f"{_operand(line.left)} {line.operator} {_operand(line.right)} = {line.result}"


def _operand(number: Number) -> str:
    """A fraction is bracketed, or `6 ÷ 3/4` could be read as two divisions."""
    return str(number) if number.denominator == 1 else f"({number})"
