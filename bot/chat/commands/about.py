"""Help, and a player's rights over their data."""

import asyncio

from bot.chat.commands.ask import Ask, Interaction
from bot.chat.commands.declaring import Press, command
from bot.present.about import privacy as words
from bot.present.about.help import how_to_play
from bot.store.privacy import data_of


@command("help")
async def help_(interaction: Interaction) -> None:
    ask = Ask.of(interaction)
    reads_chat = ask.bot.reads_chat or interaction.guild_id is None
    await ask.reply(how_to_play(ask.t, await ask.settings(), reads_chat=reads_chat))


@command("privacy")
async def privacy(interaction: Interaction) -> None:
    ask = Ask.of(interaction)
    await ask.reply(words.notice(ask.t))


async def hand_over(ask: Ask) -> None:
    player = ask.visit.player.id
    with ask.bot.workers.turn(ask.t, ("data", player)):
        data = await data_of(ask.bot.db, player)
        reply = await asyncio.to_thread(words.data_file, ask.t, player, data)
        await ask.reply(reply, files_needed=True)


async def confirm_deletion(ask: Ask) -> None:
    await ask.reply(words.confirm_deletion(ask.t))


async def delete(ask: Ask) -> None:
    with ask.bot.workers.turn(ask.t, ("deletion", ask.visit.player.id)):
        await ask.games.forget(ask.visit.player.id)
    await ask.replace(words.deleted(ask.t))


BUTTONS: dict[str, Press] = {"mydata": hand_over, "erase": confirm_deletion, "erased": delete}
