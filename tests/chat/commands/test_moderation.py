from bot.present import presses
from tests.support.puzzles import puzzle_in, solutions_to
from tests.support.world import ANOTHER, RIGHT


async def look_up(world):
    return await world.slash(world.admin, "jamaica-admin player", player=world.bob)


async def test_an_admin_voids_a_result_resets_and_bars_from_the_players_page(world, roll):
    await world.say(world.bob, RIGHT)
    page = await look_up(world)
    assert page.private and f"<#{world.channel.id}> · 0.0 s · 3 points 🏆" in page.text
    await world.restart()
    for label in ("Void 1", "Yes, void it", "Reset this player", "Cancel", "Bar"):
        await world.press(world.admin, page, label)
    assert "result voided **−3** · by Dana" in page.text and "scores reset" not in page.text
    assert page.buttons == ["Reset this player", "Lift the bar"]
    assert await world.say(world.bob, ANOTHER) == "👀"
    assert await world.say(world.carol, ANOTHER) == "✅"
    for label in ("Reset this player", "Yes, reset them"):
        await world.press(world.admin, page, label)
    assert "scores reset" in page.text


async def test_every_button_there_needs_the_permission_at_the_time_of_the_press(world, roll):
    await world.say(world.bob, RIGHT)
    page, void, reset = [await look_up(world) for _ in range(3)]
    await world.press(world.admin, void, "Void 1")
    await world.press(world.admin, reset, "Reset this player")
    await world.demote(world.admin)
    for post in (page, void, reset):
        for label in post.buttons:
            assert "Manage Server" in (await world.press(world.admin, post, label)).text


async def test_a_player_past_the_limit_for_playing_alone_is_told_and_plays_on(world, loaded):
    assert "`solo_points` **2 points**" in (await world.configure(solo_points=2)).text
    await world.slash(world.bob, "jamaica roll")
    assert await world.say(world.bob, RIGHT) == "✅"
    assert "**+2 points**" in world.last.text and "today's limit" in world.last.text
    assert "`solo_points` **no limit**" in (await world.configure(solo_points=-1)).text


async def test_a_form_that_carries_an_admins_press_needs_the_permission_too(
    world, roll, monkeypatch
):
    """Buttons and forms are routed alike, and Discord guards neither."""
    bar = presses.Bar(world.bob.id, barred=True)
    monkeypatch.setattr(presses.SubmitForm, "custom_id", bar.custom_id)
    reply = await world.submit(world.carol, await world.open_form(world.carol, roll), RIGHT)
    assert await world.say(world.bob, RIGHT) == "✅"
    assert "Manage Server" in reply.text


async def test_a_bar_that_is_lifted_at_once_does_not_let_a_roll_score_twice(world, roll):
    await world.slash(world.bob, "jamaica answer", expression=RIGHT)
    page = await look_up(world)
    for label in ("Bar", "Lift the bar"):
        await world.press(world.admin, page, label)
    for text in (RIGHT, ANOTHER):
        await world.wait(4)
        assert "🔁" in (await world.slash(world.bob, "jamaica answer", expression=text)).text
    assert "Bob · 3 points" in (await world.slash(world.alice, "jamaica leaderboard")).text


async def test_a_streak_from_the_season_before_can_be_reset(world):
    puzzle = await world.slash(world.bob, "jamaica daily")
    await world.slash(world.bob, "jamaica answer", expression=solutions_to(puzzle.text)[0])
    question = await world.slash(world.admin, "jamaica-admin season")
    await world.press(world.admin, question, "Start season 2")
    assert "Bob" in (await world.slash(world.alice, "jamaica leaderboard", by="streak")).text
    page = await look_up(world)
    for label in ("Reset this player", "Yes, reset them"):
        await world.press(world.admin, page, label)
    assert "Bob" not in (await world.slash(world.alice, "jamaica leaderboard", by="streak")).text


async def test_a_barred_player_is_refused_the_daily_and_a_look_meanwhile_still_costs_it(world):
    puzzle = await world.slash(world.alice, "jamaica daily")
    page = await look_up(world)
    await world.press(world.admin, page, "Bar")
    assert "barred you" in (await world.slash(world.bob, "jamaica daily")).text

    dice, target = " ".join(map(str, puzzle_in(puzzle.text).dice)), puzzle_in(puzzle.text).target
    question = await world.slash(world.bob, "jamaica solutions", dice=dice, target=target)
    await world.press(world.bob, question, question.buttons[0])
    assert question.private and "solution" in question.text

    await world.press(world.admin, page, "Lift the bar")
    await world.slash(world.bob, "jamaica daily")
    copied = solutions_to(puzzle.text)[0]
    assert "✅" not in (await world.slash(world.bob, "jamaica answer", expression=copied)).text
