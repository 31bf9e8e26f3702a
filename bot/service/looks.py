"""Seeing a puzzle's solutions in one place, and then answering it in another.

The two places can be served by different processes, and the bot does not know which servers a
player is in. So each look is stored, and a round asks after it when the player is about to score.
"""

from collections.abc import Iterable

from bot.game.actions import Look
from bot.game.events import Event, Scored
from bot.game.settings import GuildSettings
from bot.game.state import NOBODY, TERMINAL, Game, Player
from bot.store import looks
from bot.store.database import Database, Statement

#: Longer than any daily puzzle stays open.
KEPT = 48 * 3_600_000


def notes_of(game: Game, players: Iterable[int], at: int) -> list[Statement]:
    """For a game that has shown the players a hint or a solution.

    Only a roll that was set by hand can be a deliberate copy of one that is open elsewhere.
    """
    if not game.request.by_hand or game.guild == TERMINAL:
        return []
    puzzle = game.round.deal.puzzle
    return [looks.note(player, puzzle, at) for player in sorted(set(players) - {NOBODY})]


async def taken_elsewhere(
    db: Database, events: list[Event], settings: GuildSettings
) -> Look | None:
    """The look that should have sat out the player who scores in these events, if there is one."""
    scored = next((event for event in events if isinstance(event, Scored)), None)
    if scored is None or not scored.game.round.deal.scoring:
        return None
    game, find = scored.game, scored.find
    seen = await looks.last_seen(db, find.player, game.round.deal.puzzle)
    # The others have been playing a daily puzzle since long before this player's round of it.
    started = game.round.started
    opened = settings.start_of(settings.day_of(started)) if game.daily else started
    if seen is None or not opened <= seen <= find.at:
        return None
    return Look(Player(find.player, game.names[find.player]), seen, game.aim)
