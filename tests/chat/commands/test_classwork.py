"""A teacher's week through the real messages. The rules are tested in tests/service."""

import re

from tests.support.puzzles import puzzle_in, solutions_to
from tests.support.taps import tap


async def answer(world, pupil, puzzle, text=None):
    form = await world.open_form(pupil, puzzle)
    return await world.submit(pupil, form, text or solutions_to(puzzle.text)[0])


async def test_homework_is_set_done_across_a_restart_reported_and_closed(world):
    assert "manage messages" in (await world.slash(world.bob, "jamaica homework")).text
    told = await world.slash(world.admin, "jamaica homework", puzzles=2, operators="+, −")
    (card,) = world.posts()
    assert told.private and card.buttons == ["Start", "Report"]
    assert "You see your own" in card.text

    first = await world.press(world.bob, card, "Start")
    assert first.private and "puzzle 1 of 2" in first.text and "only + −" in first.text
    assert first.buttons == ["Keypad", "Answer", "Hint", "Skip", "How to play"]
    assert not set("×÷") & set((await world.press(world.bob, first, "Hint")).text)
    pad, die = await world.press(world.bob, first, "Keypad"), puzzle_in(first.text).dice[0]
    await tap(world.bob, pad, f"{puzzle_in(first.text).dice[-1]} −")
    await world.restart()
    await tap(world.bob, pad, "Undo Undo")
    await tap(world.bob, pad, f"{die} − {puzzle_in(first.text).dice[-1]}")
    second = await world.press(world.bob, pad, "Skip")
    assert "Put aside" in pad.text and pad.buttons == ["Carry on"]
    solved = await answer(world, world.bob, second)
    listed = await world.slash(world.bob, "jamaica solutions")
    assert listed.private and puzzle_in(listed.text) == puzzle_in(second.text)
    again = await world.press(world.bob, solved, "Next puzzle")
    assert puzzle_in(again.text) == puzzle_in(first.text) and "Skip" not in again.buttons
    assert "homework is done" in (await answer(world, world.bob, again)).text
    assert "solved every puzzle" in (await world.press(world.bob, card, "Start")).text
    await world.press(world.carol, card, "Start")
    await world.press(world.carol, await world.slash(world.carol, "jamaica stop"), "Put it aside")

    own = await world.press(world.bob, card, "Report")
    assert own.private and "solved 2 of 2" in own.text and "went below zero (1)" in own.text
    assert "Carol" not in own.text and own.buttons == []
    report = await world.press(world.admin, card, "Report")
    assert report.private and "- Carol · puzzle 1" in report.text
    (sheet,) = (await world.press(world.admin, report, "CSV file")).files.values()
    assert len(sheet.splitlines()) == 5
    await world.press(world.admin, await world.press(world.admin, report, "Close now"), "Close now")
    await world.wait(3)
    assert "It has closed" in card.text and card.buttons == ["Report"]
    assert "**Bob** · solved 2 of 2" in (await world.press(world.admin, report, "By pupil")).text
    assert len(world.posts()) == 1


async def test_a_paced_party_moves_only_with_its_teacher(world):
    teacher = world.alice
    lobby = await world.slash(teacher, "jamaica party", paced=True, rounds=1, operators="+-x")
    assert "when Alice says so" in lobby.text and "Alice and moderators see" in lobby.text
    for pupil in (world.bob, world.carol):
        await world.press(pupil, lobby, "Join")
    assert "pace of **Alice**" in (await world.press(world.bob, lobby, "Start")).text
    roll = await world.press(teacher, lobby, "Start")
    ends = int(re.search(r"<t:(\d+)", roll.text)[1])
    await world.press(teacher, roll, "Add a minute")
    await world.wait(3)
    assert f"<t:{ends + 60}:" in roll.text
    await world.press(teacher, roll, "Hint")
    await answer(world, world.bob, roll)
    await world.press(world.carol, await world.press(world.carol, roll, "Keypad"), "Give up")
    results = world.last
    assert results.buttons == ["Solutions", "Report", "Show the podium"]
    await world.wait(20)
    assert world.last.id == results.id
    await world.press(teacher, results, "Show the podium")
    assert results.buttons == ["Solutions", "Report"]
    assert "Bob wins" in world.last.text and world.last.buttons == ["Report"]
    await world.say(world.bob, "again")
    assert "- Carol · puzzle 1" in (await world.press(teacher, world.last, "Report")).text


async def test_operators_that_cannot_be_read_or_solve_nothing_are_explained(world):
    async def practise(**options):
        return (await world.slash(world.bob, "jamaica practice", **options)).text

    assert "can't read `^`" in await practise(operators="^")
    assert "Too few puzzles" in await practise(operators="÷")
    assert "only + −." in await practise(operators="たし算とひき算")
    assert "+ − ×" in await world.suggestions(world.bob, "jamaica practice", "operators", "")
