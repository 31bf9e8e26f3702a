import logging

import pytest

from tests.support.world import PUZZLE, open_world


@pytest.fixture
def reads_chat():
    """Whether the bot has the Message Content intent."""
    return True


@pytest.fixture
async def world(sqlite_url, reads_chat, caplog):
    """The bot catches errors and logs them, so an error in the log fails the test."""
    async with open_world(sqlite_url, reads_chat=reads_chat) as world:
        yield world
    errors = [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR]
    assert not errors, caplog.text


@pytest.fixture
def loaded(world):
    """Every roll is 2 2 4 5 6 → 23."""
    world.rng.loaded = PUZZLE


@pytest.fixture
async def roll(world, loaded):
    """Alice's open roll of 2 2 4 5 6 → 23."""
    return await world.slash(world.alice, "jamaica roll")
