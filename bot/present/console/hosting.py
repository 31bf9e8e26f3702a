"""What a host is told about the database: what is wrong with it, backups, copies, check-ups."""

from collections.abc import Mapping, Sequence

from bot.present.language import Language, marked
from bot.present.markdown import code
from bot.store.database import StoreError
from bot.store.engine import errors

_PLACES_SHOWN = 5

_BAD_URLS = {
    "scheme": marked(
        "That is not a database URL. For `DATABASE_URL`, write `sqlite:///jamaica.db` for a file, "
        "or `postgresql://user:password@host/database` for a server."
    ),
    "path": marked(
        "`DATABASE_URL` needs a file's path after three slashes, and no options: "
        "`sqlite:///jamaica.db`, `sqlite:////srv/jamaica.db` or `sqlite:///C:/bots/jamaica.db`."
    ),
    "postgres": marked(
        "`DATABASE_URL` should look like `postgresql://user:password@host:5432/database`. "
        "Percent-encode any symbols in the password: `%40` for an at sign, `%2F` for a slash, "
        "`%23` for a hash, `%3F` for a question mark."
    ),
}

#: Each sentence may use the fields of its error.
_PROBLEMS: dict[type[StoreError], str] = {
    errors.NoMigrations: marked(
        "This installation lacks some of the SQL files in `migrations`. Install Jamaica again."
    ),
    errors.MissingExtra: marked(
        "{where} needs the PostgreSQL driver. In Jamaica's folder, run "
        '`uv sync --extra postgres` or `pip install ".[postgres]"`.'
    ),
    errors.Unreachable: marked(
        "Could not connect to {where}: {reason}. Check that PostgreSQL is running, that the "
        "database exists, and the host, user and password in `DATABASE_URL`."
    ),
    errors.BadOption: marked(
        "Jamaica cannot follow the option {option} in `DATABASE_URL` as it is written. "
        "Correct its name or its value, or remove it. `docs/database.md` lists the options."
    ),
    errors.TlsFailed: marked(
        "Could not make a secure connection to {where}: {reason}. Check that the server offers "
        "TLS. To verify its certificate, set `sslrootcert` in `DATABASE_URL` to your provider's "
        "certificate file, or to `system` if a public authority issued it."
    ),
    errors.ServerFailed: marked(
        "{where} let Jamaica in, but then failed: {reason}. Look in the server's log. "
        "A pooler such as PgBouncer must be in transaction or session mode."
    ),
    errors.NoRights: marked(
        "Jamaica may not create tables in {where}. Make its user the owner of the database, "
        "and check that the server is not a read-only replica."
    ),
    errors.NotFound: marked(
        "There is no Jamaica database at {where}. Check the path, and which folder you are in."
    ),
    errors.NotADatabase: marked(
        "{where} is not a SQLite database, and was left alone. "
        "Point `DATABASE_URL` at another file, or restore a backup."
    ),
    errors.ForeignDatabase: marked(
        "{where} holds another program's tables, and was left alone. "
        "Give Jamaica a database of its own in `DATABASE_URL`."
    ),
    errors.NewerRelease: marked(
        "{where} is from a newer Jamaica (format {version}; this one knows up to {known}), and "
        "was left alone. Upgrade Jamaica, or restore the backup taken before the upgrade."
    ),
    errors.Damaged: marked(
        "{where} is damaged: {reason}. Stop the bot, keep a copy of the file, and restore a backup."
    ),
    errors.Unwritable: marked(
        "Cannot write {where}. Let this user write both the file and its folder, "
        "or choose another place."
    ),
    errors.MigrationFailed: marked(
        "Could not set up or upgrade {where}, so it was left as it was: {reason}. "
        "Check that there is free space and that Jamaica's user owns the database, then try again."
    ),
    errors.AlreadyRunning: marked(
        "This bot is already running on {where}, and a second copy would answer everything "
        "twice. Stop the other one first."
    ),
    errors.StillRunning: marked(
        "The bot is running on {where}, and a copy would miss its next points. Stop it first."
    ),
    errors.NeedsSqlite: marked(
        "{where} is on PostgreSQL, which has its own tool for backups. Run "
        "`pg_dump --format=custom --file=jamaica.dump` followed by the database's URL."
    ),
    errors.LiveDatabase: marked(
        "{where} belongs to a database that is in use. Choose another name for the backup."
    ),
    errors.AlreadyExists: marked(
        "{where} already exists. Give the backup a new file name, "
        "or add `--force` to replace a file."
    ),
    errors.WrongDirection: marked(
        "A copy goes from SQLite to PostgreSQL: "
        "`jamaica copy-db sqlite:///jamaica.db postgresql://user:password@host/database`."
    ),
    errors.HoldsData: marked(
        "{where} already holds data, so nothing was copied. Copy into an empty database."
    ),
    errors.CopyMismatch: marked(
        "The table {table} did not arrive in {where} exactly as it was, so nothing was copied. "
        "Look in it for a value of the wrong type, such as one edited by hand."
    ),
}


