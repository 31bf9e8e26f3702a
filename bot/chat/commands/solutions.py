"""Listing solutions, without spoiling a roll that is still being played."""

from dataclasses import replace

from discord.app_commands import Range

from bot.chat.commands.wiring.ask import Ask, Interaction
from bot.chat.commands.wiring.declaring import command, on_press
from bot.game.reports import Subject
from bot.game.state import Aim
from bot.present import presses
from bot.present.puzzle import solutions as words
from bot.present.puzzle.puzzle_input import MAX_DICE_TEXT, read_dice, read_target
from bot.present.reply import Problem, Reply
from bot.service.play.playing import practice_in_hand
from bot.service.play.solutions import list_solutions, subject_asked_for, subject_of, would_sit_out
from solver import Puzzle


@command("solutions")
async def solutions(
    interaction: Interaction,
    dice: Range[str, 1, MAX_DICE_TEXT] | None = None,
    target: int | None = None,
    fractions: bool | None = None,
    steps: bool = False,
) -> None:
    ask = Ask.of(interaction)
    puzzle = None
    if dice is not None and target is not None:
        puzzle = Puzzle(read_dice(ask.t, dice), read_target(ask.t, target))
    elif dice is not None or target is not None:
        raise Problem(words.half_a_puzzle(ask.t))
    subject = await subject_asked_for(ask.games, ask.visit, puzzle, fractions)
    private = practice_in_hand(ask.games, ask.visit) is not None
    await ask.reply(await _page(ask, subject, 0, private=private, steps=steps))


@on_press(presses.Solutions)
async def press_solutions(ask: Ask, press: presses.Solutions) -> None:
    subject = await subject_of(ask.games, ask.visit, Aim(press.game, press.number))
    await ask.reply(await _warning(ask, subject, 0) or await _page(ask, subject, 0, private=True))


@on_press(presses.SolutionsPage)
async def show_page(ask: Ask, to: presses.SolutionsPage) -> None:
    private = ask.on_private_message
    warning = None if to.sure else await _warning(ask, to.subject, to.page, steps=to.steps)
    reply = warning or await _page(ask, to.subject, to.page, private=private, steps=to.steps)
    if reply.private == private:
        await ask.replace(reply)
    else:
        # The list is public, but its puzzle has since been rolled. The channel must see no more.
        await ask.reply(reply)


async def _warning(ask: Ask, subject: Subject, page: int, *, steps: bool = False) -> Reply | None:
    """A button is easily pressed by mistake, so one that would sit the player out asks first."""
    costly = await would_sit_out(ask.games, ask.visit, subject.puzzle)
    return words.confirm_look(ask.t, subject, page, steps=steps) if costly else None


async def _page(
    ask: Ask, subject: Subject, page: int, *, private: bool, steps: bool = False
) -> Reply:
    listing = await list_solutions(ask.games, ask.visit, subject)
    if listing.secret:
        return words.secret_solutions(ask.t, listing, page, steps=steps)
    t = ask.t if private else await ask.public_language()
    return replace(words.solutions(t, listing, page, steps=steps), private=private)
