"""A dashboard from its question to its filters and files, through the real server."""

import io
import json

import pytest
import python_calamine

from renderers.bundles import bundle
from renderers.output.export import OFFICE
from tests import dashboards
from tests.client import Client
from tests.dashboards import ANSWER, SALES, alone
from tests.office import read

EAST = {"orders.region": {"values": ["East"]}}
LAST_QUARTER = "SELECT sum(amount), count(DISTINCT customer), median(amount) FROM orders WHERE day >= '2026-10-01' AND "


@pytest.fixture
def client(serve, tmp_path):
    dashboards.team(tmp_path)
    with Client(serve(), headers=SALES) as connected:
        yield connected


@pytest.fixture
def send(client, provider):
    provider.answer(ANSWER, "dashboard")
    client.widget = client.ask("How did we do?").widget

    def send(headers=None, narrowed=None, behind=None):
        body = {"inputs": {"dashboard1": {"narrowed": narrowed or {}}}, "drawn": True}
        body |= {"behind": behind | {"widget": client.widget["id"]}} if behind else {}
        return client.post(f"/threads/{client.thread}/recompute", json=body, headers=headers)

    return send


def save(client, headers=None, **body):
    return client.post(f"/threads/{client.thread}/export", json={"widget": "dashboard1"} | body, headers=headers)


def tiles(response):
    return response.json()["views"]["dashboard1"]["shown"]["tiles"]


def rows(tile):
    return tile["grid"]["rows"]


def test_each_figure_is_its_query_over_the_filtered_source_with_no_model_call(send, provider):
    narrowed = EAST | {"orders.amount": {"low": 50}, "tile 3": {"values": ["Kitchen"]}}
    figures, _, categories, targets = tiles(send(narrowed=narrowed))
    [expected] = alone(LAST_QUARTER + "region = 'East' AND amount >= 50 AND category = 'Kitchen'")
    assert rows(figures)[-1][1:4] == pytest.approx(expected) and not figures["has_cut_period"]
    # A tile keeps its own marks, and one behind an outer join is left alone.
    by_category = (
        "SELECT category, count(*) FROM orders WHERE region = 'East' AND amount >= 50 GROUP BY 1 ORDER BY 2 DESC"
    )
    assert rows(categories) == alone(by_category)
    assert targets["is_unchanged"] and len(provider.fills) == 1


def test_a_picked_month_filters_by_its_expression_and_has_rows_behind_it(send):
    figures, *_ = tiles(send(narrowed={"tile 2": {"values": ["2026-11-01"]}}))
    assert rows(figures)[0][1:4] == pytest.approx(alone(LAST_QUARTER + "month(day) = 11")[0])
    assert figures["has_cut_period"]
    behind = send(narrowed=EAST, behind={"tile": 2, "value": "2026-11-01"}).json()["rows"]
    ids = alone("SELECT order_id FROM orders WHERE strftime(day, '%Y%m') = '202611' AND region = 'East' ORDER BY 1")
    assert sorted(row[:1] for row in behind["rows"]) == ids


@pytest.mark.parametrize(("low", "is_cut"), [("2026-07-01", False), ("2026-08-01", True)])
def test_a_change_is_withheld_only_where_dates_cut_a_compared_period(send, low, is_cut):
    assert tiles(send(narrowed={"orders.day": {"low": low}}))[0]["has_cut_period"] is is_cut


@pytest.mark.parametrize(("high", "is_cut"), [("2026-06-30", False), ("2026-05-31", True)])
def test_dates_that_leave_out_the_last_period_show_the_last_two_that_are_left(send, high, is_cut):
    figures = tiles(send(narrowed={"orders.day": {"high": high}}))[0]
    assert figures["periods"] == [row[0] for row in rows(figures)[-2:]] and figures["has_cut_period"] is is_cut


def test_a_tile_that_fails_under_a_filter_leaves_the_others_standing(client, provider):
    fragile = "SELECT CASE WHEN count(*) > 4000 THEN 1 ELSE error('too few') END AS n FROM orders"
    provider.answer(ANSWER.replace("## By month", f"## Fragile\ntype: metrics\n{fragile}\n## By month"), "dashboard")
    client.ask("How did we do?")
    asked = {"inputs": {"dashboard1": {"narrowed": EAST}}, "drawn": True}
    before, failed, after, *_ = tiles(client.post(f"/threads/{client.thread}/recompute", json=asked))
    assert "too few" in failed["failure"] and (len(rows(before)), len(rows(after))) == (4, 12)


def test_identity_and_groups_are_checked_on_every_request(send, client):
    for body in [{}, {"behind": {"tile": 3, "value": "Kitchen"}}]:
        assert send(narrowed=EAST, **body).status_code == 200
        assert send({"x-touchable-groups": "support"}, narrowed=EAST, **body).status_code == 403
        assert send({"x-touchable-user": "ben"}, narrowed=EAST, **body).status_code == 404
    for format in ("html", "md"):
        saved = save(client, {"x-touchable-groups": "support"}, format=format, state={"narrowed": EAST})
        assert saved.status_code == 403


def test_a_request_holds_values_only(send):
    assert send(narrowed={"orders.customer": {"values": ["C0090"]}}).status_code == 400
    assert send(narrowed={"tile 1": {"values": ["Q4"]}}).status_code == 400
    assert send(narrowed={"orders.region": {"expression": "true"}}).status_code == 400
    assert send(behind={"tile": 9, "value": 1}).status_code == 400
    for key in ("orders.region", "tile 3"):
        figures, *_ = tiles(send(narrowed={key: {"values": ["x') OR ('a'='a"]}}))
        assert (rows(figures), figures["failure"]) == ([], "")


