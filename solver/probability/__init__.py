"""Exact dice probabilities.

>>> chance("4d6kh3>=15")
Fraction(25, 108)
>>> distribution("2d6!").mean
Fraction(42, 5)
"""

from solver.probability.errors import DiceError
from solver.probability.odds import Distribution, chance, distribution, rolldice_sum_prob

__all__ = ["DiceError", "Distribution", "chance", "distribution", "rolldice_sum_prob"]
