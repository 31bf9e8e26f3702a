from fractions import Fraction

from solver import Puzzle, Rules
from solver.hints import HintStep, hints


def test_hints_work_back_from_the_last_operation():
    # The only solution is 3 × (3 × 6 + 4) − 5.
    steps = (HintStep(66, "−", 5, 61), HintStep(3, "×", 22, 66), HintStep(18, "+", 4, 22))
    shown = [hint.steps for hint in hints(Puzzle((3, 3, 4, 5, 6), 61), Rules())]
    assert shown == [steps[:1], steps[:2], steps]


def test_hints_give_fractions_exactly():
    first, _ = hints(Puzzle((3, 3, 8, 8), 24), Rules(fractions=True))
    assert first.steps == (HintStep(8, "÷", Fraction(1, 3), 24),)


def test_a_puzzle_of_one_step_has_no_hint():
    assert hints(Puzzle((4, 6), 24), Rules()) == ()


def test_an_unsolvable_puzzle_has_no_hint():
    assert hints(Puzzle((1, 1, 1, 1, 1), 11), Rules()) == ()
