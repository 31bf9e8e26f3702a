import logging

import pytest

from tests.support.world import open_world


@pytest.fixture
async def world(sqlite_url, caplog):
    """The bot catches errors and logs them, so an error in the log fails the test."""
    async with open_world(sqlite_url) as world:
        yield world
    errors = [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR]
    assert not errors, caplog.text
