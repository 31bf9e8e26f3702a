"""What each event leaves behind, beside the game's own state: rows, ratings and a metric.

Points and ratings go to the season in which they are stored, even if their round began in the one
before. A write that is overtaken by the season's end is refused, and is decided again.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, assert_never

from bot.game import events, rating
from bot.game.actions import Look
from bot.game.events import Event, Scored
from bot.game.outbox import Content
from bot.game.settings import GuildSettings
from bot.game.state import NOBODY, TERMINAL, Find, Game
from bot.store import classwork, games, guilds, moderation, progress, scores, solo
from bot.store.database import Database, Statement
from solver import Puzzle


class Record(NamedTuple):
    statements: Sequence[Statement] = ()
    #: The game, if its round has just closed and moves its players' ratings.
    to_rate: Game | None = None
    #: It writes rows of several players, so it takes its turn with other such writes.
    for_many: bool = False
    #: What became of an answer, as the metrics name it.
    verdict: str | None = None
    #: It is an answer that earned nothing and cost nothing.
    fruitless: bool = False
    #: It was decided for the current season, and must not be stored once that has ended.
    in_season: bool = False
    #: Posts that are no event's own, each with its channel.
    posts: Sequence[tuple[int, Content]] = ()


def record_of(event: Event, settings: GuildSettings) -> Record:
    game = event.game
    match event:
        case events.Challenged() | events.LobbyOpened():
            return Record([guilds.add(game.guild)])
        case events.Rolled():
            return Record([guilds.add(game.guild), games.add_round(game)])
        case events.Scored():
            statements = _scored(event, settings)
            return Record(statements, verdict="scored", in_season=game.round.deal.for_points)
        case events.Missed():
            return Record(verdict=event.verdict.kind.value, fruitless=True)
        case events.Repeated():
            return Record(verdict="repeated", fruitless=True)
        case events.Unscored():
            return Record(verdict="unscored", fruitless=True)
        case events.Miscalled():
            return Record(verdict="miscalled")
        case events.Hinted():
            return Record(looks_at(game, [event.player], game.round.touched))
        case events.RoundEnded() | events.RoundClosed() if events.closes_round(event):
            return _round_closed(game)
        case events.GameEnded():
            return Record(games.add_members(game), for_many=bool(game.members))
        case (
            events.CalledOff()
            | events.Accepted()
            | events.Joined()
            | events.Left()
            | events.ShownAgain()
            | events.Moved()
            | events.Queued()
            | events.Updated()
            | events.InvitationUpdated()
            | events.Redelivered()
            | events.SatOut()
            | events.RoundEnded()
            | events.RoundClosed()
            | events.WinUpdated()
        ):
            return Record()
    assert_never(event)


def _scored(scored: events.Scored, settings: GuildSettings) -> list[Statement]:
    game, find = scored.game, scored.find
    statements = [
        scores.set_name(game.guild, game.player(find.player)),
        games.add_find(scored, settings.season),
    ]
    if not game.round.deal.for_points:
        return statements
    statements += _pay(game, find, scored.earned, settings, timed=scored.timed)
    if scored.solo and scored.earned and settings.solo_points is not None:
        today = settings.start_of(settings.day_of(find.at))
        statements.append(solo.require_within(game.guild, find.player, today, settings.solo_points))
    return statements


def _pay(
    game: Game, find: Find, points: int, settings: GuildSettings, *, timed: bool = True
) -> list[Statement]:
    """Enter the points, and if the find has won, the win and its time."""
    wins = int(find.won and not game.mode.private)
    entry = scores.Entry(find.player, find.at, points, wins, game.mode.name, find.source)
    statements = scores.enter(game.guild, settings, entry)
    # Calling a roll impossible is not solving it, so it sets no best time.
    if find.won and timed and game.round.deal.solutions:
        time = game.round.time_of(find)
        statements.append(scores.offer_time(game.guild, settings.season, find.player, time))
    return statements


def _round_closed(game: Game) -> Record:
    round_, statements = game.round, []
    if round_.win is None:
        # The end of such a round shows a solution.
        shown_to = [game.starter, *round_.out, *round_.answered]
        statements = looks_at(game, shown_to, game.wakes)
    to_rate = game if rating.is_rated(game) else None
    # Bonuses, withheld points and ratings may follow in this write.
    in_season = round_.deal.for_points and bool(round_.finds or to_rate)
    return Record(statements, to_rate, for_many=bool(to_rate or statements), in_season=in_season)


async def _disqualified(db: Database, game: Game, players: Iterable[int]) -> set[int]:
    """Those who get nothing at the round's end: an admin has barred them, or voided an answer."""
    return await moderation.barred_among(db, game.guild, players) | await moderation.voided_in(
        db, game.round_id
    )


async def bonuses_of(db: Database, game: Game, settings: GuildSettings) -> Record:
    """What a sealed round's end adds to its finds."""
    finds = [find for find in game.round.finds if find.won or find.bonuses]
    left_out = {NOBODY} | await _disqualified(db, game, (find.player for find in finds))
    statements = []
    for find in finds:
        if find.player not in left_out:
            statements += [
                scores.lock_player(game.guild, game.player(find.player)),
                games.settle_find(game, find),
                *_pay(game, find, len(find.bonuses), settings),
            ]
    return Record(statements, for_many=bool(statements))


async def withheld_points_of(db: Database, game: Game, settings: GuildSettings) -> Record:
    """Pay in full a first answer that looked like playing alone, now that others have followed."""
    sources = {(find.player, find.at): find.source for find in game.round.finds}
    withheld = await solo.withheld_in(db, game.round_id)
    barred = await moderation.barred_among(db, game.guild, (each.player for each in withheld))
    statements = []
    for player, at, points in withheld:
        if player in barred:
            statements.append(solo.forfeit(game.round_id, player))
        elif source := sources.get((player, at)):
            entry = scores.Entry(player, at, points, 0, game.mode.name, source)
            statements.append(scores.lock_player(game.guild, game.player(player)))
            statements += scores.enter(game.guild, settings, entry)
    return Record([*statements, solo.release(game.round_id)], for_many=True, in_season=True)


def looks_at(game: Game, players: Iterable[int], at: int) -> list[Statement]:
    """Note that the game has shown the players a hint or a solution, if it was set by hand.

    Only such a roll can be a deliberate copy of one that is open elsewhere.
    """
    if not game.request.by_hand or game.guild == TERMINAL:
        return []
    puzzle = game.round.deal.puzzle
    lookers = sorted(set(players) - {NOBODY})
    return [statement for player in lookers for statement in note_look(player, puzzle, at)]


def note_look(player: int, puzzle: Puzzle, at: int) -> list[Statement]:
    return [progress.note_look(player, puzzle, at), classwork.note_look(player, puzzle, at)]


def missed_look(scored: Scored, seen: int | None, settings: GuildSettings) -> Look | None:
    """`seen` is when the player last looked. None unless that should have sat them out.

    They can look in a direct message and answer in a server that another process serves. So each
    look is stored, and a round asks after it when the player is about to score.
    """
    game, find, started = scored.game, scored.find, scored.game.round.started
    # The others have been playing a shared puzzle since long before this player's round of it.
    opened = settings.start_of(settings.day_of(started)) if game.mode.puzzles.shared else started
    if seen is None or not game.round.deal.for_points or not opened <= seen <= find.at:
        return None
    return Look(game.player(find.player), seen, game.round_id)
