"""How a party and a match share their points among eight simulated players of mixed speed.

python -m benchmarks.fairness
"""

from tests.support.evening import TYPICAL, points_by_player


def main() -> None:
    print(
        "typical time "
        + "".join(f"{seconds:>6.0f} s" for seconds in TYPICAL.values())
        + "  slower four"
    )
    for mode in ("party", "match"):
        points = points_by_player(mode, games=200)
        shares = [each / sum(points) for each in points]
        print(
            f"{mode:<13}"
            + "".join(f"{share:>8.1%}" for share in shares)
            + f"{sum(shares[4:]):>13.1%}"
        )


if __name__ == "__main__":
    main()
