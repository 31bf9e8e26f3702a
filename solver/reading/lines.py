"""From settled tokens to lines of working.

    message = line, (break, line)*
    line    = side, ("=", side | break, side that begins with a sign)*
    side    = an expression, for `solver.reading.parser`

A break is a comma, line break, arrow, full stop or word. The tokens are first cut into *clauses*
at the breaks, and then each clause either starts a line or continues the one before.
"""

from dataclasses import dataclass, field, replace

from solver.puzzle import Puzzle
from solver.reading.context import answer_starts_at
from solver.reading.tokens import (
    DOUBTFUL_BREAK,
    ENDS_OPERAND,
    STARTS_OPERAND,
    Is,
    Token,
    at,
    holds_every_die,
    with_neighbours,
)

_BREAKS = frozenset({Is.BREAK, Is.ARROW, Is.STOP, Is.WORD, Is.NOTHING})
DASHES = ("-", "ー")


@dataclass(slots=True)
class Clause:
    tokens: list[Token]
    #: The breaks and punctuation since the clause before, and up to the next.
    before: list[Token]
    after: list[Token] = field(default_factory=list)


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


def has_words(tokens: list[Token]) -> bool:
    return any(token.kind is Is.WORD for token in tokens)


def with_slashes_as_breaks(tokens: list[Token]) -> list[Token]:
    """Takes each slash between a stated result and a new step for a comma: "4+6=10 / 10x6=60"."""
    return [
        replace(token, kind=Is.BREAK, symbol=DOUBTFUL_BREAK)
        if token.text == "/"
        and at(tokens, index - 2).kind is Is.EQUALS
        and (after.kind is Is.OPEN or at(tokens, index + 2).kind in (Is.SIGN, Is.OPEN))
        else token
        for index, _, token, after in with_neighbours(tokens)
    ]


def cut(tokens: list[Token], puzzle: Puzzle) -> list[Clause]:
    """The stretches of arithmetic between the breaks."""
    clauses = [Clause([], [])]
    enclosed = _inside_brackets(tokens)
    for index, token in enumerate(tokens):
        clause = clauses[-1]
        if clause.tokens and _is_unmarked_break(clause.tokens, tokens, index, puzzle):
            clause = Clause([], clause.after)
            clauses.append(clause)
        if token.symbol == "\n" and (index in enclosed or _wraps(clause.tokens, puzzle)):
            continue
        if _is_factorial(tokens, index):
            token.kind, token.symbol = Is.SUFFIX, "!"
        if index in enclosed or not _is_break(clause.tokens, tokens, index, puzzle):
            clause.tokens.append(token)
        elif clause.tokens:
            clause.after.append(token)
            clauses.append(Clause([], clause.after))
        else:
            clause.before.append(token)
    return [clause for clause in clauses if clause.tokens]


def _inside_brackets(tokens: list[Token]) -> set[int]:
    inside: set[int] = set()
    opened: list[int] = []
    for index, token in enumerate(tokens):
        if token.kind is Is.OPEN:
            opened.append(index)
        elif token.kind is Is.CLOSE and opened:
            inside.update(range(opened.pop() + 1, index))
    return inside


def _wraps(clause: list[Token], puzzle: Puzzle) -> bool:
    """Whether a line break comes in the middle of an expression, just after a sign."""
    return bool(clause) and clause[-1].kind is Is.SIGN and not holds_every_die(clause, puzzle.dice)


def _is_factorial(tokens: list[Token], index: int) -> bool:
    token = tokens[index]
    if token.symbol != "!" or token.spaced or at(tokens, index - 1).kind not in ENDS_OPERAND:
        return False
    after = at(tokens, index + 1)
    if after.kind is Is.SIGN:
        return at(tokens, index + 2).kind in STARTS_OPERAND
    return after.kind in (Is.CLOSE, Is.EQUALS) or (after.kind is Is.NUMBER and not after.spaced)


def _is_break(clause: list[Token], tokens: list[Token], index: int, puzzle: Puzzle) -> bool:
    """Whether the token ends the clause so far, or is punctuation before the next."""
    token, after = tokens[index], at(tokens, index + 1)
    if token.kind is Is.WORD:
        # In "1 + 🎉 4*6…" the word must not cut the 1 off.
        return not (len(clause) > 1 and clause[1].kind is Is.SIGN and _dangles(clause[1:]))
    if token.kind is Is.SIGN:
        return _is_punctuation(clause, tokens, index, puzzle)
    if token.kind is Is.SUFFIX:
        return not (clause or token.spelled or after.kind in STARTS_OPERAND)
    if token.kind is Is.MARK and clause and clause[-1].kind is not Is.EQUALS:
        is_between_tries = token.symbol in "|&" and _parts_tries(clause, tokens, index + 1, puzzle)
        is_inside = clause[-1].kind is Is.SIGN or after.kind in STARTS_OPERAND
        return _ends_with_result(clause) or is_between_tries or not is_inside
    return token.kind in _BREAKS or token.kind is Is.MARK


def _dangles(tokens: list[Token]) -> bool:
    return all(token.kind is Is.WORD for token in tokens[1:])


