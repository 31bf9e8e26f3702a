"""What a host is told about the database: what is wrong with it, backups, copies, check-ups."""

from collections.abc import Mapping, Sequence

from bot.present.language import Language, marked
from bot.present.markdown import code
from bot.store.database import StoreError
from bot.store.drivers import errors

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

_CANNOT_CONNECT = marked(
    "Could not connect to {where}: {reason}. Check that PostgreSQL is running, that the "
    "database exists, and the host, user and password in its URL."
)

#: Each sentence may use the fields of its error.
_PROBLEMS: dict[type[StoreError], str] = {
    errors.NoMigrations: marked(
        "This installation lacks some of the SQL files in `migrations`. Install Jamaica again."
    ),
    errors.MissingExtra: marked(
        "{where} needs the PostgreSQL driver. Run `pip install asyncpg`, or in a checkout, "
        "`uv sync --extra postgres`."
    ),
    errors.Unreachable: _CANNOT_CONNECT,
    errors.NotAnswering: _CANNOT_CONNECT,
    errors.NeedsRootFile: marked(
        "The option {option} in `DATABASE_URL` cannot be combined with the system's root "
        "certificates. Set `sslrootcert` there to your provider's certificate file."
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
    errors.PublicWithoutTls: marked(
        "{where} has a public address but does not offer TLS ({reason}), so the password and "
        "players' data would cross the internet unencrypted. Turn on TLS at the server, or use its "
        "private address. If the network is safe, add `sslmode=disable` to `DATABASE_URL`."
    ),
    errors.NotVerified: marked(
        "Could not verify {where}, as `channel_binding=require` asks: {reason}. Check that the "
        "server offers TLS, use the host's name that is on its certificate, and set `sslrootcert` "
        "in `DATABASE_URL` to your provider's certificate file. To encrypt without verifying, "
        "replace `channel_binding=require` with `sslmode=require`."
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
    errors.NoRoom: marked(
        "There is too little room for the copy {where}, so it was not made. Its disk must have "
        "{mebibytes_needed} MiB free. Make room, then try again."
    ),
    errors.MigrationFailed: marked(
        "Could not set up or upgrade {where}, so it was left as it was: {reason}. "
        "Check that there is free space and that Jamaica's user owns the database, then try again."
    ),
    errors.AlreadyRunning: marked(
        "A bot is already running on {where}, which only one can use at a time. Stop it first."
    ),
    errors.EarlierReleaseRunning: marked(
        "{where} needs an upgrade, but a bot of an earlier release is using it. Stop that bot, "
        "and start this release once with `jamaica run`."
    ),
    errors.OtherApplication: marked(
        "{where} belongs to the Discord application {owner}, but `DISCORD_TOKEN` is that of "
        "{asker}, so it was left alone. Use the right token, or give this bot its own "
        "`DATABASE_URL`. To give it this database on purpose, run `jamaica hand-over`: servers "
        "that it is not in then lose their open games, and later their scores."
    ),
    errors.OtherServers: marked(
        "{where} seems to be another bot's, and was left alone: the application {asker}, whose "
        "token is in `DISCORD_TOKEN`, is in only {shared} of its servers, out of {servers}. Use "
        "the right token, or give this bot its own `DATABASE_URL`. To give it this database on "
        "purpose, run `jamaica hand-over`: servers that it is not in then lose their open games, "
        "and later their scores."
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
    errors.IsAFolder: marked("{where} is a folder. Add a name for the backup's file."),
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


def handed_over(t: Language, where: object, application: int) -> str:
    return t(
        "{where} now belongs to the Discord application {application}. Invite that bot to the "
        "servers before you start it: any that it is not in lose their open games, and later "
        "their scores.",
        where=code(where),
        application=code(application),
    )


def waiting_for_lease(t: Language) -> str:
    return t(
        "Waiting for another process to stop: it serves some of the same servers, or runs an "
        "earlier release. If it has crashed, this takes a few seconds."
    )


def lease_lost(t: Language) -> str:
    return t(
        "This process has lost its lease on the database, so it disconnects from Discord until it "
        "has a new one. Another process has probably taken over its servers."
    )


def trying_again(t: Language, error: StoreError) -> str:
    return t("{problem} Jamaica will keep trying.", problem=store_problem(t, error))


def finding(t: Language, text: str, *, fine: bool) -> str:
    """One line of the report of `jamaica doctor`."""
    return t("OK: {text}", text=text) if fine else t("PROBLEM: {text}", text=text)


def note(t: Language, text: str) -> str:
    """A line of that report which is worth knowing, and needs nothing done."""
    return t("NOTE: {text}", text=text)


def options_ignored(t: Language, names: Sequence[str]) -> str:
    return t(
        "These options in `DATABASE_URL` are ignored: {names}.", names=", ".join(map(code, names))
    )


def disk_is_wiped(t: Language, platform: str, file: object) -> str:
    return t(
        "{platform} wipes its disk at each deploy, and the scores in {file} with it, so the bot "
        "does not start. Set `DATABASE_URL` to `postgresql://user:password@host/database`. Or, if "
        "the platform has volumes, mount one at `/data` and set it to `sqlite:////data/jamaica.db`.",
        platform=platform,
        file=code(file),
    )


def rescued_copy(t: Language, file: object) -> str:
    return t(
        "{file} was saved when the database was deleted or replaced while in use. Restore it if it "
        "has scores that the database lacks. Then delete it, since players cannot have their data "
        "removed from it.",
        file=code(file),
    )


def bound_to(t: Language, application: int | None) -> str:
    if application is None:
        return t("The database belongs to no Discord application yet. The next start binds it.")
    return t(
        "The database belongs to the Discord application {application}.",
        application=code(application),
    )


def binding_matches(t: Language, application: int) -> str:
    return t(
        "The token's application, {application}, may use the database.",
        application=code(application),
    )


def config_read(t: Language) -> str:
    return t("The settings can be read.")


def token_missing(t: Language) -> str:
    return t(
        "`DISCORD_TOKEN` is not set. Run `jamaica setup`, which says where to get a token and "
        "saves it. `jamaica play` works without one."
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
        "{n} damaged game has been set aside for 30 days, and play goes on without it. Unless the "
        "database was edited by hand, check its disk. `DELETE FROM damaged_games` clears this now.",
        "{n} damaged games have been set aside for 30 days, and play goes on without them. Unless "
        "the database was edited by hand, check its disk. `DELETE FROM damaged_games` clears this "
        "now.",
        count,
    )


def diagnosis(t: Language, problems: int) -> str:
    if not problems:
        return t("All is well. Start the bot with `jamaica run`.")
    return t.plural("{n} problem to put right.", "{n} problems to put right.", problems)
