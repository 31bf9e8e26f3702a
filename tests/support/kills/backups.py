"""Backups of a SQLite database, made among the kills, and their audit."""

import sqlite3
from collections import Counter
from contextlib import closing

from bot.store.drivers.connect import open_database

_BY_HAND = "import sys; from bot.cli import main; sys.exit(main(['backup', {!r}]))"
_SUMS = """SELECT (SELECT total(points) FROM ledger), (SELECT total(points) FROM finds),
    (SELECT total(points) FROM totals WHERE period = 'all')"""


class Backups:
    def __init__(self, discord, directory, rooms):
        self._discord, self._directory, self._rooms = discord, directory, rooms
        self._shelf = directory / "shelf"
        self._shelf.mkdir()
        #: For each backup, finished or not: the answers that had their ✅ before it began.
        self._promised = {}
        self._promised_in_daily = set()

    def _ticked(self):
        return {message.id for room in self._rooms for message in room.ticked()}

    def _new_name(self, promised):
        name = self._shelf / f"{len(self._promised)}.db"
        self._promised[name] = promised
        return name

    def make_daily_one_due(self):
        """While the bot is down. It makes a backup at its start if it finds none from today."""
        for finished in self._directory.glob("jamaica.db.daily-*[0-9]"):
            finished.rename(self._new_name(self._promised_in_daily))
        self._promised_in_daily = self._ticked()

    def daily_drafts(self):
        return set(self._directory.glob("*.partial"))

    def begin_by_hand(self):
        """Returns the process of a `jamaica backup`, and a test of whether it is copying now."""
        name = self._new_name(self._ticked())
        process = self._discord.bot(self._directory, ("-c", _BY_HAND.format(str(name))))
        process.launch()
        return process, lambda: any(self._shelf.glob(f"{name.name}.*.partial"))

    async def check(self):
        """Once the bot has stopped. Returns how many backups were finished.

        Each opens, balances, has every point from before it began, and has none that was lost.
        """
        self.make_daily_one_due()
        assert not self.daily_drafts(), "an unfinished daily backup was left behind"
        final = _sound_ledger(self._directory / "jamaica.db")
        finished = {name: promised for name, promised in self._promised.items() if name.exists()}
        for name, promised in finished.items():
            ledger = _sound_ledger(name)
            assert promised <= {source for source, _ in ledger}, f"backup {name} lacks a point"
            assert ledger <= final, f"backup {name} has a point that the database has lost"
            await (await open_database(f"sqlite:///{name}")).close()
        return len(finished)


def _sound_ledger(path):
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)], path
        assert len(set(connection.execute(_SUMS).fetchone())) == 1, f"{path} does not balance"
        return Counter(connection.execute("SELECT source, points FROM ledger"))
