"""The keypad through the real messages. Its rules are in tests/game/test_keypad.py."""

import re
from unittest.mock import DEFAULT, patch

import pytest

from bot.present.presses import Tap
from solver import Puzzle, Rules, solve
from tests.support.puzzles import puzzle_in
from tests.support.taps import enter, id_of, rows, tap
from tests.support.world import ANOTHER, RIGHT

pytestmark = pytest.mark.usefixtures("loaded")

#: Labels to tap, for two different solutions of 2 2 4 5 6 → 23. The first is `RIGHT`.
SOLUTION, OTHER_SOLUTION = "6 − 2 × 4 + 2 + 5", "2 × 6 + 2 + 4 + 5"
WORKING = "`(6 − 2) × 4 + 2 + 5 = 23`"


def labels(pad):
    return [" ".join(button["label"] for button in row) for row in rows(pad)]


def lit(pad):
    return [button["label"] for row in rows(pad) for button in row if button["style"] == 1]


async def send(world, player, pad, custom_id):
    """Press a button that the keypad no longer shows, or never did."""
    stored = world.env.backend.get_message(pad.channel, pad.id)
    button = {"type": 2, "style": 2, "label": "?", "custom_id": custom_id}
    if custom_id not in (each["custom_id"] for row in rows(pad) for each in row):
        stored.components = [*stored.components, {"type": 1, "components": [button]}]
    return world._reply(await player.click(pad.raw, custom_id=custom_id))


async def tap_a_solution(player, pad):
    """Returns the last button that was tapped."""
    puzzle = puzzle_in(pad.text)
    for key in enter(solve(puzzle)[0].expression, puzzle, Rules())[1]:
        ids = [button["custom_id"] for row in rows(pad) for button in row]
        custom_id = next(each for each in ids if each.endswith(f":{key}"))
        await player.click(pad.raw, custom_id=custom_id)
    return custom_id


async def points(world, player):
    text = (await world.slash(player, "jamaica leaderboard")).text
    return int(re.search(rf"{player.name}\W* · \W*(\d+)", text)[1])


@pytest.fixture
async def pad(world, roll):
    """Bob's keypad for Alice's roll."""
    return await world.press(world.bob, roll, "Keypad")


@pytest.mark.parametrize("reads_chat", [False])
async def test_a_roll_is_won_by_taps_alone_across_a_restart(world, roll, pad):
    assert pad.private and pad.text.startswith("## 🎯 Make 23\nTap a number")
    assert labels(pad) == ["2 2 4 5 6", "+ − × ÷", "Undo Start over Type it"]
    assert pad.buttons == ["2", "2", "4", "5", "6", "Type it"]
    await tap(world.bob, pad, "6 −")
    assert lit(pad) == ["6", "−"] and "`6 − …`" in pad.text
    await tap(world.bob, pad, "2 × 4")
    await world.restart()
    assert (labels(pad)[0], lit(pad)) == ("2 5 16", ["16"])
    assert "`6 − 2 = 4`\n`4 × 4 = 16`\n" in pad.text
    await tap(world.bob, pad, "+ 2 + 5")
    assert pad.text.startswith("## ✅ You made 23!\n🏆 You win, in ")
    assert f"**+3 points**\n{WORKING}" in pad.text
    assert pad.buttons == ["Next roll"]
    assert "**Bob** wins" in world.last.text
    assert roll.buttons[:2] == ["Keypad", "Answer"]
    assert await points(world, world.bob) == 3


async def test_a_tap_is_one_request_and_never_reaches_the_database(world, pad):
    before = len(world.env.http_requests)
    with patch.multiple(world.db, fetch=DEFAULT, scan=DEFAULT, write=DEFAULT) as database:
        await tap(world.bob, pad, "2 − 6 6 − 2 × 4 Undo × 4 + 2 +")
    assert not any(method.called for method in database.values())
    sent = world.env.http_requests[before:]
    assert [request.json["type"] for request in sent] == [7] * 14  # "Update the message."


