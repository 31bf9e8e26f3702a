import pytest

from bot.game.learning import RUN
from solver.expression import show
from solver.keys.form import written
from solver.search import forms
from solver.tutoring.steps import steps_forward
from tests.support.club import rows_with
from tests.support.puzzles import puzzle_in, solutions_to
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
        lesson = await solve(world, world.alice, puzzle)
        puzzle = await world.press(world.alice, lesson, "Next")
    assert "ready for **Medium**" in lesson.text and "**Medium**" in puzzle.text
    chosen = await world.slash(world.alice, "jamaica practice", difficulty="expert")
    lesson = await world.press(world.alice, chosen, "Give up")
    assert "**Expert**" in (await world.press(world.alice, lesson, "Next")).text
    await world.restart()
    puzzle = await world.slash(world.alice, "jamaica practice")
    assert "**Medium**" in puzzle.text
    lesson = await world.press(world.alice, puzzle, "Give up")
    assert lesson.text.startswith("Here is one way") and "gentler: **Easy**" in lesson.text
    assert "**Easy**" in (await world.press(world.alice, lesson, "Next")).text


async def test_in_a_direct_message_answers_are_typed_and_deletion_leaves_nothing(world):
    erin = world.stranger("Erin")
    assert "For your points, ask in a server" in (await world.slash(erin, "jamaica stats")).text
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


async def test_the_lesson_works_through_the_players_own_answer(world):
    puzzle = await world.slash(world.alice, "jamaica practice")
    plain = solutions_to(puzzle.text)[0]
    roll = puzzle_in(puzzle.text)
    spellings = (written(form) for form in forms(roll.dice, roll.target, False))
    theirs = max(spellings, key=lambda each: show(each).count("÷") + show(each).count("("))
    assert show(theirs) != plain
    lesson = await world.submit(
        world.alice, await world.open_form(world.alice, puzzle), show(theirs)
    )
    assert ", ".join(f"`{step}`" for step in steps_forward(theirs)) in lesson.text


async def test_time_away_is_no_solve_time(world):
    puzzle = await world.slash(world.alice, "jamaica practice")
    await world.restart(down_for=2 * DAY)
    assert (await solve(world, world.alice, puzzle)).text.startswith("✅ **Solved**\n")
    assert (await world.slash(world.alice, "jamaica stats")).text.endswith("Easy (1 solved)")


async def test_hint_and_solutions_mean_the_puzzle_that_the_player_is_working_on(world):
    roll = await world.slash(world.bob, "jamaica roll", seconds=3600)
    await world.wait(40)
    puzzle = await world.slash(world.alice, "jamaica practice")
    assert (await world.slash(world.alice, "jamaica hint")).private
    listed = await world.slash(world.alice, "jamaica solutions", steps=True)
    assert listed.private and listed.text.startswith(f"## {puzzle_in(puzzle.text)}")
    assert "Solved" in (await solve(world, world.alice, puzzle)).text
    assert [post.id for post in world.posts()] == [roll.id]

    await world.slash(world.alice, "jamaica practice")
    await world.wait(1)
    await world.say(world.alice, f"{solutions_to(roll.text)[0]} + 1")
    await world.slash(world.alice, "jamaica hint")
    assert world.last.text.startswith("💡 **Hint 1")


async def test_only_the_player_can_ask_for_their_practice(world):
    await solve(world, world.alice, await world.slash(world.alice, "jamaica practice"))
    assert "### Practice" in (await world.slash(world.alice, "jamaica stats")).text
    seen = await world.slash(world.bob, "jamaica stats", player=world.alice)
    idle = await world.slash(world.alice, "jamaica stats", player=world.bob)
    assert seen.text.replace("Alice", "Bob") == idle.text
    assert "Practice earns none" in seen.text and "Nothing solved" not in seen.text


async def test_a_hinted_time_is_not_the_one_to_beat(world):
    told = []
    for seconds, hinted in ((1, True), (20, False), (10, False)):
        puzzle = await world.slash(world.alice, "jamaica practice", difficulty="easy")
        if hinted:
            await world.press(world.alice, puzzle, "Hint")
        await world.wait(seconds)
        told.append("🌟" in (await solve(world, world.alice, puzzle)).text)
    assert told == [False, False, True]


async def test_a_puzzle_solved_by_command_leaves_no_dead_button(world):
    copies = [await world.slash(world.alice, "jamaica practice") for _ in range(2)]
    await world.slash(world.alice, "jamaica answer", expression=solutions_to(copies[0].text)[0])
    assert [copy.buttons for copy in copies] == [["Solutions", "Next"]] * 2


@pytest.mark.parametrize("help_taken", [None, "Hint", "jamaica solutions"])
async def test_quick_solves_raise_the_level_only_without_help(world, help_taken):
    for _ in range(RUN):
        puzzle = await world.slash(world.alice, "jamaica practice")
        right = solutions_to(puzzle.text)[0]
        if help_taken == "Hint":
            await world.press(world.alice, puzzle, help_taken)
        elif help_taken:
            await world.slash(world.alice, help_taken)
        lesson = await world.slash(world.alice, "jamaica answer", expression=right)
    following = await world.slash(world.alice, "jamaica practice")
    assert ("Medium" in following.text) == (help_taken is None), lesson.text


async def test_a_solution_sent_after_giving_up_is_no_try_at_the_channels_roll(world):
    puzzle = await world.slash(world.bob, "jamaica practice")
    late = solutions_to(puzzle.text)[0]
    await world.press(world.bob, puzzle, "Give up")
    await world.slash(world.alice, "jamaica roll")
    for seconds in (1, 30):
        await world.wait(seconds)
        reply = await world.slash(world.bob, "jamaica answer", expression=late)
        assert "❌" not in reply.text and "✅" not in reply.text


async def test_an_answer_to_the_puzzle_before_is_no_try_at_the_channels_roll(world):
    puzzle = await world.slash(world.bob, "jamaica practice")
    late = solutions_to(puzzle.text)[0]
    await world.press(world.bob, puzzle, "Give up")
    await world.slash(world.bob, "jamaica practice")
    await world.slash(world.alice, "jamaica roll")
    reply = await world.slash(world.bob, "jamaica answer", expression=late)
    assert reply.text.startswith("👀")
