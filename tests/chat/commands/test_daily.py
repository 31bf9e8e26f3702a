import re

from bot.service.outbox import Outbox
from bot.store.database import StoreError
from solver import Puzzle
from tests.support.puzzles import puzzle_in, solutions_to
from tests.support.world import DAY, HOUR, RIGHT


async def solve_daily(world, player):
    puzzle = await world.slash(player, "jamaica daily")
    return await world.slash(player, "jamaica answer", expression=solutions_to(puzzle.text)[0])


def announced(world):
    return re.findall(r"## 📅 Daily puzzle (\d)", str(world.posts()))


async def test_the_daily_is_private_timed_from_first_sight_across_a_restart_and_scores_once(world):
    puzzle = await world.slash(world.alice, "jamaica daily")
    assert puzzle.private
    assert re.search("Medium|Hard", puzzle.text)
    assert puzzle.buttons == ["Keypad", "Answer", "Give up", "How to play"]
    right = solutions_to(puzzle.text)[0]

    await world.restart(down_for=30)
    again = await world.slash(world.alice, "jamaica daily")
    assert again.text == puzzle.text
    result = await world.submit(world.alice, await world.open_form(world.alice, again), right)
    assert result.private
    assert "**Daily puzzle 1** solved in 30.0 s" in result.text
    assert "Streak: 1 day" in result.text

    # The copy from before the restart could not be edited, and loses its buttons at a press.
    assert again.buttons == ["Solutions"]
    assert "shows your result" in (await world.press(world.alice, puzzle, "Give up")).text
    assert puzzle.buttons == []
    assert (await world.slash(world.alice, "jamaica daily")).text == result.text
    assert len(world.posts()) == 1 and announced(world) == ["1"]
    board = await world.slash(world.bob, "jamaica leaderboard")
    assert re.search("🥇 Alice · [34] points", board.text)


async def test_everybody_gets_the_same_puzzle_and_the_board_ranks_them_by_time(world):
    slow = await world.slash(world.alice, "jamaica daily")
    await world.wait(5)
    await solve_daily(world, world.bob)
    result = await world.slash(world.alice, "jamaica answer", expression=solutions_to(slow.text)[0])
    assert "🥇 Bob · 0.0 s\n🥈 **Alice · 5.0 s** ←" in result.text


async def test_a_shared_result_gives_nothing_away(world):
    puzzle = await world.slash(world.alice, "jamaica daily")
    unsolved, miss = puzzle.text, "+".join(map(str, (*puzzle_in(puzzle.text).dice, 99)))
    assert (await world.slash(world.alice, "jamaica answer", expression=miss)).private
    result = await solve_daily(world, world.alice)
    shared = await world.press(world.alice, result, "Share")
    assert "already shared" in (await world.press(world.alice, result, "Share")).text
    assert not shared.private
    assert re.fullmatch(
        r"📅 \*\*Alice\*\* solved daily puzzle 1 \(\w+\) in 0.0 s\n🟥🟩 🔥 Streak: 1 day",
        shared.text,
    )
    assert (await world.press(world.bob, shared, "Play today's puzzle")).text == unsolved


async def test_a_right_answer_typed_in_the_channel_counts_and_its_copiers_get_no_time(world):
    puzzle = await world.slash(world.alice, "jamaica daily")
    typed = solutions_to(puzzle.text)[0]
    assert await world.say(world.alice, f"{typed} + 1") == ""
    assert await world.say(world.alice, typed) == "✅"
    assert "Please delete your message" in str(world.posts())
    await world.wait(1)
    copied = await solve_daily(world, world.bob)
    assert "Streak: 1 day" in copied.text and "not on the boards" in copied.text
    assert (
        "Bob"
        in (await world.slash(world.bob, "jamaica leaderboard", by="dailies")).text.splitlines()[2]
    )
    assert (
        "You are not on" in (await world.slash(world.bob, "jamaica leaderboard", by="fastest")).text
    )