async def test_a_roll_that_somebody_is_tapping_at_is_not_replaced_as_abandoned(world):
    roll = await world.slash(world.alice, "jamaica roll", seconds=300)
    pad = await world.press(world.bob, roll, "Keypad")
    await world.come_back_after(110)
    await tap(world.bob, pad, "6")
    await world.slash(world.carol, "jamaica roll")
    await tap(world.bob, pad, SOLUTION)
    assert "You win" in pad.text


async def test_mistakes_are_explained_and_cost_nothing(world, pad):
    await tap(world.bob, pad, "2 − 6")
    assert "✋ `2 − 6` would be below zero." in pad.text
    await tap(world.bob, pad, "5 ÷ 2")
    assert "✋ `5 ÷ 2` doesn't come out whole." in pad.text
    await tap(world.bob, pad, "+ 2 + 2 + 4 + 6")
    assert "That makes **19**, not 23." in pad.text
    assert (pad.buttons, lit(pad)) == (["Undo", "Start over", "Type it"], ["Undo"])
    await tap(world.bob, pad, "Undo")
    assert sorted(labels(pad)[0].split()) == ["13", "6"]
    assert len(world.posts()) == 1
    await world.press(world.bob, pad, "Start over")
    assert labels(pad)[0] == "2 2 4 5 6"


async def test_fractions_are_labelled_by_their_value(world):
    roll = await world.slash(world.alice, "jamaica roll", dice="22446", target=33, fractions=True)
    pad = await world.press(world.alice, roll, "Keypad")
    await tap(world.alice, pad, "2 ÷ 4 2 − 1/2")
    assert "`2 − (1/2) = 3/2`" in pad.text and lit(pad) == ["3/2"]
    await tap(world.alice, pad, "+ 4 × 6")
    assert "You made 33!" in pad.text


async def test_double_taps_and_a_second_keypad_score_once(world, roll, pad):
    second = await world.press(world.bob, roll, "Keypad")
    await tap(world.bob, second, "2 × 6")
    for label in SOLUTION.split():
        custom_id = id_of(pad, label)
        await send(world, world.bob, pad, custom_id)
        once = pad.text
        await send(world, world.bob, pad, custom_id)
        assert pad.text == once
    assert "+3 points" in pad.text and "`2 × 6 = 12`" in second.text
    await tap(world.bob, second, "+")
    assert second.text == f"✅ You've solved `2 2 4 5 6 → 23`.\n{WORKING}"
    assert await points(world, world.bob) == 3


async def test_a_forged_button_scores_nothing(world, pad):
    real = Tap.read(id_of(pad, "6"))
    prefix = f"tap:{real.game}:{real.number}:{real.slot}:"
    for forged in ("23:0", "4*2-:9", ":23", "4*2-0+0+0+0+0+:0", ":", "x:0", "4"):
        await send(world, world.bob, pad, prefix + forged)
        assert "✅" not in pad.text
    assert "no longer works" in (await send(world, world.bob, pad, prefix + "4-0:4")).text
    assert len(world.posts()) == 1


async def test_a_public_solution_is_shown_and_repeating_it_leaves_another_try(world, pad):
    assert await world.say(world.alice, RIGHT) == "✅"
    await tap(world.bob, pad, "6")
    assert "Alice was first, but you can still score." in pad.text
    assert "Already found: `4 × (6 − 2) + 2 + 5`" in pad.text
    await tap(world.bob, pad, SOLUTION[1:])
    assert pad.text.startswith("🔁") and "**Alice**" in pad.text
    await tap(world.bob, pad, OTHER_SOLUTION)
    assert "+1 point" in pad.text


async def test_a_slow_player_scores_behind_a_later_roll_with_the_winners_sealed_solution(
    world, roll, pad
):
    await tap(world.bob, pad, "6 − 2")
    await tap(world.alice, await world.press(world.alice, roll, "Keypad"), SOLUTION)
    await world.wait(15)
    await world.slash(world.alice, "jamaica roll", dice="12346", target=24)
    await world.restart()
    await tap(world.bob, pad, "× 4")
    assert "Make 23\n" in pad.text and "Already found" not in pad.text
    assert roll.buttons == ["Keypad", "Answer"]
    for post in (roll, world.posts()[1]):  # The roll, and its win.
        assert "Make 23\n" in (await world.press(world.carol, post, "Keypad")).text
    await tap(world.bob, pad, "+ 2 + 5")
    assert "+1 point" in pad.text and pad.text.count(WORKING) == 1
    assert not any("(6 − 2)" in post.text for post in world.posts())
    await world.press(world.bob, pad, "Next roll")
    assert labels(pad)[0] == "1 2 3 4 6"


