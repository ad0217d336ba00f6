"""How long one user's "hi" takes while another does the worst that they can with files and queries."""

import io
import sqlite3
import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import duckdb
import psutil
import psycopg
import xlsxwriter

from bench.report import ratio
from tests import servers
from tests.client import Client, user
from tests.programs import Postgres
from tests.provider import Provider, Reply
from tests.sources.test_sources import SALES, document

SLOW = "SELECT sum(hash(range)) FROM sales, range(1000000000000)"
LEAST_SECONDS = 4


def repeated_strings(folder: str) -> bytes:
    duckdb.sql("SELECT repeat('x', 1000) || range % 7 AS text FROM range(3000000)").write_parquet(f"{folder}/many")
    return Path(folder, "many").read_bytes()


def repeated_cells() -> bytes:
    """A small workbook whose cells all name one long text."""
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for row in range(7000):
            sheet.write_row(row, 0, ["x" * 30_000] * 10)
    return content.getvalue()


def reply(body: dict) -> Reply:
    last = body["messages"][-1]
    queries = {"slowly": SLOW, "quickly": "SELECT sum(amount) FROM sales"}
    asked = next(
        (sql for word, sql in queries.items() if last["role"] == "user" and word in last["content"][-20:]), None
    )
    return Reply.calling("query", {"sql": asked}) if asked else Reply.saying("Hello.")


def main() -> None:
    provider = Provider()
    provider.fallback = reply
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as cluster:
        postgres = Postgres(cluster)
        postgres.start()
        try:
            measure(provider, folder, postgres.new_database())
        finally:
            postgres.crash()


def measure(provider: Provider, folder: str, address: str) -> None:
    Path(folder, "sales.csv").write_bytes(SALES)
    for db in (sqlite3.connect(f"{folder}/shop.db"), psycopg.connect(address)):
        with closing(db):
            db.execute("CREATE TABLE stock AS SELECT 1 AS n")
            db.commit()
    Path(folder, "touchable.toml").write_text(
        'sources.sales.path = "sales.csv"\nsources.shop = { path = "shop.db", table = "stock" }\n'
        f'sources.stock = {{ url = "{address}", table = "stock" }}\n'
    )
    parquet, workbook = repeated_strings(folder), repeated_cells()
    with servers.launched(servers.scripted(provider, folder), folder) as server:

        def ask(name: str, content: object) -> float:
            with Client(server.url, headers={"x-touchable-user": name}) as client:
                started = time.perf_counter()
                client.send_turn([user(content)], form="text")
            return (time.perf_counter() - started) * 1000

        def write_sqlite() -> None:
            with closing(sqlite3.connect(f"{folder}/shop.db")) as db:
                db.executescript("INSERT INTO stock VALUES (2); BEGIN EXCLUSIVE; INSERT INTO stock VALUES (3)")
                time.sleep(LEAST_SECONDS)

        def lock_postgres() -> None:
            with psycopg.connect(address) as db:
                db.execute("LOCK TABLE stock")
                time.sleep(LEAST_SECONDS)

        def together(contents: list) -> Callable[[], object]:
            return lambda: list(ThreadPoolExecutor(8).map(lambda content: ask("other", content), contents))

        cases = {
            "a Parquet file of 3 million repeated strings": together([[document("a.parquet", parquet)]]),
            "a workbook that unpacks to 2 GB": together([[document("a.xlsx", workbook)]]),
            "a message of 199,000 spaces": together(["hi\nb\nc" + " " * 199_000 + "x"]),
            "a SQLite source that is being written": write_sqlite,
            "a locked PostgreSQL table": lock_postgres,
            "40 attached files": together([[document(f"{n}.csv", SALES + b"East,%d\n" % n)] for n in range(40)]),
            "eight slow queries": together(["Add up slowly"] * 8),
        }
        idle = {text: statistics.median(ask("me", text) for _ in range(11)) for text in ("hi", "Add up quickly")}
        memory = psutil.Process(server.pid).memory_info().rss
        for name, case in cases.items():
            times: dict[str, list[float]] = {text: [] for text in (idle if "queries" in name else ["hi"])}
            (other := threading.Thread(target=case)).start()
            while other.is_alive() or not times["hi"]:
                for text, taken in times.items():
                    taken.append(ask("me", text))
                time.sleep(0.1)
            ratio(f'The slowest "hi" beside {name}', max(times["hi"]), 2 * idle["hi"] + 200, "ms allowed", 1)
        query = statistics.median(times["Add up quickly"])
        ratio("A turn with a query beside those", query, 2 * idle["Add up quickly"] + 200, "ms allowed", 1)
        print(f"The server's own memory grew by {(psutil.Process(server.pid).memory_info().rss - memory) >> 20} MB")
