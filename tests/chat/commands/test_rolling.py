from solver import Level, Rules, difficulty
from tests.support.puzzles import puzzle_in
from tests.support.world import RIGHT, WRONG


async def test_a_roll_shows_its_dice_level_prize_rules_and_deadline(world, roll):
    deadline = int(world.env.now().timestamp()) + 120
    assert roll.text.splitlines() == [
        "# 2 2 4 5 6 → 23",
        "Black dice 20 + 3 · **Medium** · 3 points",
        "Make 23 with + − × ÷, using each white die once. No fractions, no negative steps.",
        "Press **Keypad**, or type your answer here, with `x` for × and `/` for ÷. "
        f"Ends <t:{deadline}:R>.",
    ]
    assert roll.buttons == ["Keypad", "Answer", "Hint", "Give up", "How to play"]
    assert roll.raw.attachments[0].description.startswith("White dice 2, 2, 4, 5, 6.")
    assert not roll.private


async def test_each_difficulty_is_dealt_as_asked(world):
    for prize, level in enumerate(Level, 2):
        roll = await world.slash(world.alice, "jamaica roll", difficulty=level.value)
        assert difficulty(puzzle_in(roll.text), Rules()).level is level
        assert f"**{level.value.title()}** · {prize} points" in roll.text
        await world.slash(world.alice, "jamaica stop")


async def test_a_puzzle_set_by_hand_earns_no_points(world):
    roll = await world.slash(world.alice, "jamaica roll", dice="6,5,4,2,2", target=23)
    assert "# 2 2 4 5 6 → 23" in roll.text
    assert "set by hand, no points" in roll.text
    assert await world.say(world.bob, RIGHT) == "✅"
    assert "point" not in world.last.text
    assert "Nobody is on" in (await world.slash(world.bob, "jamaica leaderboard")).text


async def test_a_part_left_out_is_rolled(world):
    roll = await world.slash(world.alice, "jamaica roll", dice="22456")
    assert puzzle_in(roll.text).dice == (2, 2, 4, 5, 6)
    await world.slash(world.alice, "jamaica stop")
    roll = await world.slash(world.alice, "jamaica roll", target=61)
    assert puzzle_in(roll.text).target == 61


async def test_a_roll_that_cannot_be_played_is_refused_in_private_with_what_to_do(world):
    for options, advice in [
        ({"dice": "2 2 4"}, "five white dice, not 3"),
        ({"dice": "22457"}, "No white die shows `7`"),
        ({"dice": "lots"}, "like `2 2 4 5 6`"),
        ({"target": 27}, "like 26"),
        ({"dice": "11111", "target": 66}, "Try other dice"),
        ({"dice": "22446", "target": 33}, "Set `fractions` to True"),
        ({"dice": "11111"}, "Leave out"),
    ]:
        reply = await world.slash(world.alice, "jamaica roll", **options)
        assert reply.private
        assert advice in reply.text
    assert world.posts() == []


async def test_fractions_can_be_allowed_for_one_roll(world):
    roll = await world.slash(world.alice, "jamaica roll", dice="22446", target=33, fractions=True)
    assert "Fractions are allowed" in roll.text
    assert await world.say(world.alice, "(2-2/4+4)*6") == "✅"


async def test_when_time_runs_out_the_easiest_solution_is_shown(world, loaded):
    roll = await world.slash(world.alice, "jamaica roll", seconds=10)
    await world.wait(11)
    assert len(world.posts()) == 1
    await world.wait(2)
    assert "**Time's up**" in world.last.text
    assert "easiest of 17 solutions: `2 × 6 + 2 + 4 + 5 = 23`" in world.last.text
    assert "Time ran out." in roll.text
    assert roll.buttons == world.last.buttons == ["Solutions", "Roll again"]
    assert list(roll.files) == ["dice.png"]


