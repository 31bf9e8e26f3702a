import asyncio
import math
import time
from bisect import bisect_left
from types import SimpleNamespace

import pytest

from bot.chat.outgoing.gate import Gate
from bot.chat.outgoing.pacer import Claim, Pacer, Priority
from tests.support.virtual_time import run_in_virtual_time

WITH_TOKEN = SimpleNamespace(headers={"Authorization": "Bot token"})


def served(*claims, limit=50):
    """Each claim is (when it is made, priority, server). Returns (when served, index), in order."""

    async def main():
        pacer, order = Pacer(limit), []

        async def ctx(index, at, priority, guild):
            await asyncio.sleep(at)
            await pacer.wait_for_permit(Claim(priority, guild))
            order.append((time.monotonic(), index))

        await asyncio.gather(*(ctx(index, *claim) for index, claim in enumerate(claims)))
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


@pytest.mark.parametrize("turn_takes", [0, 0.004])
def test_with_permits_to_spare_lesser_requests_give_way_only_on_a_busy_loop(turn_takes):
    async def main():
        pacer, served_at = Pacer(100_000), {priority: [] for priority in Priority}

        async def ask(priority):
            await pacer.wait_for_permit(Claim(priority))
            served_at[priority].append(time.monotonic())

        asking = asyncio.gather(*map(ask, [Priority.FEEDBACK] * 20 + [Priority.SCORE] * 20))
        while not asking.done():
            asyncio.get_running_loop()._selector.select(turn_takes)  # Other work, in virtual time.
            await asyncio.sleep(0)
        return served_at

    served_at = run_in_virtual_time(main())
    assert max(served_at[Priority.SCORE]) <= served_at[Priority.FEEDBACK][1]
    assert 30 * turn_takes <= max(served_at[Priority.FEEDBACK]) <= 100 * turn_takes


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


async def refused(gate, claim, status=403, headers=None):
    """Make a request that is refused, and return when it was sent."""
    async with gate.permit(claim):
        await gate.trace.on_request_start[0](None, SimpleNamespace(), WITH_TOKEN)
        sent = time.monotonic()
        await asyncio.sleep(0.1)
        gate.note_refusal(status, headers or {}, claim)
    return sent


async def longest_wait(gate, priority, guild, seconds):
    """Of requests that are made five times a second for that long."""
    waits, end = [], time.monotonic() + seconds
    while (asked := time.monotonic()) < end:
        async with gate.permit(Claim(priority, guild)):
            waits.append(time.monotonic() - asked)
        await asyncio.sleep(0.2)
    return max(waits)


def most_in_ten_minutes(times):
    times = sorted(times)
    return max(bisect_left(times, at + 600) - n for n, at in enumerate(times))


@pytest.mark.parametrize("priority", Priority)
def test_one_servers_refusals_hold_up_no_other_server(priority, caplog):
    async def main():
        gate = Gate(50)
        trouble = asyncio.gather(*(refused(gate, Claim(priority, 1)) for _ in range(2_000)))
        await asyncio.sleep(1)
        return await longest_wait(gate, priority, 2, 900), await trouble

    wait, times = run_in_virtual_time(main())
    assert wait < 0.1 and most_in_ten_minutes(times) < 1_200
    assert caplog.text.count("refusing requests for server 1") == 1


def test_refused_role_changes_hold_up_no_mark_in_the_same_server():
    async def main():
        gate = Gate(50)
        changes = [refused(gate, Claim(Priority.BACKGROUND, 1)) for _ in range(300)]
        return (await asyncio.gather(*changes, longest_wait(gate, Priority.SCORE, 1, 200)))[-1]

    assert run_in_virtual_time(main()) < 0.1


@pytest.mark.parametrize("share", [1, 1 / 16])
@pytest.mark.parametrize("servers", [100, 1_000, 12_000])
def test_however_many_servers_are_refused_the_bot_stays_far_from_a_ban(servers, share):
    async def main():
        gate = Gate(50, share)
        guilds = [n % math.ceil(servers * share) + 1 for n in range(round(12_000 * share))]
        return await asyncio.gather(*(refused(gate, Claim(Priority.RESULT, n)) for n in guilds))

    assert most_in_ten_minutes(run_in_virtual_time(main())) < 4_200 * share


def test_a_thousand_servers_in_trouble_leave_a_sound_one_at_full_speed():
    async def main():
        gate = Gate(50)
        claims = [Claim(Priority.BACKGROUND, n % 1_000 + 2) for n in range(3_000)]
        changes = [refused(gate, claim) for claim in claims]
        return (await asyncio.gather(*changes, longest_wait(gate, Priority.SCORE, 1, 700)))[-1]

    assert run_in_virtual_time(main()) < 0.1


def test_a_server_is_back_at_full_speed_once_discord_has_forgotten_its_refusals():
    async def main():
        gate, waits = Gate(50), []
        for _ in range(10):
            await refused(gate, Claim(Priority.SCORE, 1))
        for pause in (0, 600):
            await asyncio.sleep(pause)
            waits.append(await longest_wait(gate, Priority.SCORE, 1, 5))
        return waits

    slowed, later = run_in_virtual_time(main())
    assert slowed > 0.3 and later == 0


@pytest.mark.parametrize(("scope", "counted"), [("shared", 0), ("user", 20)])
def test_a_429_counts_toward_a_ban_unless_its_limit_is_shared(scope, counted):
    headers = {"Via": "1.1 google", "Content-Type": "application/json", "X-RateLimit-Scope": scope}

    async def main():
        gate = Gate(50)
        for _ in range(20):
            await refused(gate, Claim(Priority.SCORE, 1), 429, headers)
        return gate.refused[429], await longest_wait(gate, Priority.SCORE, 1, 5) > 0.1

    assert run_in_virtual_time(main()) == (counted, bool(counted))
