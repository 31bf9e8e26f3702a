"""The half of a mode's `puzzles` part that needs the database: dealing, and what play leaves."""

from dataclasses import replace
from random import Random
from typing import assert_never

from bot.game import learning
from bot.game.actions import Action, Answer, Hint, UseKeypad
from bot.game.dealing import calls_for_gentle_roll, deal
from bot.game.events import Event, RoundEnded, Scored
from bot.game.modes import Assigned, Dealt, ForLearner, OfTheDay
from bot.game.refusals import Refusal, Why
from bot.game.rules.fit import verdict_with_dice
from bot.game.settings import GuildSettings
from bot.game.state import DIRECT_MESSAGES, Deal, Game, Request
from bot.service.caller import Caller
from bot.service.daily_card import Owed, after_solve
from bot.store import classwork, dailies, progress, scores
from bot.store.database import Database, Statement


async def first_deal(
    db: Database,
    caller: Caller,
    request: Request,
    settings: GuildSettings,
    rng: Random,
    before: Game | None,
) -> tuple[Deal, list[Statement]]:
    """For a game that the player asks for, with whatever is to be stored if it starts.

    `before` is the place's latest game, if it has had one.

    Puzzles that are already chosen are not asked for in this way: see `daily.py` and `homework.py`.
    """
    player, for_points = caller.player.id, caller.guild != DIRECT_MESSAGES
    match request.mode.puzzles:
        case Dealt():
            gentle = calls_for_gentle_roll(caller.guild, before, caller.at)
            return deal(request, settings, rng, for_points=for_points, gentle=gentle), []
        case ForLearner():
            learner = await progress.load_learner(db, player)
            dealt, learner = learning.deal_for(
                learner, request, settings, rng, for_points=for_points
            )
            return dealt, [progress.save_learner(player, learner)]
        case OfTheDay() | Assigned():
            raise Refusal(Why.OUT_OF_DATE)
    assert_never(request.mode.puzzles)


async def follow_up(
    db: Database, game: Game, action: Action, events: list[Event]
) -> tuple[list[Event], list[Statement]]:
    """Complete the events of one step, and say what they leave behind for the game's source."""
    match game.mode.puzzles:
        case Dealt():
            return events, []
        case OfTheDay():
            return await _after_daily(db, action, events)
        case ForLearner():
            return await _after_learner(db, events)
        case Assigned():
            await _require_open_set(db, game, action)
            return events, []
    assert_never(game.mode.puzzles)


async def _require_open_set(db: Database, game: Game, action: Action) -> None:
    """The round knows the due day, but not that its set has been closed early."""
    if isinstance(action, Answer | Hint | UseKeypad) and game.request.task:
        homework = await classwork.load(db, game.guild, game.request.task.assignment)
        if homework is None or action.at >= homework.ends:
            raise Refusal(Why.HOMEWORK_CLOSED)


async def posts_after(db: Database, settings: GuildSettings, events: list[Event]) -> Owed:
    """A solve of the day's puzzle is private, but shows on the day's card."""
    for event in events:
        if isinstance(event, Scored) and isinstance(event.game.mode.puzzles, OfTheDay):
            return await after_solve(db, settings, event.game, event.find.at)
    return []


async def _after_daily(
    db: Database, action: Action, events: list[Event]
) -> tuple[list[Event], list[Statement]]:
    """A solution that is typed in chat can be copied, so later answers with it get no time."""
    statements = []
    if events and isinstance(action, Answer) and not action.direct:
        game = events[0].game
        if verdict := verdict_with_dice(game, action.text):
            statements += [dailies.expose(game, key, action.at) for key in verdict.keys]
    completed: list[Event] = []
    for event in events:
        if isinstance(event, Scored):
            game, find = event.game, event.find
            event = replace(event, timed=not await dailies.was_exposed(db, game, find.key, find.at))
            statements += scores.extend_streak(game.guild, find.player, game.daily)
        completed.append(event)
    return completed, statements


async def _after_learner(db: Database, events: list[Event]) -> tuple[list[Event], list[Statement]]:
    """The end of a round moves the player's level, unless they chose the level themselves."""
    ended = next((event for event in events if isinstance(event, RoundEnded)), None)
    if ended is None or ended.game.request.level is not None:
        return events, []
    player = ended.game.starter
    learner = await progress.load_learner(db, player)
    moved = learning.after(learner, ended.game.round)
    if moved.level is not learner.level:
        told = replace(ended, moved_to=moved.level)
        events = [told if event is ended else event for event in events]
    return events, [] if moved == learner else [progress.save_learner(player, moved)]
