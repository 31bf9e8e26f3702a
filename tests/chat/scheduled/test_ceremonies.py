from unittest.mock import AsyncMock

import discord
import pytest
from simcord.backend.models import Overwrite

from bot.game.results import Line, Podium
from bot.present.boards import podium
from bot.present.language import language
from tests.support.club import rows_with
from tests.support.world import DAY


async def end_season(world, winner):
    await world.slash(world.admin, "jamaica-admin points", player=winner, points=5)
    question = await world.slash(world.admin, "jamaica-admin season")
    await world.press(world.admin, question, question.buttons[0])


async def allow_in_channel(world, role, **permissions):
    overwrite = Overwrite(role.id, type=0, allow=discord.Permissions(**permissions).value, deny=0)
    world.env.backend.set_overwrite(world.channel.id, overwrite)
    await world.env.settle()


@pytest.fixture
async def prize(world):
    """A plain role, beneath the admin's and the bot's."""
    return await world.prize_role()


async def test_a_season_ends_on_a_public_podium_once_and_the_role_changes_hands(world, prize):
    assert "⚠️" not in (await world.configure(champion_role=prize)).text
    for winner in (world.alice, world.bob):
        await end_season(world, winner)
        await world.come_back_after(1)
        assert world.holders(prize) == {winner.id}
    first, second = world.posts()
    assert list(first.files) == ["podium.png"]
    assert second.text.splitlines() == [
        "## 🏆 Season 2 is over",
        "🥇 **Bob** · 5 points",
        "### Past champions",
        "Season 1 · Alice",
        "Season 3 starts now, with everybody at 0.",
    ]
    notice = await world.slash(world.bob, "jamaica privacy")
    question = await world.press(world.bob, notice, "Delete my data")
    await world.press(world.bob, question, "Yes, delete everything")
    assert world.holders(prize) == set()


async def test_a_podium_that_was_posted_but_not_noted_is_not_posted_again(world, monkeypatch):
    async def forget_to_note(*_):
        return None

    with monkeypatch.context() as patch:
        for step in ("outbox.Outbox.clear_delivered", "seasons.move_roles"):
            patch.setattr(f"bot.service.{step}", forget_to_note)
        await end_season(world, world.alice)
    await world.come_back_after(3_600)
    assert len(world.posts()) == 1
    assert await world.db.fetch("SELECT * FROM ceremonies") == []


async def test_a_podium_outlasts_an_outage_and_a_restart(world, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(discord.http.HTTPClient, "send_message", AsyncMock(side_effect=TimeoutError))
        await end_season(world, world.alice)
        await world.come_back_after(3_600)
    assert world.posts() == []
    await world.wait(31)
    assert world.last.text.startswith("## 🏆 Season 1 is over")


async def test_a_month_ends_by_itself_where_it_was_set_up(world):
    await world.configure(seasons="monthly")
    await world.slash(world.admin, "jamaica-admin points", player=world.alice, points=5)
    await world.come_back_after(31 * DAY)
    assert world.last.text.startswith("## 🏆 Season 1 is over")


async def test_a_role_with_powers_or_beyond_the_admins_reach_is_refused(world, prize):
    for power in ("administrator", "kick_members", "manage_messages", "mention_everyone"):
        role = world.guild.create_role(power, permissions=discord.Permissions(**{power: True}))
        assert "moderating powers" in (await world.configure(champion_role=role)).text
    lesser = world.member("Erin", roles=[world.staff])
    refused = await world.slash(lesser, "jamaica-admin settings", champion_role=prize)
    assert "couldn't hand out" in refused.text
    assert "`champion_role`" not in (await world.configure()).text


async def test_check_explains_a_role_that_is_above_the_bots(world):
    await world.configure(champion_role=await world.prize_role(above_the_bot=True))
    assert (
        "until my own role is above it"
        in (await world.slash(world.admin, "jamaica-admin check")).text
    )


async def test_a_season_is_not_ended_where_its_podium_could_not_be_posted(world):
    await world.forbid("send_messages")
    assert "can't post the podium" in (await world.slash(world.admin, "jamaica-admin season")).text


async def test_a_role_with_powers_in_one_channel_is_refused(world, prize):
    await allow_in_channel(world, prize, manage_messages=True)
    assert "moderating powers" in (await world.configure(champion_role=prize)).text
    await allow_in_channel(world, prize, attach_files=True)
    assert "moderating powers" not in (await world.configure(champion_role=prize)).text


async def test_a_role_that_has_gained_such_powers_is_not_handed_out(world, prize):
    await world.configure(champion_role=prize)
    await allow_in_channel(world, prize, manage_messages=True)
    await end_season(world, world.alice)
    assert "🥇 **Alice**" in world.last.text and world.holders(prize) == set()


async def test_a_leader_who_has_left_is_passed_over_but_stays_on_the_board(world, prize):
    await world.configure(champion_role=prize)
    await world.slash(world.admin, "jamaica-admin points", player=world.bob, points=9)
    world.guild.remove_member(world.bob)
    await end_season(world, world.alice)
    assert "🥇 **Alice**" in world.last.text and "Bob" not in world.last.text
    assert world.holders(prize) == {world.alice.id}
    assert "🥇 Bob" in (await world.slash(world.alice, "jamaica leaderboard", season=1)).text


@pytest.mark.parametrize(("status", "code"), [(503, 0), (403, 50_001), (404, 10_004)])
async def test_no_other_failure_is_taken_for_a_departure(world, status, code):
    world.env.inject_error("GET", "/guilds/*/members/*", status=status, code=code, times=None)
    await end_season(world, world.alice)
    assert world.requests("GET", "/members/") and "🥇 **Alice**" in world.last.text


async def test_the_role_follows_a_bar_at_once(world, prize):
    await world.configure(champion_role=prize)
    await world.slash(world.admin, "jamaica-admin points", player=world.alice, points=1)
    await end_season(world, world.bob)
    page = await world.slash(world.admin, "jamaica-admin player", player=world.bob)
    for label, holders in {"Bar": set(), "Lift the bar": {world.bob.id}}.items():
        await world.press(world.admin, page, label)
        assert world.holders(prize) == holders
    assert len(world.posts()) == 1


async def test_a_deletion_takes_the_role_despite_an_outage_and_a_restart(world, prize):
    await world.configure(champion_role=prize)
    await end_season(world, world.bob)
    world.env.inject_error("DELETE", "/guilds/*/members/*/roles/*", status=503)
    notice = await world.slash(world.bob, "jamaica privacy")
    question = await world.press(world.bob, notice, "Delete my data")
    await world.press(world.bob, question, "Yes, delete everything")
    assert "Your data is deleted" in question.text and world.holders(prize) == {world.bob.id}
    await world.come_back_after(1)
    assert world.holders(prize) == set()
    assert await rows_with(world.db, world.bob.id) == {}


def test_a_podium_whose_top_places_are_empty_is_still_drawn():
    lines = [Line(rank, rank, "Pupil", 9 - rank, False) for rank in (3, 4, 5)]
    assert podium(language("en"), Podium(1, lines, {})).files[0].name == "podium.png"
