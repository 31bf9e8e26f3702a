"""`hint`, `skip`, `give up` and `again`, typed in chat."""

from unittest.mock import AsyncMock, patch

import pytest

from bot.present.language import language
from bot.service.typed_words import Word, word_in
from tests.support.world import RIGHT, WRONG


@pytest.mark.parametrize(
    ("word", "spellings"),
    [
        (Word.HINT, ["hint", " Hint. ", "HINT!!", "ｈｉｎｔ．", "ヒント。", "ﾋﾝﾄ", "hint…"]),
        (
            Word.GIVE_UP,
            ["Skip", "give up", "Give  Up.", "giveup", "ｇｉｖｅ　ｕｐ", "ギブアップ！"],
        ),
        (Word.HINT, ["ひんと", "ひんとー！", "ひんｔ", "hinto"]),
        (Word.GIVE_UP, ["ぎぶあっぷ", "ｷﾞﾌﾞｱｯﾌﾟ", "ギブ・アップ", "スキップ"]),
        (Word.AGAIN, ["Again!", "ふる", "フル", "振る", "もう１回"]),
        (None, ["ひんと？", "ひんとください", "おわり", "すとっぷ"]),
        (None, ["", ".", "no hint", "hints", "skip?", "never give up", "again " * 9, "roll"]),
    ],
)
def test_a_word_is_the_whole_message_however_it_is_typed(word, spellings):
    assert {word_in(text) for text in spellings} == {word}


def test_the_japanese_words_are_the_terminal_games():
    assert [word_in(language("ja")(name)) for name in ("hint", "giveup", "roll")] == list(Word)


async def test_a_lone_player_plays_by_words_alone(world, loaded):
    await world.slash(world.alice, "jamaica roll", seconds=45)
    assert await world.say(world.alice, "Hint") == "💡"
    assert world.last.text.startswith("💡 **Hint 1 of 3**")
    await world.say(world.alice, "skip")
    assert "Given up" in world.last.text
    await world.say(world.alice, "again")
    await world.say(world.bob, "again")
    assert world.last.id == world.rolls()[1].id
    await world.wait(48)
    assert "Time's up" in world.last.text


async def test_what_the_button_would_say_in_private_goes_in_the_notes(world, roll):
    await world.say(world.carol, WRONG)
    assert await world.say(world.bob, "hint") == "⏳"
    assert await world.say(world.alice, "give up") == "🏳️"
    _, notes = world.posts()
    assert "⏳ **Bob**: Hints lower everybody's prize" in notes.text
    assert "🏳️ **Alice**: You're out of this roll." in notes.text
    assert await world.say(world.alice, RIGHT) == "👀"


@pytest.mark.parametrize(("after", "rolls"), [(118, 2), (122, 1)])
async def test_again_works_for_two_minutes(world, roll, after, rolls):
    await world.say(world.alice, "skip")
    await world.wait(after)
    await world.say(world.bob, "again")
    assert len(world.rolls()) == rolls


async def test_again_after_a_win_in_company_waits_for_the_grace(world, roll):
    await world.say(world.bob, RIGHT)
    assert await world.say(world.bob, "again") == "⏳"
    await world.wait(13)
    assert len(world.rolls()) == 2


async def test_after_a_duel_again_is_a_rematch_for_its_two_players(world, loaded):
    challenge = await world.slash(world.alice, "jamaica match", opponent=world.bob, rounds=1)
    await world.press(world.bob, challenge, "Accept")
    await world.slash(world.alice, "jamaica stop")
    result = world.last
    await world.say(world.carol, "again")
    assert world.last.id == result.id
    await world.say(world.bob, "again")
    assert "Accept" in world.last.buttons
    await world.say(world.alice, "again")
    assert len(world.rolls()) == 2


async def test_words_do_nothing_in_a_party_or_for_a_private_puzzle_in_a_server(world):
    await world.slash(world.bob, "jamaica practice")
    assert await world.say(world.bob, "hint") == ""
    await world.press(world.alice, await world.slash(world.alice, "jamaica party"), "Start")
    before = [post.text for post in world.posts()]
    assert [await world.say(world.alice, word) for word in ("hint", "skip", "again")] == [""] * 3
    assert [post.text for post in world.posts()] == before


async def test_words_work_for_practice_in_a_direct_message(world, loaded):
    erin = world.stranger("Erin")
    await world.slash(erin, "jamaica practice")
    assert await world.say(erin, "ヒント") == "💡"


async def test_a_word_does_nothing_in_an_edit_or_when_read_back(world, roll):
    message = await world.send(world.alice, "hmm")
    await world.edit(world.alice, message, "skip")
    with patch.object(world.bot, "on_message", AsyncMock()):
        await world.send(world.alice, "skip")
    await world.restart(down_for=1)
    await world.wait(1)
    assert await world.say(world.alice, RIGHT) == "✅"


@pytest.mark.parametrize("reads_chat", [False])
async def test_without_the_intent_a_word_comes_with_a_mention(world, roll):
    assert await world.say(world.alice, f"<@{world.bot.user.id}> hint") == "💡"


async def test_words_with_no_game_and_chat_beside_one_cost_no_query(world, roll):
    elsewhere = world.guild.create_text_channel("general")
    with patch.object(world.db, "fetch") as fetch, patch.object(world.db, "write") as write:
        for word in ("hint", "skip", "again"):
            await world.say(world.bob, word, where=elsewhere)
        await world.say(world.bob, "again")
        await world.say(world.bob, "no hint for me")
    assert (fetch.call_count, write.call_count) == (0, 0)
