"""For whoever hosts the bot: `doctor`, `backup`, `copy-db` and `hand-over`.

The database drivers are imported inside each command, so that the others start without them.
"""

import argparse
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bot.cli import environment
from bot.cli.environment import wiped_by
from bot.config import Config
from bot.present.console import hosting
from bot.present.console.inspection import Inspection, findings
from bot.present.language import Language
from bot.present.markdown import plain
from bot.present.reply import Problem
from bot.store.database import StoreError
from bot.store.drivers.address import locate
from bot.store.drivers.errors import NotFound, OtherApplication, OtherServers


class _Finding(NamedTuple):
    text: str
    fine: bool = True
    is_note: bool = False


def register(commands: "argparse._SubParsersAction[argparse.ArgumentParser]", t: Language) -> None:
    about = t("check the settings and the database, without changing anything")
    doctor = commands.add_parser("doctor", help=about, description=about)
    online = t("also ask Discord about the token, commands and permissions, without posting")
    doctor.add_argument("--online", action="store_true", help=online)
    doctor.set_defaults(run=_doctor)

    about = t("save the database to a file, even while the bot runs")
    backup = commands.add_parser("backup", help=about, description=about)
    backup.add_argument("file", metavar="FILE", type=Path, help=t("the file to write"))
    backup.add_argument("--force", action="store_true", help=t("replace the file if it exists"))
    backup.set_defaults(run=_backup)

    about = t("copy a SQLite database into an empty PostgreSQL one")
    copy = commands.add_parser("copy-db", help=about, description=about)
    copy.add_argument("source", metavar="FROM", help=t("the SQLite file, or its URL"))
    copy.add_argument("target", metavar="TO", help="postgresql://user:password@host/database")
    copy.set_defaults(run=_copy)

    about = t("give the database to the bot whose token is in DISCORD_TOKEN")
    warning = t(
        "Stop the old bot and invite the new one first: it ends the games of servers that it is "
        "not in, and erases those servers after 30 days."
    )
    hand_over = commands.add_parser("hand-over", help=about, description=about, epilog=warning)
    hand_over.set_defaults(run=_hand_over)


def _doctor(args: argparse.Namespace, t: Language) -> int:
    problems = 0
    for text, fine, is_note in _findings(t, online=args.online):
        print(hosting.note(t, text) if is_note else hosting.finding(t, text, fine=fine), flush=True)
        problems += not fine
    print(plain(hosting.diagnosis(t, problems)))
    return 1 if problems else 0


def _findings(t: Language, *, online: bool) -> Iterator[_Finding]:
    try:
        config = environment.config(t)
    except Problem as problem:
        yield _Finding(str(problem), fine=False)
        return
    yield _Finding(hosting.config_read(t))
    token = _check_token(t, config.token)
    # Online, Discord's own verdict on a well-formed token follows.
    about_token = [] if online and token.fine else [token]
    for found in (*about_token, *_check_database(t, config)):
        yield found._replace(text=plain(found.text))
    if online and config.token:
        yield from _ask_discord(t, config, config.token)


def _ask_discord(t: Language, config: Config, token: str) -> Iterator[_Finding]:
    import asyncio

    from bot.chat.hosting.inspecting import inspect

    try:
        inspection = asyncio.run(inspect(t, config, token))
    except Problem as problem:
        yield _Finding(str(problem), fine=False)
    else:
        yield from (_Finding(plain(text), fine) for text, fine in findings(t, inspection))
        yield from _check_binding(t, config.database_url, inspection)


def _check_binding(t: Language, url: str, inspection: Inspection) -> Iterator[_Finding]:
    """Whether `jamaica run` would let this token's application use the database."""
    import asyncio

    from bot.store import binding

    async def servers() -> set[int]:
        return {server.id for server in inspection.servers}

    try:
        asyncio.run(binding.check(url, inspection.app.id, servers))
        yield _Finding(plain(hosting.binding_matches(t, inspection.app.id)))
    except (OtherApplication, OtherServers) as error:
        yield _Finding(plain(hosting.store_problem(t, error)), fine=False)
    except StoreError:
        # `_check_database` has reported it.
        return


