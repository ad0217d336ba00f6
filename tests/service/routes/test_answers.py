"""Working an answer out again, editing it by hand and saving it, through the real server."""

import re
from base64 import b64encode

import pytest

from service import limits
from tests import dashboards, linked, servers
from tests.client import Client, user
from tests.dashboards import SALES
from tests.linked import LEDGER, REFUNDS


@pytest.fixture
def client(serve, provider, tmp_path):
    dashboards.team(tmp_path)
    with Client(serve(), headers=SALES) as connected:
        provider.answer(REFUNDS, "calculator")
        connected.first = connected.ask("What would capping refunds at 100 save?").answer
        yield connected


def post(client, route, headers=None, **body):
    return client.post(f"/threads/{client.thread}/{route}", json=body, headers=headers)


def at(client, cap, **more):
    return post(client, "recompute", inputs={"calculator1": {"cap": cap}}, **more)


def leave(client, widget, **inputs):
    client.put(f"/threads/{client.thread}/controls", json={"widget": widget, "state": {"inputs": inputs}})


def test_recompute_gives_the_parts_at_other_values_and_stores_nothing(client, provider):
    before = client.get(f"/threads/{client.thread}/export").json()
    calculator, chart, prose = at(client, 150).json()["parts"]
    assert calculator["values"]["saved"] == pytest.approx(linked.saved(150))
    assert chart["spec"]["rows"][0] == pytest.approx(linked.by_region(150)[0])
    assert prose["text"].replace("\\", "") == linked.sentence(150)
    assert post(client, "recompute", answer=client.first["id"]).json()["parts"] == client.first["parts"]
    assert client.get(f"/threads/{client.thread}/export").json() == before and len(provider.fills) == 1


def test_recompute_refuses_what_does_not_fit_and_whoever_has_lost_access(client):
    assert "should be a number" in at(client, "all").json()["message"]
    assert post(client, "recompute", inputs={"calculator2": {"cap": 1}}).status_code == 400
    assert post(client, "recompute", inputs={}, query="SELECT 1").status_code == 400
    assert at(client, 150, headers={"x-touchable-groups": "support"}).status_code == 403
    assert at(client, 150, headers={"x-touchable-user": "ben"}).status_code == 404


def test_recomputation_is_rate_limited(client, monkeypatch):
    monkeypatch.setattr(limits, "RECOMPUTATIONS_A_MINUTE", 2)
    assert 429 in [at(client, cap).status_code for cap in range(6)]


def test_a_changed_source_has_the_whole_answer_worked_out_again(client, tmp_path):
    assert at(client, 150).json()["note"] == ""
    (tmp_path / "orders.csv").write_text("region,refund\nMoon,400\nSun,200\n")
    servers.wait_for(lambda: at(client, 150).json()["note"])
    reply = at(client, 150).json()
    assert reply["parts"][0]["values"] == {"now": 600, "capped": 300, "saved": 300}
    assert "worked out again" in reply["note"] and "Moon" in reply["parts"][2]["text"]


def test_the_model_is_told_what_the_moved_answer_shows_and_edits_it_from_there(client, provider):
    leave(client, client.first["id"], cap=40)
    provider.answer("```calculator\nedit: calculator1\nhalf = saved/2 | Half (USD)\n```\nHalf is {=half}.")
    events = client.ask("And half of that?")
    assert linked.money(linked.saved(40)) in provider.fills[-1]["messages"][-1]["content"]
    assert [widget["name"] for widget in events.widgets] == ["calculator2", "chart2"]
    assert events.answer["say"] == f"Half is {linked.money(linked.saved(40) / 2)}."


def test_the_model_reads_edited_rows_under_their_headings(serve, provider):
    client = Client(serve())
    provider.answer(LEDGER, "table")
    table = client.ask("Hotel 120 x 3, train 45 x 2").answer["id"]
    leave(client, table, rows=[["Hotel", 120, 3, True], ["Ferry", 30, 2, False]])
    provider.answer("```table\nSELECT Item, Total FROM table1 WHERE NOT Paid\n```")
    assert client.ask("What is unpaid?").widget["spec"]["rows"] == [["Ferry", 60]]
    told = provider.fills[-1]["messages"][-1]["content"]
    assert '"columns":["Item","Price (USD)","Count","Paid","Total (USD)"]' in told and '["Ferry",30,2,false,60]' in told


def test_an_edit_by_hand_adds_a_marked_answer_with_no_model_call(client, provider):
    lines = client.get(f"/threads/{client.thread}/widgets/calculator1/lines").json()["lines"]
    reply = post(client, "answers", widget="calculator1", lines=lines.replace("cap = 100", "cap = 250"))
    calculator, chart = reply.json()["parts"]
    assert calculator["values"]["saved"] == pytest.approx(linked.saved(250)) and len(provider.fills) == 1
    assert chart["spec"]["rows"][0] == pytest.approx(linked.by_region(250)[0])
    for format in ("md", "csv", "html"):
        assert (
            "Edited by hand" in client.get(f"/threads/{client.thread}/answers/{calculator['id']}?format={format}").text
        )
    provider.answer("Noted.")
    client.ask("Thanks")
    assert '"by_hand":true' in provider.fills[-1]["messages"][-1]["content"]


