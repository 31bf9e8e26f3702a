"""What the SQL beside this file cannot do: bring games, solution keys and bars to format 3.

It works on plain JSON and imports nothing from `bot`, so that it stays true when the game changes.
"""

import hmac
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

from solver import Puzzle, Rules, solve
from solver.expression import Expression, Operator, Step
from solver.keys.canonical import core_key
from solver.puzzle import MAX_NUMBERS

Json: TypeAlias = dict[str, Any]
Statements: TypeAlias = Iterator[tuple[str, Sequence[Any]]]

_TERMINAL, _CHALLENGE_SLOT = 1, -1
_TERM = r"\(*[0-9]{1,2}\)*"
_KEY = re.compile(rf"{_TERM}([-+*/]{_TERM}){{1,{MAX_NUMBERS - 1}}}")
#: More than any key has: five numbers of two digits, four signs and three pairs of brackets.
_MAX_LENGTH = 30
#: The signs of a sum, then those of a product, which bind more tightly.
_SIGNS: tuple[dict[str, Operator], ...] = ({"+": "+", "-": "−"}, {"*": "×", "/": "÷"})


def convert_game(row: Sequence[Any]) -> Statements:
    *place, format_, text = row
    try:
        game = json.loads(text)
        game = _from_format_2(_from_format_1(game) if format_ == 1 else game)
        unposted = _unposted(game)
        waits_aside = game["request"]["mode"] == "duel" and not game.get("accepted")
        channel, guild, starter, shown = (
            _whole(game[name]) for name in ("channel", "guild", "starter", "shown_at")
        )
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        return  # It is damaged. It stays as it is, and the bot sets it aside.
    new_place = (channel, starter, _CHALLENGE_SLOT) if waits_aside else place
    yield (
        """UPDATE games SET place_id = $4, owner = $5, slot = $6, format = 3, state = $7
        WHERE place_id = $1 AND owner = $2 AND slot = $3 AND (slot = $6 OR NOT EXISTS (
            SELECT 1 FROM games WHERE place_id = $4 AND owner = $5 AND slot = $6
        ))""",
        (*place, *new_place, _as_text(game)),
    )
    if unposted:
        # A clock now waits for its roll or invitation to be delivered, so that must be on its way.
        yield (
            """INSERT INTO outbox (channel_id, id, guild_id, created, kind, content)
            VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING""",
            (channel, shown, guild, shown, unposted, _as_text({"game": game})),
        )


def _whole(value: object) -> int:
    if not isinstance(value, int) or value not in range(2**63):
        raise ValueError("it would not fit its column")
    return value


def _as_text(data: Json) -> str:
    return json.dumps(data, separators=(",", ":"))


def _unposted(game: Json) -> str | None:
    """The kind of message that the game has not been shown in yet, if any."""
    mode = game["request"]["mode"]
    if game["guild"] == _TERMINAL or (game["guild"] and mode in ("daily", "practice")):
        return None
    if game["phase"] == "waiting" and not game.get("invitation"):
        return "lobby" if mode == "party" else "challenge"
    return "roll" if game["phase"] == "open" and not game["latest"].get("message") else None


def _from_format_2(game: Json) -> Json:
    """Format 2 kept one round before the latest, and a flag for where a challenge waits."""
    mode, round_ = game["request"]["mode"], game.get("latest")
    before, queued = game.pop("before", None), game.get("queued")
    game["older_rounds"] = [_from_format_2(before)] if before else []
    game["queued"] = queued and _from_format_2(queued)
    # A duel that has begun or ended in the channel's own place stays there.
    if not game.pop("waits_aside", False) and mode == "duel" and game["phase"] != "waiting":
        game["accepted"] = True
    for deal in filter(None, (game.get("upcoming"), round_ and round_["deal"])):
        deal["for_points"] = deal.pop("scoring", True)
    if not round_:
        game["shown_at"] = max(game["wakes"] - (300_000 if mode == "party" else 120_000), 0)
        return game
    game["shown_at"] = max(round_["started"], round_.pop("shown_again", 0))
    round_["answered_before"] = round_.pop("earlier", {})
    if round_.get("hints") and not round_.get("hinted"):
        # Format 1 kept only the times of a round's hints, which all led to the easiest solution.
        round_["hinted"] = _solution_keys(round_["deal"])[0]
        round_["hint_depth"] = len(round_["hints"])
    return game


