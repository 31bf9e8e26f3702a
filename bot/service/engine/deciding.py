"""Stepping a game, with what `step` cannot know: what happened in other games, and admins' bars."""

from dataclasses import replace
from typing import NamedTuple, TypeAlias, TypeGuard

from bot.game.actions import Action, Answer, Move, Start
from bot.game.events import Event, NoPoints, Repeated, RoundClosed, RoundEnded, Scored, Unscored
from bot.game.outbox import Post
from bot.game.progress import LONGEST_TIME
from bot.game.refusals import Refusal, Why
from bot.game.settings import GuildSettings
from bot.game.state import Game
from bot.game.step import step
from bot.service import sources
from bot.service.engine import reporting
from bot.service.engine.records import (
    Record,
    bonuses_of,
    missed_look,
    record_of,
    withheld_points_of,
)
from bot.store import erasures, progress, scores, solo
from bot.store.database import Database

RightAnswer: TypeAlias = Scored | Repeated | Unscored


class Decision(NamedTuple):
    game: Game
    events: list[Event]
    #: What is to be stored with the game.
    records: list[Record]


class Outcome(NamedTuple):
    """What the service hands back once an action is stored."""

    events: list[Event]
    settings: GuildSettings
    #: The rows that it has added to the outbox, in order. The caller hands them to the announcer.
    posts: list[Post]


def nothing() -> Outcome:
    return Outcome([], GuildSettings(), [])


async def is_barred(db: Database, settings: GuildSettings, player: int) -> bool:
    return bool(settings.bars) and await erasures.fingerprint(db, player) in settings.bars


async def decide(
    db: Database, settings: GuildSettings, before: Game | None, action: Action, now: int
) -> Decision:
    """Step the game, and work out what is to be stored with it. Raises `Refusal`."""
    action = await _check_bar(db, settings, action)
    game, events = step(before, action, now)
    records, best = [], None
    if isinstance(action, Answer) and (right := next(filter(_is_right, events), None)):
        looked, best = await progress.past_of(db, right.game, action.player.id)
        if isinstance(right, Scored) and (look := missed_look(right, looked, settings)):
            # They have seen the solutions elsewhere. Step again, with them sitting out first.
            game, events = step(step(before, look, now)[0], action, now)
            # An answer in chat that earns nothing is normally not written. This one must be, since
            # reading the channel back would not show that its player is sitting out.
            records.append(Record(fruitless=False))
    events, for_source = await sources.follow_up(db, game, action, events)
    if isinstance(action, Answer) and (right := next(filter(_is_right, events), None)):
        weighed, for_stats = await _weigh_right(db, settings, right, action, best)
        events = [weighed if event is right else event for event in events]
        records += for_stats
    records = [record_of(event, settings) for event in events] + records
    records += reporting.records_of(events)
    if for_source:
        records.append(Record(for_source, posts=await sources.posts_after(db, settings, events)))
    return Decision(game, events, records + await _closing_payments(db, settings, events))


async def _check_bar(db: Database, settings: GuildSettings, action: Action) -> Action:
    """Mark a barred player's move as theirs, and refuse them a game that needs them to score."""
    if isinstance(action, Move) and await is_barred(db, settings, action.player.id):
        return replace(action, barred=True)
    if (
        isinstance(action, Start)
        and (action.game.daily or _holds_a_channel(action.game))
        and await is_barred(db, settings, action.game.starter)
    ):
        raise Refusal(Why.BARRED)
    return action


def _holds_a_channel(game: Game) -> bool:
    """Whether others would have to wait for the game's starter, or ask them to stop it."""
    return not (game.mode.private or game.mode.is_just_a_roll or game.accepted)


async def _weigh_right(
    db: Database, settings: GuildSettings, right: RightAnswer, answer: Answer, best: int | None
) -> tuple[RightAnswer, list[Record]]:
    """Complete the event, and keep the answer's time for its player's stats."""
    if isinstance(right, Scored):
        right = await _limit_solo_points(db, settings, right)
    if not _counts_as_solving(right):
        return right, []
    right = replace(right, personal_best=_beats(best, right.game, answer))
    return right, [_solve(right, answer, settings)]


async def _limit_solo_points(db: Database, settings: GuildSettings, scored: Scored) -> Scored:
    """Withhold the points past the server's limit for playing alone."""
    game, find = scored.game, scored.find
    alone = _is_solo(game) and not game.mode.puzzles.shared
    if settings.solo_points is None or not game.round.deal.for_points or not alone:
        return scored
    today = settings.start_of(settings.day_of(find.at))
    earned = await solo.earned_since(db, game.guild, find.player, today)
    allowed = max(settings.solo_points - earned, 0)
    return replace(scored, solo=True, withheld=max(find.points - allowed, 0))


def _is_solo(game: Game) -> bool:
    return len(game.round.answered) < 2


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


def _solve(right: RightAnswer, answer: Answer, settings: GuildSettings) -> Record:
    solve = progress.add(right.game, answer.player.id, answer.at, settings.season)
    if isinstance(right, Scored):  # Its own record comes first, and has locked the player.
        return Record([solve])
    return Record([scores.lock_player(right.game.guild, answer.player), solve])


async def _closing_payments(
    db: Database, settings: GuildSettings, events: list[Event]
) -> list[Record]:
    """The points that are known only once a round has ended."""
    records = []
    ended = next((event.game for event in events if isinstance(event, RoundEnded)), None)
    if ended and ended.mode.scoring.sealed:
        records.append(await bonuses_of(db, ended, settings))
    if settings.solo_points is not None:
        # A find can also come after its round's end, and be the first sign of a second player.
        changed = (e.game for e in events if isinstance(e, Scored | RoundEnded | RoundClosed))
        for game in {game.round_id: game for game in changed}.values():
            if game.round.ending and not _is_solo(game):
                records.append(await withheld_points_of(db, game, settings))
    return records
