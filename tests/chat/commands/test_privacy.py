import json

from tests.support.world import ANOTHER, DAY, RIGHT


async def rows_with(world, text):
    """The tables in which the text appears anywhere."""
    tables = await world.db.fetch("SELECT name FROM sqlite_master WHERE type = 'table'")
    return {
        table
        for (table,) in tables
        for row in await world.db.fetch(f"SELECT * FROM {table}")
        if str(text) in str(tuple(row))
    }


async def test_a_player_is_told_what_is_stored_and_gets_only_their_own_data(world, roll):
    await world.say(world.bob, RIGHT)
    await world.say(world.alice, ANOTHER)
    notice = await world.slash(world.bob, "jamaica privacy")
    assert "Discord ID and display name" in notice.text
    reply = await world.press(world.bob, notice, "Get my data")
    assert notice.private
    assert reply.private
    data = json.loads(reply.files["jamaica-my-data.json"])
    assert [find["expression"] for find in data["finds"]] == ["4 × (6 − 2) + 2 + 5"]
    assert "Alice" not in str(data)


async def test_deletion_needs_a_confirmation_and_then_empties_every_table(world, roll):
    await world.say(world.bob, RIGHT)
    await world.say(world.alice, ANOTHER)
    await world.wait(13)
    await world.slash(world.bob, "jamaica daily")
    notice = await world.slash(world.bob, "jamaica privacy")

    await world.press(world.bob, await world.press(world.bob, notice, "Delete my data"), "Cancel")
    assert await rows_with(world, world.bob.id)
    question = await world.press(world.bob, notice, "Delete my data")
    await world.press(world.bob, question, "Yes, delete everything")
    assert "Your data is deleted" in question.text
    assert await rows_with(world, world.bob.id) == await rows_with(world, "Bob") == set()
    assert "🥇 Alice" in (await world.slash(world.carol, "jamaica leaderboard")).text


async def test_a_servers_data_goes_30_days_after_removal_but_not_after_an_outage(world, roll):
    await world.say(world.alice, RIGHT)
    await world.come_back_after(40 * DAY)
    await world.remove_bot()
    await world.wait(16)
    await world.come_back_after(29 * DAY)
    assert await rows_with(world, "Alice")
    await world.come_back_after(2 * DAY)
    assert await rows_with(world, world.guild.id) == set()
