"""The team's data and a person's own: the model writes a query, and never a number."""

import base64
import errno
import json
import os
import socket
import sqlite3
from collections import Counter
from contextlib import closing
from functools import cache
from unittest.mock import Mock

import duckdb
import psycopg
import pytest

from renderers.widget import SpecError
from sources import declared, workers
from sources.files import copies, own
from sources.files.pasted import pasted
from sources.queries import query
from sources.terms import Choices, FileError
from tests import servers
from tests.client import Client, user
from tests.provider import Reply, fenced

EXAMPLE = servers.ROOT / "examples" / "team" / "touchable.toml"
SALES = b"region,amount\nNorth,10\nSouth,25\nNorth,5\n"


def whole(source, form="table", say="Here."):
    return {"form": form, "title": "Data", "from": source, "columns": [], "rows": None, "say": say} | (
        {"type": "bar"} if form == "chart" else {}
    )


@cache
def sales():
    return copies.of_bytes("", "sales.csv", SALES, "sales", Choices())


def answer_all(provider, text):
    provider.fallback = lambda body: provider.fills.append(body) or Reply.saying(text)


def system(provider):
    return provider.fills[-1]["messages"][0]["content"]


def document(name, data, mime="text/csv"):
    source = {"type": "data", "mimeType": mime, "value": base64.b64encode(data).decode()}
    return {"type": "document", "source": source, "metadata": {"filename": name} if name else None}


@pytest.fixture
def team(serve, tmp_path, monkeypatch):
    monkeypatch.setattr(declared, "POLL_SECONDS", 0.05)

    def with_config(text):
        (tmp_path / "touchable.toml").write_text(text)
        return Client(serve())

    (tmp_path / "sales.csv").write_bytes(SALES)
    return with_config


def test_the_example_teams_plans_become_a_table_and_a_chart_with_the_files_numbers(serve, provider):
    client = Client(serve(TOUCHABLE_CONFIG=EXAMPLE))
    provider.answer(whole("plans"))
    provider.answer(whole("table1", "chart") | {"columns": ["요금제", "월 요금"]})
    table = client.ask("우리 서비스 요금제 세 개를 한눈에 비교해 줘")
    assert "출처: plans.csv" in table.text
    chart = client.ask("이걸 차트로 바꿔 줘").widget["spec"]
    assert chart["rows"] == [["베이직", 12900], ["프로", 34000], ["엔터프라이즈", 119000]]
    assert chart["columns"] == ["요금제", "월 요금 (KRW)"]


def test_a_query_fills_the_chart_and_the_sentence_is_written_after_it(team, provider):
    sql = 'SELECT region, sum(amount) AS "Total" FROM sales GROUP BY 1 ORDER BY 1'
    guess = Reply.saying(fenced(whole("sales", "chart", "A guess.")).removesuffix("```"), finish=None).steps
    provider.answer(Reply(guess + Reply.calling("query", {"sql": sql}).steps))
    provider.answer(whole("query1", "chart", "They add up to {=SUM(Total)}."))
    events = team('[sources.sales]\npath = "sales.csv"').ask("Sales by region")
    assert events.widget["spec"]["rows"] == [["North", 15], ["South", 25]]
    source, kinds = events.widget["spec"]["source"], {"region": "category", "Total": "quantity"}
    assert source == {"origin": "sales.csv", "query": sql, "cut": False, "as_of": source["as_of"], "kinds": kinds}
    assert f"as of {source['as_of'][:10]}" in events.text.replace("\\", "")
    assert events.answer["say"] == "They add up to 40."
    assert '"region" VARCHAR: "North", "South"\n  "amount" BIGINT: 5 to 25' in system(provider)
    assert "guess" not in json.dumps(provider.fills[1]["messages"][1:])


def test_a_text_answer_looks_things_up_and_a_bad_query_can_be_mended(team, provider):
    provider.answer(Reply.calling("query", {"sql": "SELECT max(price) FROM sales"}))
    provider.answer(Reply.calling("query", {"sql": "SELECT max(amount) FROM sales"}))
    provider.answer("25.")
    assert (
        team('[sources.sales]\npath = "sales.csv"').ask("The largest sale?").text
        == "25.\n\n*Queries that were run:* `SELECT max(amount) FROM sales`"
    )
    mistake, result = (m["content"] for m in provider.fills[-1]["messages"] if m["role"] == "tool")
    assert mistake.startswith("Error:") and "price" in mistake
    assert json.loads(result)["rows"] == [[25]]


def test_with_no_source_the_model_can_say_that_it_lacks_the_facts(client, provider):
    provider.answer("요금제 정보가 없습니다.")
    answer = client.ask("우리 서비스 요금제 세 개를 한눈에 비교해 줘").answer
    assert answer["parts"] == [{"text": "요금제 정보가 없습니다."}]
    assert "Never invent" in system(provider)


