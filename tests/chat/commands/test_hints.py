from tests.support.club import rows_with
from tests.support.world import RIGHT, WRONG


async def test_a_lone_player_gets_three_hints_at_once_and_each_lowers_the_prize(world, roll):
    first = await world.press(world.alice, roll, "Hint")
    assert first.text.splitlines() == [
        "💡 **Hint 1 of 3**",
        "Adding all the dice gives only 19, so try multiplying.",
        "Think of 23 as `12 + 11`. Which 2 dice make 12, and which 3 make 11?",
        "-# The round is now worth 2 points.",
    ]
    assert not first.private
    second = (await world.slash(world.alice, "jamaica hint")).text
    assert "Think of 23" in second and "make 12 from `2 6`, and 11 from `2 4 5`" in second
    assert "Hint 3 of 3" in (await world.press(world.alice, roll, "Hint")).text
    assert "Hint" not in roll.buttons
    assert "That was the last hint" in (await world.slash(world.alice, "jamaica hint")).text
    await world.say(world.alice, RIGHT)
    assert "**+1 point**" in world.last.text


async def test_with_others_taking_part_hints_open_after_30_s_and_then_10_s_apart(world, roll):
    for number, wait in [(1, 30), (2, 10)]:
        await world.wait(wait - 1)
        early = await world.press(world.bob, roll, "Hint")
        assert early.private
        assert "the next one opens <t:" in early.text
        await world.wait(1.5)
        assert f"Hint {number} of 3" in (await world.press(world.bob, roll, "Hint")).text


async def test_hints_stop_once_the_roll_is_solved(world, roll):
    await world.say(world.bob, RIGHT)
    assert "Hints stop" in (await world.slash(world.alice, "jamaica hint")).text


async def test_a_lone_player_gives_up_and_rolls_again_without_waiting(world, roll):
    ending = await world.press(world.alice, roll, "Give up")
    assert not ending.private
    assert "The easiest of 17 solutions" in ending.text
    assert "Answer" in (await world.press(world.alice, ending, "Roll again")).buttons


async def test_the_round_ends_only_when_everybody_taking_part_has_given_up(world, roll):
    await world.say(world.bob, WRONG)
    out = await world.press(world.alice, roll, "Give up")
    assert out.private
    assert await world.say(world.alice, RIGHT) == "👀"
    await world.wait(30)
    assert not (await world.press(world.bob, roll, "Give up")).private
    assert "Given up." in roll.text


async def test_somebody_who_has_only_chatted_is_given_time_to_think(world, roll):
    await world.say(world.bob, "hard one, thinking")
    assert "the next one opens" in (await world.press(world.alice, roll, "Hint")).text
    assert "Others may be thinking" in (await world.press(world.alice, roll, "Give up")).text
    assert await rows_with(world.db, world.bob.id, "Bob") == {}
    await world.wait(25)
    assert await world.say(world.bob, RIGHT) == "✅"


async def test_a_short_solution_has_two_hints_and_the_last_shows_how_dice_cancel(world):
    roll = await world.slash(world.alice, "jamaica roll", dice="22556", target=35)
    await world.press(world.alice, roll, "Hint")
    assert "Hint" in roll.buttons
    await world.press(world.alice, roll, "Hint")
    assert world.last.text.splitlines() == [
        "💡 **Hint 2 of 2**",
        "35 is close to 30: it is `30 + 5`. Which 2 dice make 30?",
        "The spare dice can cancel: `2 − 2` makes 0, and `35 + 0` is still 35.",
    ]
    assert "Hint" not in roll.buttons