def store_problem(t: Language, error: StoreError) -> str:
    """Why the database cannot be used, and what to do about it."""
    if isinstance(error, errors.BadUrl):
        return t(_BAD_URLS[error.flaw])
    if sentence := _PROBLEMS.get(type(error)):
        return t(sentence, **{name: code(value) for name, value in vars(error).items()})
    return t(
        "The database could not be used: {reason}. Check that its disk has room and that no "
        "other program has it locked, then try again.",
        reason=code(error),
    )


def backed_up(t: Language, path: object) -> str:
    return t("Backed up to {path}.", path=code(path))


def copying(t: Language) -> str:
    return t("Copying")


def copied(t: Language, rows: Mapping[str, int], target: object) -> str:
    done = t.plural(
        "Copied {n:,} row to {target}. Every table's count and totals match.",
        "Copied {n:,} rows to {target}. Every table's count and totals match.",
        sum(rows.values()),
        target=code(target),
    )
    return "\n".join([done, t("Now set `DATABASE_URL` to the new database and start the bot.")])


def finding(t: Language, text: str, *, fine: bool) -> str:
    """One line of the report of `jamaica doctor`."""
    return t("OK: {text}", text=text) if fine else t("PROBLEM: {text}", text=text)


def note(t: Language, text: str) -> str:
    """A line of that report which is worth knowing, and needs nothing done."""
    return t("NOTE: {text}", text=text)


def options_ignored(t: Language, names: Sequence[str]) -> str:
    listed = t(
        "These options in `DATABASE_URL` are ignored: {names}.", names=", ".join(map(code, names))
    )
    if "channel_binding" not in names:
        return listed
    instead = t(
        "To be sure of the server's identity without `channel_binding`, use "
        "`sslmode=verify-full&sslrootcert=system`."
    )
    return f"{listed} {instead}"


def disk_is_wiped(t: Language, platform: str, file: object) -> str:
    return t(
        "{platform} wipes its disk at each deploy, so all the scores in {file} will be lost. Point "
        "`DATABASE_URL` at PostgreSQL, or at a file on a volume if the platform offers one.",
        platform=platform,
        file=code(file),
    )


def config_read(t: Language) -> str:
    return t("The settings can be read.")


def token_missing(t: Language) -> str:
    return t(
        "`DISCORD_TOKEN` is not set. In the Discord Developer Portal, open your application, then "
        "Bot, then Reset Token, and put the token in `.env`. `jamaica play` works without one."
    )


def token_misshapen(t: Language) -> str:
    return t(
        "`DISCORD_TOKEN` does not look like a bot's token, which has three parts joined by dots. "
        "Take it from the Developer Portal's Bot page: the client secret will not do."
    )


def token_present(t: Language) -> str:
    return t("`DISCORD_TOKEN` is set. `jamaica doctor --online` tells whether Discord accepts it.")


def shards_on_sqlite(t: Language) -> str:
    return t(
        "`SHARD_IDS` leaves some shards to other processes, which cannot share a SQLite file. "
        "Remove `SHARD_IDS`, or move to PostgreSQL with `jamaica copy-db`."
    )


def database_state(t: Language, where: object, version: int, latest: int) -> str:
    if version == 0:
        return t("The database {where} will be set up on first start.", where=code(where))
    if version < latest:
        return t(
            "The database {where} will be backed up and upgraded from format {version} to {latest} "
            "on the next start.",
            where=code(where),
            version=version,
            latest=latest,
        )
    return t(
        "The database {where} is up to date (format {version}).", where=code(where), version=version
    )


def games_damaged(t: Language, places: Sequence[int]) -> str:
    shown = ", ".join(map(code, places[:_PLACES_SHOWN]))
    return t.plural(
        "{n} game in the table `games` is damaged (`place_id` {places}). No points are lost. The "
        "bot sets it aside when it next needs it, or you can delete its row.",
        "{n} games in the table `games` are damaged (`place_id` {places}). No points are lost. The "
        "bot sets each aside when it next needs it, or you can delete their rows.",
        len(places),
        places=f"{shown}, …" if len(places) > _PLACES_SHOWN else shown,
    )


def games_set_aside(t: Language, count: int) -> str:
    return t.plural(
        "{n} damaged game has been set aside, and play goes on without it. Unless the database was "
        "edited by hand, check its disk. Then clear this with `DELETE FROM damaged_games`.",
        "{n} damaged games have been set aside, and play goes on without them. Unless the database "
        "was edited by hand, check its disk. Then clear this with `DELETE FROM damaged_games`.",
        count,
    )


def diagnosis(t: Language, problems: int) -> str:
    if not problems:
        return t("All is well. Start the bot with `jamaica run`.")
    return t.plural("{n} problem to put right.", "{n} problems to put right.", problems)