def test_a_changed_file_is_picked_up_and_a_broken_one_gives_no_old_rows(team, provider, tmp_path):
    client = team('[sources.sales]\npath = "sales.csv"')
    (tmp_path / "sales.csv").write_text("region,amount\nEast,7\n")
    provider.fallback = lambda body: Reply.saying(whole("sales"))
    servers.wait_for(lambda: client.ask("Sales", form="table").widget["spec"]["rows"] == [["East", 7]])
    (tmp_path / "sales.csv").unlink()
    answer_all(provider, "Sorry.")
    servers.wait_for(lambda: client.ask("Again", form="text") and "sales is not available now" in system(provider))
    assert "East" not in system(provider)


def test_a_half_written_file_is_not_read_and_an_answer_knows_its_age(tmp_path, monkeypatch):
    monkeypatch.setattr(declared, "POLL_SECONDS", 3600)
    (path := tmp_path / "sales.csv").write_bytes(SALES)
    os.utime(path, (0, 1_800_000_000))
    (source := declared.File("sales", "", frozenset(), path)).open()

    def total():
        source._not_before = 0
        for _ in range(2):
            source.refresh()
        return query.run("SELECT sum(amount) FROM sales", source.copy().tables)

    path.write_bytes(SALES + b"East,1")
    assert (total().rows, total().as_of) == ([[40]], "2027-01-15T08:00:00+00:00")
    path.write_bytes(SALES + b"East,100\n")
    assert total().rows == [[140]]


