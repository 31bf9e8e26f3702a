"""Finding every way in which a message's steps make a right answer.

The search goes backwards. It starts from a step that makes the target, and explains each number in
it as a die or as the result of another step, whose numbers are explained in turn. So steps may come
in any order, and those of an abandoned try are simply never reached. A *reading* is one complete
explanation, and there are several when a result equals a die.
"""

from collections.abc import Iterator
from typing import NamedTuple

from solver.expression import Expression, Negation, Number, Step
from solver.puzzle import Puzzle
from solver.reading.parser import Minus, Operand, Source, Written, may_name_result, operands
from solver.reading.tokens import has_words
from solver.reading.working.steps import Calculation, Chain, Working

#: How many numbers and signs are looked at in one search, so that no message can keep the judge
#: busy for long.
_BUDGET = 1_200
#: Each meaning of a number has a cost, and the cheapest reading is the likeliest. An earlier result
#: costs the number of steps back to it, a die costs this, and a later result costs more still.
_DIE = 1_000


class Reading(NamedTuple):
    expression: Expression
    #: The chains that it uses, by index. Readings of the same try have the same ones.
    chains: frozenset[int]


class _Used(NamedTuple):
    """What a reading has used so far."""

    #: The dice that are still free.
    dice: tuple[int, ...]
    steps: frozenset[int]
    #: For each number: the step that it is in, the cost of its meaning, and its value.
    choices: tuple[tuple[int, int, Number | None], ...]


def readings(working: Working, puzzle: Puzzle, *, use_all: bool = False) -> list[Reading]:
    """Those that use every die once, in true steps, to make the target. The likeliest is first.

    With `use_all`, no chain may be left aside.
    """
    # An answer has fewer steps than dice, so it cannot use that many chains.
    if working.strays or (use_all and len(working.chains) >= len(puzzle.dice)):
        return []
    search = _Search(working.chains, puzzle)
    found = []
    for last in search.by_result.get(puzzle.target, ()):
        ranked = []
        for expression, used in search.explain_step(last, _Used(puzzle.dice, frozenset(), ())):
            chains = frozenset(search.steps[index][0] for index in used.steps)
            if used.dice or (use_all and len(chains) < len(working.chains)):
                continue
            if not search.cuts_something_off(used, chains):
                costs = [cost for _, cost, _ in sorted(used.choices, key=lambda each: each[0])]
                is_out_of_order = max(costs) > _DIE
                ranked.append(((is_out_of_order, costs), Reading(expression, chains)))
        found += [reading for _, reading in sorted(ranked, key=lambda each: each[0])]
    return found


