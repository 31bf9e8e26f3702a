"""An event loop whose clock jumps to the next timer, so that hours of waiting take no time."""

import asyncio
from unittest.mock import patch


def run_in_virtual_time(coroutine):
    """`time.monotonic` starts at 0. Nothing may wait on a socket or a thread."""
    now = 0.0

    def select(timeout):
        nonlocal now
        assert timeout is not None, "it waits for something that will never come"
        now += timeout and timeout + 1e-9
        return []

    with (
        asyncio.Runner() as runner,
        patch("time.monotonic", lambda: now),
        patch.object(runner.get_loop()._selector, "select", select),
    ):
        return runner.run(coroutine)
