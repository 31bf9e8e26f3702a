"""Waiting for another process to do something."""

import asyncio
import time

PATIENCE = 20.0


async def until(condition, patience=PATIENCE, every=0.005):
    """Return `condition()` as soon as it is true, or raise `TimeoutError` after `patience` s.

    It polls. For latency, use the times on messages, reactions and calls instead.
    """
    deadline = time.monotonic() + patience
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{condition.__qualname__} was not true within {patience} s")
        await asyncio.sleep(every)
    return result
