"""What befalls the server is not blamed on a file, and a result's size is bounded."""

import base64
import errno
import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import pytest
from sqlalchemy import event

from renderers.widget import SpecError
from sources import worker, workers
from sources.catalog import Catalog
from sources.files import own
from sources.queries import query
from sources.terms import FileError
from tests import servers
from tests.client import Client, Events, user
from tests.provider import Reply
from tests.renderers.samples import with_orders

ENDLESS = "SELECT count(*) FROM range(1000000) a, range(1000000) b WHERE a.range + b.range = 7"
TOTAL = "```table\nSELECT sum(n) FROM sales\n```"


def attaching(text):
    source = {"type": "data", "mimeType": "text/csv", "value": base64.b64encode(text.encode()).decode()}
    file = {"type": "document", "source": source, "metadata": {"filename": "sales.csv"}}
    return [user([{"type": "text", "text": "Total?"}, file])]


@pytest.mark.parametrize(
    ("end", "error", "words"),
    [(workers.Jobs.cancel, workers.Cancelled, None), (lambda jobs: min(jobs.workers).kill(), SpecError, "Try again")],
    ids=["stopped", "killed"],
)
def test_a_query_ends_with_its_worker(end, error, words):
    (context := copy_context()).run(workers.current_jobs.set, jobs := workers.Jobs())
    catalog = Catalog({})
    with ThreadPoolExecutor() as pool:
        asked = pool.submit(context.run, catalog.each, lambda at: catalog.query(ENDLESS), 1)
        servers.wait_for(lambda: jobs.workers)
        end(jobs)
        with pytest.raises(error, match=words):
            asked.result()
    assert catalog.query("SELECT 1").rows == [[1]]


def test_a_file_whose_worker_was_killed_is_read_the_next_time(client, provider, monkeypatch):
    def killed():
        (process := start()).kill()
        return process

    start = workers._start
    with monkeypatch.context() as patch:
        patch.setattr(workers, "_idle", [])
        patch.setattr(workers, "_start", killed)
        assert client.ask(question := attaching("n\n41\n1\n")).code == "SERVER_BUSY"
    provider.answer(TOTAL)
    assert client.ask(question).widget["spec"]["rows"] == [[42]]


def test_one_users_slow_read_does_not_refuse_anothers_file(monkeypatch):
    def upload(who):
        return own.Upload(who, "slow.csv", "slow", lambda: b"n\n1\n")

    with monkeypatch.context() as patch, pytest.raises(FileError, match="too large"):
        patch.setattr(own.copies, "OF_A_PERSON", workers.Caps(-3, 1024))
        upload("ana").copy()
    assert upload("bo").copy().tables[0].count == 1


@pytest.mark.parametrize("what", ["folder", "files"])
def test_a_cleared_temporary_folder_loses_nothing(client, provider, what):
    provider.answer(TOTAL)
    client.ask(attaching(f"n,{what}\n40,a\n2,b\n"))
    for path in [workers.root()] if what == "folder" else workers.root().glob("*/*"):
        shutil.rmtree(path, ignore_errors=True) if what == "folder" else path.unlink(missing_ok=True)
    with_orders.cache_clear()  # other tests share it, and its copy has gone too
    provider.answer(TOTAL)
    assert client.ask("Again").widget["spec"]["rows"] == [[42]]


def test_a_full_temporary_folder_is_not_the_files_fault(monkeypatch, tmp_path):
    def full(**arguments):
        raise FileError(f"sales.csv cannot be read: {os.strerror(errno.ENOSPC)}")

    monkeypatch.setattr("sources.files.copying.of_file", full)
    assert "unavailable" in worker._reply("file", {"folder": str(tmp_path)}, 64)


def test_a_full_store_is_not_ready(build):
    names = build()
    engine = names["assistant"].threads.db.engine

    def fill_up(connection, *others):
        connection.execute("PRAGMA max_page_count = 1")  # it stays at the pages that there are

    with servers.running(names["app"]) as url, Client(url) as client:
        event.listen(engine, "checkout", fill_up)
        assert client.send_turn("x" * 20_000).status_code == 503
        assert client.get("readyz").status_code == 503
        event.remove(engine, "checkout", fill_up)
        engine.dispose()
        assert client.get("readyz").status_code == 200 and client.get("threads").json() == []


@pytest.mark.parametrize("goes_on", [True, False])
def test_deleting_a_thread_in_mid_turn_ends_the_turn_and_is_no_outage(serve, database_url, provider, caplog, goes_on):
    provider.answer("The first half, and the second half.", hold=(go := threading.Event()))
    with Client(serve(TOUCHABLE_DATABASE_URL=database_url)) as client, client.streaming("Slow") as rest:
        assert client.delete(f"/threads/{client.thread}").status_code == 204
        if goes_on:
            go.set()
        assert Events(rest).code in ("CANCELLED", "NOT_FOUND")
    assert "store failed" not in caplog.text


def test_a_result_is_cut_by_its_bytes_and_says_so(client, provider):
    sql = "SELECT range AS n, repeat('x', 3000) AS words FROM range(10000) ORDER BY 1"
    provider.answer(Reply.calling("query", {"sql": sql}))
    provider.answer(f"```table\n{sql}\n```\nThey add up to {{=SUM(n)}}.")
    events = client.ask(attaching("n\n1\n"))
    spec = events.widget["spec"]
    assert spec["source"]["cut"] and len(spec["rows"]) == pytest.approx(query.MAX_BYTES / 3000, rel=0.01)
    assert f"more than {len(spec['rows'])}" in provider.fills[-1]["messages"][-1]["content"]
    assert f"Only the first {len(spec['rows']):,} rows" in events.text and "49,995,000" in events.text
