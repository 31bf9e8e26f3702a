import socket

import aiohttp
from prometheus_client.parser import text_string_to_metric_families

from tests.support.classroom import marks
from tests.support.postgres import create_database, free_port


async def get(port, path):
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}{path}") as response:
        return response.status, await (response.json() if path == "/health" else response.text())


async def test_metrics_count_what_was_played(discord, room, tmp_path):
    port = free_port()
    await discord.bot(tmp_path, HEALTH_PORT=str(port)).start()
    first, *_ = await room.roll()
    discord.spoil("add_reaction", status=429)
    room.say(room.ben, "just chatting about 1 2 3 4 5 6")
    await marks(*(room.say(room.ben, text) for text in (f"{first} + 99", first, first)))

    _, text = await get(port, "/metrics")
    values = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    verdicts = {key[1]: n for key, n in values.items() if key[0] == "jamaica_verdicts_total"}
    assert verdicts == {"wrong_dice": 1, "scored": 1, "repeated": 1}
    assert values["jamaica_judge_seconds_count",] == 3
    assert values["jamaica_commit_seconds_count",] >= 2
    assert values["jamaica_open_games",] == 1
    assert values["jamaica_requests_refused_total", "429"] == 1
    assert values["jamaica_requests_dropped_total", "score"] == 0
    assert values["jamaica_requests_queued", "score"] == 0
    assert values["jamaica_shard_latency_seconds", "0"] >= 0


async def test_the_health_check_names_what_is_down(discord, room, postgres_server, tmp_path):
    port, url = free_port(), create_database(postgres_server.url)
    await discord.bot(tmp_path, HEALTH_PORT=str(port), DATABASE_URL=url).start()
    await room.use("jamaica help")
    report = {"healthy": True, "database": True, "shards_down": []}
    assert await get(port, "/health") == (200, report)

    postgres_server.stop()
    try:
        assert await get(port, "/health") == (503, report | {"healthy": False, "database": False})
    finally:
        postgres_server.start()

    discord.gateway.invalidate()
    while (answer := await get(port, "/health"))[0] == 200 and not discord.gateway.connected():
        pass
    assert answer == (503, report | {"healthy": False, "shards_down": [0]})


async def test_a_health_port_that_is_taken_ends_it_with_advice(discord, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        bot = discord.bot(tmp_path, HEALTH_PORT=str(taken.getsockname()[1]))
        bot.launch()
        assert await bot.exited() == 2
    assert "HEALTH_PORT" in bot.log.splitlines()[-1]
