"""How soon ✅ comes, and how many requests are refused, when the bot has too much to do at once.

python -m benchmarks.overload             # all the scenes
python -m benchmarks.overload midnight
"""

import argparse
import asyncio
import gc
import tempfile
import time
from pathlib import Path

from tests.support import overload
from tests.support.overload import centile


def _times(values):
    return f"median {centile(values, 50) * 1e3:.0f} ms, p95 {centile(values, 95) * 1e3:.0f} ms"


def _report(when, seen, rolls=None):
    line = f"  {when:<7} ✅ {_times(seen.waits)}, {seen.unmarked} of {len(seen.waits)} missing;"
    line += f" roll {_times(rolls)};" if rolls else ""
    print(f"{line} {seen.refused} of {seen.requests:,} requests refused")


async def crowd(directory):
    print("80 answers a second over 200 servers, one in four right, for 20 s")
    _report("during", await overload.crowded_channels(directory))


def _report_both(results):
    for when, result in zip(("before", "during"), results, strict=True):
        _report(when, *result)


async def midnight(directory):
    print("2,500 daily announcements fall due together")
    _report_both(await overload.midnight(directory, 2_500))


async def months(directory):
    print("600 monthly seasons end together")
    _report_both(await overload.month_end(directory, 600))


async def dailies(directory):
    print("25,000 unsolved daily puzzles expire together")
    _report_both(await overload.expiring_dailies(directory, 25_000))


SCENES = {scene.__name__: scene for scene in (crowd, midnight, months, dailies)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scene", nargs="?", choices=SCENES)
    scene = parser.parse_args().scene
    # A collection in this process would show as the bot's delay.
    gc.set_threshold(1_000_000)
    for name in [scene] if scene else SCENES:
        began = time.monotonic()
        with tempfile.TemporaryDirectory() as directory:
            asyncio.run(SCENES[name](Path(directory)))
        print(f"  The scene took {time.monotonic() - began:.0f} s.", flush=True)


if __name__ == "__main__":
    main()
