"""Moves in a game: answers, hints, giving up and stopping, and the buttons of invitations."""

from dataclasses import asdict
from typing import Any

import discord
from discord.app_commands import Range

from bot.chat.commands import starting
from bot.chat.commands.daily import ask_before_giving_up, show_daily
from bot.chat.interactions.context import Context, Interaction
from bot.chat.interactions.declaring import command, on_press
from bot.chat.interactions.responding import text_form
from bot.chat.outgoing.pacer import Claim, Priority
from bot.game.events import Scored
from bot.game.modes import DAILY, OfTheDay
from bot.game.refusals import Refusal, Why
from bot.game.state import Player, Pressed, RoundId
from bot.present import presses
from bot.present.play import feedback, party, rolls
from bot.present.reply import Reply
from bot.service import invitations, playing
from bot.service.engine.deciding import Outcome
from solver.judge import MAX_LENGTH
from solver.reading.vocabulary import VOCABULARIES, words_in


@command("answer")
async def answer(interaction: Interaction, expression: Range[str, 1, MAX_LENGTH]) -> None:
    await _answer(Context.of(interaction), expression)


@on_press(presses.OpenForm)
async def open_form(ctx: Context, press: presses.OpenForm) -> None:
    await show_answer_form(ctx, presses.SubmitForm(**asdict(press)))


async def show_answer_form(ctx: Context, submit: presses.InRound) -> None:
    game = playing.open_round(ctx.games, ctx.caller, submit.pressed)
    words = rolls.answer_form(ctx.t, game)
    await ctx.show_form(text_form(submit.custom_id, "expression", words, MAX_LENGTH))


@on_press(presses.SubmitForm)
async def submit(ctx: Context, press: presses.SubmitForm) -> None:
    await _answer(ctx, typed_answer(ctx), press.pressed)


def typed_answer(ctx: Context) -> str:
    form: Any = ctx.interaction.data
    return str(form["components"][0]["component"]["value"])


@on_press(presses.CallImpossible)
async def call_impossible(ctx: Context, press: presses.CallImpossible) -> None:
    await _answer(ctx, words_in(VOCABULARIES["en"].impossible)[0], press.pressed)


def may_be_an_answer(interaction: Interaction) -> bool:
    if interaction.type is discord.InteractionType.application_command:
        return interaction.command is answer
    kinds = presses.SubmitForm, presses.CallImpossible, presses.Tap, presses.SubmitKeypadForm
    return presses.code_in(interaction.custom_id or "") in (kind.code for kind in kinds)


async def _answer(ctx: Context, text: str, pressed: Pressed | None = None) -> None:
    outcome = await playing.answer(ctx.games, ctx.caller, text, pressed, expired=ctx.expired)
    await show_verdict(ctx, outcome)


async def show_verdict(ctx: Context, outcome: Outcome) -> None:
    solved = next((event.game for event in outcome.events if isinstance(event, Scored)), None)
    if ctx.expired:
        ctx.bot.announcer.show(outcome)
    elif solved and isinstance(solved.mode.puzzles, OfTheDay):
        # The day's puzzle has a result of its own, with the player's streak and the day's board.
        ctx.bot.announcer.show(outcome)
        await ctx.close_private_roll(outcome)
        await show_daily(ctx, solved)
        await ctx.add_postscripts(outcome)
    else:
        await ctx.tell(outcome)


@command("hint")
async def hint(interaction: Interaction) -> None:
    ctx = Context.of(interaction)
    await ctx.tell(await playing.hint(ctx.games, ctx.caller))


@on_press(presses.Hint)
async def press_hint(ctx: Context, press: presses.Hint) -> None:
    await ctx.tell(await playing.hint(ctx.games, ctx.caller, press.pressed))


@on_press(presses.GiveUp)
async def give_up(ctx: Context, press: presses.GiveUp) -> None:
    if press.slot == DAILY.slot:
        await ask_before_giving_up(ctx, press.pressed)
    else:
        await ctx.tell(await playing.give_up(ctx.games, ctx.caller, press.pressed))


