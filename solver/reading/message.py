"""A whole message, from its text to its working."""

from collections.abc import Iterator

from solver.puzzle import Puzzle
from solver.reading import context, markup, phrases
from solver.reading.characters import fold_words
from solver.reading.clauses import Clause, cut, with_slashes_as_breaks
from solver.reading.tokens import Is, Token, has_words, tokenise
from solver.reading.working import lines, steps
from solver.reading.working.steps import Working


class Message:
    def __init__(self, text: str, puzzle: Puzzle) -> None:
        tokens = phrases.rewrite(tokenise(markup.unwrap(fold_words(text))), puzzle)
        context.settle(tokens, puzzle)
        self._puzzle, self._clauses = puzzle, cut(tokens, puzzle)
        self.has_words = has_words(tokens)
        self._plain = self._read(self._clauses)
        self._slashed = self._read_with_slashes_as_breaks(tokens)

    @property
    def working(self) -> Working:
        """The likeliest way to read it, and the only one that can be called wrong."""
        if self._slashed and self._slashed.is_true and not self._plain.is_true:
            return self._slashed
        return self._plain

    def workings(self) -> Iterator[tuple[Working, bool]]:
        """Each way to read it, and whether that counts only if all of it is used.

        An unusual way must use it all. Otherwise taking the dash of "4*6-5+2+2, -1+2" for a
        negative sign would make "-1+2" a step of its own, which could be left aside.
        """
        yield self._plain, False
        if self._slashed:
            yield self._slashed, True
        if self._plain.names_fractions:
            # "6 × 1/2" may use the dice 1 and 2 even though an earlier step made a half.
            yield self._read(self._clauses, name_fractions=False), not self.has_words
        starts = [clause.tokens[0] for clause in self._clauses]
        if any(start.kind is Is.SIGN and start.symbol in lines.DASHES for start in starts):
            yield self._read(self._clauses, negative=True), True

    def _read(
        self, clauses: list[Clause], *, negative: bool = False, name_fractions: bool = True
    ) -> Working:
        joined = lines.join(clauses, self._puzzle, negative=negative)
        return steps.read(joined, self._puzzle, name_fractions=name_fractions)

    def _read_with_slashes_as_breaks(self, tokens: list[Token]) -> Working | None:
        parted = with_slashes_as_breaks(tokens)
        slashes = sum(new is not old for new, old in zip(parted, tokens, strict=True))
        # An answer has fewer steps than dice, so more slashes than that are not worth the time.
        if 0 < slashes < len(self._puzzle.dice):
            return self._read(cut(parted, self._puzzle))
        return None
