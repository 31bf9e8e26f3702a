"""Kill the real bot again and again during busy play, and then audit its books.

python -m benchmarks.kills --kills 1000 --seed 1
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
        scored = asyncio.run(survive_kills(Path(directory), args.kills, Random(args.seed)))
    print(f"{args.kills} kills in play, and {args.kills // 10} more during start-up.")
    print(f"All {sum(scored.values()):,} answers that should score did so, once, with their ✅:")
    print(", ".join(f"{mode} {count:,}" for mode, count in scored.items()))
    print("Leaderboards and totals equal the ledger, and the database is sound.")


if __name__ == "__main__":
    main()
