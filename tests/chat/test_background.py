import asyncio

from bot.chat.background import Background


async def test_what_is_in_hand_is_finished_and_nothing_starts_afterwards():
    background, done = Background(), []

    async def work(name):
        done.append(name)

    background.spawn(work("in hand"))
    await background.finish(1, lambda: False)
    background.spawn(work("too late"))
    await asyncio.sleep(0)
    assert done == ["in hand"]
