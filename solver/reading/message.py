"""A whole message, from its text to its working."""

from collections.abc import Iterator

from solver.puzzle import Puzzle
from solver.reading import context, lines, markup, phrases, steps
from solver.reading.characters import fold_words
from solver.reading.steps import Working
from solver.reading.tokens import Is, tokenise


class Message:
    def __init__(self, text: str, puzzle: Puzzle) -> None:
        tokens = phrases.rewrite(tokenise(markup.unwrap(fold_words(text))), puzzle)
        context.settle(tokens, puzzle)
        self._puzzle, self._clauses = puzzle, lines.cut(tokens, puzzle)
        self._lines = lines.join(self._clauses, puzzle, negative=False)
        self.has_words = lines.has_words(tokens)
        #: The most obvious way to read it, and the only one that can be called wrong.
        self.working = steps.read(self._lines, puzzle)

    def workings(self) -> Iterator[tuple[Working, bool]]:
        """Each way to read it, and whether that counts only if all of it is used."""
        yield self.working, False
        if self.working.names_fractions:
            yield steps.read(self._lines, self._puzzle, name_fractions=False), not self.has_words
        starts = [clause.tokens[0] for clause in self._clauses]
        if any(start.kind is Is.SIGN and start.symbol in lines.DASHES for start in starts):
            # If a step could be left aside here, the "-1+2" of "4*6-5+2+2, -1+2" would be cut off.
            negative = lines.join(self._clauses, self._puzzle, negative=True)
            yield steps.read(negative, self._puzzle), True
