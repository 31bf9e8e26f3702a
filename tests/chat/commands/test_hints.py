import pytest

from tests.support.club import rows_with
from tests.support.world import RIGHT, WRONG


async def test_a_lone_player_gets_three_hints_at_once_and_each_lowers_the_prize(world, roll):
    first = await world.press(world.alice, roll, "Hint")
    assert first.text.splitlines() == [
        "💡 **Hint 1 of 3**",
        "It can end `18 + 5`.",
        "-# The round is now worth 2 points.",
    ]
    assert not first.private
    assert "18 can be `6 × 3`" in (await world.slash(world.alice, "jamaica hint")).text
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


@pytest.mark.parametrize(
    ("dice", "target", "total", "step", "spare"),
    [
        ("13456", 54, 2, "It can end `60 − 6`.", "One `1` is spare"),
        ("22556", 35, 1, "It can end `30 + 5`.", "The dice `2 2` only cancel"),
        ("14456", 16, 1, "Two of the dice make 16 by themselves.", "The dice `1 5 6` only cancel"),
    ],
)
async def test_a_hint_says_which_dice_only_cancel(world, dice, target, total, step, spare):
    roll = await world.slash(world.alice, "jamaica roll", dice=dice, target=target)
    assert (await world.press(world.alice, roll, "Hint")).text.splitlines() == [
        f"💡 **Hint 1 of {total}**",
        step,
        f"{spare}: use {'it' if total == 2 else 'them'} up without changing the value.",
        "-# Multiplying by one changes nothing. Nor does adding what you take away again.",
    ]
    assert ("Hint" in roll.buttons) == (total > 1)
