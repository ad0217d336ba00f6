"""The thread store, on SQLite and on PostgreSQL."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select, update

from flows.errors import Code, TurnError
from flows.store import rates, schema
from flows.store import threads as threads_module
from flows.store.database import Database
from flows.store.thread import WINDOW
from flows.store.threads import Threads
from tests.client import PROMPTS, Client, sample, user

CLAIMERS = []


@pytest.fixture
def db(database_url):
    database = Database(database_url)
    database.migrate()
    yield database
    while CLAIMERS:  # or they would renew their claims for the rest of the run
        CLAIMERS.pop()._claims.clear()
    database.engine.dispose()


def claim(store, thread_id="t"):
    CLAIMERS.append(store)
    with store.claim("ada", thread_id) as thread:
        return thread


def refused(attempt):
    with pytest.raises(TurnError) as error:
        attempt()
    return error.value.code


def test_replicas_that_start_together_migrate_to_the_declared_tables(database_url):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: Database(database_url).migrate(), range(8)))
    with Database(database_url).begin() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_of_many_claims_at_once_one_wins(db):
    def attempt(_):
        try:
            return claim(Threads(db))
        except TurnError as error:
            return error.code

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(attempt, range(8))).count(Code.THREAD_BUSY) == 7


def test_a_live_claim_is_renewed(db, monkeypatch):
    monkeypatch.setattr(threads_module, "CLAIM_SECONDS", 2)
    claim(Threads(db))
    time.sleep(3.5)
    assert refused(lambda: claim(Threads(db))) is Code.THREAD_BUSY


def test_a_turn_whose_claim_ran_out_cannot_write(db):
    store = Threads(db)
    late = claim(store)
    store._claims.clear()
    with db.begin() as connection:
        connection.execute(update(schema.threads).values(claim_until=0))
    claim(store)

    def finish():
        with store.release(late):
            late.append([user("Late")], after=None)

    assert refused(finish) is Code.INTERRUPTED
    assert store.export("ada", "t")["messages"] == []
    assert refused(lambda: claim(store)) is Code.THREAD_BUSY


def test_a_turn_reads_only_the_newest_messages(db):
    thread = claim(Threads(db))
    bodies = [user(f"{number} \0 한 😀") for number in range(2_000)]
    thread.append(bodies, after=None)
    assert [entry.body for entry in thread.branch()] == bodies[-WINDOW:]


def test_old_threads_expire_but_not_one_in_use(db):
    store = Threads(db)
    for name in ("old", "new"):
        with store.release(claim(store, name)):
            pass
    claim(store, "busy")
    with db.begin() as connection:
        connection.execute(update(schema.threads).where(schema.threads.c.id != "new").values(updated=0))
    assert store.expire(days=30) == 1
    assert {thread["id"] for thread in store.of("ada", 10, 0)} == {"new", "busy"}


def test_the_rate_starts_anew_each_minute(db):
    for _ in range(3):
        rates.spend(db, "ada", 3)
    with db.begin() as connection:
        connection.execute(update(schema.rates).values(minute=0))
    rates.spend(db, "ada", 1)
    assert refused(lambda: [rates.spend(db, "ada", 1) for _ in range(2)]) is Code.RATE_LIMITED


def test_a_thread_is_exported_whole_and_deleted_for_good(db, database_url, serve, provider, tmp_path):
    client = Client(serve(TOUCHABLE_DATABASE_URL=database_url))
    provider.answer(sample("plans"))
    image = {"type": "image", "source": {"type": "data", "mimeType": "image/png", "value": "c2VjcmV0"}}
    client.ask([user([{"type": "text", "text": f"secret\0 {PROMPTS['plans']}"}, image])], state={"note": "secret"})
    export = client.get(f"/threads/{client.thread}/export").json()
    assert (export["widgets"][0]["spec"], export["files"][0]["data"]) == (sample("plans"), "c2VjcmV0")
    assert (len(export["messages"]), export["state"]) == (2, {"note": "secret"})

    assert client.delete(f"/threads/{client.thread}").status_code == 204
    with db.begin() as connection:
        assert {connection.scalar(select(func.count()).select_from(t)) for t in schema.metadata.tables.values()} == {0}
    assert not any(b"secret" in path.read_bytes() for path in tmp_path.glob("threads.db*"))