def _is_punctuation(clause: list[Token], tokens: list[Token], index: int, puzzle: Puzzle) -> bool:
    """Whether a sign is a dash, colon or correction star that does no arithmetic."""
    token, after = tokens[index], at(tokens, index + 1)
    if not clause:
        is_doubled = token.symbol == after.symbol and at(tokens, index + 2).spaced
        if token.symbol == ":":  # It divides only in a step that carries on: "6*4, :3".
            starts_step = token.spaced and at(tokens, index - 1).kind in (Is.BREAK, Is.ARROW)
            if not starts_step or answer_starts_at(tokens, index + 1, puzzle):
                return True
        return is_doubled or after.kind not in STARTS_OPERAND | {Is.SIGN}
    if token.symbol == "/" and token.spaced and _parts_tries(clause, tokens, index + 1, puzzle):
        return True
    if token.symbol == ":" and after.spaced and not token.spaced:
        names_target = len(clause) == 1 and _is_target(clause[0], puzzle)
        if names_target and holds_every_die(tokens[index:], puzzle.dice):
            return True
        if _is_target(after, puzzle) and holds_every_die(clause, puzzle.dice):
            return True
    if after.kind not in _BREAKS and after.kind is not Is.MARK:
        return False
    if token.symbol == "*":
        is_whole = holds_every_die(clause, puzzle.dice) or _ends_with_result(clause)
        return is_whole or after.kind is Is.NOTHING
    if token.symbol == ":":
        return after.kind is not Is.NOTHING
    return after.kind is Is.WORD and (
        token.symbol == "-" or (token.symbol == "/" and token.spaced and not after.spaced)
    )


def _is_unmarked_break(
    clause: list[Token], tokens: list[Token], index: int, puzzle: Puzzle
) -> bool:
    """Whether a new clause starts here with only a space before it, or less."""
    token = tokens[index]
    if token.text == "*" and token.spaced and not at(tokens, index + 1).spaced:
        return _parts_tries(clause, tokens, index, puzzle)  # a correction star
    if token.kind not in (Is.NUMBER, Is.OPEN) or clause[-1].kind not in ENDS_OPERAND:
        return False
    after, beyond = at(tokens, index + 1), at(tokens, index + 2)
    if token.kind is Is.OPEN and _is_target(after, puzzle) and beyond.kind is Is.CLOSE:  # "… (23)"
        return token.spaced or holds_every_die(clause, puzzle.dice)
    if not token.spaced:
        return False
    numbers = [each for each in clause[:4] if each.kind not in (Is.OPEN, Is.CLOSE)]
    if len(numbers) == 1 and _is_target(numbers[0], puzzle):  # "23 …"
        return True
    if _is_target(token, puzzle) and after.kind is not Is.SIGN:  # "… 23"
        return token.kind is Is.NUMBER and (
            clause[-1].kind is Is.NUMBER or holds_every_die(clause, puzzle.dice)
        )
    if _ends_with_result(clause):  # "6-2=4 4*4=16", "… = 23 (20+3)"
        if token.kind is Is.NUMBER:
            return after.kind in (Is.SIGN, Is.OPEN)
        return _is_target(clause[-1], puzzle) or _bracket_leads_on(tokens, index)
    if token.kind is Is.OPEN and after.value + at(tokens, index + 3).value == puzzle.target:
        is_black_dice = beyond.symbol == "+" and after.value % 10 == 0  # "… (20+3)"
        if is_black_dice and holds_every_die(clause, puzzle.dice):
            return True
    return _parts_tries(clause, tokens, index, puzzle)


def _is_target(token: Token, puzzle: Puzzle) -> bool:
    return token.kind is Is.NUMBER and token.value == puzzle.target not in puzzle.dice


def _ends_with_result(clause: list[Token]) -> bool:
    return at(clause, len(clause) - 2).kind is Is.EQUALS and clause[-1].kind in ENDS_OPERAND


def _bracket_leads_on(tokens: list[Token], start: int) -> bool:
    """Whether a sign follows the bracket, as in the second step of "6-2=4 (2+5)+4*4"."""
    ends = (index for index in range(start, len(tokens)) if tokens[index].kind is Is.CLOSE)
    return at(tokens, next(ends, len(tokens)) + 1).kind is Is.SIGN


def _parts_tries(clause: list[Token], tokens: list[Token], index: int, puzzle: Puzzle) -> bool:
    """Whether there is a whole answer on either side."""
    signs = sum(token.kind is Is.SIGN for token in clause[-12:])
    return (
        signs > 1
        and answer_starts_at(tokens, index, puzzle)
        and holds_every_die(clause, puzzle.dice)
    )


def join(clauses: list[Clause], puzzle: Puzzle, *, negative: bool) -> list[Line]:
    """The lines that the clauses make.

    A dash at the start of a clause usually carries on ("3+5, -2") or is punctuation ("got it -
    4*6"). With `negative`, it is the sign of the first number instead.
    """
    lines: list[Line] = []
    bullet = None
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
        is_word = first.spelled and first.symbol == "-"
        ends_word = not first.spaced and bool(clause.before)
        if is_word or not (ends_word or at(clause.tokens, 1).spaced):
            return False
    elif first.text not in ("*", "×", "❌") and not is_first:
        return False
    return is_first or holds_every_die(clause.tokens, puzzle.dice)


def _continues(clause: Clause, lines: list[Line]) -> bool:
    if not lines:
        return False
    tokens, first = clause.tokens, clause.tokens[0]
    if first.kind is Is.EQUALS:
        return not has_words(clause.before)
    if len(tokens) == 1 and first.kind in ENDS_OPERAND and first.kind is not Is.SUFFIX:
        return [each.kind for each in clause.before] == [Is.ARROW]  # "3+5 → 8"
    # In "2-6=-4, -4*4" the minus is part of the result's name.
    names = [[each.symbol for each in side[:2]] for side in (tokens, lines[-1].sides[-1].tokens)]
    if names[0] == names[1] and not lines[-1].sides[-1].carries_on and len(tokens) > 2:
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
