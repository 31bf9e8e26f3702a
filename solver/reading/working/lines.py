"""Joining clauses into lines of working. Each clause starts a line or continues the one before.

message = line, (break, line)*
line    = side, ("=", side | break, side that begins with a sign)*
side    = an expression, for `solver.reading.parser`
"""

from dataclasses import dataclass

from solver.puzzle import Puzzle
from solver.reading.clauses import Clause
from solver.reading.tokens import ENDS_OPERAND, Is, Token, at, has_words, holds_every_die

DASHES = ("-", "ー")


@dataclass(slots=True)
class Side:
    tokens: list[Token]
    #: Whether it begins with a sign, and so carries on from the side before.
    carries_on: bool = False


@dataclass(slots=True)
class Line:
    sides: list[Side]
    before: list[Token]
    after: list[Token]

    @property
    def tokens(self) -> list[Token]:
        return [token for side in self.sides for token in side.tokens]

    @property
    def is_one_number(self) -> bool:
        return len(self.sides) == len(self.sides[0].tokens) == 1


def join(clauses: list[Clause], puzzle: Puzzle, *, negative: bool) -> list[Line]:
    """The lines that the clauses make.

    A dash at the start of a clause usually carries on ("3+5, -2") or is punctuation ("got it -
    4*6"). With `negative`, it is the sign of the first number instead.
    """
    lines: list[Line] = []
    bullet = None  # The sign that opened the last item of a list, and may open the next.
    for clause in clauses:
        tokens, first = clause.tokens, clause.tokens[0]
        if negative and first.symbol in DASHES and len(tokens) > 2:
            continues = False
        elif _is_bullet(clause, puzzle, bullet, is_first=not lines):
            bullet = first.text if _starts_a_row(clause) else None
            tokens, continues = tokens[1:], False
        else:
            continues = _continues(clause, lines)
        sides = _sides(tokens)
        if not sides:
            continue
        if continues:
            _extend(lines, clause, sides)
        else:
            lines.append(Line(sides, clause.before, clause.after))
    return lines


def _starts_a_row(clause: Clause) -> bool:
    return not clause.before or clause.before[-1].symbol == "\n"


def _is_bullet(clause: Clause, puzzle: Puzzle, bullet: str | None, *, is_first: bool) -> bool:
    """Whether the clause starts with a bullet, a correction star or a dash that only punctuates."""
    first = clause.tokens[0]
    if first.kind is not Is.SIGN:
        return False
    if first.text == bullet and _starts_a_row(clause):
        return True
    if first.symbol in DASHES:
        # "got it - 4*6" and "got it-4*6" have a dash; "got it -4*6" and "minus 4*6" have a minus.
        is_word = first.spelled and first.symbol == "-"
        ends_word = not first.spaced and bool(clause.before)
        if is_word or not (ends_word or at(clause.tokens, 1).spaced):
            return False
    elif first.text not in ("*", "×", "❌") and not is_first:
        return False
    # A sign carries on, unless there is nothing to carry on from or a whole answer follows it.
    return is_first or holds_every_die(clause.tokens, puzzle.dice)


def _continues(clause: Clause, lines: list[Line]) -> bool:
    if not lines:
        return False
    tokens, first = clause.tokens, clause.tokens[0]
    if first.kind is Is.EQUALS:
        return not has_words(clause.before)
    if len(tokens) == 1 and first.kind in ENDS_OPERAND and first.kind is not Is.SUFFIX:
        return [each.kind for each in clause.before] == [Is.ARROW]  # "3+5 → 8"
    # "2-6=-4, -4*4" starts a new step with the result -4, and does not subtract 4 from it.
    last = lines[-1].sides[-1]
    is_same = [each.symbol for each in tokens[:2]] == [each.symbol for each in last.tokens[:2]]
    if is_same and len(tokens) > 2 and not last.carries_on:
        return False
    return first.kind in (Is.SIGN, Is.SUFFIX)


def _sides(tokens: list[Token]) -> list[Side]:
    sides = [Side([])]
    for token in tokens:
        if token.kind is Is.EQUALS:
            sides.append(Side([]))
        else:
            sides[-1].tokens.append(token)
    return [side for side in sides if side.tokens]


def _extend(lines: list[Line], clause: Clause, sides: list[Side]) -> None:
    """Adds a clause to the latest line."""
    if clause.tokens[0].kind in (Is.SIGN, Is.SUFFIX):
        if len(lines) > 1 and lines[-1].is_one_number and has_words(clause.before):
            del lines[-1]  # the 2 of "4+6=10 with 2 dice, x6"
        if lines[-1].is_one_number:
            # "3, +5" is 3 + 5. A word is kept, since "3 dozen + 5" must not be read as that.
            words = [token for token in clause.before if token.kind is Is.WORD]
            lines[-1].sides[0].tokens += words + sides.pop(0).tokens
        else:
            sides[0].carries_on = True
    lines[-1].sides += sides
    lines[-1].after = clause.after
