from solver import Puzzle, Rules
from solver.odds import is_solvable, solvable_chances


def test_solvability_follows_the_fractions_rule():
    puzzle = Puzzle((2, 2, 4, 4, 6), 33)
    assert not is_solvable(puzzle, Rules())
    assert is_solvable(puzzle, Rules(fractions=True))


def test_changing_the_returned_chances_does_not_change_the_next_ones():
    solvable_chances(Rules()).clear()
    assert f"{float(sum(solvable_chances(Rules()).values()) / 36):.2%}" == "90.64%"
