"""Kill the real bot again and again during busy play, and then audit its books.

python -m benchmarks.kills --kills 100 --seed 1
"""

import argparse
import asyncio
import tempfile
from pathlib import Path
from random import Random

from tests.support.kills import survive_kills


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        owed, ticks = asyncio.run(survive_kills(Path(directory), args.kills, Random(args.seed)))
    print(f"{args.kills} kills in play, and {args.kills // 10} more during start-up.")
    print(f"All {owed:,} answers that should score did so, once. {ticks:,} got their ✅.")
    print("Leaderboards and totals equal the ledger, and the database is sound.")


if __name__ == "__main__":
    main()
