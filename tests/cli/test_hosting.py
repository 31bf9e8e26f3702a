import asyncio
import shutil
import socket
from dataclasses import fields

import pytest

from bot.cli import main
from bot.present.console.hosting import store_problem
from bot.present.language import language
from bot.store.database import Statement, StoreError
from bot.store.drivers import connect, errors, migrate
from bot.store.drivers.migrate import Migration
from tests.support.notes import visit
from tests.support.postgres import execute, with_options

VERSIONS = "SELECT count(*) FROM jamaica_migrations"


@pytest.fixture
def jamaica(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder. Returns its exit code and all that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, **environment):
        with monkeypatch.context() as patch:
            patch.setattr("os.environ", {"DISCORD_TOKEN": "a.secret.token", **environment})
            code = main(arguments)
        printed = "".join(capsys.readouterr())
        assert "secret." not in printed and "\u200b" not in printed
        return code, printed

    return run


def start_once(url, *statements):
    return asyncio.run(visit(url, *statements, read=VERSIONS, migrations=None))


def test_doctor_creates_nothing_on_a_new_install(jamaica, database_url, tmp_path):
    for _ in range(2):
        code, printed = jamaica("doctor", DATABASE_URL=database_url)
        assert code == 0 and "will be set up on first start" in printed
    assert not list(tmp_path.iterdir())


def test_doctor_tells_current_from_older_and_changes_neither(
    jamaica, database_url, tmp_path, monkeypatch
):
    start_once(database_url)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert "up to date" in jamaica("doctor", DATABASE_URL=database_url)[1]
    bundled = migrate.load_migrations()
    for module in (connect, migrate):
        later = [*bundled, Migration(len(bundled) + 1, "")]
        monkeypatch.setattr(module, "load_migrations", later.copy)
    for _ in range(2):
        assert "backed up and upgraded" in jamaica("doctor", DATABASE_URL=database_url)[1]
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_doctor_finds_a_newer_release(jamaica, database_url):
    start_once(database_url, Statement("INSERT INTO jamaica_migrations VALUES (999)"))
    code, printed = jamaica("doctor", DATABASE_URL=database_url)
    assert code == 1 and "newer Jamaica (format 999" in printed


def test_doctor_finds_damaged_games_and_those_set_aside(jamaica, database_url):
    start_once(
        database_url,
        Statement("INSERT INTO games VALUES (123, 0, 0, 5, 1, NULL, 2, '{')"),
        Statement("INSERT INTO damaged_games VALUES (456, 0, 0, 5, '{', 'it is not JSON', NULL)"),
    )
    code, printed = jamaica("doctor", DATABASE_URL=database_url)
    assert code == 1 and "123" in printed and "1 damaged game has been set aside" in printed


@pytest.mark.parametrize("name", ["format-1.db", "format-2.db"])
def test_doctor_finds_the_games_of_every_release_sound(jamaica, tmp_path, pytestconfig, name):
    shutil.copy(pytestconfig.rootpath / "tests/fixtures" / name, tmp_path / "jamaica.db")
    printed = jamaica("doctor")[1]
    assert "OK: The database" in printed and "place_id" not in printed


def test_doctor_finds_damage(jamaica, sqlite_url, tmp_path):
    start_once(sqlite_url)
    file = tmp_path / "jamaica.db"
    file.write_bytes(file.read_bytes()[:-4096] + b"\xff" * 4096)
    code, printed = jamaica("doctor")
    assert code == 1 and "is damaged" in printed


@pytest.mark.parametrize(
    ("environment", "advice"),
    [
        ({"DISCORD_TOKEN": ""}, "jamaica setup"),
        ({"DISCORD_TOKEN": "0123456789abcdef"}, "three parts"),
        ({"LOG_LEVEL": "loud"}, "LOG_LEVEL"),
        ({"DATABASE_URL": "sqlite://jamaica.db"}, "three slashes"),
        ({"DATABASE_URL": "postgres://me:a/secret.word@127.0.0.1/game"}, "%2F"),
        ({"SHARD_COUNT": "4", "SHARD_IDS": "0-1"}, "copy-db"),
    ],
)
def test_doctor_says_what_to_do_about_a_bad_setting(jamaica, environment, advice):
    code, printed = jamaica("doctor", **environment)
    assert code == 1 and advice in printed and "1 problem to" in printed


def test_doctor_names_a_server_that_is_down_without_its_password(jamaica):
    pytest.importorskip("asyncpg")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{closed.getsockname()[1]}/game"
        code, printed = jamaica("doctor", DATABASE_URL=f"postgres://me:secret.word@{place}")
    assert code == 1 and f"Could not connect to postgresql://me@{place}" in printed


def test_backup_replaces_a_file_only_when_told_to(jamaica, sqlite_url, tmp_path):
    versions = start_once(sqlite_url)
    (tmp_path / "old.db").write_text("precious")
    code, printed = jamaica("backup", "old.db")
    assert code == 2 and "--force" in printed
    code, printed = jamaica("backup", ".", "--force")
    assert code == 2 and "is a folder" in printed
    assert (tmp_path / "old.db").read_text() == "precious"
    assert jamaica("backup", "old.db", "--force") == (0, f"Backed up to {tmp_path / 'old.db'}.\n")
    assert "up to date" in jamaica("doctor", DATABASE_URL="sqlite:///old.db")[1]
    assert start_once("sqlite:///old.db") == versions


