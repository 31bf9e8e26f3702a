"""The day's card: when it is posted or edited, and what it then shows.

Its two kinds of post carry no text. Each is worded from the database when its turn comes, so the
last one is always right, and one too many does no harm:

- `DailyCard` posts the card, unless it is there already.
- `CardChanged` edits it, if it is there.

So no solve has to win a race to be the day's first, and none can fail for the card's sake. They
only have to agree on the channel, which `_placed` settles before any of them is stored.

The engine calls `after_solve`, so nothing here may need the engine.
"""

from datetime import date, timedelta

from bot.game.daily_card import FASTEST_NAMED, MOST_POSTINGS, milestones, time_saved
from bot.game.modes import DAILY_OVERTIME
from bot.game.outbox import CardChanged, Content, DailyCard
from bot.game.results import Achievement, Card, Daily, Period, Recap, WeekRecap
from bot.game.settings import GuildSettings
from bot.game.state import Game
from bot.store import dailies, daily_card
from bot.store.daily_card import StoredCard
from bot.store.database import Database

#: Posts for the caller to store in its own write, each with its channel.
Owed = list[tuple[int, Content]]

_WEEK = timedelta(days=7)


async def after_solve(db: Database, settings: GuildSettings, game: Game, at: int) -> Owed:
    if not settings.announce_daily:
        return []
    card = await daily_card.load(db, game.guild, game.daily)
    if card is None:
        return []
    # In a `daily_channel` the calendar makes the first attempt, and solves make any others.
    posts_it = is_missing(card, settings, at) and (not settings.daily_channel or card.placed > 0)
    if posts_it and settings.daily_channel:
        card = await _placed(db, game.guild, card, settings.daily_channel, card.locale, at)
    elif posts_it:
        card = await _placed(db, game.guild, card, game.channel, game.locale, at)
    # The calendar may be posting the card just now, without this solve.
    channel = card.channel or settings.daily_channel
    if channel is None:
        return []
    changed: Owed = [(channel, CardChanged(card.number, solved=True))]
    return [(channel, DailyCard(card.number)), *changed] if posts_it else changed


async def by_calendar(
    db: Database, guild: int, settings: GuildSettings, today: Daily, locale: str, now: int
) -> tuple[Owed, int]:
    """What the time of day asks of the card, and when to ask again."""
    midnight, card = settings.end_of(today.day), await daily_card.load(db, guild, today.number)
    if card is None or not settings.announce_daily:
        return [], midnight
    hour = settings.start_of(min(today.day, settings.day_of(now)), settings.daily_hour)
    before = await dailies.latest(db, guild, before=today.number)
    recap_at = await _recap_from(db, guild, settings, before) if before else 0
    again = min(moment for moment in (hour, recap_at, midnight) if moment > now)
    # A card that is there already may be due its recap, or the settings may have changed.
    owed = _in_channel(card, CardChanged(card.number))
    if settings.daily_channel and now >= hour and not card.times_posted:
        card = await _placed(db, guild, card, settings.daily_channel, locale, now)
        owed = _in_channel(card, DailyCard(card.number)) + owed
    return owed, again


async def after_change_of_player(db: Database, guild: int) -> Owed:
    """A deletion, bar or void reaches the latest two cards, however old they are."""
    cards = await daily_card.latest(db, guild, 2)
    return [post for card in cards for post in _in_channel(card, CardChanged(card.number))]


def _in_channel(card: StoredCard, content: Content) -> Owed:
    return [(card.channel, content)] if card.channel else []


async def _placed(
    db: Database, guild: int, card: StoredCard, channel: int, locale: str, at: int
) -> StoredCard:
    """The card with a channel: this one, unless another has been settled first."""
    if card.channel:
        return card
    await db.write([daily_card.place(guild, card.number, channel, locale, at)])
    return await daily_card.load(db, guild, card.number) or card


def is_missing(card: StoredCard, settings: GuildSettings, now: int) -> bool:
    """Whether the card is not in Discord, and could still be posted."""
    its_day = settings.announce_daily and now < settings.end_of(card.day)
    return its_day and card.message is None and card.times_posted < MOST_POSTINGS


async def report(
    db: Database, guild: int, settings: GuildSettings, card: StoredCard, now: int
) -> Card:
    board = await dailies.board(db, guild, card.number, asker=0)
    monday = Period.WEEK.first_day(card.day)
    first_this_week = not await daily_card.any_since(db, guild, monday, card.number)
    return Card(
        card.number,
        card.locale,
        solvers=await dailies.count_solves(db, guild, card.number),
        fastest=board.lines[:FASTEST_NAMED],
        milestones=milestones(await daily_card.milestone_streaks(db, guild, card.number)),
        day_before=await _day_before(db, guild, settings, card.number, now),
        week_before=(
            await _week_before(db, guild, settings, monday, card.number)
            if first_this_week
            else None
        ),
        reminded=await daily_card.reminded(db, guild, card.placed),
        role=settings.daily_role,
        is_new=not card.times_posted,
    )


async def _recap_from(db: Database, guild: int, settings: GuildSettings, daily: Daily) -> int:
    """A recap gives solutions away, so it waits until nobody can still finish its puzzle."""
    if not await dailies.has_unfinished(db, guild, daily.number):
        return 0
    # A new time zone moves the day's end, but not the deadline of a player who has begun.
    until = await dailies.open_until(db, guild, daily.number)
    return until or settings.end_of(daily.day) + DAILY_OVERTIME


async def _day_before(
    db: Database, guild: int, settings: GuildSettings, number: int, now: int
) -> Recap | None:
    before = await dailies.latest(db, guild, before=number)
    if before is None or now < await _recap_from(db, guild, settings, before):
        return None
    own = await dailies.latest(db, guild, before=number + 1)
    if own is None or own.puzzle == before.puzzle:
        return None  # The dice have fallen the same way twice, so a recap would give today's away.
    return await dailies.recap(db, guild, before)


async def _week_before(
    db: Database, guild: int, settings: GuildSettings, monday: date, number: int
) -> WeekRecap:
    mondays = (settings.start_of(monday - weeks * _WEEK) for weeks in (2, 1, 0))
    players = await daily_card.week(db, guild, *mondays)
    return WeekRecap(
        played_most=_best([(player.name, player.solved) for player in players], least=1),
        improved_most=_best([(each.name, time_saved(each.paces)) for each in players], least=1),
        longest_streak=_best(await daily_card.longest_streaks(db, guild, monday, number), least=2),
    )


def _best(figures: list[tuple[str, int]], least: int) -> Achievement | None:
    most = max((value for _, value in figures), default=0)
    names = sorted(name for name, value in figures if value == most)
    return Achievement(most, names) if most >= least else None
