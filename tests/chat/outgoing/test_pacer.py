import asyncio
import time
from bisect import bisect_left

import pytest

from bot.chat.outgoing.gate import MOST_REFUSALS, Gate
from bot.chat.outgoing.pacer import Claim, Pacer, Priority
from tests.support.virtual_time import run_in_virtual_time


def served(*claims, limit=50):
    """Each claim is (when it is made, priority, server). Returns (when served, index), in order."""

    async def main():
        pacer, order = Pacer(limit), []

        async def ask(index, at, priority, guild):
            await asyncio.sleep(at)
            await pacer.wait_for_permit(Claim(priority, guild))
            order.append((time.monotonic(), index))

        await asyncio.gather(*(ask(index, *claim) for index, claim in enumerate(claims)))
        return order

    return run_in_virtual_time(main())


def crowd(priority, count=500):
    return [(0, priority, guild) for guild in range(1, count + 1)]


@pytest.mark.parametrize("limit", [6.25, 50, 1_200])
def test_no_second_holds_more_than_the_limit_and_little_of_it_goes_unused(limit):
    times = [at for at, _ in served(*crowd(Priority.RESULT, 2_000), limit=limit)]
    assert max(bisect_left(times, at + 1.01) - n for n, at in enumerate(times)) <= limit + 1
    assert times[-1] < 2_000 / limit * 1.15


def test_what_waits_is_served_by_priority():
    play = sorted(set(Priority) - {Priority.BACKGROUND}, reverse=True)
    order = served(*crowd(Priority.SCORE, 5), *((0.001, priority, 9) for priority in play))
    assert [play[index - 5] for _, index in order[5:]] == sorted(play)


@pytest.mark.parametrize("flood", list(Priority)[1:])
def test_a_score_waits_for_no_flood_of_anything_else(flood):
    at = next(at for at, index in served((3, Priority.SCORE, 0), *crowd(flood)) if index == 0)
    assert at - 3 < 0.05


def test_background_work_is_not_starved():
    order = served((3, Priority.BACKGROUND, 0), *crowd(Priority.SCORE))
    assert next(at for at, index in order if index == 0) < 4


def test_one_servers_scores_cannot_crowd_out_even_anothers_feedback():
    order = served((3, Priority.FEEDBACK, 2), *[(0, Priority.SCORE, 1)] * 500)
    assert next(at for at, index in order if index == 0) - 3 < 0.05


def test_a_claim_that_is_cancelled_holds_up_nobody():
    async def main():
        pacer = Pacer(1)
        await pacer.wait_for_permit(Claim(Priority.SCORE))
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(pacer.wait_for_permit(Claim(Priority.SCORE)), 0.1)
        await pacer.wait_for_permit(Claim(Priority.EDIT))
        return time.monotonic()

    assert run_in_virtual_time(main()) < 1.5


def test_many_refusals_in_a_minute_make_the_bot_wait_and_say_so(caplog):
    async def main():
        gate = Gate(50)
        for pause in (1, 0.1):
            for _ in range(MOST_REFUSALS):
                assert pause < 1 or not gate.pacer.paused_for
                gate.note_refusal(403, {})
                await asyncio.sleep(pause)
        return gate

    assert run_in_virtual_time(main()).refused[403] == 2 * MOST_REFUSALS
    assert "refused 300 requests in a minute" in caplog.text
