"""The ratings that closed rounds leave behind. `bot.game.rating` has the model."""

from collections.abc import Sequence

from bot.game import rating
from bot.game.settings import GuildSettings
from bot.game.state import Game
from bot.store import moderation, scores
from bot.store.database import Database, Statement


async def rating_statements(
    db: Database, closed: Sequence[Game], settings: GuildSettings
) -> list[Statement]:
    """Rate the rounds that one write closes, oldest first. Each builds on those before it.

    A player is left out if an admin has barred them, or has voided their answer to that round.
    """
    statements, season = [], settings.season
    unwritten: dict[int, int] = {}
    for game in filter(rating.is_rated, closed):
        players = rating.who_tried(game)
        barred = await moderation.barred_among(db, game.guild, players) if settings.bars else set()
        voided = await moderation.voided_in(db, game.round_id)
        stored = await scores.ratings(db, game.guild, season, players)
        after = rating.after_round(game, stored | unwritten, barred | voided)
        for player, value in after.items():
            statements += scores.set_rating(game.guild, season, game.player(player), value)
        unwritten |= after
    return statements
