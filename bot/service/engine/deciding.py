"""Stepping a game, with what `step` cannot know: what happened in other games, and admins' bars."""

from dataclasses import replace
from typing import NamedTuple, TypeAlias, TypeGuard

from bot.game import learning
from bot.game.actions import Action, Answer, Move, Start
from bot.game.events import Event, NoPoints, Repeated, RoundEnded, Scored, Unscored
from bot.game.modes import Contest
from bot.game.play.answers import verdict_with_dice
from bot.game.progress import LONGEST_TIME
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

RightAnswer: TypeAlias = Scored | Repeated | Unscored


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
    records: list[Record] = []
    if isinstance(action, Answer) and (right := next(filter(_is_right, events), None)):
        past = await solves.past_of(db, right.game, action.player.id)
        if isinstance(right, Scored) and (look := looks.missed_look(right, past.looked, settings)):
            # Step again, with the player sitting out first. The empty record has that stored, even
            # though the answer then earns nothing.
            game, events = step(step(before, look, now)[0], action, now)
            return Decision(
                game, events, [Record(), *(record_of(each, settings) for each in events)]
            )
        weighed = await _weigh(db, settings, right) if isinstance(right, Scored) else right
        if _counts_as_solving(weighed):
            weighed = replace(weighed, personal_best=_beats(past.best, right.game, action))
            records.append(_solve(right.game, action, settings))
        events = [weighed if event is right else event for event in events]
    if isinstance(action, Answer) and events:
        records.append(_expose(events[0].game, action))
    for index, ended in enumerate(events):
        if not isinstance(ended, RoundEnded):
            continue
        if ended.game.mode.teaches:
            events[index], followed = await _follow(db, ended)
            records.append(followed)
        if ended.game.mode.contest is Contest.SEALED:
            records.append(await bonuses_of(db, ended.game, settings))
        if settings.solo_points is not None:
            records.append(await _release(db, settings, ended.game))
    return Decision(game, events, [*(record_of(event, settings) for event in events), *records])


def _holds_a_channel(game: Game) -> bool:
    """Whether others would have to wait for the game's starter, or ask them to stop it."""
    return not (game.mode.private or game.mode.any_roll_will_do or game.accepted)


async def _weigh(db: Database, settings: GuildSettings, scored: Scored) -> Scored:
    game, find, round_ = scored.game, scored.find, scored.game.round
    if game.daily:
        scored = replace(scored, timed=not await dailies.was_exposed(db, game, find.key, find.at))
    elif settings.solo_points is not None and round_.deal.scoring and len(round_.answered) < 2:
        today = settings.start_of(settings.day_of(find.at))
        left = settings.solo_points - await solo.earned_since(db, game.guild, find.player, today)
        scored = replace(scored, solo=True, withheld=max(find.points - max(left, 0), 0))
    return scored


def _is_right(event: Event) -> TypeGuard[RightAnswer]:
    """Whether it is a right answer that the player has not given in this round before."""
    match event:
        case Scored():
            return True
        case Repeated():
            return not event.own
        case Unscored():
            return event.why is NoPoints.LATE
        case _:
            return False


def _counts_as_solving(right: RightAnswer) -> bool:
    """Whether its time says something about its player."""
    copied = isinstance(right, Scored) and not right.timed
    return not copied and not right.game.request.by_hand and right.game.round.deal.solutions > 0


def _beats(best: int | None, game: Game, answer: Answer) -> bool:
    if best is None or game.round.is_aided(answer.player.id):
        return False
    return answer.at - game.round.started < min(best, LONGEST_TIME)


def _expose(game: Game, answer: Answer) -> Record:
    """A daily puzzle's solution that is typed in chat can be copied, whether or not it scored."""
    verdict = verdict_with_dice(game, answer.text) if game.daily and not answer.direct else None
    statements = [dailies.expose(game, key, answer.at) for key in (verdict.keys if verdict else ())]
    return Record(statements, fruitless=not statements)


def _solve(game: Game, answer: Answer, settings: GuildSettings) -> Record:
    solve = solves.add(game, answer.player.id, answer.at, settings.season)
    return Record([scores.lock_player(game.guild, answer.player), solve])


async def _follow(db: Database, ended: RoundEnded) -> tuple[RoundEnded, Record]:
    """Move the player's level of practice, unless they chose this puzzle's themselves."""
    game = ended.game
    if game.request.level is not None:
        return ended, Record()
    learner = await learners.load(db, game.starter)
    moved = learning.after(learner, game.round)
    if moved.level is not learner.level:
        ended = replace(ended, moved_to=moved.level)
    return ended, Record([] if moved == learner else [learners.save(game.starter, moved)])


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
