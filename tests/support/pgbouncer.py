"""A private PgBouncer on loopback, in front of a test's database."""

import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote, urlsplit

from tests.support.postgres import PATIENCE, at_port, free_port, unprivileged_account

# Clients take turns at the server's connections, so each transaction is likely to meet another.
_SETTINGS = """
[databases]
* = host={url.hostname} port={server_port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = plain
auth_file = users
pool_mode = {mode}
default_pool_size = {size}
server_round_robin = 1
"""


def find_pgbouncer():
    return shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")


@contextmanager
def pgbouncer(database_url, *, mode="transaction", size=3):
    """Gives the URL of the same database by way of the pooler."""
    url, port = urlsplit(database_url), free_port()
    with tempfile.TemporaryDirectory(prefix="jamaica-pgbouncer-") as name:
        folder, account = Path(name), unprivileged_account()
        (folder / "users").write_text(f'"{url.username}" "{unquote(url.password or "")}"\n')
        (folder / "ini").write_text(
            _SETTINGS.format(url=url, server_port=url.port or 5432, port=port, mode=mode, size=size)
        )
        if account:
            shutil.chown(folder, account["user"])
        log = folder / "log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [find_pgbouncer(), "ini"], stdout=output, stderr=output, cwd=folder, **account
            )
        try:
            deadline = time.monotonic() + PATIENCE
            while "process up" not in log.read_text():
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"PgBouncer did not start:\n{log.read_text()}")
                time.sleep(0.01)
            yield at_port(database_url, port)
        finally:
            process.kill()
            process.wait()
