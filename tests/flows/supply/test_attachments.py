"""A file belongs to its message: a branch has the files of its own messages, and no others."""

import re

import pytest

from flows.prompting import history
from flows.store.thread import WINDOW
from flows.supply import attachments
from tests.client import user
from tests.documents import LIMITS, pdf, word
from tests.flows.supply.test_documents import citing, opened
from tests.service.routes.test_links import Person
from tests.sources.test_sources import answer_all, document, system

JANUARY = b"region,amount\nEast,10\nWest,25\nEast,5\n"
FEBRUARY = b"region,amount\nEast,7000\nWest,8000\n"
TOTAL = "## Total\ntype: table\nSELECT sum(amount) AS total FROM sales"
DASHBOARD = f"```dashboard\n# Sales\nfilters: sales.region\n{TOTAL}\n```"
EAST = {"sales.region": {"values": ["East"]}}


@pytest.fixture
def url(serve):
    return serve()


@pytest.fixture
def client(url):
    with Person(url, "ada") as connected:
        yield connected


def sending(*files, text="Look at this"):
    return user([{"type": "text", "text": text}, *(document(name, data) for name, data in files)])


def rows_of(client, provider, sql, question="Show it"):
    provider.answer(f"```table\n# Rows\n{sql}\n```")
    return client.ask(question).widget["spec"]["rows"]


def filtered(client, widget, narrowed):
    name = next(
        one["name"] for one in client.get(f"/threads/{client.thread}/export").json()["widgets"] if one["id"] == widget
    )
    response = client.post(f"/threads/{client.thread}/recompute", json={"inputs": {name: {"narrowed": narrowed}}})
    assert response.status_code == 200, response.text
    return response.json()["parts"][0]["spec"]["shown"]["results"][0]["grid"]["rows"]


def test_a_later_file_of_one_name_stands_in_only_from_its_own_message(client, provider, url):
    provider.answer(DASHBOARD)
    january = client.ask([sending(("sales.csv", JANUARY))]).widget["id"]
    provider.answer(DASHBOARD)
    february = client.ask([sending(("sales.csv", FEBRUARY))]).widget["id"]
    assert (filtered(client, january, EAST), filtered(client, february, EAST)) == ([[15]], [[7000]])
    assert "sales_2" not in system(provider)

    reader, link = Person(url, "bo"), client.share(answer=january, files=True)
    assert "[[15]]" in reader.get(link).text and "[[7000]]" not in reader.get(link).text
    reader.go_on(link)
    assert filtered(reader, january, EAST) == [[15]]
    assert rows_of(reader, provider, "SELECT sum(amount) AS total FROM sales") == [[40]]


def test_an_edit_says_that_it_reads_a_later_file_of_the_same_name(client, provider):
    provider.answer("```calculator\noff = 10 | Off (%)\ncost = (SELECT sum(amount*$off/100) FROM sales) | Cost\n```")
    client.ask([sending(("sales.csv", JANUARY))])
    provider.answer("```calculator\nedit: calculator1\noff = 20\n```")
    assert "newer" not in client.ask("Make it 20%").text + system(provider)

    provider.answer("```calculator\nedit: calculator2\noff = 30\n```")
    edited = client.ask([sending(("sales.csv", FEBRUARY), text="And 30%")])
    assert edited.widget["values"] == {"cost": 4500} and "now reads the newer sales.csv; Off 20 → 30" in edited.text
    assert "have replaced earlier ones of the same names: sales.csv" in system(provider)


def test_a_long_table_is_read_again_from_the_file_that_it_was_made_from(client, provider):
    january = b"amount\n" + b"1\n" * 10_050
    rows_of(client, provider, "FROM sales", [sending(("sales.csv", january))])
    later = [sending(("sales.csv", b"amount\n7000\n"))]
    assert rows_of(client, provider, "SELECT sum(amount) AS total FROM table1", later) == [[10_050]]

    provider.answer("```table\n# Both\nFROM table1 UNION ALL FROM sales\n```")
    assert rows_of(client, provider, "FROM sales") == [[7000]]
    assert "has been replaced" in provider.fills[-1]["messages"][-1]["content"]


def test_a_file_that_an_edit_removed_is_only_on_its_own_branch(client, provider):
    answer_all(provider, "Fine.")
    client.ask([asked := sending(("sales.csv", JANUARY), ("pay.md", b"The bonus is secret."))])
    client.ask([user("Never mind") | {"metadata": {"touchable": {"replaces": asked["id"]}}}])
    assert "sales" not in system(provider).rpartition("```")[2] and "secret" not in str(provider.fills[-1])
    assert not provider.fills[-1].get("tools")

    [versions] = client.stored()["versions"].values()
    client.patch(f"/threads/{client.thread}", json={"version": versions["all"][0]})
    assert rows_of(client, provider, "SELECT sum(amount) AS total FROM sales") == [[40]]
    assert "secret" in str(provider.fills[-1])