async def test_a_last_tap_after_the_deadline_is_right_but_late(world):
    roll = await world.slash(world.alice, "jamaica roll", seconds=10)
    pad = await world.press(world.bob, roll, "Keypad")
    await tap(world.bob, pad, SOLUTION[:-2])
    await world.wait(13)
    await tap(world.bob, pad, "5")
    assert pad.text.startswith("⏰ Right") and pad.buttons == ["Next roll", "Solutions"]
    assert "**17 solutions**" in (await world.press(world.bob, pad, "Solutions")).text


async def test_a_closed_keypad_leads_to_the_current_roll_in_one_tap(world, pad):
    await tap(world.bob, pad, "6 −")
    await world.slash(world.alice, "jamaica stop")
    world.rng.loaded = Puzzle((1, 2, 3, 4, 6), 24)
    await world.wait(1)
    await world.slash(world.alice, "jamaica roll")
    await tap(world.bob, pad, "2")
    assert pad.text == "⏰ `2 2 4 5 6 → 23` has closed."
    assert (await world.press(world.bob, pad, "Next roll")).id == pad.id
    assert labels(pad)[0] == "1 2 3 4 6"


async def test_with_no_current_roll_that_tap_rolls_one_and_opens_its_keypad(world, roll):
    pad = await world.press(world.alice, roll, "Keypad")
    await tap(world.alice, pad, SOLUTION)
    world.rng.loaded = Puzzle((1, 2, 3, 4, 6), 24)
    following = await world.press(world.alice, pad, "Next roll")
    assert following.private and labels(following)[0] == "1 2 3 4 6"
    assert world.last.text.startswith("# 1 2 3 4 6 → 24")


async def test_type_it_keeps_the_steps_until_the_answer_is_right(world, pad):
    await tap(world.bob, pad, "6 − 2")
    wrong = await world.submit(world.bob, await world.open_form(world.bob, pad, "Type it"), "4*6")
    assert wrong.text.startswith("❌") and "`6 − 2 = 4`" in pad.text
    await world.submit(world.bob, await world.open_form(world.bob, pad, "Type it"), ANOTHER)
    assert "You made 23!" in pad.text


async def test_who_has_given_up_is_told_so(world, roll, pad):
    await world.press(world.bob, roll, "Give up")
    await tap(world.bob, pad, "6")
    assert "sitting `2 2 4 5 6 → 23` out" in pad.text
    assert "Others are still solving" in (await world.press(world.bob, pad, "Next roll")).text


async def test_it_speaks_its_players_language(world, roll):
    world.locales[world.bob.id] = "ja"
    pad = await world.press(world.bob, roll, "Keypad")
    assert labels(pad)[2] == "もどす はじめから 式を書く"
    await tap(world.bob, pad, SOLUTION)
    assert "23 ができました" in pad.text and "**Bob** wins" in world.last.text


@pytest.mark.parametrize("command", ["jamaica roll", "jamaica practice"])
async def test_it_works_in_a_direct_message(world, command):
    erin = world.stranger("Erin")
    pad = await world.press(erin, await world.slash(erin, command), "Keypad")
    await tap_a_solution(erin, pad)
    assert "You made" in pad.text and "point" not in pad.text
    assert "🎯" in (await world.press(erin, pad, "Next roll")).text


async def test_a_win_by_taps_in_a_direct_message_keeps_its_tick_when_the_roll_closes(world):
    erin = world.stranger("Erin")
    pad = await world.press(erin, await world.slash(erin, "jamaica roll"), "Keypad")
    await tap_a_solution(erin, pad)
    win = world.posts(erin.dm_channel)[-1]
    await world.wait(130)
    assert win.text.startswith("✅")


