"""`jamaica doctor --online`, and what a host is told when Discord cannot be reached."""

from tests.support.loopback.rest import ROUTES
from tests.support.loopback.server import Discord
from tests.support.loopback.tls import self_signed
from tests.support.loopback.world import Permission


async def doctor(discord, tmp_path, *options, **environment):
    """Its exit code, and the lines that report a problem."""
    environment.setdefault("DISCORD_TOKEN", discord.world.token)
    process = discord.bot(tmp_path, ("-m", "bot", "doctor", *options), **environment)
    process.launch()
    code = await process.exited()
    assert "Traceback" not in process.log and environment["DISCORD_TOKEN"] not in process.log
    assert not (options and "doctor --online" in process.log), "it advises what is being done"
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
    discord.world.code_grant = True
    code, problems = await doctor(discord, tmp_path, "--online")
    expected = [
        "Privileged Gateway Intents",
        "turn off Requires OAuth2 Code Grant",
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


async def test_missing_root_certificates_are_named_with_their_cure(tmp_path):
    async with Discord(tls=self_signed(tmp_path / "cert.pem")) as discord:
        bot = discord.bot(tmp_path)
        bot.launch()
        assert await bot.exited() == 2
    assert "Install Certificates.command" in bot.log.splitlines()[-1]
