"""What a command takes from the process that it runs in."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from pathlib import Path

from bot.config import Config, ConfigError, load_config
from bot.present.console.configuration import bad_config
from bot.present.console.hosting import store_problem
from bot.present.language import Language
from bot.present.markdown import plain
from bot.present.reply import Problem
from bot.store.database import Database, StoreError


def config(t: Language) -> Config:
    """The config in the environment and the working directory's `.env`, or a `Problem`."""
    try:
        return load_config(os.environ, Path.cwd())
    except ConfigError as error:
        raise Problem(bad_config(t, error)) from None


@asynccontextmanager
async def database(
    t: Language, config: Config, token: str | None = None
) -> AsyncIterator[Database]:
    """With a token, no other process may serve that bot from the same SQLite file."""
    from bot.store.engine.claim import claim
    from bot.store.engine.connect import open_database

    try:
        with claim(config.database_url, token) if token else nullcontext():
            db = await open_database(config.database_url)
            try:
                yield db
            finally:
                await db.close()
    except StoreError as error:
        raise Problem(plain(store_problem(t, error))) from None