async def test_a_solution_typed_after_solving_is_not_repeated_by_the_bot_and_earns_no_time(world):
    typed = solutions_to((await world.slash(world.alice, "jamaica daily")).text)[0]
    await solve_daily(world, world.alice)
    assert await world.say(world.alice, f"||{typed}||") == "👀"
    assert world.last.text == "👀 That gives the puzzle away. Please delete your message."
    await world.wait(1)
    assert "not on the boards" in (await solve_daily(world, world.bob)).text


async def test_the_announcement_recaps_yesterday_and_pings_only_its_role(world):
    role = world.guild.create_role("Puzzlers", mentionable=True)
    await world.configure(daily_channel=world.channel, daily_role=role)
    for solvers in ([world.alice], [world.alice, world.bob]):
        for player in solvers:
            await solve_daily(world, player)
        await world.come_back_after(DAY)
    *_, title, solvers, solution, run, mention = world.last.text.splitlines()
    assert mention.endswith(f"<@&{role.id}>") and title.startswith("### Puzzle 2 was")
    assert solvers == "**2 players** solved it. 🥇 Alice · 0.0 s"
    assert solution.startswith("Solved with `") and "2 days in a row" in run
    sent = world.requests("POST", "/messages")[-1].json["allowed_mentions"]
    assert sent == {"parse": [], "roles": [role.id]}


async def test_an_answer_goes_to_the_channels_roll_or_the_daily_by_its_dice(world):
    await world.slash(world.bob, "jamaica roll", dice="22456", target=23)
    assert "**Daily puzzle 1** solved" in (await solve_daily(world, world.alice)).text
    await world.slash(world.carol, "jamaica daily")
    assert "wins" in (await world.slash(world.carol, "jamaica answer", expression=RIGHT)).text


async def test_asking_for_its_solutions_sits_the_player_out_even_before_they_have_seen_it(world):
    puzzle = puzzle_in((await world.slash(world.alice, "jamaica daily")).text)
    dice = "".join(map(str, puzzle.dice))
    listed = await world.slash(world.bob, "jamaica solutions", dice=dice, target=puzzle.target)
    assert listed.private
    await world.press(world.bob, listed, "Look, and sit out")
    assert "You're out" in (await world.slash(world.bob, "jamaica daily")).text
    assert "Nothing has been rolled" in (await world.slash(world.carol, "jamaica solutions")).text


async def test_giving_up_or_stopping_the_daily_tells_nobody_else(world):
    puzzle = await world.slash(world.alice, "jamaica daily")
    assert "no hints" in (await world.slash(world.alice, "jamaica hint")).text
    question = await world.press(world.alice, puzzle, "Give up")
    ending = await world.press(world.alice, question, "Yes, give up")
    assert question.buttons == [] and "Give up" not in puzzle.buttons
    assert ending.buttons == ["Solutions"]
    assert (await world.press(world.alice, ending, "Solutions")).private
    await world.slash(world.bob, "jamaica daily")
    question = await world.slash(world.bob, "jamaica stop")
    assert "**Given up**" in (await world.press(world.bob, question, "Yes, give up")).text
    assert "You're out" in (await world.slash(world.bob, "jamaica daily")).text
    assert world.posts() == []


async def test_giving_up_asks_first_and_names_the_streak_that_it_costs(world):
    await solve_daily(world, world.alice)
    await world.come_back_after(DAY)
    puzzle = await world.slash(world.alice, "jamaica daily")
    question = await world.press(world.alice, puzzle, "Give up")
    assert question.private and "ends your streak of 1 day" in question.text
    await world.press(world.alice, question, "Cancel")
    assert "Streak: 2 days" in (await solve_daily(world, world.alice)).text


async def test_stop_just_after_the_channels_round_asks_before_it_ends_the_daily(world):
    puzzle = await world.slash(world.alice, "jamaica daily")
    await world.slash(world.alice, "jamaica roll", seconds=10)
    await world.wait(13)
    question = await world.slash(world.alice, "jamaica stop")
    assert question.private
    assert "Give up on **daily puzzle 1**?" in question.text
    await world.press(world.alice, question, "Cancel")
    assert (await world.slash(world.alice, "jamaica daily")).text == puzzle.text