class _Search:
    def __init__(self, chains: list[Chain], puzzle: Puzzle) -> None:
        self._chains, self._puzzle, self._budget = chains, puzzle, _BUDGET
        #: Each step that could be part of a right answer, with the index of its chain.
        self.steps: list[tuple[int, Calculation]] = [
            (index, step)
            for index, chain in enumerate(chains)
            if chain.is_true
            for step in chain.steps
            if step.result is not None and self._is_short(step)
        ]
        self.by_result: dict[Number | None, list[int]] = {}
        for index, (_, step) in enumerate(self.steps):
            self.by_result.setdefault(step.result, []).append(index)

    def _is_short(self, step: Calculation) -> bool:
        # A fraction that names a result is written with two numbers.
        return len(operands(step.written)) <= 2 * len(self._puzzle.dice)

    def explain_step(self, index: int, used: _Used) -> Iterator[tuple[Expression, _Used]]:
        # Every step joins at least two things, so the dice are enough for one step fewer.
        if len(used.steps) < len(self._puzzle.dice) - 1:
            used = _Used(used.dice, used.steps | {index}, used.choices)
            yield from self._explain_parts(self.steps[index][1].written, index, used)

    def _explain(
        self, written: Written, step: int, used: _Used
    ) -> Iterator[tuple[Expression, _Used]]:
        """Each way to put `written`, which is in the step of that index, in terms of the dice."""
        if isinstance(written, Operand) or may_name_result(written):
            for source in self._sources(written, step, used):
                cost = step - source if source < step else _DIE + source
                choices = (*used.choices, (step, cost, written.value))
                yield from self.explain_step(source, _Used(used.dice, used.steps, choices))
        yield from self._explain_parts(written, step, used)

    def _explain_parts(
        self, written: Written, step: int, used: _Used
    ) -> Iterator[tuple[Expression, _Used]]:
        self._budget -= 1
        if self._budget < 0:
            return
        if isinstance(written, Operand):
            if written.source is Source.DIE_OR_RESULT and written.value in used.dice:
                at = used.dice.index(written.value)
                dice = used.dice[:at] + used.dice[at + 1 :]
                choices = (*used.choices, (step, _DIE, written.value))
                yield used.dice[at], _Used(dice, used.steps, choices)
        elif isinstance(written, Minus):
            for operand, after in self._explain(written.operand, step, used):
                yield Negation(operand), after
        else:
            for left, between in self._explain(written.left, step, used):
                for right, after in self._explain(written.right, step, between):
                    yield Step(left, written.operator, right), after

    def _sources(self, written: Written, step: int, used: _Used) -> list[int]:
        """The unused steps whose result the number may be."""
        if self._budget < 0 or len(used.steps) >= len(self._puzzle.dice) - 1:
            return []
        unused = [each for each in self.by_result.get(written.value, ()) if each not in used.steps]
        # The newest first, so that the likeliest readings are found if the budget runs out.
        sources = [each for each in reversed(unused) if each < step]
        sources += [each for each in unused if each > step]
        self._budget -= len(sources) // 4  # Listing them is work too, though less.
        if isinstance(written, Operand) and written.source is Source.LAST_RESULT:
            chain, this = self.steps[step]
            place = chain, this.stage - 1
            return [i for i in sources if (self.steps[i][0], self.steps[i][1].stage) == place]
        return sources

    def cuts_something_off(self, used: _Used, chains: frozenset[int]) -> bool:
        """Whether what the reading leaves aside is really part of the same answer."""
        self._budget -= len(self._chains)
        stages = {(self.steps[index][0], self.steps[index][1].stage) for index in used.steps}
        if any((index, self._chains[index].steps[-1].stage) not in stages for index in chains):
            return True  # "4*6-5+2+2, +1"
        return self._skips_a_step(used, chains) or self._goes_on(self._chains[max(chains) + 1 :])

    def _skips_a_step(self, used: _Used, chains: frozenset[int]) -> bool:
        """Whether a step is left out that the player never took back, by words or by redoing it.

        In "2+2=4, 4*6=24, 24-5+2+2" the 2s are used twice, and leaving out the first step would
        hide that. But earlier work that the answer cannot be building on is harmless, and an answer
        that is whole in one step stands by itself, whatever came before.
        """
        if len(used.steps) == 1:
            return False
        dice = {value for _, cost, value in used.choices if cost == _DIE}
        written = [self.steps[index][1].written for index in used.steps]
        # Going backwards, words such as "no wait" take back the unused chains just before them.
        is_taken_back = False
        for index in range(max(chains) - 1, -1, -1):
            chain = self._chains[index]
            is_taken_back = index not in chains and (is_taken_back or has_words(chain.line.after))
            if index in chains or is_taken_back:
                continue
            is_said_again = bool(chain.steps) and chain.steps[0].written in written
            if index < min(chains):
                if is_said_again or self._is_a_try(self._chains[: index + 1]):
                    return False
                return any(step.is_false or step.result in dice for step in chain.steps)
            if not is_said_again:
                return True
        return False

    def _goes_on(self, later: list[Chain]) -> bool:
        """Whether the working after the answer builds on it, or explains it falsely."""
        if not later:
            return False
        if later[0].starts_from(self._puzzle.target, self._puzzle):
            return True
        is_apart = has_words(later[0].line.before) or self._is_a_try(later)
        return not is_apart and any(step.is_false for chain in later for step in chain.steps)

    def _is_a_try(self, chains: list[Chain]) -> bool:
        """Whether they claim the target, or have enough signs to join all the dice."""
        signs = sum(len(operands(step.written)) - 1 for chain in chains for step in chain.steps)
        dice, target = self._puzzle.dice, self._puzzle.target
        claims = target not in dice and any(chain.claims(target) for chain in chains)
        return claims or signs >= len(dice) - 1
