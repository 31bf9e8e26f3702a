"""Sending a write's statements in few round trips.

A write holds its connection until its last statement is answered, and each answer waits for a turn
of the event loop. So on a busy bot, a write of a dozen round trips would use up the pool. Two kinds
of neighbours can travel together, with the same result as if they had gone one by one:

- Statements that only insert given values are joined into one. The parts of a joined statement
  cannot see each other's rows, nor rows committed while it waited for a lock. So nothing that looks
  for rows is joined, and neither is a second change to a row.
- The same statement with other values is sent as a batch, which the server runs in order.

A guarded statement always goes alone, since what follows depends on its answer.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from bot.store.database import Conflict, Statement
from bot.store.drivers.postgres.connections import Pooled

#: Each different join is prepared and kept by the server, so there must not be endless kinds.
_MOST_JOINED = 12
_INSERT = re.compile(r"INSERT INTO (\w+) \([\w\s,]+\)\s+VALUES")
#: A subquery looks for rows. Quotes and comments could hold what only looks like a placeholder.
_NOT_PLAIN = re.compile(r"SELECT|RETURNING|'|--", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\$([0-9]+)")


class _Insert(NamedTuple):
    table: str
    #: It has ON CONFLICT, and so may meet a row that is there.
    upsert: bool


async def execute(connection: Pooled, statements: Sequence[Statement]) -> None:
    """Raises `Conflict` if a guarded statement changes no row."""
    joined = map(_join, _joinable_runs(statements))
    for (sql, guard), alike in groupby(joined, key=lambda each: (each.sql, each.guard)):
        batch = [each.args for each in alike]
        if len(batch) > 1 and not guard:
            await connection.executemany(sql, batch)
            continue
        for args in batch:
            status = await connection.execute(sql, *args)
            if guard and status.endswith(" 0"):
                raise Conflict(sql)


def _joinable_runs(statements: Sequence[Statement]) -> Iterator[list[Statement]]:
    run: list[Statement] = []
    inserts: list[_Insert] = []
    for statement in statements:
        insert = None if statement.guard else _as_insert(statement.sql)
        if run and not (insert and _may_follow(inserts, insert)):
            yield run
            run, inserts = [], []
        if insert:
            run.append(statement)
            inserts.append(insert)
        else:
            yield [statement]
    if run:
        yield run


def _may_follow(earlier: list[_Insert], insert: _Insert) -> bool:
    same_table = (each for each in earlier if each.table == insert.table)
    may_meet = any(each.upsert or insert.upsert for each in same_table)
    return len(earlier) < _MOST_JOINED and not may_meet


@lru_cache(maxsize=256)
def _as_insert(sql: str) -> _Insert | None:
    """None unless the statement only inserts the values that it is given."""
    found = not _NOT_PLAIN.search(sql) and _INSERT.match(sql)
    return _Insert(found[1], "ON CONFLICT" in sql) if found else None


def _join(run: list[Statement]) -> Statement:
    if len(run) == 1:
        return run[0]
    sql = _joined_sql(tuple((each.sql, len(each.args)) for each in run))
    return Statement(sql, tuple(value for each in run for value in each.args))


@lru_cache(maxsize=256)
def _joined_sql(parts: tuple[tuple[str, int], ...]) -> str:
    """Each part is a statement, and how many values it takes.

    Selecting from the parts in turn makes the server run them, and take their locks, in that order.
    """
    named, taken = [], 0
    for number, (sql, values) in enumerate(parts):
        named.append(f"part{number} AS ({_renumbered(sql, taken)} RETURNING 1)")
        taken += values
    in_turn = " UNION ALL ".join(f"SELECT FROM part{number}" for number in range(len(parts)))
    return f"WITH {', '.join(named)} {in_turn}"


def _renumbered(sql: str, by: int) -> str:
    return _PLACEHOLDER.sub(lambda found: f"${int(found[1]) + by}", sql)