async def test_in_a_hunt_it_starts_over_after_each_find(world):
    pad = await world.press(world.bob, await world.slash(world.alice, "jamaica hunt"), "Keypad")
    for keys in (SOLUTION, OTHER_SOLUTION):
        await tap(world.bob, pad, keys)
        assert "+1 point" in pad.text and labels(pad)[0] == "2 2 4 5 6"
    assert "Make 23 another way" in pad.text and "`2 × 6 + 2 + 4 + 5`" in pad.text
    await world.wait(4)
    await tap(world.bob, pad, SOLUTION)
    assert "already found it" in pad.text
    assert await points(world, world.bob) == 2


@pytest.mark.parametrize(
    ("command", "result", "button"),
    [("daily", "🔥 Streak: 1 day", "Solutions"), ("practice", "✅ **Solved**", "Next")],
)
async def test_a_private_puzzles_keypad_turns_into_its_result(world, command, result, button):
    world.rng.loaded = None
    puzzle = await world.slash(world.bob, f"jamaica {command}")
    pad = await world.press(world.bob, puzzle, "Keypad")
    last_tap = await tap_a_solution(world.bob, pad)
    await send(world, world.bob, pad, last_tap)
    assert result in pad.text and button in pad.buttons
    assert "Keypad" not in puzzle.buttons


async def test_in_a_party_it_joins_its_player_and_keeps_their_answer_sealed(world):
    lobby = await world.slash(world.alice, "jamaica party", rounds=2)
    roll = await world.press(world.alice, lobby, "Start")
    pad = await world.press(world.bob, roll, "Keypad")
    await tap(world.bob, pad, SOLUTION)
    assert "You have 2 points in this party." in pad.text and WORKING in pad.text
    assert pad.text.endswith("The next roll comes when the others are done.")
    others = await world.press(world.alice, roll, "Keypad")
    assert not any("(6 − 2)" in post.text for post in (others, *world.posts()))


async def test_on_a_blind_roll_it_does_not_tell_whether_there_is_a_solution(world):
    await world.configure(impossible_rolls=True)
    shown = []
    for puzzle in (Puzzle((1, 1, 1, 1, 1), 66), Puzzle((2, 2, 4, 5, 6), 23)):
        world.rng.loaded = puzzle
        await world.slash(world.alice, "jamaica stop")
        pad = await world.press(world.bob, await world.slash(world.alice, "jamaica roll"), "Keypad")
        shown.append(re.sub(r"\d", "", pad.text + str(labels(pad))))
    assert shown[0] == shown[1]
    await tap(world.bob, pad, SOLUTION)
    assert "You made 23!" in pad.text


async def test_a_duels_spectator_gets_no_keypad(world):
    challenge = await world.slash(world.alice, "jamaica match", opponent=world.bob)
    roll = await world.press(world.bob, challenge, "Accept")
    assert "Only the two players" in (await world.press(world.carol, roll, "Keypad")).text
    pad = await world.press(world.bob, roll, "Keypad")
    await tap(world.bob, pad, SOLUTION)
    assert "+3 points" in pad.text


async def test_a_games_last_roll_offers_no_next_one_to_bury_its_podium(world):
    roll = await world.slash(world.alice, "jamaica match", rounds=1)
    fast, slow = [await world.press(each, roll, "Keypad") for each in (world.alice, world.bob)]
    await tap(world.alice, fast, SOLUTION)
    await world.wait(13)
    await tap(world.bob, slow, "6")
    assert (fast.buttons, slow.buttons) == ([], ["Solutions"])
    assert world.last.buttons == ["Play again"]


async def test_a_barred_player_neither_opens_one_nor_scores_with_an_open_one(world, roll, pad):
    page = await world.slash(world.admin, "jamaica-admin player", player=world.bob)
    await world.press(world.admin, page, next(b for b in page.buttons if b.startswith("Bar")))
    assert "barred" in (await world.press(world.bob, roll, "Keypad")).text
    await tap(world.bob, pad, SOLUTION)
    assert "don't count" in pad.text and len(world.posts()) == 1


async def test_a_last_tap_that_comes_too_late_to_be_answered_still_scores(world, pad):
    await tap(world.bob, pad, SOLUTION[:-2])
    before = pad.text
    with patch("bot.chat.interactions.responding._LIFETIME", -1_000):
        await tap(world.bob, pad, "Undo 5")
    assert pad.text == before and "**Bob** wins" in world.last.text
