"""What an earlier release stored opens whole, and can be continued."""

import sqlite3
from contextlib import closing

import pytest

from renderers import forms
from tests import servers
from tests.client import Client, sample
from tests.renderers.samples import SPECS
from tests.sources.test_sources import whole


@pytest.mark.parametrize("dump", sorted(servers.ROOT.glob("tests/samples/format-*.sql")), ids=lambda path: path.stem)
def test_a_stored_thread_opens_and_goes_on(serve, provider, tmp_path, dump):
    with closing(sqlite3.connect(tmp_path / "threads.db")) as db:
        db.executescript(dump.read_text("utf-8"))
    client = Client(serve())
    client.thread = "sample"
    stored = client.stored()
    widgets = [message["content"] for message in stored["messages"] if message["role"] == "activity"]
    assert (len(stored["messages"]), len(widgets), stored["state"]) == (47, 15, {"theme": "dark"})
    assert {widget["form"] for widget in widgets} <= set(forms.NAMES) and all("widget" in one for one in widgets)
    assert sample("plans") in [widget["spec"] for widget in widgets]

    provider.answer(whole("table1"))
    provider.answer(whole("sales"))
    assert client.ask("The plans again").widget["spec"]["rows"] == sample("plans")["rows"]
    assert client.ask("My file again").widget["spec"]["rows"] == [["North", 10], ["South", 25], ["North", 5]]
    assert "Be brief." in provider.fills[0]["messages"][0]["content"]


def test_stored_answers_in_parts_open_with_their_controls(serve, tmp_path):
    with closing(sqlite3.connect(tmp_path / "threads.db")) as db:
        db.executescript((servers.ROOT / "tests/samples/format-2.sql").read_text("utf-8"))
    client = Client(serve())
    client.thread = "parts"
    stored = client.stored()
    drawn = [
        one["content"]["form"] for one in stored["messages"] if "widget" in one["content"] and one["role"] == "activity"
    ]
    assert drawn == ["calculator", "choice", "calculator", "calculator", "dashboard"]
    assert list(stored["controls"].values()) == [{"inputs": {"ill": 20}}]
    text = client.get("/threads/parts/export?format=md").text
    assert "In all, 40." in text and "a 81.82% chance" in text


def test_the_placeholders_of_a_stored_sentence_become_figures(serve, tmp_path):
    with closing(sqlite3.connect(tmp_path / "threads.db")) as db:
        db.executescript((servers.ROOT / "tests/samples/format-2.sql").read_text("utf-8"))
        db.executescript(
            """
            UPDATE specs SET spec = json_set(spec, '$.say', 'The set {a, b}.') WHERE spec ->> 'form' = 'scene';
            UPDATE answers SET outline = replace(replace(outline, '$2,545.18', '{pay}'), '$496,264.12', '{interest}');
            """
        )
        db.commit()
        serve()
        said = {say for (say,) in db.execute("SELECT spec ->> 'say' FROM specs")}
        written = "".join(text for (text,) in db.execute("SELECT outline ->> 'written' FROM answers"))
    assert {SPECS["mortgage"]["say"], SPECS["bill-split"]["say"], "The set {a, b}."} <= said
    assert "pay {=pay} a month" in written and "{pay}" not in written


def test_a_link_of_format_2_keeps_its_choices_and_its_thread_can_be_filtered(serve, tmp_path):
    with closing(sqlite3.connect(tmp_path / "threads.db")) as db:
        db.executescript((servers.ROOT / "tests/samples/link-of-format-2.sql").read_text("utf-8"))
    client = Client(serve())
    [link] = client.get("/links").json()
    carried = client.get(f"/links/{link['id']}").json()["messages"][2]["metadata"]["touchable.prose"]["carried"]
    west = {"dashboard1": {"narrowed": {"sales.region": {"values": ["West"]}}}}
    reply = next(setting["reply"] for setting in carried if setting["inputs"] == west)
    assert reply["views"]["dashboard1"]["shown"]["tiles"][0]["grid"]["rows"] == [[25]]
    assert reply["figures"]["0"]["text"] == "25"
    assert "They sold 15." in client.get("/threads/shared/export?format=md").text
    assert client.post("/threads/shared/recompute", json={"inputs": west}).json()["parts"][1]["text"] == "They sold 25."


def test_stored_linked_blocks_open_where_they_were_left_and_still_move(serve, tmp_path):
    with closing(sqlite3.connect(tmp_path / "threads.db")) as db:
        db.executescript((servers.ROOT / "tests/samples/format-3.sql").read_text("utf-8"))
    client = Client(serve())
    text = client.get("/threads/linked/export?format=md").text.replace("\\", "")
    assert "A cap of $150 saves $150.00" in text and "That saves $100.00" in text
    moved = client.post("/threads/linked/recompute", json={"inputs": {"calculator2": {"cap": 50}}}).json()["parts"]
    assert moved[-1]["spec"]["rows"] == [["East", 250], ["West", 70]]
