from tests.support.table import FIVE
from tests.support.world import A_THIRD, ANOTHER, RIGHT


async def look(world, player, **options):
    """Ask for the solutions of an open roll, and agree to sit it out."""
    asked = await world.slash(player, "jamaica solutions", **options)
    assert asked.private and "`2 2 4 5 6 → 23` is still open" in asked.text
    return await world.press(player, asked, "Look, and sit out")


async def test_any_puzzle_is_listed_in_public_easiest_first(world):
    listed = await world.slash(world.alice, "jamaica solutions", dice="22456", target=23)
    assert listed.text.splitlines()[:3] == [
        "## 2 2 4 5 6 → 23",
        "**17 solutions**, easiest first · Medium",
        "`2 × 6 + 2 + 4 + 5`",
    ]
    assert not listed.private
    assert listed.buttons == []


async def test_it_says_when_there_are_none_and_when_fractions_would_help(world):
    async def listed(dice, target, **options):
        reply = await world.slash(
            world.alice, "jamaica solutions", dice=dice, target=target, **options
        )
        return reply.text

    assert "not even with fractions" in await listed("11111", 66)
    assert "With fractions there are 2" in await listed("22446", 33)
    assert "`6 × (2 + 4 − 2 ÷ 4)`" in await listed("22446", 33, fractions=True)


async def test_with_no_puzzle_or_half_of_one_it_says_what_to_give(world):
    assert "Nothing has been rolled" in (await world.slash(world.alice, "jamaica solutions")).text
    assert "Give both" in (await world.slash(world.alice, "jamaica solutions", target=23)).text


async def test_a_long_list_is_paged_in_place_across_a_restart(world):
    listed = await world.slash(world.alice, "jamaica solutions", dice="12345", target=24)
    pages = [listed.text]
    assert listed.buttons == ["Next ▶"]
    await world.restart()
    while "Next ▶" in listed.buttons:
        await world.press(world.bob, listed, "Next ▶")
        pages.append(listed.text)
    assert len({line for page in pages for line in page.splitlines() if line[0] == "`"}) == 42
    await world.press(world.bob, listed, "◀ Back")
    assert "Page 2 of 3" in listed.text
    assert len(world.posts()) == 1


async def test_looking_at_an_open_roll_is_private_and_sits_only_that_player_out(world, roll):
    listed = await look(world, world.bob)
    assert listed.private
    assert "you now sit it out" in listed.text
    assert listed.buttons == []
    assert await world.say(world.bob, RIGHT) == "👀"
    assert await world.say(world.alice, RIGHT) == "✅"


async def test_looking_from_another_channel_sits_the_player_out_too(world, roll):
    elsewhere = await world.thread()
    listed = await look(world, world.bob, where=elsewhere, dice="22456", target=23)
    assert listed.private
    assert await world.say(world.bob, RIGHT) == "👀"


async def test_an_open_puzzle_cannot_be_rolled_by_hand_elsewhere(world, roll):
    elsewhere = await world.thread()
    reply = await world.slash(world.bob, "jamaica roll", where=elsewhere, dice="22456", target=23)
    assert "being played for points" in reply.text


async def test_a_teacher_who_peeks_gets_a_button_to_stop_the_game(world, roll):
    listed = await look(world, world.admin)
    assert "Answer" in roll.buttons
    await world.press(world.admin, listed, "Stop the game")
    assert "**Stopped** on" in world.last.text
    assert "Stopped." in roll.text
    assert listed.buttons == []


async def test_a_solutions_button_asks_first_if_it_would_sit_the_player_out(world, roll):
    await world.say(world.bob, RIGHT)
    win = world.last
    asked = await world.press(world.alice, win, "Solutions")
    assert asked.private and asked.buttons == ["Look, and sit out", "Cancel"]
    await world.press(world.alice, asked, "Cancel")
    assert await world.say(world.alice, ANOTHER) == "✅"

    asked = await world.press(world.carol, win, "Solutions")
    assert "17 solutions" in (await world.press(world.carol, asked, "Look, and sit out")).text
    assert await world.say(world.carol, A_THIRD) == "👀"


