"""A connection that breaks during COMMIT."""

from contextlib import asynccontextmanager

import pytest

from bot.store.database import Statement, StoreError
from bot.store.engine.connect import open_database
from tests.support.notes import NOTES, add
from tests.support.postgres import create_database, execute
from tests.support.relay import Relay

SCORE = [Statement("UPDATE notes SET body = body || $1", ("x",))]
READ = "SELECT body FROM notes"


@asynccontextmanager
async def relayed(url):
    async with Relay(url) as relay:
        notes = await open_database(relay.url, NOTES)
        try:
            await notes.write([add(1)])
            yield relay, notes
        finally:
            await notes.close()


@pytest.mark.parametrize(
    "faults", [["reply"], ["request"], ["half open"], ["request", "request", "reply"]], ids=str
)
async def test_the_write_succeeds_and_is_stored_once(server_url, faults):
    async with relayed(server_url) as (relay, notes):
        relay.faults += faults
        await notes.write(SCORE)
        assert not relay.faults
        assert await notes.fetch(READ) == [("x",)]


async def test_a_commit_that_is_never_answered_is_asked_about(postgres_url, monkeypatch):
    async with relayed(postgres_url) as (relay, notes):
        relay.faults.append("silence")
        monkeypatch.setattr("bot.store.engine.postgres.driver.WORK_TIMEOUT", 0.5)
        await notes.write(SCORE)
    assert execute(postgres_url, READ) == [("x",)]


async def test_a_write_that_is_lost_every_time_fails_without_doubt(postgres_url):
    async with relayed(postgres_url) as (relay, notes):
        relay.faults += ["request"] * 3
        with pytest.raises(StoreError) as caught:
            await notes.write(SCORE)
        assert "not confirmed" not in str(caught.value)
        assert await notes.fetch(READ) == [("",)]


async def test_it_is_not_confirmed_or_repeated_if_the_server_stays_away(postgres_url, monkeypatch):
    monkeypatch.setattr("bot.store.engine.postgres.commits.PATIENCE", 0.3)
    async with relayed(postgres_url) as (relay, notes):
        relay.faults.append("reply")
        relay.refusing = True
        with pytest.raises(StoreError, match="not confirmed"):
            await notes.write(SCORE)
    assert execute(postgres_url, READ) == [("x",)]


async def test_a_write_lost_in_a_crash_is_made_again(postgres_server):
    async with relayed(create_database(postgres_server.url)) as (relay, notes):
        relay.faults.append("request")
        relay.at_cut = lambda: postgres_server.restart(crash=True)
        await notes.write(SCORE)
        assert await notes.fetch(READ) == [("x",)]


async def test_another_transaction_given_its_id_after_a_crash_is_not_taken_for_it(postgres_server):
    url = create_database(postgres_server.url)

    def crash_and_serve_others():
        postgres_server.restart(crash=True)
        execute(url, *["SELECT txid_current()"] * 5)

    async with relayed(url) as (relay, notes):
        relay.faults.append("request")
        relay.at_cut = crash_and_serve_others
        try:
            await notes.write(SCORE)
        except StoreError as error:
            assert "not confirmed" in str(error)
        else:  # The id had reached the disk by chance, and was not given out again.
            assert await notes.fetch(READ) == [("x",)]
