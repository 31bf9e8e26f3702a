import pytest

from tests.support.classroom import Classroom
from tests.support.loopback.server import Discord


@pytest.fixture
async def discord():
    async with Discord() as discord:
        yield discord


@pytest.fixture
async def room(discord):
    return Classroom(discord)


@pytest.fixture
async def bot(discord, room, tmp_path):
    return await discord.bot(tmp_path).start()
