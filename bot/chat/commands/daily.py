"""The daily puzzle."""

from bot.chat.commands.ask import Ask, Interaction
from bot.chat.commands.declaring import Press, command
from bot.game.state import Game, Phase
from bot.present.play import daily as words
from bot.present.play import rolls
from bot.present.reply import Problem
from bot.service.daily import start_daily
from bot.store import dailies, games


@command("daily")
async def daily(interaction: Interaction) -> None:
    await play(Ask.of(interaction))


async def play(ask: Ask) -> None:
    ask.require_server()
    await show_daily(ask, await start_daily(ask.games, ask.visit))


async def show_daily(ask: Ask, game: Game) -> None:
    """The puzzle while the player can still solve it, and after that their result."""
    if game.phase is Phase.OPEN and not game.round.out:
        await ask.reply(rolls.roll(ask.t, game))
        return
    db, settings = ask.bot.db, await ask.settings()
    board = await dailies.board(db, game.guild, game.daily, game.starter)
    streak = await dailies.streak(db, game.guild, game.starter)
    next_at = settings.end_of(settings.day_of(ask.visit.at))
    await ask.reply(words.result(ask.t, game, streak, board, next_at))


async def show_board(ask: Ask, number: str) -> None:
    board = await dailies.board(ask.bot.db, ask.visit.guild, int(number), ask.visit.player.id)
    await ask.reply(words.todays_board(ask.t, int(number), board))


async def share(ask: Ask, number: str) -> None:
    game = (await games.load(ask.bot.db, ask.visit.seat)).game
    if game is None or game.daily != int(number) or not game.round.win:
        raise Problem(words.over(ask.t))
    streak = await dailies.streak(ask.bot.db, game.guild, game.starter)
    await ask.reply(words.shared(await ask.public_language(), game, streak))


BUTTONS: dict[str, Press] = {"daily": play, "dailyboard": show_board, "share": share}
