"""What happens round the bot, from the start of its process to the end.

1. Refuse a SQLite file that the platform would wipe.
2. Ask Discord whose the token is, and refuse a database that is another application's.
3. Claim this process's servers, which on PostgreSQL may mean waiting for another process.
4. Open the database, upgrading it if need be, and bind it to the application.
5. Run the bot, with the care of backups and old copies beside it.
6. Let the bot wind down, close the database, and only then give up the claim.

Nothing is created or changed before step 3. A process that loses its claim goes back to step 2.
"""

import asyncio
import gc
import logging
import os
import sys
import time
from collections.abc import Callable
from contextlib import AsyncExitStack
from pathlib import Path

from bot.chat.hosting.running import health_port, identify, run_bot, until_stopped
from bot.cli import environment
from bot.cli.environment import wiped_by
from bot.config import Config
from bot.present.console import hosting
from bot.present.language import Language
from bot.present.markdown import plain
from bot.present.reply import Problem
from bot.store import binding
from bot.store.database import Database
from bot.store.drivers.address import locate
from bot.store.drivers.backup import keep_backups
from bot.store.drivers.claim import claim
from bot.store.drivers.connect import keep_dropping_old_copies, open_database
from bot.store.drivers.errors import NotAnswering

log = logging.getLogger(__name__)

#: Seconds between two tries at a PostgreSQL server that does not answer.
_PAUSE = 2.0

#: For `gc.set_threshold`: new objects between two looks at the youngest, such looks between two at
#: the middle generation, and those between two full collections.
_COLLECT_EVERY = (5_000, 2, 100)
#: For `sys.setswitchinterval`: seconds that a thread waits for the interpreter before it takes it.
#: SQLite's threads wait several times in each statement. At the usual 5 ms, a busy event loop
#: would let their writes fall seconds behind.
_SWITCH_INTERVAL = 0.0002


def _keep_garbage_collections_short() -> None:
    """A collection stops every game, for about a millisecond for each thousand objects.

    The code that is loaded by now is never garbage. Requests leave most of the garbage, and it dies
    young. So the young are looked at in small numbers, and everything only once in a long while.
    """
    gc.collect()
    gc.freeze()
    gc.set_threshold(*_COLLECT_EVERY)


def run_until_stopped(t: Language, config: Config, token: str) -> None:
    """Returns after SIGTERM or Ctrl-C. Raises `Problem` for a fault that the host must mend."""
    with environment.store_errors_explained(t):
        where = locate(config.database_url)
        if isinstance(where, Path) and (platform := wiped_by(where, os.environ)):
            raise Problem(plain(hosting.disk_is_wiped(t, platform, where)))
        _keep_garbage_collections_short()
        sys.setswitchinterval(_SWITCH_INTERVAL)
        asyncio.run(until_stopped(_keep_serving(t, config, token)))


async def _keep_serving(t: Language, config: Config, token: str) -> None:
    waiting = asyncio.Event()

    def on_waiting() -> None:
        waiting.set()
        log.warning("%s", hosting.waiting_for_lease(t))

    while True:
        waiting.clear()
        async with AsyncExitStack() as held:
            # The bot opens the port again for itself.
            async with health_port(t, config, waiting):
                db, lost = await _start(t, config, token, on_waiting, held)
            await _serve_until(lost, t, config, token, db)


async def _start(
    t: Language, config: Config, token: str, on_waiting: Callable[[], None], held: AsyncExitStack
) -> tuple[Database, asyncio.Event]:
    """Steps 2 to 4. The event is set if the claim is lost. Closing `held` ends the claim."""
    identity = await identify(t, config, token)
    url, logged = config.database_url, None
    while True:
        try:
            await binding.check(url, identity.application_id, identity.servers)
            claiming = claim(url, on_waiting, config.shard_count, config.shard_ids)
            lost = await held.enter_async_context(claiming)
            db = await open_database(url)
        except NotAnswering as error:
            await held.aclose()
            if error.reason != logged:
                log.warning("%s", plain(hosting.trying_again(t, error)))
            logged = error.reason
            await asyncio.sleep(_PAUSE)
        else:
            held.push_async_callback(db.close)
            await binding.bind(url, db, identity.application_id)
            return db, lost


async def _serve_until(
    lost: asyncio.Event, t: Language, config: Config, token: str, db: Database
) -> None:
    bot = asyncio.create_task(run_bot(t, config, token, db))
    losing = asyncio.create_task(lost.wait())
    chores = (
        keep_backups(config.database_url, lambda: time.time_ns() // 1_000_000),
        keep_dropping_old_copies(config.database_url),
    )
    tasks = [bot, losing, *map(asyncio.create_task, chores)]
    try:
        await asyncio.wait([bot, losing], return_when=asyncio.FIRST_COMPLETED)
        if lost.is_set():
            log.warning("%s", hosting.lease_lost(t))
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
    if not bot.cancelled():
        bot.result()
