from tests.support.world import RIGHT, WRONG


async def test_a_roll_in_a_direct_message_is_practice(world, loaded):
    erin = world.stranger("Erin")
    roll = await world.slash(erin, "jamaica roll")
    assert "practice, no points" in roll.text
    assert list(roll.files) == ["dice.png"]
    assert await world.say(erin, WRONG) == "❌"
    await world.restart()
    assert await world.say(erin, RIGHT) == "✅"
    win = world.posts(erin.dm_channel)[-1]
    assert win.text == "🏆 **Erin** wins in 0.0 s\n`4 × (6 − 2) + 2 + 5 = 23`"
    assert "Answer" in (await world.press(erin, win, "Roll again")).buttons


async def test_commands_that_need_a_server_say_so(world):
    erin = world.stranger("Erin")
    for command in ("daily", "leaderboard"):
        assert "only in a server" in (await world.slash(erin, f"jamaica {command}")).text


async def test_prob_and_d7_work_in_a_direct_message(world):
    erin = world.stranger("Erin")
    odds = await world.slash(erin, "prob", dice="2", sum="11")
    assert "1/18" in odds.text
    assert list(odds.files) == ["prob.png"]
    assert "d5 pairs" in (await world.slash(erin, "d7")).text


async def test_nobody_sees_anothers_practice(world):
    erin, frank = world.stranger("Erin"), world.stranger("Frank")
    assert "only in a server" in (await world.slash(erin, "jamaica stats", player=frank)).text
