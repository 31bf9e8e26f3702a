"""Telling a sound row of `games` from a damaged one, and setting a damaged one aside."""

import logging
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from bot.game.actions import Answer, Start, Stop, Tick
from bot.game.refusals import Refusal
from bot.game.rules.timing import due
from bot.game.state import Game, Phase, Place, Player
from bot.game.step import step
from bot.store import codec
from bot.store.database import Conflict, Database, Statement
from bot.store.drivers.connect import peek

log = logging.getLogger(__name__)

#: SQLite lets any value into any column, so the state may not even be text.
STATE = "CAST(state AS TEXT)"
SELECT_GAMES = f"SELECT place_id, owner, slot, guild_id, version, ended, format, {STATE} FROM games"
_VERSIONS = range(1, 2**62)


class GameRow(NamedTuple):
    """A row of `SELECT_GAMES`. Until `read` has passed it, its numbers may be anything."""

    place_id: int
    owner: int
    slot: int
    guild: int
    version: int
    ended: int | None
    format: int
    state: str

    @property
    def place(self) -> Place:
        return Place(self.place_id, self.owner, self.slot)

    def read(self) -> Game:
        """Raises ValueError, which says what is wrong."""
        if self.format != codec.FORMAT:
            raise ValueError("its format is unknown")
        game = codec.decode(Game, self.state)
        if (game.place, game.guild) != (self.place, self.guild):
            raise ValueError("it belongs to another place")
        if not isinstance(self.version, int) or self.version not in _VERSIONS:
            raise ValueError("its version is not a count")
        if self.ended is not None and game.phase is not Phase.OVER:
            raise ValueError("it is running, but marked as ended")
        require_playable(game)
        return game


def require_playable(game: Game) -> None:
    """Raises ValueError if the game's fields contradict each other, so that the rules fail on it.

    The rules themselves are asked, by playing on with a copy. So nothing here has to say what they
    take for granted.
    """
    try:
        for each in filter(None, (game, game.queued)):
            if each.phase is Phase.WAITING:
                each, _ = step(None, Start(replace(each, accepted=True), 0), 0)
            if each.latest or each.phase is not Phase.OVER:
                _play_on(each)
        for older in game.older_rounds:
            _play_on(older)
    except Exception:
        raise ValueError("it cannot be played") from None


def _play_on(game: Game) -> None:
    """A newcomer tries to answer, a moderator tries to stop the game, and time runs out."""
    newcomer, at = Player(-1, ""), game.round.started
    for action in (
        Answer(newcomer, at, text="1+1+1+1+1+1", source=0, direct=True),
        Stop(newcomer, at, moderator=True),
        Tick(game.round.deal),
    ):
        with suppress(Refusal):
            step(game, action, due(game) or at)


async def set_aside(db: Database, row: GameRow, reason: str) -> None:
    """Move the row to `damaged_games`, which frees its place. Its points are in other tables.

    It stays there for the host to look at, until it expires as `tables` says.
    """
    where = "place_id = $1 AND owner = $2 AND slot = $3"
    if "\N{REPLACEMENT CHARACTER}" in row.state:
        # That may stand for bytes which are not UTF-8. The stored state would then not equal this.
        sql = f"DELETE FROM games WHERE {where} AND version = $4"
        removal = Statement(sql, (*row.place, row.version), guard=True)
    else:
        sql = f"DELETE FROM games WHERE {where} AND {STATE} = $4"
        removal = Statement(sql, (*row.place, row.state), guard=True)
    # SQLite may have given back anything for these, and they must fit columns of numbers.
    ids = (value if isinstance(value, int) else 0 for value in (*row.place, row.guild))
    keeping = Statement(
        """INSERT INTO damaged_games (place_id, owner, slot, guild_id, state, reason)
        VALUES ($1, $2, $3, $4, $5, $6)""",
        # A zero byte would hide the rest of the text from a search for a player's id.
        (*ids, row.state.replace("\0", "\N{REPLACEMENT CHARACTER}"), reason),
    )
    try:
        await db.write([removal, keeping])
    except Conflict:
        return  # Somebody else was quicker, and the place may have a new game by now.
    log.error(
        "The game in %s is damaged: %s. It has been moved to the table damaged_games, and a new "
        "game can start there. Run `jamaica doctor` to check the rest.",
        row.place_id,
        reason,
    )


class Damage(NamedTuple):
    #: The `place_id` of each damaged row that is still in `games`.
    places: list[int]
    set_aside: int


async def survey(url: str, version: int) -> Damage:
    """Check every game, without changing anything. An older format is checked once upgraded."""
    places, aside = [], 0
    if version >= codec.FORMAT:
        async for columns in peek(url, SELECT_GAMES):
            row = GameRow(*columns)
            try:
                row.read()
            except ValueError:
                places.append(row.place_id)
        async for (count,) in peek(url, "SELECT count(*) FROM damaged_games"):
            aside = count
    return Damage(places, aside)
