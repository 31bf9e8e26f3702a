"""Moves in a game that is running: answers, hints, giving up, stopping, and taking a challenge."""

from functools import partial
from typing import NamedTuple

import discord
from discord.app_commands import Range

from bot.chat.commands.ask import Ask, Interaction
from bot.chat.commands.daily import show_daily
from bot.chat.commands.declaring import Press, command
from bot.chat.outgoing import payloads
from bot.chat.outgoing.sender import Channel
from bot.game import actions, events
from bot.game.events import Refusal, Why
from bot.game.play.answers import IMPOSSIBLE
from bot.game.state import Game, Phase, Place
from bot.game.step import aim_of
from bot.present.play import daily as daily_words
from bot.present.play import rolls
from bot.present.reply import Problem, Reply
from bot.service.games import Outcome
from solver import Kind, judge
from solver.judge import MAX_LENGTH


class Target(NamedTuple):
    place: Place
    aim: tuple[int, int] | None = None


def _pressed(ask: Ask, game: str, number: str, daily: str) -> Target:
    return Target(ask.visit.seat if int(daily) else ask.visit.place, (int(game), int(number)))


def _running(ask: Ask, place: Place) -> Game | None:
    game = ask.games.game_at(place)
    return game if game and game.phase is not Phase.OVER else None


def _meant(ask: Ask, answer: str | None = None) -> Target:
    """The channel's game, unless there is none or the answer is plainly to the daily puzzle."""
    here, daily = _running(ask, ask.visit.place), _running(ask, ask.visit.seat)
    if daily and (here is None or (answer and _uses(answer, daily) and not _uses(answer, here))):
        return Target(ask.visit.seat)
    return Target(ask.visit.place)


def _uses(answer: str, game: Game) -> bool:
    if game.latest is None:
        return False
    kind = judge(answer, game.round.deal.puzzle, game.round.deal.rules).kind
    return kind not in (Kind.TOO_LONG, Kind.NOT_AN_ANSWER, Kind.UNREADABLE, Kind.WRONG_DICE)


@command("answer")
async def answer(interaction: Interaction, expression: Range[str, 1, MAX_LENGTH]) -> None:
    ask = Ask.of(interaction)
    await _answer(ask, _meant(ask, expression), expression)


@command("hint")
async def hint(interaction: Interaction) -> None:
    ask = Ask.of(interaction)
    await _move(ask, _meant(ask), actions.Hint)


@command("stop")
async def stop(interaction: Interaction) -> None:
    ask = Ask.of(interaction)
    await _stop(ask, _meant(ask))


def _over(ask: Ask, target: Target) -> Exception:
    return Problem(daily_words.over(ask.t)) if target.place.seat else Refusal(Why.ROUND_OVER)


async def _act(ask: Ask, target: Target, action: actions.Action) -> Outcome:
    try:
        return await ask.games.act(target.place, action)
    except Refusal as refusal:
        if refusal.why is Why.ROUND_OVER:
            raise _over(ask, target) from None
        raise


async def _answer(ask: Ask, target: Target, text: str) -> None:
    visit = ask.visit
    action = actions.Answer(
        visit.player, visit.at, target.aim, text=text, source=visit.id, direct=True
    )
    outcome = await _act(ask, target, action)
    if target.place.seat and any(isinstance(event, events.Scored) for event in outcome.events):
        await show_daily(ask, outcome.events[-1].game)
    else:
        await ask.tell(outcome)


async def _move(ask: Ask, target: Target, move: type[actions.Hint | actions.GiveUp]) -> None:
    action = move(ask.visit.player, ask.visit.at, target.aim)
    await ask.tell(await _act(ask, target, action))


async def _stop(ask: Ask, target: Target) -> None:
    moderator = ask.interaction.permissions.manage_messages
    action = actions.Stop(ask.visit.player, ask.visit.at, target.aim, moderator=moderator)
    await ask.tell(await _act(ask, target, action))


async def open_form(ask: Ask, *carried: str) -> None:
    target = _pressed(ask, *carried)
    game = ask.games.game_at(target.place)
    if game is None or game.phase is not Phase.OPEN or aim_of(game) != target.aim:
        raise _over(ask, target)
    title, label, placeholder = rolls.answer_form(ask.t, game)
    form = discord.ui.Modal(title=title, custom_id=payloads.custom_id("submit", carried))
    field: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        label=label, custom_id="expression", placeholder=placeholder, max_length=MAX_LENGTH
    )
    form.add_item(field)
    # Like a button, it is routed by its custom id, and so outlives a restart.
    form.stop()
    await ask.show_form(form)


async def submit(ask: Ask, *carried: str) -> None:
    await _answer(ask, _pressed(ask, *carried), _typed(ask.interaction.data))


def _typed(part: object) -> str:
    """The text of a form's one field, however Discord has nested it."""
    if isinstance(part, list):
        return "".join(map(_typed, part))
    if isinstance(part, dict):
        return part.get("value") or _typed(part.get("components") or part.get("component"))
    return ""


async def press_impossible(ask: Ask, *carried: str) -> None:
    await _answer(ask, _pressed(ask, *carried), IMPOSSIBLE)


async def press_hint(ask: Ask, *carried: str) -> None:
    await _move(ask, _pressed(ask, *carried), actions.Hint)


async def press_give_up(ask: Ask, *carried: str) -> None:
    await _move(ask, _pressed(ask, *carried), actions.GiveUp)


async def press_stop(ask: Ask, game: str, number: str, daily: str) -> None:
    """The button is for the whole game, whichever round that has reached."""
    place = _pressed(ask, game, number, daily).place
    running = _running(ask, place)
    if running is None or running.id != int(game):
        raise Refusal(Why.ROUND_OVER)
    await _stop(ask, Target(place, aim_of(running)))


async def respond(ask: Ask, *carried: str, accept: bool) -> None:
    visit, target = ask.visit, _pressed(ask, *carried)
    action = actions.Respond(visit.player, visit.at, target.aim, accept=accept)
    outcome = await ask.games.act(target.place, action)
    if challenge := ask.interaction.message:
        without_offer = Reply(challenge.content.partition("\n")[0])
        ask.bot.sender.edit(Channel(visit.guild, visit.channel), challenge.id, without_offer)
    await ask.tell(outcome)


BUTTONS: dict[str, Press] = {
    "answer": open_form,
    "submit": submit,
    "impossible": press_impossible,
    "hint": press_hint,
    "giveup": press_give_up,
    "stop": press_stop,
    "accept": partial(respond, accept=True),
    "decline": partial(respond, accept=False),
}
