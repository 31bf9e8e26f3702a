"""Stepping a game, with what `step` cannot know: what happened in other games, and admins' bars."""

from dataclasses import replace
from typing import NamedTuple

from bot.game import learning
from bot.game.actions import Action, Answer, Move, Start
from bot.game.events import Event, NoPoints, Repeated, RoundEnded, Scored, Unscored
from bot.game.modes import Contest
from bot.game.play.answers import verdict_with_dice
from bot.game.refusals import Refusal, Why
from bot.game.settings import GuildSettings
from bot.game.state import Game, Player
from bot.game.step import step
from bot.service.engine.records import Record, bonuses_of, record_of
from bot.service.play import looks
from bot.store import erasures
from bot.store.database import Database
from bot.store.play import dailies, learners
from bot.store.scoring import scores, solo, solves


class Decision(NamedTuple):
    game: Game
    events: list[Event]
    #: What is to be stored with the game.
    records: list[Record]


async def is_barred(db: Database, settings: GuildSettings, player: int) -> bool:
    return bool(settings.bars) and await erasures.fingerprint(db, player) in settings.bars


async def decide(
    db: Database, settings: GuildSettings, before: Game | None, action: Action, now: int
) -> Decision:
    """Raises `Refusal`."""
    if isinstance(action, Move) and await is_barred(db, settings, action.player.id):
        action = replace(action, barred=True)
    if (
        isinstance(action, Start)
        and _holds_a_channel(action.game)
        and await is_barred(db, settings, action.game.starter)
    ):
        raise Refusal(Why.BARRED)
    game, events = step(before, action, now)
    if scored := next((event for event in events if isinstance(event, Scored)), None):
        past = await solves.past_of(db, scored.game, scored.find.player)
        if look := looks.missed_look(scored, past.looked, settings):
            # Step again, with the player sitting out first. That must be stored, if nothing else
            # is.
            game, events = step(step(before, look, now)[0], action, now)
            return Decision(
                game, events, [Record(), *(record_of(each, settings) for each in events)]
            )
        weighed = await _weigh(db, settings, scored, past.best)
        events = [weighed if event is scored else event for event in events]
    records = [record_of(event, settings) for event in events]
    if isinstance(action, Answer):
        records += [
            _solve(each.game, action, settings) for each in events if _counts_as_solving(each)
        ]
        records += [_expose(events[0].game, action)] if events else []
    for ended in (event.game for event in events if isinstance(event, RoundEnded)):
        if ended.mode.teaches:
            records.append(await _follow(db, ended))
        if ended.mode.contest is Contest.SEALED:
            records.append(await bonuses_of(db, ended, settings))
        if settings.solo_points is not None:
            records.append(await _release(db, settings, ended))
    return Decision(game, events, records)


def _holds_a_channel(game: Game) -> bool:
    """Whether others would have to wait for the game's starter, or ask them to stop it."""
    return not (game.mode.private or game.mode.any_roll_will_do or game.accepted)


async def _weigh(db: Database, settings: GuildSettings, scored: Scored, best: int | None) -> Scored:
    game, find, round_ = scored.game, scored.find, scored.game.round
    if game.daily:
        scored = replace(scored, timed=not await dailies.was_exposed(db, game, find.key, find.at))
    elif settings.solo_points is not None and round_.deal.scoring and len(round_.answered) < 2:
        today = settings.start_of(settings.day_of(find.at))
        left = settings.solo_points - await solo.earned_since(db, game.guild, find.player, today)
        scored = replace(scored, solo=True, withheld=max(find.points - max(left, 0), 0))
    unaided = not round_.hints and find.player not in round_.helped
    quickest = best is not None and round_.time_of(find) < best
    return replace(scored, personal_best=quickest and unaided and _counts_as_solving(scored))


def _counts_as_solving(event: Event) -> bool:
    """Whether it is a right answer whose time says something about its player."""
    match event:
        case Scored():
            right = event.timed
        case Repeated():
            right = not event.own
        case Unscored():
            right = event.why is NoPoints.LATE
        case _:
            return False
    return right and not event.game.request.by_hand and event.game.round.deal.solutions > 0


def _expose(game: Game, answer: Answer) -> Record:
    """A daily puzzle's solution that is typed in chat can be copied, whether or not it scored."""
    verdict = verdict_with_dice(game, answer.text) if game.daily and not answer.direct else None
    statements = [dailies.expose(game, key, answer.at) for key in (verdict.keys if verdict else ())]
    return Record(statements, fruitless=not statements)


def _solve(game: Game, answer: Answer, settings: GuildSettings) -> Record:
    solve = solves.add(game, answer.player.id, answer.at, settings.season)
    return Record([scores.lock_player(game.guild, answer.player), solve])


async def _follow(db: Database, game: Game) -> Record:
    if game.request.level is not None:
        return Record()
    learner = await learners.load(db, game.starter)
    moved = learning.after(learner, game.round)
    return Record([] if moved == learner else [learners.save(game.starter, moved)])


async def _release(db: Database, settings: GuildSettings, game: Game) -> Record:
    """The first answer of a round looks like playing alone.

    If others followed, it is paid in full.
    """
    if len(game.round.answered) < 2:
        return Record()
    statements = []
    sources = {(find.player, find.at): find.source for find in game.round.finds}
    for player, at, points in await solo.withheld_in(db, game.aim):
        if source := sources.get((player, at)):
            entry = scores.Entry(player, at, points, 0, game.mode.name, source)
            statements.append(scores.lock_player(game.guild, Player(player, game.names[player])))
            statements += scores.enter(game.guild, settings, entry)
    return Record([*statements, solo.release(game.aim)], for_many=True)
