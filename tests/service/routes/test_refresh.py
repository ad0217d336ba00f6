"""An answer made again from today's data, through the real server."""

import io
import sqlite3
from datetime import date, datetime, timedelta

import openpyxl
import psycopg
import pytest

from tests import dashboards
from tests.client import Client
from tests.dashboards import SALES
from tests.linked import LEDGER, REFUNDS
from tests.provider import Reply

MONDAY = "region,refund\nEast,150\nWest,300\nNorth,120\n"
NEXT = "region,refund\nEast,500\nWest,300\nSouth,110\n"
BY_REGION = "SELECT region, sum(refund) AS Refunds FROM orders GROUP BY 1 ORDER BY 1"
TABLE = f"```table\n# Refunds\n{BY_REGION}\n```\nIn all {{=SUM(Refunds)}}."


@pytest.fixture
def orders(tmp_path):
    dashboards.team(tmp_path)
    (tmp_path / "orders.csv").write_text(MONDAY)
    return tmp_path / "orders.csv"


@pytest.fixture
def client(serve, orders):
    with Client(serve(), headers=SALES) as connected:
        yield connected


def ask(client, provider, reply):
    provider.answer(reply)
    return client.ask("What would capping refunds at 100 save?").answer


def post(client, answer, **more):
    return client.post(f"/threads/{client.thread}/refresh", json={"answer": answer["id"]}, **more)


def refresh(client, answer):
    reply = post(client, answer)
    assert reply.status_code == 201, reply.text
    return reply.json()


def leave(client, widget, **state):
    client.put(f"/threads/{client.thread}/controls", json={"widget": widget["id"], "state": state})


def widgets(answer):
    return [part for part in answer["parts"] if "spec" in part]


def changes(answer):
    return [(v["label"], v["before"], v["after"]) for part in answer["refresh"]["changes"] for v in part["values"]]


def test_a_new_version_says_what_changed_and_the_old_one_stays(client, provider, orders):
    first = ask(client, provider, REFUNDS)
    stored = client.stored()["messages"]
    orders.write_text(NEXT)
    new = refresh(client, first)
    assert widgets(new)[0]["values"] == {"now": 910, "capped": 300, "saved": 610}
    assert changes(new) == [
        ("saves …", "$270.00", "$610.00"),
        ("most of it in …", "West", "East"),
        ("Saved", "$270.00", "$610.00"),
        ("Refunds now", "$570.00", "$910.00"),
        ("East · Kept (USD)", "$50.00", "$400.00"),
        ("South", None, "Kept (USD): $10.00"),
        ("North", "Kept (USD): $20.00", None),
    ]
    assert "saves $610.00, most of it in East" in new["say"] and "The text was written for the data of" in new["say"]
    assert client.stored()["messages"][: len(stored)] == stored and len(provider.fills) == 1

    again = refresh(client, new)
    assert again["say"].count("The text was written") == 1 and "What changed" not in again["say"]
    assert "Nothing has changed since" in again["say"] and again["refresh"]["first"] == new["refresh"]["first"]
    moved = client.post(f"/threads/{client.thread}/recompute", json={"inputs": {"calculator3": {"cap": 400}}}).json()
    assert widgets(moved)[1]["spec"]["rows"][0] == ["East", 100]

    ask(client, provider, "Yes.")
    told = provider.fills[-1]["messages"][-1]["content"]
    assert '"calculator3":{"results":{"saved":610' in told and "your_prose_is_from" in told


def test_the_mark_and_the_changes_are_in_links_and_files(client, provider, orders):
    first = ask(client, provider, REFUNDS)
    orders.write_text(NEXT)
    new = refresh(client, first)
    link = client.post("/links", json={"thread": client.thread, "answer": new["id"]}).json()["id"]
    files = {f: client.get(f"/threads/{client.thread}/answers/{new['id']}?format={f}") for f in ("md", "html", "csv")}
    for text in (client.get(f"/links/{link}").text, files["md"].text, files["html"].text):
        assert "The text was written for the data of" in text and "What changed since" in text
    assert "1 row added, 1 row removed, 1 row changed" in files["csv"].text
    book = client.get(f"/threads/{client.thread}/answers/{new['id']}?format=xlsx").content
    assert "Saved $270.00 → $610.00" in openpyxl.load_workbook(io.BytesIO(book))["1. Refreshed"]["A1"].value
    client.thread = client.post(f"/links/{link}/continue").json()["thread"]
    assert refresh(client, new)["refresh"]["first"] == new["refresh"]["first"]


