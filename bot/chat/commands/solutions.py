"""Listing solutions, without spoiling a roll that is still being played."""

from dataclasses import replace

from discord.app_commands import Range

from bot.chat.commands.ask import Ask, Interaction
from bot.chat.commands.declaring import Press, command
from bot.game.step import may_stop
from bot.present.play import buttons, feedback
from bot.present.puzzle import solutions as words
from bot.present.puzzle.puzzle_input import MAX_DICE_TEXT, read_dice, read_target
from bot.present.reply import Problem, Reply
from bot.service.looking import Peek, look
from bot.store import games
from bot.store.games import PastRound
from solver import Puzzle, Rules


@command("solutions")
async def solutions(
    interaction: Interaction,
    dice: Range[str, 1, MAX_DICE_TEXT] | None = None,
    target: int | None = None,
    fractions: bool | None = None,
) -> None:
    ask = Ask.of(interaction)
    round_ = await games.latest_round(ask.bot.db, ask.visit.guild, ask.visit.channel)
    if dice is not None and target is not None:
        puzzle = Puzzle(read_dice(ask.t, dice), read_target(ask.t, target))
        if round_ is None or round_.puzzle != puzzle:
            round_ = PastRound(0, 0, puzzle, (await ask.settings()).rules())
    elif dice is not None or target is not None:
        raise Problem(words.half_a_puzzle(ask.t))
    elif round_ is None:
        raise Problem(words.no_roll_yet(ask.t))
    if fractions is not None:
        round_ = round_._replace(rules=replace(round_.rules, fractions=fractions))
    await ask.reply(await _listing(ask, round_, 0, private=False))


async def press_solutions(ask: Ask, game: str, number: str) -> None:
    round_ = await games.past_round(ask.bot.db, ask.visit.guild, int(game), int(number))
    if round_ is None:
        raise Problem(feedback.button_gone(ask.t))
    await ask.reply(await _listing(ask, round_, 0, private=True))


async def turn_page(ask: Ask, *carried: str) -> None:
    game, number, dice, target, fractions, negatives, page = map(int, carried)
    puzzle = Puzzle(tuple(map(int, str(dice))), target)
    round_ = PastRound(game, number, puzzle, Rules(bool(fractions), bool(negatives)))
    private = bool(ask.interaction.message and ask.interaction.message.flags.ephemeral)
    reply = await _listing(ask, round_, page, private=private)
    # A public list whose puzzle has since been rolled must not show the channel any more of it.
    await (ask.replace if reply.private == private else ask.reply)(reply)


async def _listing(ask: Ask, round_: PastRound, page: int, *, private: bool) -> Reply:
    peek = await look(ask.games, ask.visit, round_.puzzle)
    private = private or peek.secret
    t = ask.t if private else await ask.public_language()
    finders = await games.finders(ask.bot.db, round_)
    reply = words.solutions(t, round_.puzzle, round_.rules, finders, page, round_[:2])
    return _as_secret(ask, reply, peek) if peek.secret else replace(reply, private=private)


def _as_secret(ask: Ask, reply: Reply, peek: Peek) -> Reply:
    choices = reply.buttons
    moderator = ask.interaction.permissions.manage_messages
    if peek.here and may_stop(peek.here, ask.visit.player.id, moderator=moderator):
        choices += (buttons.stop(ask.t, peek.here),)
    text = f"{words.looked(ask.t, sat_out=peek.sat_out)}\n{reply.text}"
    return Reply(text, buttons=choices, private=True)


BUTTONS: dict[str, Press] = {"solutions": press_solutions, "list": turn_page}
