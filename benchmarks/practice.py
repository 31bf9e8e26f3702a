"""Where simulated players of three strengths settle in practice, and how much they solve there.

python -m benchmarks.practice
"""

from solver import Level
from tests.support.learners import PLAYERS, practise

PUZZLES = 5_000


def main() -> None:
    print(f"{'':<10}{'solved':>8}" + "".join(f"{level.value:>8}" for level in Level))
    for name, typical in PLAYERS.items():
        solved, levels = practise(typical, PUZZLES)
        shares = [float(solved), *(levels[level] / PUZZLES for level in Level)]
        print(f"{name:<10}" + "".join(f"{share:>8.0%}" for share in shares))


if __name__ == "__main__":
    main()
