"""The keypad: a private message on which a roll is solved by taps."""

from dataclasses import asdict

from bot.chat.commands import starting
from bot.chat.commands.playing import show_answer_form, show_verdict, typed_answer
from bot.chat.interactions.context import Context
from bot.chat.interactions.declaring import on_press
from bot.game.events import Missed, Scored
from bot.game.state import Pressed
from bot.present import presses
from bot.present.play import keypad as words
from bot.service import keypad, playing


@on_press(presses.OpenKeypad)
async def open_keypad(ctx: Context, press: presses.OpenKeypad) -> None:
    await _open(ctx, press.pressed)


async def _open(ctx: Context, pressed: Pressed) -> None:
    used = await keypad.open_keypad(ctx.games, ctx.caller, pressed)
    if used.outcome:
        ctx.bot.announcer.show(used.outcome)
    await ctx.reply(words.keypad(ctx.t, used.view))


@on_press(presses.Tap)
async def tap(ctx: Context, press: presses.Tap) -> None:
    taps = press.taps + press.key
    used = await keypad.tap(
        ctx.games, ctx.caller, press.pressed, taps, press.slips, expired=ctx.expired
    )
    await _update(ctx, used)


@on_press(presses.OpenKeypadForm)
async def type_it(ctx: Context, press: presses.OpenKeypadForm) -> None:
    await show_answer_form(ctx, presses.SubmitKeypadForm(**asdict(press)))


@on_press(presses.SubmitKeypadForm)
async def submit(ctx: Context, press: presses.SubmitKeypadForm) -> None:
    text = typed_answer(ctx)
    used = await keypad.answer(
        ctx.games, ctx.caller, press.pressed, text, press.slips, expired=ctx.expired
    )
    await _update(ctx, used)


@on_press(presses.KeypadGiveUp)
async def give_up(ctx: Context, press: presses.KeypadGiveUp) -> None:
    outcome = await playing.give_up(ctx.games, ctx.caller, press.pressed, press.slips)
    ctx.reply_in_place()
    await ctx.tell(outcome)


async def _update(ctx: Context, used: keypad.Used) -> None:
    """Answer a press by changing the keypad's own message."""
    view, outcome = used.view, used.outcome
    if outcome is None:
        if not ctx.expired:
            await ctx.replace(words.keypad(ctx.t, view))
    elif ctx.expired or any(isinstance(event, Missed) for event in outcome.events):
        # Only a typed answer can be wrong. Its reason comes apart, so the steps so far are kept.
        await show_verdict(ctx, outcome)
    elif any(isinstance(event, Scored) and event.game.is_hidden for event in outcome.events):
        # A private puzzle has a result of its own, such as the day's board, or a lesson's steps.
        ctx.reply_in_place()
        await show_verdict(ctx, outcome)
    else:
        ctx.bot.announcer.show(outcome)
        if not (used.double_tap and await ctx.acknowledge_silently()):
            await ctx.replace(words.answered(ctx.t, view, outcome.events))


@on_press(presses.NextKeypad)
async def go_on(ctx: Context, press: presses.NextKeypad) -> None:
    """The current roll's keypad takes this one's place. With no such roll, one is asked for."""
    if current := keypad.current_roll(ctx.games, ctx.caller, press.slot):
        ctx.reply_in_place()
    else:
        request = await keypad.request_for_next_roll(ctx.games, ctx.caller, press.slot)
        await starting.again(ctx, presses.PlayAgain.of(request))
        current = keypad.current_roll(ctx.games, ctx.caller, press.slot)
    if current:
        await _open(ctx, current)
