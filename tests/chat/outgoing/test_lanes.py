import asyncio

import pytest

from bot.chat.background import Background
from bot.chat.outgoing.lanes import MAX_CASUAL, MAX_URGENT, Job, Lanes


class Post:
    """Lanes whose jobs note that they ran and that they are over."""

    def __init__(self):
        self.now, self.ran, self.over = 0, [], []
        self._lanes = Lanes(Background(), lambda: self.now)

    def add(self, name, stale_at=None):
        async def run():
            self.ran.append(name)

        self._lanes.add("lane", Job(run, stale_at, lambda: self.over.append(name)))

    async def drain(self):
        await asyncio.sleep(0)


async def test_urgent_jobs_go_first_and_feedback_that_has_gone_stale_is_not_sent():
    post = Post()
    post.add("stale", stale_at=10)
    post.add("fresh", stale_at=11)
    post.add("urgent")
    post.now = 10
    await post.drain()
    assert post.ran == ["urgent", "fresh"]
    assert post.over == ["urgent", "stale", "fresh"]


@pytest.mark.parametrize(("limit", "stale_at"), [(MAX_URGENT, None), (MAX_CASUAL, 1)])
async def test_a_full_lane_drops_its_oldest_job_and_says_that_it_is_over(limit, stale_at):
    post = Post()
    for number in range(limit + 2):
        post.add(number, stale_at)
    await post.drain()
    assert post.ran == list(range(2, limit + 2))
    assert post.over == list(range(limit + 2))
