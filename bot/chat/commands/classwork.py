"""For a teacher and their class: homework, leading a paced party, and the report of either."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from discord.app_commands import Range, autocomplete

from bot.chat.commands.starting import Operators, offer_operators, read_level, require_playable
from bot.chat.interactions.context import Context, Interaction
from bot.chat.interactions.declaring import choices, command, on_press
from bot.chat.outgoing.editor import language_of
from bot.chat.outgoing.kinds import Kind, MessageEdit, NewMessage, delivers
from bot.game.actions import AddTime, EndRound
from bot.game.classwork import DEFAULT_DAYS, DEFAULT_PUZZLES, MAX_DAYS, MAX_PUZZLES
from bot.game.events import RoundEnded
from bot.game.modes import HOMEWORK
from bot.game.outbox import HomeworkCard, HomeworkClosed, Post
from bot.game.state import Phase, Request
from bot.present import presses
from bot.present.classwork import homework as words
from bot.present.classwork import report
from bot.present.classwork.sheet import sheet
from bot.present.play.announcements import announcement
from bot.present.puzzles import LEVELS, read_operators
from bot.present.reply import Reply
from bot.service import classwork, homework, pacing


@command("homework")
@autocomplete(operators=offer_operators)
@choices(difficulty=LEVELS)
async def set_homework(
    interaction: Interaction,
    puzzles: Range[int, 1, MAX_PUZZLES] = DEFAULT_PUZZLES,
    difficulty: str | None = None,
    operators: Operators | None = None,
    days: Range[int, 1, MAX_DAYS] = DEFAULT_DAYS,
) -> None:
    ctx = Context.of(interaction)
    request = Request(HOMEWORK, read_level(difficulty), operators=read_operators(ctx.t, operators))
    await require_playable(ctx)
    result = await homework.set_homework(ctx.games, ctx.caller, request, puzzles, days)
    if isinstance(result, homework.TooManySets):
        await ctx.reply(words.too_many_sets(ctx.t, result.open_sets, ctx.caller.player.id))
    else:
        ctx.bot.announcer.send(result.post)
        await ctx.reply(words.confirmation(ctx.t, result.assignment))


@on_press(presses.DoHomework)
async def carry_on(ctx: Context, press: presses.DoHomework) -> None:
    outcome = await homework.carry_on(ctx.games, ctx.caller, press.assignment)
    await (ctx.tell(outcome) if outcome else ctx.reply(words.all_done(ctx.t, press.assignment)))


@on_press(presses.Skip)
async def skip(ctx: Context, press: presses.Skip) -> None:
    await ctx.tell(await homework.skip(ctx.games, ctx.caller, press.pressed, press.slips))


@on_press(words.CloseHomework)
async def close(ctx: Context, press: words.CloseHomework) -> None:
    if press.sure:
        assignment, post = await homework.close(ctx.games, ctx.caller, press.assignment)
        ctx.bot.announcer.send(post)
        await ctx.replace(words.closed(ctx.t, assignment))
    else:
        assignment = await homework.closable(ctx.games, ctx.caller, press.assignment)
        await ctx.reply(words.confirm_closing(ctx.t, assignment))


# A paced party.


@on_press(presses.EndRound)
async def end_round(ctx: Context, press: presses.EndRound) -> None:
    await ctx.tell(await pacing.change_round(ctx.games, ctx.caller, press.round_id, EndRound))


@on_press(presses.AddTime)
async def add_time(ctx: Context, press: presses.AddTime) -> None:
    await ctx.tell(await pacing.change_round(ctx.games, ctx.caller, press.round_id, AddTime))


@on_press(presses.GoOn)
async def go_on(ctx: Context, press: presses.GoOn) -> None:
    """The response takes this button off the results, and the outbox posts what comes next."""
    before = pacing.party_at(ctx.games, ctx.caller, press.round_id)
    outcome = await pacing.go_on(ctx.games, ctx.caller, before)
    ctx.bot.announcer.show(outcome)
    t = language_of(before, outcome.settings)
    await ctx.replace(announcement(t, RoundEnded(replace(before, phase=Phase.OVER))))


# The report. Thousands of rows are summed up for a page, so that is done in a thread.


@on_press(presses.OpenReport)
async def open_report(ctx: Context, press: presses.OpenReport) -> None:
    found = await classwork.report(ctx.games, ctx.caller, press.assignment)
    await ctx.reply(await asyncio.to_thread(report.page, ctx.t, found))


@on_press(report.ReportPage)
async def turn_page(ctx: Context, press: report.ReportPage) -> None:
    found = await classwork.report(ctx.games, ctx.caller, press.assignment)
    page = await asyncio.to_thread(report.page, ctx.t, found, press.part, press.page)
    await (ctx.replace if ctx.on_private_message else ctx.reply)(page)


@on_press(report.ReportFile)
async def send_file(ctx: Context, press: report.ReportFile) -> None:
    with ctx.bot.workers.ration(ctx.t, ("report", ctx.caller.player.id), cooldown=False):
        found = await classwork.teachers_report(ctx.games, ctx.caller, press.assignment)
        await ctx.reply(await asyncio.to_thread(sheet, ctx.t, found), files_needed=True)


# A homework set's card.


@delivers(HomeworkCard)
class NewHomework(NewMessage[HomeworkCard]):
    known_by_first_line = True

    async def word(self) -> Reply | None:
        return await _card(self)

    async def arrived(self, message: int) -> Sequence[Post]:
        await homework.card_arrived(self.games, self.content.assignment, message)
        return ()


@delivers(HomeworkClosed)
class ClosedHomework(MessageEdit[HomeworkClosed]):
    async def message(self) -> int | None:
        card = await homework.card_of(self.games, self.post, self.content.assignment)
        return card and card.assignment.card

    async def word(self) -> Reply | None:
        return await _card(self)


async def _card(kind: Kind[HomeworkCard] | Kind[HomeworkClosed]) -> Reply | None:
    if (card := await homework.card_of(kind.games, kind.post, kind.content.assignment)) is None:
        return None
    assignment, puzzles = card
    is_open = isinstance(kind.content, HomeworkCard) and kind.games.now() < assignment.ends
    return words.card(await kind.language(assignment.locale), assignment, puzzles, is_open=is_open)
