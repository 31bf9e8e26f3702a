"""A printable worksheet: puzzles with room to write, then an answer key on pages of its own."""

from collections.abc import Sequence

from bot.game.worksheets import Criteria, Exercise, Line, Worksheet
from bot.present.drawing.faces import black_dice
from bot.present.drawing.fonts import is_japanese
from bot.present.drawing.paper import DIE, FAINT, GREY, Paper
from bot.present.language import Language
from bot.present.puzzle.levels import level_name
from solver import Puzzle
from solver.expression import Number, show
from solver.puzzle import WHITE_DICE

_COLUMNS, _ROWS, _ANSWERS_A_PAGE = 2, 3, 18
_STEPS = WHITE_DICE - 1

# Lengths are in points, measured from the top left corner inside the margins.
_EXAMPLE_TOP, _EXAMPLE_HEIGHT, _PUZZLES_TOP, _ANSWERS_TOP = 96, 82, 194, 84
_DIE_PITCH, _ARROW, _NUMBER = DIE + 2.5, 18, 22
_PUZZLE_WIDTH = _NUMBER + 6 * _DIE_PITCH + _ARROW + DIE


def needs_japanese_font(t: Language) -> bool:
    return any(map(is_japanese, t("Answer key")))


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
    paper.text(0, 20, title, 22, bold=True, room=125)
    paper.frame(paper.width - 78, 3, 78, 22)
    label = t("Sheet {code}", code=code)
    paper.text(paper.width - 39, 18, label, 11, bold=True, align=0.5, room=70)


def _puzzle_page(
    t: Language, paper: Paper, sheet: Worksheet, exercises: Sequence[tuple[int, Exercise]]
) -> None:
    _heading(t, paper, t("Jamaica"), sheet.code)
    for label, left, right in ((t("Name"), 125, 315), (t("Date"), 323, paper.width - 88)):
        paper.rule(left + paper.text(left, 20, label, 11) + 5, right, 23, GREY)
    for line, sentence in enumerate(_instructions(t, sheet.criteria)):
        paper.text(0, 48 + 18 * line, sentence, 12.5)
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
    top, puzzle = _EXAMPLE_TOP, example.puzzle
    paper.frame(0, top, paper.width, _EXAMPLE_HEIGHT)
    paper.text(_NUMBER, top + 19, t("Example"), 12.5, bold=True)
    _dice(paper, _NUMBER, top + 27, puzzle)
    tens, units = black_dice(puzzle.target)
    target = t("Black dice: {sum}", sum=f"{tens} + {units} = {puzzle.target}")
    paper.text(_PUZZLE_WIDTH, top + 72, target, 12, align=1)
    left = paper.width - _PUZZLE_WIDTH + _NUMBER
    left += paper.text(left, top + 19, t("White dice:"), 12) + 10
    for row, line in enumerate(example.working):
        paper.text(left, top + 19 + 17.5 * row, _written(line), 14, bold=row == _STEPS - 1)


def _exercise(paper: Paper, x: float, y: float, height: float, number: int, puzzle: Puzzle) -> None:
    paper.text(x, y + DIE * 0.68, f"{number}.", 13, bold=True, room=_NUMBER - 3)
    left, right = x + _NUMBER, x + _PUZZLE_WIDTH
    _dice(paper, left, y, puzzle)
    spacing = (height - DIE - 18) / _STEPS
    for line in range(1, _STEPS):
        paper.rule(left, right, y + DIE + line * spacing)
    last = y + DIE + _STEPS * spacing
    target = paper.text(right, last - 2, f"= {puzzle.target}", 16, align=1)
    paper.rule(left, right - target - 6, last)


def _dice(paper: Paper, x: float, y: float, puzzle: Puzzle) -> None:
    for column, face in enumerate(puzzle.dice):
        paper.white_die(x + column * _DIE_PITCH, y, face)
    arrow = x + WHITE_DICE * _DIE_PITCH
    paper.text(arrow + _ARROW / 2 - 1, y + DIE * 0.64, "→", 14, align=0.5)
    for column, face in enumerate(black_dice(puzzle.target)):
        paper.black_die(arrow + _ARROW + column * _DIE_PITCH, y, face)


def _key_page(
    t: Language,
    paper: Paper,
    sheet: Worksheet,
    exercises: Sequence[tuple[int, Exercise]],
    command: str,
) -> None:
    _heading(t, paper, t("Answer key"), sheet.code)
    restricted = sheet.criteria.restricted
    note = t("Each row shows one solution. Any other that follows the rules is right too.")
    paper.text(0, 44, note, 10.5)
    if restricted:
        note = t(
            "The levels are for all four signs. The solutions here use only:  {signs}",
            signs="  ".join(sheet.criteria.operators),
        )
        paper.text(0, 58, note, 10.5)
    # The number of solutions is for all four operators, so it would mislead on a sheet with fewer.
    columns = ((0, 30), (34, 100), (140, 215), (365, 62), (432, paper.width - 432))
    columns_shown = columns[:-1] if restricted else columns

    def row(y: float, cells: Sequence[str], *, bold: bool = False) -> None:
        for (x, room), cell in zip(columns_shown, cells, strict=False):
            paper.text(x, y, cell, 11, bold=bold, room=room)

    headings = ("#", t("Puzzle"), t("Solution and steps"), t("Level"), t("Solutions in all"))
    row(_ANSWERS_TOP - 6, headings, bold=True)
    paper.rule(0, paper.width, _ANSWERS_TOP, 0)
    height = (paper.height - _ANSWERS_TOP) / _ANSWERS_A_PAGE
    for index, (number, exercise) in enumerate(exercises):
        y, level = _ANSWERS_TOP + index * height, level_name(t, exercise.level)
        answer = f"{show(exercise.answer)} = {exercise.puzzle.target}"
        row(y + 14, (f"{number}.", str(exercise.puzzle), answer, level, str(exercise.solutions)))
        steps, x = ",   ".join(map(_written, exercise.working)), columns[2][0]
        paper.text(x, y + 28, steps, 9.5, grey=GREY, room=paper.width - x)
        paper.rule(0, paper.width, y + height, FAINT)
    paper.text(0, paper.height + 14, command, 8, grey=GREY, room=paper.width - 30)
    paper.end_page()


def _written(line: Line) -> str:
    return f"{_operand(line.left)} {line.operator} {_operand(line.right)} = {line.result}"


def _operand(number: Number) -> str:
    """A fraction is bracketed, or `6 ÷ 3/4` could be read as two divisions."""
    return str(number) if number.denominator == 1 else f"({number})"