@pytest.mark.parametrize("format", OFFICE)
def test_a_document_has_the_filtered_values_and_a_threads_has_its_questions(send, client, provider, format):
    [[revenue, *_]] = alone(LAST_QUARTER + "region = 'East'")
    client.put(f"/threads/{client.thread}/controls", json={"widget": client.widget["id"], "state": {"narrowed": EAST}})
    provider.answer("It was *cold*.")
    client.ask("And why?")
    paths = [f"answers/{client.widget['id']}-say", "export"]
    alone_, thread = (
        read(client.get(f"/threads/{client.thread}/{path}?format={format}").content, format) for path in paths
    )
    for saved in (alone_, thread):
        assert all(
            text in saved.text for text in (f"${revenue:,.0f}", "Filtered to Region: East", "not filtered by Region")
        )
    assert all(
        text in thread.text and text not in alone_.text for text in ("How did we do?", "And why?", "It was cold.")
    )


def test_files_hold_what_the_filters_leave_and_say_so(send, client):
    [[revenue, *_]] = alone(LAST_QUARTER + "region = 'East'")
    saved = {one: save(client, format=one, state={"narrowed": EAST}) for one in ("md", "csv", "xlsx", "html")}
    for text in (saved["md"].text.replace("\\", ""), saved["csv"].text):
        assert "Filtered to Region: East" in text and "Against targets (not filtered by Region)" in text
    assert f"{revenue:,.2f}" in saved["md"].text
    book = python_calamine.load_workbook(io.BytesIO(saved["xlsx"].content))
    assert book.get_sheet_by_name("1 By quarter", load_merged_cells=False).to_python()[-1][1] == pytest.approx(revenue)
    assert '"narrowed":{"orders.region":{"values":["West"]}}' in saved["html"].text

    client.put(f"/threads/{client.thread}/controls", json={"widget": client.widget["id"], "state": {"narrowed": EAST}})
    whole = client.get(f"/threads/{client.thread}/answers/{client.widget['id']}-say?format=md").text
    assert f"{revenue:,.2f}" in whole


@pytest.mark.parametrize(("kind", "is_lean"), [("pie", True), ("treemap", False)])
def test_a_saved_dashboard_carries_the_rarer_charts_only_if_it_has_one(client, provider, kind, is_lean):
    provider.answer(ANSWER.replace("## By category\n", f"## By category\ntype: {kind}\n"), "dashboard")
    client.ask("How did we do?")
    saved = save(client, format="html")
    assert len(saved.content) <= 1_100_000 and bundle("dashboard-lean.js" if is_lean else "dashboard.js") in saved.text


def test_every_failing_tile_is_named_in_one_repair(client, provider):
    provider.answer(
        ANSWER.replace("median(amount)", "median(price)").replace("FROM orders o", "FROM orders WHERE false"),
        "dashboard",
    )
    provider.answer(ANSWER)
    assert client.ask("How did we do?").widget["form"] == "dashboard"
    told = provider.fills[-1]["messages"][-1]["content"]
    assert "Tile 1 (By quarter)" in told and "Tile 3 (By category): Its query returned no rows" in told


def test_a_model_cannot_write_the_results_itself(client, provider, send):
    spec = client.widget["spec"]
    spec["computed"]["tiles"][0]["result"]["grid"]["rows"][-1][1] = 7
    provider.answer(f"```dashboard\n{json.dumps(spec)}\n```", "dashboard")
    assert client.ask("Again").widget["values"] == client.widget["values"]


@pytest.mark.parametrize(("functions", "carries"), [("sendPrompt", True), ("recompute", False)])
def test_a_sandbox_with_no_way_back_gets_single_choices(client, provider, functions, carries):
    provider.answer(ANSWER, "dashboard")
    tools = [{"name": "generateSandboxedUi", "description": "", "parameters": {}}]
    context = [{"description": "Sandbox functions available", "value": functions}]
    *_, last = client.ask("How did we do?", tools=tools, context=context).of("ACTIVITY_DELTA")
    graph = json.loads(last["patch"][0]["value"].rpartition("Touchable.follow(")[2][:-1])
    assert ({"dashboard1": {"narrowed": EAST}} in [one["inputs"] for one in graph.get("carried", ())]) is carries


def said(client, narrowed):
    state = {"widget": client.widget["id"], "state": {"narrowed": narrowed}}
    client.put(f"/threads/{client.thread}/controls", json=state)
    return client.get(f"/threads/{client.thread}/answers/{client.widget['id']}-say?format=md").text.splitlines()[-1]


def test_prose_reads_only_the_picked_mark_of_a_tile_that_keeps_all_its_marks(send, client):
    [[revenue, *_]] = alone(LAST_QUARTER + "category = 'Kitchen'")
    [[orders]] = alone("SELECT count(*) FROM orders WHERE category = 'Kitchen'")
    sentence = said(client, {"tile 3": {"values": ["Kitchen"]}})
    assert f"{revenue:,.2f}" in sentence and f"of {orders:,} orders" in sentence


def test_a_last_period_that_a_filter_empties_is_not_replaced_by_an_earlier_one(send, client):
    [[amount]] = alone(
        "SELECT max(amount) FROM orders WHERE year(day) = 2026 AND day < '2026-10-01' "
        "AND amount NOT IN (SELECT amount FROM orders WHERE day >= '2026-10-01')"
    )
    assert "brought –," in said(client, {"orders.amount": {"low": amount, "high": amount}})