def _check_token(t: Language, token: str | None) -> _Finding:
    if token is None:
        return _Finding(hosting.token_missing(t), fine=False)
    if token.count(".") != 2:
        return _Finding(hosting.token_misshapen(t), fine=False)
    return _Finding(hosting.token_present(t))


def _check_database(t: Language, config: Config) -> Iterator[_Finding]:
    import asyncio

    from bot.store import binding
    from bot.store.damage import survey
    from bot.store.drivers.connect import examine, ignored_options
    from bot.store.drivers.migrate import load_migrations

    try:
        where = locate(config.database_url)
        if isinstance(where, Path):
            yield from _check_sqlite(t, config, where)
        if ignored := asyncio.run(ignored_options(config.database_url)):
            yield _Finding(hosting.options_ignored(t, ignored), is_note=True)
        version = asyncio.run(examine(config.database_url))
        yield _Finding(hosting.database_state(t, where, version, len(load_migrations())))
        if version:
            yield _Finding(hosting.bound_to(t, asyncio.run(binding.bound_to(config.database_url))))
        damage = asyncio.run(survey(config.database_url, version))
        if damage.places:
            yield _Finding(hosting.games_damaged(t, damage.places), fine=False)
        if damage.set_aside:
            yield _Finding(hosting.games_set_aside(t, damage.set_aside), fine=False)
    except StoreError as error:
        yield _Finding(hosting.store_problem(t, error), fine=False)


def _check_sqlite(t: Language, config: Config, file: Path) -> Iterator[_Finding]:
    from bot.store.drivers.backup import rescued_copies

    if config.share < 1:
        yield _Finding(hosting.shards_on_sqlite(t), fine=False)
    if platform := wiped_by(file, os.environ):
        yield _Finding(hosting.disk_is_wiped(t, platform, file), fine=False)
    for rescued in rescued_copies(file):
        yield _Finding(hosting.rescued_copy(t, rescued), fine=False)


def _backup(args: argparse.Namespace, t: Language) -> int:
    from bot.store.drivers.backup import back_up

    with environment.store_errors_explained(t):
        written = back_up(environment.config(t).database_url, args.file, replace=args.force)
    print(plain(hosting.backed_up(t, written)))
    return 0


def _copy(args: argparse.Namespace, t: Language) -> int:
    import asyncio

    from rich.console import Console
    from rich.progress import Progress

    from bot.store.drivers.copy import copy_database

    source = args.source if "://" in args.source else f"sqlite:///{args.source}"
    console = Console(stderr=True)
    with (
        environment.store_errors_explained(t),
        Progress(console=console, disable=not console.is_terminal) as bar,
    ):
        task = bar.add_task(hosting.copying(t), total=None)

        def advance(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total)

        rows = asyncio.run(copy_database(source, args.target, advance))
    print(plain(hosting.copied(t, rows, locate(args.target))))
    return 0


def _hand_over(args: argparse.Namespace, t: Language) -> int:
    import asyncio

    config = environment.config(t)
    if config.token is None:
        raise Problem(t("Put the new bot's token in DISCORD_TOKEN, and run this again."))
    with environment.store_errors_explained(t):
        application = asyncio.run(_bind_afresh(t, config, config.token))
    print(plain(hosting.handed_over(t, locate(config.database_url), application)))
    return 0


async def _bind_afresh(t: Language, config: Config, token: str) -> int:
    """Bind the database to the token's application, once no bot is running. Returns its id."""
    from bot.chat.hosting.running import identify
    from bot.store import binding
    from bot.store.drivers.claim import claim
    from bot.store.drivers.connect import open_database, stored_version

    def say_waiting() -> None:
        print(hosting.waiting_for_lease(t), flush=True)

    url = config.database_url
    if not await stored_version(url):
        raise NotFound(str(locate(url)))
    application = (await identify(t, config, token)).application_id
    async with claim(url, say_waiting):
        db = await open_database(url)
        try:
            await binding.hand_over(db, application)
        finally:
            await db.close()
    return application