def test_it_starts_from_the_controls_and_compares_like_with_like(client, provider, orders):
    first = ask(client, provider, f"{REFUNDS}\n{TABLE}")
    leave(client, widgets(first)[0], inputs={"cap": 200})
    leave(client, widgets(first)[2], search="East")
    orders.write_text(NEXT)
    new = refresh(client, first)
    assert widgets(new)[0]["values"]["saved"] == 400 and "A cap of $200 saves $400.00" in new["say"]
    assert ("Saved", "$270.00", "$610.00") in changes(new) and "controls as they first stood" in new["say"]
    assert client.stored()["controls"][widgets(new)[2]["id"]] == {"search": "East"}
    orders.write_text(NEXT + "West,201\n")
    assert ("Saved", "$400.00", "$401.00") in changes(refresh(client, new))


def test_blocks_that_name_each_other_follow_the_new_ones(client, provider, orders):
    share = "```calculator\npart = 100 | Part (%)\nmine = SUM(table2.Refunds)*part/100 | Mine\n```\n{=calculator1.mine}"
    choice = "```choice\nWhich next?\nEast\nWest\n```"
    first = ask(client, provider, f"{LEDGER}\n{TABLE}\n{share}\n{choice}")
    leave(client, widgets(first)[0], rows=[["Hotel", 10, 3, True]])
    leave(client, widgets(first)[3], inputs={"part": 50})
    orders.write_text(NEXT)
    new = refresh(client, first)
    assert "It comes to $30" in new["say"] and widgets(new)[3]["values"] == {"mine": 455}
    assert ("Mine", "285", "455") in changes(new) and not new["refresh"]["is_at_first_settings"]
    assert [part["widget"] for part in new["refresh"]["changes"]] == [None, "table4", "calculator2"]


def test_rows_of_an_earlier_answer_are_new_too_and_its_values_are_named_as_old(client, provider, orders):
    ask(client, provider, TABLE)
    chart = ask(client, provider, "```chart\nfrom: table1\n```\n```calculator\nx = SUM(table1.Refunds) | Then\n```")
    orders.write_text(NEXT)
    for _ in range(2):
        chart = refresh(client, chart)
        assert widgets(chart)[0]["spec"]["rows"] == [["East", 500], ["South", 110], ["West", 300]]
        assert chart["refresh"]["kept"] == ["table1.Refunds"] and "Not refreshed" in chart["say"]


def test_a_query_that_the_model_looked_at_runs_again(client, provider, orders):
    provider.answer(Reply.calling("query", {"sql": BY_REGION}))
    first = ask(client, provider, "```table\nfrom: query1\n```")
    orders.write_text(NEXT)
    new = refresh(client, first)
    assert ("East · Refunds", "150", "500") in changes(new)
    orders.write_text(MONDAY)
    assert ("East · Refunds", "500", "150") in changes(refresh(client, new))


def test_a_dashboard_keeps_its_filter_and_gains_new_periods_and_choices(serve, provider, tmp_path):
    dashboards.team(tmp_path)
    with Client(serve(), headers=SALES) as client:
        first = ask(
            client, provider, dashboards.ANSWER.replace("year(day)=2026", "true").replace("'Q'||", "year(day)||'Q'||")
        )
        same = refresh(client, first)
        assert changes(same) == []
        leave(client, widgets(same)[0], narrowed={"orders.region": {"values": ["East"]}})
        headings, row, *_ = (text := dashboards.ORDERS.read_text()).splitlines()
        cells = dict(zip(headings.split(","), row.split(","), strict=True)) | {"day": "2030-01-05", "region": "Mars"}
        (tmp_path / "orders.csv").write_text(text + ",".join(cells.values()) + "\n")
        new = refresh(client, same)
    spec = widgets(new)[0]["spec"]
    assert spec["shown"]["narrowed"] == {"orders.region": {"values": ["East"]}}
    assert (
        "Mars" in spec["computed"]["fields"][0]["options"] and spec["computed"]["tiles"][0]["periods"][-1] == "2030Q1"
    )
    assert [label for label, before, _ in changes(new) if before is None] == ["2030Q1", "2030-01-01"]


def test_a_result_may_be_empty_today(client, provider, orders):
    query = "SELECT region, refund FROM orders WHERE region = 'North'"
    first = ask(client, provider, f"```chart\n{query}\n```\n```dashboard\n# North\n## Bars\ntype: bar\n{query}\n```")
    orders.write_text(NEXT)
    assert changes(refresh(client, first)) == [("North", "refund: 120", None)] * 2


