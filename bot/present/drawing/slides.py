"""A worksheet for the projector: one large puzzle to a page, and its solutions on the next."""

from bot.game.worksheets import Criteria, Exercise, Worksheet, other_answers
from bot.present.drawing.faces import black_dice
from bot.present.drawing.paper import CENTRED_ON, ENDS_AT, GREY, SLIDE, Paper
from bot.present.drawing.worksheet import written
from bot.present.language import Language
from solver import Puzzle
from solver.expression import show

# Lengths are in points, measured from the top left corner inside the margins. Text is placed by
# its baseline.
_HEADING_Y = 10
_WHITE_DIE, _WHITE_PITCH, _WHITE_TOP = 150, 172, 40
_BLACK_DIE, _BLACK_PITCH, _BLACK_TOP, _BLACK_LEFT = 110, 124, 240, 130
_TARGET_X, _TARGET_Y = 410, 350
_TASK_Y, _TASK_PITCH = 412, 34
_PUZZLE_Y, _RULE_Y, _CAPTIONS_Y = 62, 82, 118
_FIRST_ROW_Y, _ROW_PITCH, _STEPS_Y, _STEP_PITCH = 162, 37, 228, 52
#: The easiest solution has the page up to here, and the others share the rest.
_OTHERS_X, _GUTTER = 360, 22
#: More than this many would be too small to read from the back of a room.
_ROWS, _COLUMNS = 8, 2

# Font sizes.
_TARGET, _PUZZLE, _EASIEST, _OTHER, _TASK, _CAPTION = 150, 46, 34, 28, 24, 20


def slides_pdf(t: Language, sheet: Worksheet, japanese_font: str | None) -> bytes:
    paper = Paper(t("Jamaica worksheet"), SLIDE, japanese_font)
    for number, exercise in enumerate(sheet.exercises, 1):
        for draw in (_puzzle_page, _solutions_page):
            title = t("Puzzle {number} of {total}", number=number, total=len(sheet.exercises))
            paper.text(0, _HEADING_Y, title, _CAPTION, grey=GREY)
            code = t("Sheet {code}", code=sheet.code)
            paper.text(paper.width, _HEADING_Y, code, _CAPTION, grey=GREY, align=ENDS_AT)
            draw(t, paper, exercise, sheet.criteria)
            paper.end_page()
    return paper.finish()


def _puzzle_page(t: Language, paper: Paper, exercise: Exercise, criteria: Criteria) -> None:
    _dice(paper, exercise.puzzle)
    task = t(
        "Make {target} with all five white dice, each used once. You may use:  {signs}",
        target=exercise.puzzle.target,
        signs="  ".join(criteria.operators),
    )
    for row, sentence in enumerate((task, _rule(t, criteria))):
        paper.text(paper.width / 2, _TASK_Y + row * _TASK_PITCH, sentence, _TASK, align=CENTRED_ON)


def _dice(paper: Paper, puzzle: Puzzle) -> None:
    left = (paper.width - (len(puzzle.dice) - 1) * _WHITE_PITCH - _WHITE_DIE) / 2
    for column, face in enumerate(puzzle.dice):
        paper.white_die(left + column * _WHITE_PITCH, _WHITE_TOP, face, _WHITE_DIE)
    for column, face in enumerate(black_dice(puzzle.target)):
        paper.black_die(_BLACK_LEFT + column * _BLACK_PITCH, _BLACK_TOP, face, _BLACK_DIE)
    paper.text(_TARGET_X, _TARGET_Y, f"→ {puzzle.target}", _TARGET, bold=True)


def _rule(t: Language, criteria: Criteria) -> str:
    if criteria.needs_fractions:
        return t("You will need a fraction. Never go below zero.")
    if "÷" not in criteria.operators:
        return t("Never go below zero.")
    if criteria.fractions:
        return t("A step may be a fraction. Never go below zero.")
    return t("Divide only with no remainder. Never go below zero.")


def _solutions_page(t: Language, paper: Paper, exercise: Exercise, criteria: Criteria) -> None:
    paper.text(0, _PUZZLE_Y, str(exercise.puzzle), _PUZZLE, bold=True)
    paper.rule(0, paper.width, _RULE_Y, GREY)
    room = _OTHERS_X - _GUTTER
    paper.text(0, _CAPTIONS_Y, t("The easiest solution"), _CAPTION, grey=GREY)
    paper.text(0, _FIRST_ROW_Y, show(exercise.answer), _EASIEST, bold=True, room=room)
    for row, line in enumerate(exercise.working):
        paper.text(0, _STEPS_Y + row * _STEP_PITCH, written(line), _EASIEST, room=room)
    others = [show(answer) for answer in other_answers(exercise, criteria)]
    _others(t, paper, others)


def _others(t: Language, paper: Paper, others: list[str]) -> None:
    """The next easiest, down one column and then another, and how many did not fit."""
    if not others:
        paper.text(_OTHERS_X, _CAPTIONS_Y, t("There is no other."), _CAPTION, grey=GREY)
        return
    paper.text(_OTHERS_X, _CAPTIONS_Y, t("Other solutions"), _CAPTION, grey=GREY)
    shown = others[: _ROWS * _COLUMNS]
    pitch = (paper.width + _GUTTER - _OTHERS_X) / (1 if len(shown) <= _ROWS else _COLUMNS)
    # One size for all, at which the longest fits its column.
    widest = max(paper.width_of(other, _OTHER) for other in shown)
    size = _OTHER * min(1, (pitch - _GUTTER) / widest)
    for index, other in enumerate(shown):
        column, row = divmod(index, _ROWS)
        paper.text(_OTHERS_X + column * pitch, _FIRST_ROW_Y + row * _ROW_PITCH, other, size)
    if left_out := len(others) - len(shown):
        more = t.plural("There is {n} more.", "There are {n} more.", left_out)
        paper.text(_OTHERS_X, _FIRST_ROW_Y + _ROWS * _ROW_PITCH, more, _CAPTION, grey=GREY)