def test_a_full_disk_keeps_the_last_copy_and_is_tried_again(tmp_path, monkeypatch):
    monkeypatch.setattr(declared, "POLL_SECONDS", 3600)
    monkeypatch.setattr(declared, "RETRY_SECONDS", 0)
    (path := tmp_path / "sales.csv").write_bytes(SALES)
    (source := declared.File("sales", "", frozenset(), path)).open()
    path.write_bytes(SALES + b"East,100\n")
    source._not_before = 0
    with monkeypatch.context() as full:
        full.setattr("tempfile.mkdtemp", Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
        source.refresh(), source.refresh()
    assert source.copy().tables[0].count == 3
    source.refresh()
    assert source.copy().tables[0].count == 4


def test_a_file_is_read_once_and_only_a_query_reads_it_again(client, provider, monkeypatch):
    answer_all(provider, "Fine.")
    client.ask([user([document("sales.csv", SALES)])], form="text")
    own._kept.clear()  # as after a restart
    monkeypatch.setattr(copies, "of_bytes", reads := Mock(wraps=copies.of_bytes))
    client.ask("Hi", form="text")
    assert '"sales", 3 rows' in system(provider) and not reads.called
    provider.answer(Reply.calling("query", {"sql": "SELECT sum(amount) FROM sales"}))
    client.ask("The total?", form="text")
    assert "[[40]]" in provider.fills[-1]["messages"][-1]["content"] and reads.call_count == 1


def test_a_file_that_unpacks_without_end_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(copies, "OF_A_PERSON", copies.OF_A_PERSON._replace(disk_mb=1))
    duckdb.sql("SELECT random() AS n FROM range(300000)").write_parquet(str(tmp_path / "big"))
    with pytest.raises(FileError, match="is too large to read"):
        copies.of_bytes("", "big.parquet", (tmp_path / "big").read_bytes(), "big", Choices())


def test_one_user_s_slow_queries_leave_room_for_another_s(monkeypatch):
    monkeypatch.setattr(workers, "WAIT_SECONDS", 0)
    monkeypatch.setattr(workers, "_running", Counter(one=workers.EACH, other=workers.SHARED))
    with pytest.raises(SpecError, match="busy"):
        query.run("SELECT 1", [], "one")
    assert query.run("SELECT 1", [], "newcomer").rows == [[1]]


def test_a_person_settles_the_order_of_dates(client, provider):
    months = document("months.csv", b"month,n\n1/1/2026,4\n2/1/2026,9\n")
    assert client.ask([user([months])]).code == "FILE_UNREADABLE"
    months["metadata"]["reading"] = {"dates": "mdy"}
    answer_all(provider, "Fine.")
    client.ask([user([months])], form="text")
    assert "2026-01-01 to 2026-02-01" in system(provider)


def test_only_its_groups_hear_of_a_source(team, provider):
    client = team('[sources.sales]\npath = "sales.csv"\n[sources.pay]\npath = "sales.csv"\ngroups = ["hr"]')
    for groups, visible in (("staff, hr", True), ("staff", False)):
        provider.answer(Reply.calling("query", {"sql": "FROM pay"}))
        provider.answer("Fine.")
        client.ask("Hi", headers={"x-touchable-user": groups, "x-touchable-groups": groups})
        assert ('"pay"' in system(provider)) == visible
        assert ("North" in provider.fills[-1]["messages"][-1]["content"]) == visible


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_database_table_keeps_its_values_and_is_read_again_when_it_changes(team, provider, tmp_path, request, kind):
    url = request.getfixturevalue("postgres").new_database() if kind == "postgresql" else None
    with closing(psycopg.connect(url) if url else sqlite3.connect(tmp_path / "shop.db")) as db:
        db.execute("CREATE TABLE orders (code text, price numeric, count integer, day date, note text)")
        db.execute("INSERT INTO orders VALUES ('007', 1.5, 2, '2026-03-04', ''), ('a,\"\n한', NULL, 3, NULL, NULL)")
        db.commit()
        place = f'url = "{url}"' if url else 'path = "shop.db"'
        client = team(f'[sources.orders]\n{place}\ntable = "orders"')
        provider.fallback = lambda body: Reply.saying(whole("orders"))
        rows = [["007", 1.5, 2, "2026-03-04", ""], ['a,"\n한', None, 3, None, None]]
        assert client.ask("Orders", form="table").widget["spec"]["rows"] == rows
        db.execute("DELETE FROM orders WHERE count = 3")
        db.commit()
        servers.wait_for(lambda: client.ask("Orders", form="table").widget["spec"]["rows"] == rows[:1])


@pytest.mark.parametrize("name", ["판매 기록.csv", None])
def test_an_attached_file_is_a_source_for_its_thread_alone(serve, provider, name):
    url = serve(TOUCHABLE_HISTORY_CHARACTERS=0)
    client, stem = Client(url), "판매 기록" if name else "document"
    provider.answer("Got it.")
    provider.answer(whole(stem))
    provider.answer("Hello.")
    client.ask([user([document(name, "품목;가격\n사과;9,900원\n배;12,000원\n".encode("cp949"))])])
    assert client.ask("표로 보여 줘").widget["spec"]["rows"] == [["사과", 9900], ["배", 12000]]
    Client(url).ask("Hi")
    assert stem not in system(provider) and "tools" not in provider.fills[-1]


def test_a_file_that_cannot_be_read_is_named_and_does_not_block_the_thread(client, provider):
    events = client.ask([user([document("report.pdf", b"%PDF", "application/pdf")])])
    assert events.code == "FILE_UNREADABLE" and "report.pdf" in events[-1]["message"]
    provider.answer("Fine.")
    assert client.ask("Never mind").text == "Fine."


@pytest.mark.parametrize(
    "table",
    [
        "City\tPeople\nSeoul\t9,400\nBusan\t3,300",
        'City,People\r\nSeoul,"9,400"\r\nBusan,"3,300"',
        "| City | People |\n|:--|--:|\n| Seoul | 9,400 |\n| Busan | 3,300 |",
    ],
)
def test_a_pasted_table_is_a_source(client, provider, table):
    provider.answer(whole("pasted1", "chart"))
    widget = client.ask(f"Chart this, please:\n{table}\n\nThanks").widget
    assert widget["spec"]["rows"] == [["Seoul", 9400], ["Busan", 3300]]


@pytest.mark.parametrize("text", ["First, 1 egg.\nThen, 2 cups.\nLast, 3 hours.", "f(a, 1);\ng(b, 2);\nh(c, 3);"])
def test_prose_and_code_are_not_tables(text):
    assert list(pasted(text)) == []


def test_a_long_run_of_spaces_is_no_table():
    assert list(pasted("hi\nb\nc" + " " * 199_000 + "x")) == []


def test_a_query_can_only_read_its_tables(tmp_path):
    tables, other = sales().tables, tmp_path / "other.csv"
    other.write_text("secret\n1\n")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        for sql in (
            f"FROM '{other}'",
            f"FROM read_text('{other}')",
            f"FROM glob('{tmp_path}/*')",
            f"FROM read_csv('http://127.0.0.1:{listener.getsockname()[1]}/a.csv')",
            f"COPY sales TO '{tmp_path}/out.csv'",
            f"FROM query('COPY sales TO ''{tmp_path}/out.csv''')",
            f"ATTACH '{tmp_path}/out.db'",
            "SET enable_external_access = true",
            "SELECT 1; SELECT 2",
            "CREATE TABLE t AS FROM sales",
            "",
        ):
            with pytest.raises(SpecError):
                query.run(sql, tables)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert [path.name for path in tmp_path.iterdir()] == ["other.csv"]


def test_a_query_is_capped(monkeypatch):
    result = query.run("FROM range(1000000)", [])
    assert (len(result.rows), result.cut) == (query.MAX_ROWS, True)
    with pytest.raises(SpecError):
        query.run("SELECT repeat('x', 3000000000)", [])
    monkeypatch.setattr(query, "CAPS", query.CAPS._replace(seconds=1))
    with pytest.raises(SpecError, match="stopped"):
        query.run("SELECT sum(hash(range)) FROM range(1000000000000)", [])
    monkeypatch.undo()
    assert query.run("SELECT 1;", []).rows == [[1]]


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        ("PIVOT sales ON region IN ('North', 'South') USING sum(amount)", [[15, 25]]),
        ("SELECT amount, amount FROM sales ORDER BY 1 DESC LIMIT 1 -- the most", [[25, 25]]),
        ("SELECT TIMESTAMPTZ '2026-01-02 03:00:00+00' > TIMESTAMPTZ '2020-01-01', 1/0", [[True, None]]),
    ],
)
def test_queries_as_models_write_them(sql, rows):
    assert query.run(sql, sales().tables).rows == rows
