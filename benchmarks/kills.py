"""Kill the real bot again and again during busy play, and then audit what it stored and showed.

python -m benchmarks.kills --kills 1000 --handovers 100 --seed 1

The work is cut into runs, each with its own Discord, database and audit. They spend much of their
time waiting, so several go side by side. The seed fixes the players' choices, but not the dice or
what a kill interrupts. A run that fails keeps its folder, with the bot's log.
"""

import argparse
import asyncio
import shutil
import sys
import tempfile
import time
import traceback
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path
from random import Random

from tests.support.kills.audit import Tally
from tests.support.kills.crashes import survive_kills
from tests.support.kills.handovers import survive_handovers
from tests.support.loopback.forking import ForkServer
from tests.support.loopback.process import BASE_ENVIRONMENT, BotProcess
from tests.support.postgres import PostgresServer, create_database

KILLS_IN_A_RUN, HANDOVERS_IN_A_RUN = 100, 20


async def on_postgres(directory: Path, handovers: int, rng: Random) -> Tally:
    with PostgresServer() as server:
        return await survive_handovers(directory, create_database(server.url), handovers, rng)


def run(survive, times: int, seed: str) -> Tally | None:
    """None if it fails."""
    directory = Path(tempfile.mkdtemp(prefix="jamaica-kills-"))
    try:
        with closing(ForkServer(BASE_ENVIRONMENT)) as BotProcess.fork_server:
            tally = asyncio.run(survive(directory, times, Random(seed)))
    except Exception:
        (directory / "failure.txt").write_text(traceback.format_exc())
        print(f"A run FAILED: see {directory}/failure.txt", flush=True)
        return None
    shutil.rmtree(directory)
    return tally


def submit(pool, survive, total: int, in_a_run: int, seed: int) -> list:
    return [
        pool.submit(run, survive, min(in_a_run, total - done), f"{seed} {done}")
        for done in range(0, total, in_a_run)
    ]


def report(title: str, tallies: list[Tally | None]) -> None:
    passed = list(filter(None, tallies))
    print(f"{title}: {len(passed)} of {len(tallies)} runs passed the audit. In those:")
    total = sum(passed, Tally())
    headings = {
        "The bot's endings": total.endings,
        "How many interrupted a move or a copy in": total.interrupted,
        "Found right": total.checked,
    }
    for heading, counts in headings.items():
        print(f"  {heading}:", ", ".join(f"{name} {n:,}" for name, n in counts.most_common()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--handovers", type=int, default=100, help="these need PostgreSQL")
    parser.add_argument("--side-by-side", type=int, default=3, help="runs of each of the two kinds")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    began = time.monotonic()
    with (
        ProcessPoolExecutor(args.side_by_side) as one,
        ProcessPoolExecutor(args.side_by_side) as other,
    ):
        kills = submit(one, survive_kills, args.kills, KILLS_IN_A_RUN, args.seed)
        handovers = submit(other, on_postgres, args.handovers, HANDOVERS_IN_A_RUN, args.seed)
    for title, runs in (("Kills on SQLite", kills), ("Handovers on PostgreSQL", handovers)):
        report(title, [each.result() for each in runs])
    print(f"It took {(time.monotonic() - began) / 60:.1f} minutes.")
    sys.exit(not all(each.result() for each in kills + handovers))


if __name__ == "__main__":
    main()