def _from_format_1(game: Json) -> Json:
    """Format 1 had no sides: `seats` said who could play, and a match with seats was a duel."""
    seats, standings = game.pop("seats"), game.pop("standings")
    points = dict.fromkeys(map(str, seats), 0) | standings
    game["sides"] = [{"players": [int(player)], "points": str(points[player])} for player in points]
    if seats and game["request"]["mode"] == "match":
        game["request"]["mode"] = "duel"
    if game["phase"] == "challenge":
        game["phase"] = "waiting"
    game["queued"] = game["queued"] and _from_format_1(game["queued"])
    # With the old keys a found solution could score again, and with the old count of solutions a
    # hunt could not be completed.
    round_ = game["latest"]
    for find in round_["finds"] if round_ else ():
        find["key"] = current_key(find["key"])
    for deal in filter(None, (game["upcoming"], round_ and round_["deal"])):
        deal["solutions"] = len(_solution_keys(deal))
    return game


def _solution_keys(deal: Json) -> list[str]:
    puzzle = Puzzle(tuple(deal["puzzle"]["dice"]), deal["puzzle"]["target"])
    return [solution.key for solution in solve(puzzle, Rules(**deal["rules"]))]


def convert_find(row: Sequence[Any]) -> Statements:
    """If two of a player's finds in one round have become one solution, both keep their points."""
    *find, old = row
    if (new := current_key(old)) != old:
        theirs = "game_id = $1 AND number = $2 AND player_id = $3"
        yield (
            f"""UPDATE finds SET solution = $5 WHERE {theirs} AND solution = $4
            AND NOT EXISTS (SELECT 1 FROM finds WHERE {theirs} AND solution = $5)""",
            (*find, old, new),
        )


def current_key(stored: str) -> str:
    """Today's key for a key of format 1. Any other text comes back as it is.

    Format 1 gave each spelling of a quotient that makes 1 its own key, so `5/(2+3)+6+6` and
    `(2+3)/5+6+6` were two solutions. A key is itself arithmetic, so it can be read and keyed again.
    """
    if "/" not in stored or len(stored) > _MAX_LENGTH or not _KEY.fullmatch(stored):
        return stored
    tokens = ["end", *reversed(re.findall(r"[0-9]+|.", stored))]
    try:
        expression = _read(tokens)
        return core_key(expression) if tokens == ["end"] else stored
    except (ValueError, ZeroDivisionError):
        return stored


def _read(tokens: list[str], rank: int = 0) -> Expression:
    """Takes a sum (rank 0), a product (1) or one operand (2) off the reversed tokens."""
    if rank < len(_SIGNS):
        expression = _read(tokens, rank + 1)
        while tokens[-1] in _SIGNS[rank]:
            expression = Step(expression, _SIGNS[rank][tokens.pop()], _read(tokens, rank + 1))
        return expression
    if (token := tokens.pop()) != "(":
        return int(token)
    expression = _read(tokens)
    if tokens.pop() != ")":
        raise ValueError("a bracket is not closed")
    return expression


def _mark_if_barred(row: Sequence[Any]) -> Statements:
    """A bar of format 2 names only a keyed hash, which the boards cannot look up."""
    guild, player, key = row
    fingerprint = hmac.new(key.encode(), str(player).encode(), "sha256").hexdigest()
    yield (
        """UPDATE players SET barred = 1 WHERE guild_id = $1 AND player_id = $2
        AND EXISTS (SELECT 1 FROM bars WHERE guild_id = $1 AND fingerprint = $3)""",
        (guild, player, fingerprint),
    )


def _reopen_ceremony(row: Sequence[Any]) -> Statements:
    """This has the role taken from a champion who is barred."""
    yield (
        """INSERT INTO ceremonies (guild_id, season, ended, locale, settled)
        VALUES ($1, $2, 0, '', 1) ON CONFLICT DO NOTHING""",
        tuple(row),
    )


CONVERSIONS = [
    (
        """SELECT place_id, owner, slot, format, CAST(state AS TEXT) FROM games
        WHERE format IN (1, 2)""",
        convert_game,
    ),
    (
        """SELECT game_id, number, player_id, solution FROM finds WHERE solution LIKE '%/%'
        ORDER BY found""",
        convert_find,
    ),
    (
        """SELECT guild_id, player_id, meta.value FROM players, meta
        WHERE meta.name = 'key of fingerprints' AND guild_id IN (SELECT guild_id FROM bars)""",
        _mark_if_barred,
    ),
    (
        """SELECT guild_id, season - 1 FROM champions
        JOIN players USING (guild_id, player_id) JOIN guilds USING (guild_id) WHERE barred = 1""",
        _reopen_ceremony,
    ),
]
