import discord

from bot.chat import network


async def test_unused_rate_limits_are_swept_now_and_then_but_not_for_each_new_channel(monkeypatch):
    client = discord.Client(intents=discord.Intents.none())  # It never connects.
    network.sweep_rate_limits_seldom(client)
    monkeypatch.setattr(discord.http.Ratelimit, "is_inactive", lambda _: True)
    first, *_ = [client.http.get_ratelimit(f"channel {n}") for n in range(300)]
    assert client.http.get_ratelimit("channel 0") is first

    monkeypatch.setattr(network, "_SWEEP_EVERY", -1)
    client.http.get_ratelimit("one more")
    assert client.http.get_ratelimit("channel 0") is not first
