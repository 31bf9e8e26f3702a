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
from bot.game.state import Game
from bot.game.step import step
from bot.service.engine.records import Record, bonuses_of, record_of, withheld_points_of
from bot.service.play import looks
from bot.store import erasures
from bot.store.database import Database
from bot.store.play import dailies, learners
from bot.store.scoring import scores, solo, solves

RightAnswer: TypeAlias = Scored | Repeated | Unscored

#: A record that is not `fruitless`, which has the game stored even if its answer earns nothing.
_COMMIT_ANYWAY = Record()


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
    """Step the game, and work out what is to be stored with it. Raises `Refusal`."""
    action = await _check_bar(db, settings, action)
    if isinstance(action, Answer):
        game, events, for_answer = await _decide_answer(db, settings, before, action, now)
    else:
        game, events = step(before, action, now)
        for_answer = []
    events, for_practice = await _follow_learner(db, events)
    for_events = [record_of(event, settings) for event in events]
    payments = await _closing_payments(db, settings, events)
    return Decision(game, events, [*for_events, *for_answer, *for_practice, *payments])


async def _check_bar(db: Database, settings: GuildSettings, action: Action) -> Action:
    """Mark a barred player's move as theirs, and refuse them a game that would hold up others."""
    if isinstance(action, Move) and await is_barred(db, settings, action.player.id):
        return replace(action, barred=True)
    if (
        isinstance(action, Start)
        and _holds_a_channel(action.game)
        and await is_barred(db, settings, action.game.starter)
    ):
        raise Refusal(Why.BARRED)
    return action


def _holds_a_channel(game: Game) -> bool:
    """Whether others would have to wait for the game's starter, or ask them to stop it."""
    return not (game.mode.private or game.mode.any_roll_will_do or game.accepted)


async def _decide_answer(
    db: Database, settings: GuildSettings, before: Game | None, answer: Answer, now: int
) -> Decision:
    """What a right answer earns also depends on what its player has done in other games."""
    game, events = step(before, answer, now)
    records = []
    if right := next(filter(_is_right, events), None):
        past = await solves.past_of(db, right.game, answer.player.id)
        if isinstance(right, Scored) and (look := looks.missed_look(right, past.looked, settings)):
            # They have seen the solutions elsewhere. Step again, with them sitting out first.
            sat_out, _ = step(before, look, now)
            game, events = step(sat_out, answer, now)
            records.append(_COMMIT_ANYWAY)
        else:
            weighed, records = await _weigh_right(db, settings, right, answer, past.best)
            events = [weighed if event is right else event for event in events]
    if events:
        records += _exposure(events[0].game, answer)
    return Decision(game, events, records)


async def _weigh_right(
    db: Database, settings: GuildSettings, right: RightAnswer, answer: Answer, best: int | None
) -> tuple[RightAnswer, list[Record]]:
    """Complete the event, and keep the answer's time for its player's stats."""
    if isinstance(right, Scored):
        right = await _apply_limits(db, settings, right)
    if not _counts_as_solving(right):
        return right, []
    right = replace(right, personal_best=_beats(best, right.game, answer))
    return right, [_solve(right.game, answer, settings)]


async def _apply_limits(db: Database, settings: GuildSettings, scored: Scored) -> Scored:
    """Take the time off a daily solution that could be copied, or points past the solo limit."""
    game, find = scored.game, scored.find
    if game.daily:
        return replace(scored, timed=not await dailies.was_exposed(db, game, find.key, find.at))
    if settings.solo_points is None or not game.round.deal.scoring or not _is_solo(game):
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


def _exposure(game: Game, answer: Answer) -> list[Record]:
    """A daily puzzle's solution that is typed in chat can be copied, whether or not it scored."""
    if not game.daily or answer.direct:
        return []
    verdict = verdict_with_dice(game, answer.text)
    if verdict is None or not verdict.keys:
        return []
    return [Record([dailies.expose(game, key, answer.at) for key in verdict.keys])]


def _solve(game: Game, answer: Answer, settings: GuildSettings) -> Record:
    solve = solves.add(game, answer.player.id, answer.at, settings.season)
    return Record([scores.lock_player(game.guild, answer.player), solve])


async def _follow_learner(db: Database, events: list[Event]) -> tuple[list[Event], list[Record]]:
    """After a round of practice, move the player's level, unless they chose it themselves."""
    ended = next((event for event in events if isinstance(event, RoundEnded)), None)
    if ended is None or not ended.game.mode.teaches or ended.game.request.level is not None:
        return events, []
    player = ended.game.starter
    learner = await learners.load(db, player)
    moved = learning.after(learner, ended.game.round)
    if moved.level is not learner.level:
        told = replace(ended, moved_to=moved.level)
        events = [told if event is ended else event for event in events]
    return events, [] if moved == learner else [Record([learners.save(player, moved)])]


async def _closing_payments(
    db: Database, settings: GuildSettings, events: list[Event]
) -> list[Record]:
    """The points that are known only once a round has ended."""
    records = []
    ended = next((event.game for event in events if isinstance(event, RoundEnded)), None)
    if ended and ended.mode.contest is Contest.SEALED:
        records.append(await bonuses_of(db, ended, settings))
    # A find can also come after its round's end, and be the first sign of a second player.
    scored_in = next((event.game for event in events if isinstance(event, Scored)), None)
    game = ended or scored_in
    if settings.solo_points is not None and game and game.round.ending and not _is_solo(game):
        records.append(await withheld_points_of(db, game, settings))
    return records