def test_files_and_pasted_tables_outlast_the_messages_that_the_model_reads(serve, provider, database_url):
    client = Person(serve(TOUCHABLE_DATABASE_URL=database_url), "ada")
    talk = [
        {"id": f"m{at}", "role": ("assistant", "user")[at % 2], "content": f"Remark {at}"} for at in range(WINDOW + 11)
    ]
    first = sending(("sales.csv", JANUARY), text="day,n\nMon,1\nTue,2")
    sql = "SELECT (SELECT sum(amount) FROM sales) a, (SELECT sum(n) FROM pasted1) b, (SELECT sum(n) FROM pasted2) c"
    assert rows_of(client, provider, sql, [first, *talk, user("day,n\nMon,10\nTue,20")]) == [[40, 3, 30]]


def test_two_files_of_one_name_in_one_message_are_two_sources(client, provider):
    both = sending(("sales.csv", JANUARY), ("sales.csv", FEBRUARY), ("a.md", b"Apples."), ("a.md", b"Pears."))
    provider.answer("```table\n# Both\nSELECT sum(amount) AS total FROM (FROM sales UNION ALL FROM sales_2)\n```")
    spec = client.ask([both]).widget["spec"]
    assert (spec["rows"], spec["source"]["origin"]) == ([[15_040]], "sales.csv, sales (2).csv")
    assert '"file":"a (2).md","text":"Pears."' in provider.fills[0]["messages"][-1]["content"]


def test_twelve_files_are_twelve_sources(client, provider):
    files = [(f"shop{at}.csv", f"amount\n{at}\n".encode()) for at in range(1, 13)]
    every = " UNION ALL ".join(f"FROM shop{at}" for at in range(1, 13))
    assert rows_of(client, provider, f"SELECT sum(amount) AS total FROM ({every})", [sending(*files)]) == [[78]]


def test_a_file_past_the_limit_is_refused_or_named(client, provider, monkeypatch):
    monkeypatch.setattr(attachments, "FILES", 2)
    answer_all(provider, "Fine.")
    files = [(f"{name}.csv", JANUARY) for name in ("first", "second", "third")]
    assert client.send_turn([sending(*files)]).json()["code"] == "TOO_LARGE"
    client.ask([sending(*files[:2])])
    client.ask([sending(files[2])])
    assert re.findall(r'^- "(\w+)", 3 rows', system(provider), re.MULTILINE) == ["second", "third"]
    assert "ask for it again: first.csv" in system(provider)


def test_the_model_sees_each_image_of_the_question_and_hears_of_older_ones(client, provider):
    answer_all(provider, "Fine.")
    count = history.SHOWN_IMAGES + 2
    client.ask([user([document(f"{at}.png", bytes([at]), "image/png") | {"type": "image"} for at in range(count)])])
    client.ask("And now?")
    first, second = (str(fill["messages"][1]) for fill in provider.fills)
    assert (first.count("data:image"), second.count("data:image")) == (count, history.SHOWN_IMAGES)
    assert second.count("no longer shown") == 2


@pytest.mark.parametrize(("table", "origin"), [("report_table1", "report.pdf"), ("report_docx_table1", "report.docx")])
def test_documents_that_differ_only_in_their_ending_keep_their_own_tables(client, provider, table, origin):
    limits = pdf([LIMITS[0], ["Seoul", "1"], ["Austin", "2"]])
    tile = f"## Limit\ntype: table\nSELECT sum(Hotel) AS Hotel FROM {table}"
    provider.answer(f"```dashboard\n# Hotels\nfilters: {table}.City\n{tile}\n```")
    widget = client.ask([sending(("report.pdf", limits), ("report.docx", word()))]).widget
    provider.answer("Fine.")
    client.ask([sending((origin, pdf(["Nothing here."]) if origin == "report.pdf" else word()))])
    expected = {"report.pdf": 2, "report.docx": 180}[origin]
    assert filtered(client, widget["id"], {f"{table}.City": {"values": ["Austin"]}}) == [[expected]]


def test_a_citation_opens_in_the_file_that_it_was_made_from(client, provider):
    citing(provider, "See {@lamps@} and {@desks@}.", "See {@lamps@}.")
    first = client.ask([sending(("h.pdf", pdf(["Ten lamps."], ["Four desks."])))]).answer["citations"]
    [later] = client.ask([sending(("h.pdf", pdf(["Nine desks."], ["Ten lamps."])))]).answer["citations"]
    found = [opened(client, cited).json() for cited in [*first, later]]
    assert [(passage["page"], *passage["pieces"]) for passage in found] == [
        (1, "Ten lamps."),
        (2, "Four desks."),
        (2, "Ten lamps."),
    ]