def test_an_edit_by_hand_that_fails_changes_nothing(client, provider):
    provider.answer({"form": "custom", "html": "<p>Hi</p>"})
    client.ask("A widget")
    before = client.get(f"/threads/{client.thread}/export").json()
    refused = post(client, "answers", widget="calculator1", lines="a = b\nb = a")
    assert refused.status_code == 422 and "there is a cycle" in refused.json()["message"]
    assert post(client, "answers", widget="custom1", lines="<p>Bye</p>").status_code == 400
    assert post(client, "answers", widget="chart1", lines='{"form": "custom", "html": "<p>Bye</p>"}').status_code == 422
    outsider = {"x-touchable-groups": "support"}
    assert post(client, "answers", outsider, widget="chart1", lines="FROM orders").status_code == 422
    assert post(client, "answers", {"x-touchable-user": "ben"}, widget="chart1", lines="A | B").status_code == 404
    assert client.get(f"/threads/{client.thread}/export").json() == before


def test_a_widgets_file_follows_the_controls_of_the_others(client):
    leave(client, client.first["id"], cap=150)
    region, amount = linked.by_region(150)[0]
    assert f"{region},{amount:.15g}" in post(client, "export", widget="chart1", format="csv").text


def test_a_link_holds_results_for_other_values_and_no_rows_of_an_answer_that_it_leaves_out(client, provider):
    provider.answer("```table\nName | Pay\nAda | 7001\nBob | 8002\n```")
    client.ask("Ada 7001, Bob 8002")
    provider.answer("```calculator\nlow = 1 | Low\nn = (SELECT count(*) FROM table1 WHERE Pay > $low) | People\n```")
    made = client.ask("How many earn above 1?").answer["id"]
    link = client.post("/links", json={"thread": client.thread, "answer": made}).json()["id"]
    shown = client.get(f"/links/{link}")
    continued = client.post(f"/links/{link}/continue").json()["thread"]
    assert '"carried":[{' in shown.text and "8002" not in shown.text + client.get(f"/threads/{continued}/export").text


def test_a_web_page_of_one_widget_has_the_values_that_the_others_gave_it(client):
    leave(client, client.first["id"], cap=150)
    page = post(client, "export", widget="chart1", format="html").text
    [shown] = re.findall(r'"rows":\[\["West",([\d.]+)\]', page)
    assert float(shown) == pytest.approx(linked.by_region(150)[0][1])


def test_a_second_follow_up_keeps_what_the_first_changed(client, provider):
    provider.answer("```chart\nedit: chart1\ntype: pie\n```")
    client.ask("As a pie")
    provider.answer("```calculator\nedit: calculator1\ncap = 150\n```")
    _, chart = client.ask("Make it 150").widgets
    assert (chart["spec"]["type"], chart["spec"]["rows"][0]) == ("pie", pytest.approx(linked.by_region(150)[0]))


def test_a_block_that_rests_on_a_lost_one_costs_no_repair(client, provider):
    provider.answer("```calculator\na = 1\nb = nothing\n```\n```table\nSELECT $a AS n\n```")
    provider.answer("```calculator\na = 1\nb = still_nothing\n```")
    assert client.ask("Again").code == "SPEC_INVALID" and len(provider.fills) == 3


@pytest.mark.parametrize(("files", "kept"), [(True, {"cap": 59}), (False, {})])
def test_a_reader_who_lacks_the_file_goes_on_from_the_first_values(serve, provider, files, kept):
    client = Client(serve())
    source = {"type": "data", "mimeType": "text/csv", "value": b64encode(b"region,refund\nEast,300\n").decode()}
    attached = {"type": "document", "source": source, "metadata": {"filename": "orders.csv"}}
    provider.answer(REFUNDS)
    leave(client, widget := client.ask([user([{"type": "text", "text": "Cap?"}, attached])]).answer["id"], cap=59)
    link = client.post("/links", json={"thread": client.thread, "files": files}).json()["id"]
    client.thread = client.post(f"/links/{link}/continue").json()["thread"]
    assert client.stored()["controls"] == {widget: {"inputs": kept}}
    moved = [{"widget": widget, "state": {"inputs": {"cap": 70}}}, {"widget": "not in the link", "state": {}}]
    client.thread = client.post(f"/links/{link}/continue", json=moved).json()["thread"]
    assert client.stored()["controls"] == {widget: {"inputs": dict.fromkeys(kept, 70)}}


def test_a_copied_calculator_follows_the_edited_table_that_it_names(client, provider):
    provider.answer(LEDGER + "```calculator\nall = SUM(table1.total) | All (USD)\n```")
    client.ask("Hotel 120 for 3, train 45 for 2")
    provider.answer("```table\nedit: table1\nTrain | 50 | 2 | [ ]\n```")
    assert client.ask("The train is 50").widgets[-1]["values"] == {"all": 460}
