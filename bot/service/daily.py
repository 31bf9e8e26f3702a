"""The daily puzzle: one for each server and day, and a private round of it for each player."""

from dataclasses import replace

from bot.game.actions import Start
from bot.game.daily_card import MOST_REMINDERS
from bot.game.dealing import daily_puzzle, deal_of
from bot.game.modes import DAILY, DAILY_OVERTIME
from bot.game.outbox import CardChanged, DailyCard, FailedPost, Post
from bot.game.refusals import Refusal, Why
from bot.game.results import Board, Card, Daily, DailyResult, Reminder, Streak
from bot.game.state import Game, Phase, Request
from bot.service import daily_card
from bot.service.caller import Caller
from bot.service.engine.deciding import is_barred
from bot.service.engine.games import Games
from bot.service.starting import new_game
from bot.store import dailies, erasures, guilds, outbox, scores
from bot.store import daily_card as cards
from bot.store import games as stored_games
from bot.store.database import Conflict, Statement


async def todays(games: Games, guild: int, at: int) -> Daily:
    """Rolled when first wanted and then stored, so nothing in the source predicts it."""
    settings = await games.guilds.settings(guild)
    day = settings.day_of(at)
    latest = await dailies.latest(games.db, guild)
    # After a change of time zone, the latest puzzle can last through tomorrow.
    if latest and latest.day >= day:
        return latest
    puzzle = daily_puzzle(settings.rules(), games.rng, settings.difficulty)
    daily = Daily(latest.number + 1 if latest else 1, day, puzzle, settings.rules())
    await games.db.write(
        [
            guilds.add(guild),
            dailies.add(guild, daily),
            dailies.set_due(guild, 0),
            erasures.drop_dailies_before(guild, daily.number),
        ]
    )
    # Read it back: another request may have stored this number first. Around midnight that can be
    # a puzzle for the day before, and then one more is rolled.
    return await todays(games, guild, at)


async def start_daily(games: Games, caller: Caller) -> Game:
    """Start the player's clock, unless they have already seen today's puzzle."""
    caller.require_server()
    daily = await todays(games, caller.guild, caller.at)
    ends = (await games.guilds.settings(caller.guild)).end_of(daily.day)
    deal = deal_of(daily.puzzle, daily.rules, duration=ends + DAILY_OVERTIME - 1 - caller.at)
    game = replace(new_game(caller, Request(DAILY), deal), daily=daily.number)
    async with games.turns.of_player(caller.player.id):
        if (await games.load(game.place)).game is None and await _has_had_a_go(
            games, caller, daily
        ):
            raise Refusal(Why.DAILY_ALREADY_SEEN, until=ends)
        outcome = await games.act(
            game.place,
            Start(game, caller.at),
            cards.renew_reminder(caller.guild, caller.player.id, caller.at),
            dailies.note_opened(caller.guild, daily.number, ends + DAILY_OVERTIME),
        )
    return outcome.events[-1].game


async def _has_had_a_go(games: Games, caller: Caller, daily: Daily) -> bool:
    """For a player with no game to show it: they have deleted their data, or it was damaged."""
    db, guild, player = games.db, caller.guild, caller.player.id
    if await erasures.saw_daily(db, player, guild, daily.number):
        return True
    return await dailies.has_solved(db, guild, player, daily.number)


async def result_of(games: Games, caller: Caller, game: Game) -> DailyResult | None:
    """None while the player can still solve the puzzle."""
    if game.phase is Phase.OPEN and not game.round.out:
        return None
    settings = await games.guilds.settings(game.guild)
    latest = await dailies.latest(games.db, game.guild)
    timed, shareable = await dailies.timed_and_shareable(games.db, game)
    assert latest is not None
    # After midnight the next puzzle is out already, whether or not anybody has asked for it.
    day = latest.day if latest.number == game.daily else settings.day_of(game.round.started)
    next_at = settings.end_of(day)
    return DailyResult(
        game,
        streak=await dailies.streak(games.db, game.guild, game.starter),
        board=await board_of(games, caller, game.daily),
        next_at=next_at if next_at > caller.at else None,
        timed=timed,
        shareable=shareable,
    )


async def streak_at_stake(games: Games, game: Game) -> Streak:
    return await dailies.streak_before(games.db, game.guild, game.starter, game.daily)


async def board_of(games: Games, caller: Caller, number: int) -> Board:
    return await dailies.board(games.db, caller.guild, number, caller.player.id)


