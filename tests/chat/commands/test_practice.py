from tests.support.club import rows_with
from tests.support.puzzles import solutions_to
from tests.support.world import DAY, Post


async def solve(world, player, puzzle):
    form = await world.open_form(player, puzzle)
    return await world.submit(player, form, solutions_to(puzzle.text)[0])


async def test_it_is_private_beside_the_channels_game_with_no_deadline_points_or_waiting(world):
    roll = await world.slash(world.bob, "jamaica roll", seconds=3600)
    await world.forbid("send_messages")
    puzzle = await world.slash(world.alice, "jamaica practice")
    assert puzzle.private and "**Easy** · no points" in puzzle.text and "<t:" not in puzzle.text
    assert (await world.press(world.alice, puzzle, "Hint")).private
    await world.restart(down_for=2 * DAY)
    puzzle = await world.slash(world.alice, "jamaica practice")
    lesson = await solve(world, world.alice, puzzle)
    assert lesson.private and lesson.buttons == ["Next", "Solutions"]
    assert "Step by step" in lesson.text and "way" in lesson.text.splitlines()[-1]
    assert "Answer" not in puzzle.buttons
    assert [post.id for post in world.posts()] == [roll.id]
    assert "Nobody is on" in (await world.slash(world.alice, "jamaica leaderboard")).text
    stats = (await world.slash(world.alice, "jamaica stats")).text
    assert "### Practice\nEasy (1 solved)" in stats and "Right answers" not in stats


async def test_it_goes_up_after_quick_solves_and_down_after_giving_up_and_is_remembered(world):
    puzzle = await world.slash(world.alice, "jamaica practice")
    for _ in range(3):
        assert "**Easy**" in puzzle.text
        puzzle = await world.press(world.alice, await solve(world, world.alice, puzzle), "Next")
    assert "**Medium**" in puzzle.text
    chosen = await world.slash(world.alice, "jamaica practice", difficulty="expert")
    lesson = await world.press(world.alice, chosen, "Give up")
    assert "**Expert**" in (await world.press(world.alice, lesson, "Next")).text
    await world.restart()
    puzzle = await world.slash(world.alice, "jamaica practice")
    assert "**Medium**" in puzzle.text
    lesson = await world.press(world.alice, puzzle, "Give up")
    assert lesson.text.startswith("Here is one way")
    assert "**Easy**" in (await world.press(world.alice, lesson, "Next")).text


async def test_in_a_direct_message_answers_are_typed_and_deletion_leaves_nothing(world):
    erin = world.stranger("Erin")
    puzzle = await world.slash(erin, "jamaica practice")
    right = solutions_to(puzzle.text)[0]
    assert [await world.say(erin, text) for text in (f"{right} + 1", right)] == ["❌", "✅"]
    *_, last = world.env.backend.messages[puzzle.channel]
    assert Post(world.env, puzzle.channel, last).buttons == ["Next", "Solutions"]
    assert "### Practice" in (await world.slash(erin, "jamaica stats")).text
    notice = await world.slash(erin, "jamaica privacy")
    await world.press(
        erin, await world.press(erin, notice, "Delete my data"), "Yes, delete everything"
    )
    assert await rows_with(world.db, erin.id, "Erin", puzzle.channel) == {}
