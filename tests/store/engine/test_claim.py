import asyncio
import subprocess
import sys

import pytest

from bot.store.engine.backup import back_up
from bot.store.engine.claim import claim
from bot.store.engine.errors import AlreadyRunning
from tests.support.notes import add, visit

TOKEN = "a.secret.token"
HOLDER = f"""
import sys
from bot.store.engine.claim import claim
with claim(sys.argv[1], {TOKEN!r}):
    print("claimed", flush=True)
    sys.stdin.read()
"""


def test_a_second_process_is_refused_until_the_first_is_killed(sqlite_url, tmp_path, monkeypatch):
    with subprocess.Popen([sys.executable, "-c", HOLDER, sqlite_url], stdin=-1, stdout=-1) as first:
        assert first.stdout.readline().strip() == b"claimed"
        monkeypatch.chdir(tmp_path)
        with pytest.raises(AlreadyRunning), claim("sqlite:///./jamaica.db", TOKEN):
            pass
        first.kill()
    with claim(sqlite_url, TOKEN):
        (lock,) = tmp_path.iterdir()
    assert "secret" not in lock.name and lock.read_bytes() == b""


def test_another_bot_the_terminal_and_backups_work_beside_it(sqlite_url, tmp_path):
    with claim(sqlite_url, TOKEN), claim(sqlite_url, "another.bots.token"):
        assert asyncio.run(visit(sqlite_url, add(1))) == [(1,)]
        assert back_up(sqlite_url, tmp_path / "backup.db").exists()


def test_the_bots_own_errors_pass_through_and_end_the_claim(sqlite_url):
    for _ in range(2):
        with pytest.raises(PermissionError), claim(sqlite_url, TOKEN):
            raise PermissionError


def test_postgresql_may_be_shared(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with claim("postgresql://127.0.0.1/game", TOKEN), claim("postgresql://127.0.0.1/game", TOKEN):
        assert not list(tmp_path.iterdir())