@command("stop")
async def stop(interaction: Interaction) -> None:
    ctx = Context.of(interaction)
    private = playing.private_game_to_stop(ctx.games, ctx.caller)
    if private is None:
        await ctx.tell(await playing.stop(ctx.games, ctx.caller))
    elif private.daily:
        await ask_before_giving_up(ctx, Pressed(DAILY.slot, private.round_id))
    else:
        await ctx.reply(feedback.confirm_stop(ctx.t, private))


@on_press(presses.Stop)
async def press_stop(ctx: Context, press: presses.Stop) -> None:
    # This comes first: during a wait after the stop, later posts could overtake the stop's own.
    await ctx.rewrite_private()
    await ctx.tell(await playing.stop(ctx.games, ctx.caller, press.pressed))


@on_press(presses.Accept)
async def accept(ctx: Context, press: presses.Accept) -> None:
    await _respond(ctx, press.pressed, accept=True)


@on_press(presses.Decline)
async def decline(ctx: Context, press: presses.Decline) -> None:
    await _respond(ctx, press.pressed, accept=False)


async def _respond(ctx: Context, pressed: Pressed, *, accept: bool) -> None:
    message = ctx.interaction.message.id if ctx.interaction.message else None
    outcome = await invitations.respond(
        ctx.games, ctx.caller, pressed.round_id, message, accept=accept
    )
    await ctx.tell(outcome)


@on_press(presses.Rematch)
async def ask_for_rematch(ctx: Context, press: presses.Rematch) -> None:
    """If both players press it, the second thereby accepts the challenge of the first."""
    opponent = invitations.rematch_opponent(ctx.caller, press.first, press.second)
    if offered := invitations.rematch_offer(ctx.games, ctx.caller, opponent, press.request):
        await ctx.tell(await invitations.respond(ctx.games, ctx.caller, offered, accept=True))
    else:
        await starting.begin(ctx, press.request, await _member(ctx, opponent))


async def _member(ctx: Context, player: int) -> Player:
    """A button has no room for a name, and an old one can outlast its player's stay."""
    ctx.caller.require_server()
    try:
        with ctx.bot.gate.on_behalf_of(Claim(Priority.RESULT, ctx.caller.guild)):
            assert ctx.interaction.guild is not None
            member = await ctx.interaction.guild.fetch_member(player)
    except discord.NotFound:
        raise Refusal(Why.OPPONENT_LEFT) from None
    return Player(member.id, member.display_name)


@on_press(presses.Join)
async def join(ctx: Context, press: presses.Join) -> None:
    await ctx.tell(await invitations.join(ctx.games, ctx.caller, press.game))


@on_press(presses.Leave)
async def leave(ctx: Context, press: presses.Leave) -> None:
    await ctx.tell(await invitations.leave(ctx.games, ctx.caller, press.game))


@on_press(presses.Begin)
async def begin(ctx: Context, press: presses.Begin) -> None:
    await ctx.tell(await invitations.begin(ctx.games, ctx.caller, press.game))


@on_press(presses.SolversPage)
async def list_solvers(ctx: Context, press: presses.SolversPage) -> None:
    round_id = RoundId(press.game, press.number)
    solvers = await invitations.solvers(ctx.games, ctx.caller, round_id)
    await _show_page(ctx, party.solvers_page(ctx.t, solvers, round_id, press.page))


@on_press(presses.ResultsPage)
async def list_results(ctx: Context, press: presses.ResultsPage) -> None:
    results = await invitations.results(ctx.games, ctx.caller, press.game)
    page = party.results_page(ctx.t, results, press.game, press.rounds, press.page)
    await _show_page(ctx, page)


async def _show_page(ctx: Context, page: Reply) -> None:
    await (ctx.replace if ctx.on_private_message else ctx.reply)(page)