async def share(games: Games, caller: Caller, number: int) -> tuple[Game, Streak]:
    """The game in which the player solved that puzzle, and their streak. This works only once.

    It is also refused once they have opened a later puzzle, which replaces the game.
    """
    game = (await stored_games.load(games.db, caller.place(DAILY.slot))).game
    if game is None or game.daily != number or not game.round.win:
        raise Refusal(Why.ROUND_OVER, mode=DAILY)
    try:
        await games.db.write([dailies.share(game)])
    except Conflict:
        raise Refusal(Why.ALREADY_SHARED) from None
    return game, await dailies.streak(games.db, game.guild, game.starter)


async def guilds_due(games: Games) -> list[int]:
    """The servers that need `open_day`."""
    return await dailies.guilds_due(games.db, games.now())


async def open_day(games: Games, guild: int, locale: str | None = None) -> list[Post]:
    """Make today's puzzle, and post or edit its card if the time for that has come.

    `locale` is the server's own, if it has one.
    """
    db, now = games.db, games.now()
    daily = await todays(games, guild, now)
    settings = await games.guilds.settings(guild)
    locale = locale or settings.announcer_locale
    owed, again = await daily_card.by_calendar(db, guild, settings, daily, locale, now)
    return await _write_with(games, guild, [dailies.set_due(guild, again)], owed)


async def write_and_edit_cards(games: Games, guild: int, statements: list[Statement]) -> list[Post]:
    """For a write that changes what the cards may say of a player."""
    owed = await daily_card.after_change_of_player(games.db, guild)
    return await _write_with(games, guild, statements, owed)


async def _write_with(
    games: Games, guild: int, statements: list[Statement], owed: daily_card.Owed
) -> list[Post]:
    posts = [games.new_post(guild, channel, content) for channel, content in owed]
    await games.db.write([*statements, *map(outbox.add, posts)])
    return posts


# Delivering the card. A post for another channel is left over from a card that failed there.


async def card_of(games: Games, guild: int, number: int) -> Card | None:
    card, settings = await cards.load(games.db, guild, number), await games.guilds.settings(guild)
    return card and await daily_card.report(games.db, guild, settings, card, games.now())


async def card_is_wanted(games: Games, post: Post, number: int) -> bool:
    card = await cards.load(games.db, post.guild, number)
    if card is None or card.channel != post.channel:
        return False
    return daily_card.is_missing(card, await games.guilds.settings(post.guild), games.now())


async def card_arrived(games: Games, guild: int, number: int, message: int) -> None:
    await games.db.write(cards.note_posted(guild, number, message))


async def card_message(games: Games, post: Post, number: int) -> int | None:
    card = await cards.load(games.db, post.guild, number)
    return card.message if card and card.channel == post.channel else None


async def card_deleted(games: Games, post: Post, edit: CardChanged) -> list[Post]:
    back: daily_card.Owed = [(post.channel, DailyCard(edit.number))] if edit.solved else []
    return await _write_with(games, post.guild, [cards.note_deleted(post.guild, edit.number)], back)


async def failed_card(games: Games, guild: int, *, only_if_new: bool = False) -> FailedPost | None:
    """Why the card could not be posted, unless the settings have since made that moot.

    The caller tells an admin, so it is then no longer new.
    """
    if (found := await cards.failure(games.db, guild)) is None:
        return None
    (failed, told), settings = found, await games.guilds.settings(guild)
    is_moot = not settings.announce_daily or settings.daily_channel not in (None, failed.channel)
    if is_moot or (told and only_if_new):
        return None
    if not told:
        await games.db.write([cards.note_told(guild)])
    return failed


async def set_reminder(games: Games, caller: Caller, on: bool | None) -> Reminder:
    """None turns the switch over."""
    caller.require_server()
    db, guild, player = games.db, caller.guild, caller.player
    # One at a time, so that two players cannot both take the last place.
    async with games.turns.of_player(player.id), games.turns.at(("reminders", guild)):
        settings = await games.guilds.settings(guild)
        taken = await cards.reminders(db, guild, caller.at)
        if not (player.id not in taken if on is None else on):
            await db.write([cards.remove_reminder(guild, player.id)])
            return Reminder.OFF
        if not settings.announce_daily:
            return Reminder.NO_CARDS
        if await is_barred(db, settings, player.id):
            return Reminder.BARRED
        if player.id not in taken:
            if len(taken) >= MOST_REMINDERS:
                return Reminder.FULL
            reminder = cards.add_reminder(guild, player.id, caller.at)
            await db.write([guilds.add(guild), scores.lock_player(guild, player), reminder])
    return Reminder.ON
