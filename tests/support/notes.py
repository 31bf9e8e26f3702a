"""A one-table schema, for testing the database layer apart from the game's own tables."""

from bot.store.database import Statement
from bot.store.engine.connect import open_database
from bot.store.engine.migrate import Migration

NOTES = [Migration(1, "CREATE TABLE notes (id BIGINT PRIMARY KEY, body TEXT, at DOUBLE PRECISION)")]


def add(id, body=""):
    return Statement("INSERT INTO notes (id, body) VALUES ($1, $2)", (id, body))


async def ids(database):
    return [id for (id,) in await database.fetch("SELECT id FROM notes ORDER BY id")]


async def visit(url, *statements, read="SELECT id FROM notes ORDER BY id", migrations=NOTES):
    """Open the database, write, read and close it. Returns the rows read."""
    database = await open_database(url, migrations)
    try:
        await database.write(statements)
        return await database.fetch(read)
    finally:
        await database.close()