async def test_the_winner_looks_freely_and_the_list_marks_who_found_which(world, roll):
    await world.say(world.bob, RIGHT)
    early = await world.press(world.bob, world.last, "Solutions")
    assert early.private
    assert "sit it out" not in early.text
    await world.say(world.alice, ANOTHER)
    await world.wait(123)
    listed = await world.press(world.carol, roll, "Solutions")
    marked = [line for line in listed.text.splitlines() if "✅" in line]
    assert marked == ["`2 × 6 + 2 + 4 + 5` ✅ Alice", "`4 × (6 − 2) + 2 + 5` ✅ Bob"]


async def test_an_old_public_list_shows_no_more_once_its_puzzle_is_rolled(world):
    listed = await world.slash(world.alice, "jamaica solutions", dice="12345", target=24)
    await world.slash(world.alice, "jamaica roll", dice="12345", target=24)
    second = await world.press(world.bob, listed, "Next ▶")
    assert second.private
    assert "Page 1 of 3" in listed.text


async def test_steps_are_shown_under_each_solution_on_every_page(world):
    listed = await world.slash(
        world.alice, "jamaica solutions", dice="22456", target=23, steps=True
    )
    assert listed.text.splitlines()[2:4] == [
        "`2 × 6 + 2 + 4 + 5`",
        "-# `2 × 6 = 12`, `12 + 2 = 14`, `14 + 4 = 18`, `18 + 5 = 23`",
    ]
    pages = [listed.text]
    while "Next ▶" in listed.buttons:
        await world.press(world.bob, listed, "Next ▶")
        pages.append(listed.text)
    assert "\n".join(pages).count("= 23`\n") == 17


async def test_steps_are_kept_past_the_warning_about_an_open_roll(world):
    listed = await world.slash(
        world.alice, "jamaica solutions", dice="22456", target=23, steps=True
    )
    await world.slash(world.alice, "jamaica roll", dice="22456", target=23)
    warning = await world.press(world.bob, listed, "Next ▶")
    await world.press(world.bob, warning, "Look, and sit out")
    assert "Page 2 of" in warning.text
    assert "= 23`" in warning.text


async def test_the_command_sits_nobody_out_who_does_not_agree(world, roll):
    await world.slash(world.bob, "jamaica solutions")
    assert await world.say(world.bob, RIGHT) == "✅"


async def test_after_a_round_the_channel_sees_a_few_and_a_button_shows_the_rest(world, roll):
    await world.wait(123)
    few = await world.slash(world.bob, "jamaica solutions")
    assert not few.private and few.text.count("\n`") == 3
    every = await world.press(world.carol, few, "See all 17")
    assert every.private and every.text.count("\n`") == 17
    assert few.text.count("\n`") == 3


async def test_with_several_rolls_open_it_asks_which(world, roll):
    await world.say(world.alice, RIGHT)
    world.rng.loaded = FIVE
    await world.slash(world.alice, "jamaica roll")
    asked = await world.slash(world.alice, "jamaica solutions")
    assert asked.private and asked.buttons == ["1 1 2 3 5 → 34 (open)", "2 2 4 5 6 → 23 (open)"]
    assert "17 solutions" in (await world.press(world.alice, asked, asked.buttons[1])).text
    await world.win(world.alice)


async def test_in_endless_play_the_roll_before_can_be_seen_without_spoiling_the_new(world, loaded):
    await world.slash(world.alice, "jamaica endless")
    world.rng.loaded = FIVE
    await world.wait(127)
    asked = await world.slash(world.alice, "jamaica solutions")
    assert asked.buttons == ["1 1 2 3 5 → 34 (open)", "2 2 4 5 6 → 23"]
    assert "17 solutions" in (await world.press(world.alice, asked, "2 2 4 5 6 → 23")).text
    await world.win(world.alice)


async def test_the_list_hides_who_gave_a_sealed_solution_from_all_but_them(world, roll):
    await world.slash(world.bob, "jamaica answer", expression=RIGHT)
    await world.say(world.alice, ANOTHER)
    listed = await look(world, world.carol)
    assert "✅ Alice" in listed.text and "Bob" not in listed.text
    assert "✅ Bob" in (await world.slash(world.bob, "jamaica solutions")).text
    await world.wait(123)
    assert "✅ Bob" in (await world.press(world.carol, roll, "Solutions")).text