def test_a_backup_with_too_little_room_says_how_much_it_needs(jamaica, sqlite_url, monkeypatch):
    start_once(sqlite_url)
    usage = shutil.disk_usage(".")._replace(free=20 * 2**20)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage)
    code, printed = jamaica("backup", "new.db")
    assert code == 2 and "33 MiB free" in printed and "could not be used" not in printed


@pytest.mark.parametrize(
    ("arguments", "url", "advice"),
    [
        (["backup", "a.db"], "", "no Jamaica database"),
        (["backup", "a.db"], "postgres://me:secret.word@127.0.0.1/game", "pg_dump"),
        (
            ["copy-db", "postgres://me:secret.word@127.0.0.1/game", "sqlite:///a.db"],
            "",
            "SQLite to",
        ),
        (["copy-db", "postgres://me:secret.word@127.0.0.1/game", "a.db"], "", "SQLite to"),
    ],
)
def test_a_refusal_says_why_and_creates_nothing(jamaica, tmp_path, arguments, url, advice):
    code, printed = jamaica(*arguments, DATABASE_URL=url)
    assert code == 2 and advice in printed
    assert not list(tmp_path.iterdir())


def test_copy_db_moves_the_real_tables(jamaica, sqlite_url, postgres_url):
    entry = "INSERT INTO ledger VALUES ($1, 1, $1, 0, '2026-01-01', 3, 1, 'win', $1, NULL)"
    start_once(sqlite_url, *(Statement(entry, (2**62 + n,)) for n in range(4)))
    code, printed = jamaica("copy-db", "jamaica.db", postgres_url)
    assert code == 0 and "Copied 4 rows" in printed
    assert execute(postgres_url, "SELECT sum(points) FROM ledger") == [(12,)]
    assert "up to date" in jamaica("doctor", DATABASE_URL=postgres_url)[1]


def kinds_of(error):
    return [each for kind in error.__subclasses__() for each in (kind, *kinds_of(kind))]


@pytest.mark.parametrize("kind", [*kinds_of(errors.SetupError), errors.NeedsRootFile])
def test_every_problem_has_its_own_words_with_all_its_fields(kind):
    values = [f"<{field.name}>" for field in fields(kind)]
    t = language("en")
    words = store_problem(t, kind(*values))
    assert all(value in words for value in values)
    assert words != store_problem(t, StoreError(kind(*values)))


def test_doctor_notes_ignored_options_and_still_passes(jamaica, server_url):
    url = with_options(server_url, "channel_binding=prefer&pool_timeout=5&connect_timeout=5")
    start_once(url)
    code, printed = jamaica("doctor", DATABASE_URL=f"jdbc:{url}")
    [note] = [line for line in printed.splitlines() if "ignored" in line]
    assert code == 0 and note.startswith("NOTE") and "channel_binding, pool_timeout." in note


@pytest.mark.parametrize(
    ("environment", "platform"),
    [
        ({"DYNO": "worker.1"}, "Heroku"),
        ({"RENDER": "true"}, "Render"),
        ({"FLY_APP_NAME": "dice"}, "Fly.io"),
        ({"RAILWAY_PROJECT_ID": "1"}, "Railway"),
        ({"RAILWAY_PROJECT_ID": "1", "RAILWAY_VOLUME_MOUNT_PATH": "/elsewhere"}, "Railway"),
    ],
)
def test_a_disk_that_is_wiped_is_refused_before_anything_is_made(
    jamaica, monkeypatch, tmp_path, environment, platform
):
    monkeypatch.setattr("os.path.ismount", lambda path: False)
    monkeypatch.setattr("bot.cli.run._start_logging", lambda config, token: None)
    monkeypatch.setattr("bot.cli.startup.identify", lambda *_: pytest.fail("it went on"))
    code, printed = jamaica("doctor", **environment)
    assert code == 1 and f"PROBLEM: {platform} wipes" in printed
    code, printed = jamaica("run", **environment)
    assert code == 2 and f"{platform} wipes" in printed and "Set DATABASE_URL to" in printed
    assert not list(tmp_path.iterdir())


def test_doctor_names_a_rescued_copy_until_it_is_gone(jamaica, tmp_path):
    rescued = tmp_path / "jamaica.db.rescued"
    rescued.touch()
    code, printed = jamaica("doctor")
    assert code == 1 and str(rescued) in printed
    rescued.unlink()
    assert jamaica("doctor")[0] == 0


def test_doctor_says_whose_the_database_is(jamaica, database_url):
    start_once(database_url)
    assert "no Discord application yet" in jamaica("doctor", DATABASE_URL=database_url)[1]
    start_once(database_url, Statement("INSERT INTO meta VALUES ('application', '1234')"))
    assert "Discord application 1234." in jamaica("doctor", DATABASE_URL=database_url)[1]


def test_doctor_is_content_with_a_volume_or_a_server(jamaica, tmp_path, monkeypatch, postgres_url):
    assert jamaica("doctor", DYNO="worker.1", DATABASE_URL=postgres_url)[0] == 0
    railway = {"RAILWAY_PROJECT_ID": "1", "RAILWAY_VOLUME_MOUNT_PATH": str(tmp_path)}
    assert jamaica("doctor", **railway)[0] == 0
    monkeypatch.setattr("os.path.ismount", lambda path: path == tmp_path)
    assert jamaica("doctor", RENDER="true")[0] == 0


def test_doctor_says_how_to_have_the_token_checked(jamaica):
    assert "jamaica doctor --online" in jamaica("doctor")[1]