def test_today_moves(client, provider, monkeypatch):
    lines = "n = (SELECT count(*) FROM orders) | Orders\ndue = TODAY()+n | Due"
    first = ask(client, provider, f"```calculator\n{lines}\n```\nAs of {{=TODAY()}}.")

    class NextWeek(datetime):
        @classmethod
        def now(cls, zone=None):
            return datetime.now(zone) + timedelta(7)

    monkeypatch.setattr("flows.turn.refresh.datetime", NextWeek)
    new = refresh(client, first)
    due = date.fromisoformat(widgets(first)[0]["values"]["due"]) + timedelta(7)
    assert widgets(new)[0]["values"]["due"] == str(due) and [c[0] for c in changes(new)] == ["As of …", "Due"]
    assert refresh(client, new)["refresh"]["first"] == new["refresh"]["since"]


def test_what_cannot_be_refreshed_is_refused_and_nothing_is_lost(client, provider, orders):
    first, typed = ask(client, provider, REFUNDS), ask(client, provider, LEDGER)
    stored = client.stored()
    assert post(client, typed).status_code == 400 and post(client, {"id": "none"}).status_code == 404
    assert post(client, first, headers={"x-touchable-groups": "support"}).status_code == 403
    assert post(client, first, headers={"x-touchable-user": "ben"}).status_code == 404
    orders.write_text("region,amount\nEast,1\n")
    reply = post(client, first)
    assert reply.status_code == 422 and "Nothing was refreshed" in reply.text and "refund" in reply.json()["message"]
    assert client.stored() == stored
    orders.write_text(MONDAY)
    assert changes(refresh(client, first)) == []


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_a_database_is_read_again_under_the_persons_present_rule(serve, provider, tmp_path, request, kind):
    url = request.getfixturevalue("postgres").new_database() if kind == "postgres" else ""

    def change(sql):
        db = psycopg.connect(url.replace("+psycopg", "")) if url else sqlite3.connect(tmp_path / "shop.sqlite")
        with db:
            db.execute(sql)
        db.close()

    change("CREATE TABLE sales (region text, refund integer, tenant text)")
    change("INSERT INTO sales VALUES ('East', 1, 'sales'), ('West', 20, 'other')")
    place = f'url = "{url}"' if url else 'path = "shop.sqlite"'
    # A median is copied from the database and kept, since it is no simple query.
    (tmp_path / "touchable.toml").write_text(
        f'[sources.sales]\n{place}\ntable = "sales"\nwhere = "tenant IN $groups"\n'
        '[sources.orders]\nquery = "SELECT region, mad(refund) + sum(refund) AS refund FROM sales GROUP BY 1"\n'
    )
    with Client(serve(), headers=SALES) as client:
        first = ask(client, provider, TABLE)
        change("UPDATE sales SET refund = refund + 4")
        new = refresh(client, first)
        assert widgets(new)[0]["spec"]["rows"] == [["East", 5]]
        moved = post(client, new, headers={"x-touchable-groups": "other"}).json()
        assert widgets(moved)[0]["spec"]["rows"] == [["West", 24]]
        change("ALTER TABLE sales DROP COLUMN refund")
        assert post(client, new).status_code == 422, post(client, new).text


def test_an_analysis_lists_its_forecasts_its_labels_and_another_baseline(client, provider, orders):
    def write(regions, more):
        rows = (f"{2000 + at},{regions[at % 3]},{100 + at * (7 + more) + at * at % 5}\n" for at in range(24))
        orders.write_text("year,region,refund\n" + "".join(rows))

    write("BCD", 0)
    tiles = {"forecast": "year, refund", "distribution": "refund", "regression": "refund, region"}
    lines = "".join(f"## {kind}\ntype: {kind}\nSELECT {columns} FROM orders\n" for kind, columns in tiles.items())
    refresh(client, ask(client, provider, TABLE))  # which waits for the file to be read
    first = ask(client, provider, f"```dashboard\n# D\n{lines}```")
    write("BCA", 2)
    forecast, distribution, regression = refresh(client, first)["refresh"]["changes"]
    labels = [value["label"] for value in forecast["values"]]
    assert {"2023 · Actual", "2029 · Forecast"} <= {*labels} and not any("_" in label for label in labels)
    assert (distribution["added"], distribution["removed"]) == (0, 0)
    assert "Median" in [value["label"] for value in distribution["values"]]
    method = regression["values"][0]
    assert "region: B" in method["before"] and "region: A" in method["after"]
