"""How soon the winner is announced while 200 wrong answers arrive under Discord's rate limits.

python -m benchmarks.flood
"""

import asyncio
import tempfile
from pathlib import Path

from tests.support.flood import flood

#: The seconds that the wrong answers are spread over, and how many precede the right one.
FLOODS = [(0, 200), (2, 100), (5, 190), (10, 100), (20, 150)]


def main() -> None:
    print("spread over  right after       ✅  announced  ❌ sent  429s")
    for seconds, after in FLOODS:
        with tempfile.TemporaryDirectory() as directory:
            seen = asyncio.run(flood(Path(directory), seconds=seconds, after=after, linger=11))
        print(
            f"{seconds:>9} s {after:>12} {seen.tick:>6.2f} s {seen.announcement:>8.2f} s"
            f" {seen.crosses:>8} {seen.refused:>5}"
        )


if __name__ == "__main__":
    main()
