from tests.support.puzzles import puzzle_in, solutions_to
from tests.support.world import A_THIRD, ANOTHER, RIGHT


async def test_one_message_keeps_the_tally_across_a_restart_and_the_end_shows_the_rest(
    world, loaded
):
    hunt = await world.slash(world.alice, "jamaica hunt")
    assert "**0 of 17 found**" in hunt.text
    assert await world.say(world.bob, RIGHT) == "✅"
    await world.restart()
    assert await world.say(world.bob, ANOTHER) == "✅"
    assert await world.say(world.alice, A_THIRD) == "✅"
    assert "**3 of 17 found** · Bob **2** · Alice **1**" in hunt.text
    assert len(world.posts()) == 1

    assert await world.say(world.alice, "2+5+4*(6-2)") == "🔁"
    assert "same idea as **Bob**'s `4 × (6 − 2) + 2 + 5`" in world.last.text

    await world.restart(down_for=299)
    assert "Answer" in hunt.buttons
    await world.wait(4)
    ending = world.last.text
    assert "🥇 **Bob** · 2 points\n🥈 **Alice** · 1 point\nNobody found:\n`2 × 2 × 6" in ending
    assert "4 × (6 − 2) + 2 + 5" not in ending
    assert "🥇 Bob · 2 points" in (await world.slash(world.alice, "jamaica leaderboard")).text


async def test_a_hunt_ends_as_soon_as_everything_is_found(world):
    world.rng.loaded = puzzle_in("2 2 2 2 2 → 14")
    hunt = await world.slash(world.alice, "jamaica hunt")
    for solution in solutions_to(hunt.text):
        await world.say(world.bob, solution)
    assert "**5 of 5 found**" in world.last.text
    assert "Nobody found" not in world.last.text
    assert world.last.buttons == ["Solutions", "Play again"]


async def test_even_an_expert_hunt_has_five_solutions_and_can_be_stopped(world):
    hunt = await world.slash(world.alice, "jamaica hunt", difficulty="expert")
    assert "**Expert**" in hunt.text
    assert len(solutions_to(hunt.text)) >= 5
    assert "**The hunt is over**" in (await world.slash(world.alice, "jamaica stop")).text


async def test_a_hunt_takes_its_time_dice_and_target_from_options(world):
    deadline = int(world.env.now().timestamp()) + 60
    hunt = await world.slash(world.alice, "jamaica hunt", seconds=60, dice="22456", target=23)
    assert hunt.text.startswith("# 2 2 4 5 6 → 23")
    assert f"<t:{deadline}:R>" in hunt.text
    await world.win(world.alice)
    assert "nobody has found" in (await world.press(world.alice, hunt, "Hint")).text
    await world.slash(world.alice, "jamaica stop")
    refused = await world.slash(world.alice, "jamaica hunt", dice="11134", target=23)
    assert "at least 5 solutions" in refused.text