async def test_roll_again_keeps_the_options_but_not_dice_set_by_hand(world):
    roll = await world.slash(world.alice, "jamaica roll", target=11, seconds=10, fractions=True)
    await world.wait(13)
    await world.restart()
    again = await world.press(world.bob, roll, "Roll again")
    assert "Fractions are allowed" in again.text
    assert "set by hand" not in again.text
    await world.wait(13)
    assert "Time ran out." in again.text


async def test_rolling_during_a_round_shows_it_again_in_public_at_most_every_30_s(world, roll):
    world.rng.loaded, first = None, roll.text
    for _ in range(10):
        reminder = await world.slash(world.bob, "jamaica roll")
        assert reminder.private and not reminder.buttons
        assert reminder.text.startswith("`2 2 4 5 6 → 23` is still open")
        assert reminder.text.endswith(f"/{roll.id}")
    await world.wait(31)
    again = await world.slash(world.bob, "jamaica roll")
    await world.wait(3)
    assert again.text == f"{first}\n-# This roll is still open. `/jamaica stop` ends it."
    assert (await world.slash(world.carol, "jamaica roll")).private
    assert [bool(post.buttons) for post in world.posts()] == [True]


async def test_a_roll_untouched_for_two_minutes_is_replaced(world):
    old = await world.slash(world.alice, "jamaica roll", seconds=600)
    await world.restart(down_for=121)
    new = await world.slash(world.bob, "jamaica roll")
    assert puzzle_in(new.text) != puzzle_in(old.text)
    assert "Replaced by a new roll." in old.text
    assert old.buttons == ["Solutions"]
    assert any("**Moving on**" in post.text for post in world.posts())


async def test_a_new_roll_waits_for_the_other_players_grace_period(world, roll):
    await world.say(world.bob, RIGHT)
    reply = await world.press(world.bob, world.last, "Roll again")
    assert reply.private
    assert "The next roll comes" in reply.text
    await world.restart()
    assert len(world.rolls()) == 1
    await world.wait(13)
    assert len(world.rolls()) == 2
    assert await world.say(world.alice, RIGHT) == "✅"


async def test_a_lone_winner_rolls_again_at_once(world, roll):
    await world.say(world.alice, RIGHT)
    again = await world.press(world.alice, world.last, "Roll again")
    assert again.buttons == ["Keypad", "Answer", "Hint", "Give up", "How to play"]


async def test_only_the_starter_or_a_moderator_stops_a_game(world, roll):
    refused = await world.slash(world.bob, "jamaica stop")
    assert refused.private
    assert "**Give up**" in refused.text
    assert "**Stopped**" in (await world.slash(world.admin, "jamaica stop")).text
    assert await world.say(world.bob, WRONG) == ""
    assert "No game is running" in (await world.slash(world.alice, "jamaica stop")).text


async def test_moves_with_no_game_say_how_to_start_one(world):
    for command, options in [("answer", {"expression": RIGHT}), ("hint", {}), ("stop", {})]:
        reply = await world.slash(world.alice, f"jamaica {command}", **options)
        assert reply.private
        assert "</jamaica roll:" in reply.text


async def test_calling_an_impossible_roll_wins_it_as_a_medium_one(world):
    await world.configure(impossible_rolls=True)
    world.rng.loaded = puzzle_in("1 1 1 1 1 → 66")
    roll = await world.slash(world.alice, "jamaica roll")
    assert "Medium" not in roll.text
    assert "points" not in roll.text
    assert roll.buttons == ["Keypad", "Answer", "Impossible", "Give up", "How to play"]
    assert "no hints" in (await world.slash(world.alice, "jamaica hint")).text
    assert await world.say(world.bob, "Impossible!") == "✅"
    assert "**+3 points**\nThe roll is impossible." in world.last.text


async def test_calling_a_solvable_roll_impossible_sits_the_player_out(world, loaded):
    await world.configure(impossible_rolls=True)
    roll = await world.slash(world.alice, "jamaica roll")
    reply = await world.press(world.bob, roll, "Impossible")
    assert reply.private
    assert "you sit it out" in reply.text
    assert await world.say(world.bob, RIGHT) == "👀"
    assert await world.say(world.alice, RIGHT) == "✅"
