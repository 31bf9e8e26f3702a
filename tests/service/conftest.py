import pytest

from tests.support.club import Club


@pytest.fixture
def club(database):
    return Club(database)
