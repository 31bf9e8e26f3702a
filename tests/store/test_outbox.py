import pytest

from bot.game.outbox import Hello, Post
from bot.store import outbox


@pytest.mark.parametrize("count", [0, 1, 20, 47])
async def test_posts_are_removed_together_but_not_another_channels_with_the_same_id(
    database, count
):
    gone, kept = (
        [Post(1, first + n % 2, n, 0, Hello("en")) for n in range(count)] for first in (10, 11)
    )
    await database.write([outbox.add(post) for post in gone + kept])
    await database.write(outbox.remove_all(gone))
    assert await outbox.waiting(database) == kept