async def test_a_streak_survives_a_day_of_downtime_but_not_a_missed_day(world):
    await solve_daily(world, world.alice)
    await world.restart(down_for=2 * DAY)
    assert "Streak: 2 days" in (await solve_daily(world, world.alice)).text
    await world.come_back_after(DAY)
    await world.come_back_after(DAY)
    assert "Streak: 1 day" in (await solve_daily(world, world.alice)).text


async def test_the_day_turns_at_midnight_in_the_servers_time_zone(world):
    await world.configure(time_zone="Asia/Tokyo")
    await world.slash(world.alice, "jamaica daily")
    await world.restart(down_for=15 * HOUR - 5)
    assert "**Daily puzzle 1**" in (await world.slash(world.alice, "jamaica daily")).text
    await world.wait(10)
    unfinished = await world.slash(world.alice, "jamaica daily")
    assert "yesterday's puzzle" in unfinished.text
    question = await world.press(world.alice, unfinished, "Give up")
    await world.press(world.alice, question, "Yes, give up")
    assert "**Daily puzzle 2**" in (await world.slash(world.alice, "jamaica daily")).text


async def test_it_is_announced_once_a_day_across_restarts_until_turned_off(world):
    await world.configure(daily_channel=world.channel)
    await world.wait(16)
    await world.restart()
    await world.configure(grace=5)
    await world.wait(16)
    assert announced(world) == ["1"]
    assert "Nobody has solved" in (await world.press(world.bob, world.last, "Today's board")).text

    await world.come_back_after(DAY)
    await world.restart()
    await world.wait(16)
    assert announced(world) == ["1", "2"]

    await world.configure(announce_daily=False)
    await world.come_back_after(DAY)
    assert announced(world) == ["1", "2"]


async def test_an_announcement_whose_row_could_not_be_cleared_is_not_posted_again(
    world, monkeypatch
):
    async def fail(*args, **options):
        raise StoreError("locked")

    await world.configure(daily_channel=world.channel)
    with monkeypatch.context() as patch:
        patch.setattr(Outbox, "clear_delivered", fail)
        await world.wait(46)
        assert len(world.requests("POST", "/messages")) == 1
        await world.restart(down_for=HOUR)
        await world.wait(16)
    await world.wait(16)
    assert len(world.requests("POST", "/messages")) == 1 and announced(world) == ["1"]


async def test_an_answer_to_a_daily_that_has_closed_is_no_try_at_the_channels_roll(world):
    late = solutions_to((await world.slash(world.bob, "jamaica daily")).text)[0]
    await world.come_back_after(2 * DAY)
    await world.wait(180)
    alone = await world.slash(world.bob, "jamaica answer", expression=late)
    await world.slash(world.alice, "jamaica roll")
    beside_a_roll = await world.slash(world.bob, "jamaica answer", expression=late)
    assert "daily puzzle is over" in alone.text and beside_a_roll.text == alone.text
    await world.win(world.alice)
    await world.wait(130)
    assert "Bob" not in (await world.slash(world.bob, "jamaica leaderboard", by="rating")).text


async def test_a_right_answer_goes_to_the_daily_when_a_roll_has_the_same_dice(world, loaded):
    await world.slash(world.alice, "jamaica daily")
    world.rng.loaded = Puzzle((2, 2, 4, 5, 6), 21)
    assert "2 2 4 5 6 → 21" in (await world.slash(world.bob, "jamaica roll")).text
    result = await world.slash(world.alice, "jamaica answer", expression=RIGHT)
    assert "**Daily puzzle 1** solved" in result.text


async def test_the_digits_of_a_target_do_not_make_an_answer_one_to_another_roll(world, loaded):
    await solve_daily(world, world.alice)
    world.rng.loaded = Puzzle((2, 3, 4, 5, 6), 26)
    assert "2 3 4 5 6 → 26" in (await world.slash(world.bob, "jamaica roll")).text
    again = await world.slash(world.alice, "jamaica answer", expression=f"{RIGHT}=23")
    assert again.text.startswith("🔁")
