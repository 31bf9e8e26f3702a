"""`jamaica doctor --online`, and what a host is told when Discord cannot be reached."""

import shutil
import ssl
import subprocess

import pytest
from aiohttp import web

from tests.support.loopback.rest import ROUTES
from tests.support.loopback.world import Permission


async def doctor(discord, tmp_path, *options, **environment):
    """Its exit code, and the lines that report a problem."""
    environment.setdefault("DISCORD_TOKEN", discord.world.token)
    process = discord.bot(tmp_path, ("-m", "bot", "doctor", *options), **environment)
    process.launch()
    code = await process.exited()
    assert "Traceback" not in process.log and environment["DISCORD_TOKEN"] not in process.log
    return code, [line for line in process.log.splitlines() if line.startswith("PROBLEM")]


async def test_a_sound_bot_passes_and_nothing_is_posted_or_changed(discord, bot, tmp_path):
    before = len(discord.calls())
    assert await doctor(discord, tmp_path) == (0, [])
    assert len(discord.calls()) == before
    assert await doctor(discord, tmp_path, "--online") == (0, [])
    assert {ROUTES[call.route][0] for call in discord.calls()[before:]} == {"GET"}
    assert len(discord.gateway.sessions) == 1


async def test_each_problem_says_what_to_do(discord, tmp_path):
    *_, last = [discord.add_guild() for _ in range(201)]
    last.granted &= ~(Permission.ADD_REACTIONS | Permission.SEND_IN_THREADS)
    discord.world.message_content, discord.world.starts_left = False, 3
    code, problems = await doctor(discord, tmp_path, "--online")
    expected = [
        "Privileged Gateway Intents",
        "no slash commands yet",
        "3 of today's 1,000 connections",
        f"Guild 201 ({last.id}), the bot lacks: Send Messages in Threads, Add Reactions.",
    ]
    assert code == 1
    assert all(words in line for words, line in zip(expected, problems, strict=True))


async def test_a_rejected_token_is_the_one_problem(discord, tmp_path):
    code, (problem,) = await doctor(discord, tmp_path, "--online", DISCORD_TOKEN="some.other.token")
    assert code == 1 and "Reset Token" in problem


async def test_a_ban_is_not_blamed_on_the_network(discord, tmp_path):
    discord.spoil(None, ban=True, retry_after=3_000)
    code, (problem,) = await doctor(discord, tmp_path, "--online")
    assert code == 1 and "has banned this address" in problem


async def test_commands_left_in_the_server_used_for_development_are_found(discord, room, tmp_path):
    for settings in ({"DEV_GUILD_ID": str(room.channel.guild.id)}, {}):
        await (await discord.bot(tmp_path, **settings).start()).stop()
    code, (problem,) = await doctor(discord, tmp_path, "--online")
    assert code == 1 and "used to be DEV_GUILD_ID" in problem


@pytest.fixture
def untrusted(tmp_path):
    """A certificate that this Python has no root for, as it has none for Discord's on macOS."""
    if not shutil.which("openssl"):
        pytest.skip("needs openssl to make a certificate")
    options = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem"
    subprocess.run(["openssl", *options.split()], cwd=tmp_path, check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    return context


async def test_missing_root_certificates_are_named_with_their_cure(discord, tmp_path, untrusted):
    runner = web.AppRunner(web.Application())
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=untrusted).start()
        bot = discord.bot(tmp_path, DISCORD_API_URL=f"https://127.0.0.1:{runner.addresses[0][1]}")
        bot.launch()
        assert await bot.exited() == 2
    finally:
        await runner.cleanup()
    assert "Install Certificates.command" in bot.log.splitlines()[-1]
