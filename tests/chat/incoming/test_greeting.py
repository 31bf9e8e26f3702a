from tests.support.world import RIGHT


async def test_a_mention_that_is_no_answer_gets_a_pointer_once_a_minute(world, loaded):
    mention = f"<@{world.bot.user.id}>"
    for player in (world.alice, world.bob):
        await world.say(player, f"{mention} hello?")
    (pointer,) = world.posts()
    assert "press **Answer**" not in (await world.press(world.bob, pointer, "How to play")).text
    await world.press(world.bob, pointer, "Roll the dice")
    await world.wait(61)
    await world.say(world.alice, f"{mention} I have 2 or 4 or 5 or 6 questions")
    assert "The open roll is `2 2 4 5 6 → 23`" in world.last.text


async def test_the_pointer_is_in_the_language_of_the_roll_that_it_points_to(world):
    world.locales[world.alice.id] = "ja"
    await world.slash(world.alice, "jamaica roll")
    await world.say(world.bob, f"<@{world.bot.user.id}> hello")
    roll, pointer = world.posts()
    assert f"**{roll.buttons[0]}**" in pointer.text and "Keypad" not in pointer.text


async def test_a_mention_that_is_an_answer_gets_none(world, roll):
    assert await world.say(world.bob, f"<@{world.bot.user.id}> {RIGHT}") == "✅"
    assert [post.text[0] for post in world.posts()] == ["#", "🏆"]
