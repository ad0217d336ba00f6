"""Turns that answer from documents, through the real server."""

import json
import re
import threading

import pytest

from flows.prompting import prompts
from sources.documents.document import Document
from tests.client import Client
from tests.documents import HANDBOOK, LEAVE, attaching, pdf, scan
from tests.provider import Reply
from tests.servers import wait_for

TEAM = '[documents.handbook]\npath = "handbook"\n[documents.pay]\npath = "pay.md"\ngroups = ["hr"]\n'
ADA = {"x-touchable-user": "ada"}
HR = ADA | {"x-touchable-groups": "hr"}
KEYLESS = {"OPENAI_API_KEY": "", "OPENAI_BASE_URL": ""}


@pytest.fixture
def team(tmp_path, serve):
    (tmp_path / "handbook").mkdir()
    (tmp_path / "handbook" / "rules.md").write_text(HANDBOOK)
    (tmp_path / "handbook" / "parking.pdf").write_bytes(pdf(["Welcome."], ["Bicycles go in the basement."]))
    (tmp_path / "pay.md").write_text("The bonus pool is 9% of profit.")
    (tmp_path / "touchable.toml").write_text(TEAM)
    return lambda **settings: Client(serve(**settings), headers=ADA)


def key_of(words, body):
    lines = (line for message in body["messages"] for line in str(message["content"]).splitlines())
    return next(json.loads(line)["id"] for line in lines if line.startswith('{"id"') and words in line)


def citing(provider, *replies):
    """In a reply, `@words@` stands for the id of the passage that has those words."""
    left = list(replies)

    def reply(body):
        provider.fills.append(body)
        if isinstance(one := left.pop(0), Reply):
            return one
        return Reply.saying(re.sub(r"@(\w+)@", lambda found: "@" + key_of(found[1], body), one), size=3)

    provider.fallback = reply


def opened(client, cited, **more):
    return client.post("/passages/open", json=cited | {"thread": client.thread}, **more)


def test_a_citation_is_a_footnote_everywhere_and_opens_after_a_reload(team, provider):
    client = team()
    citing(provider, 'You have 25 days {@lapse@ "25 Days of paid leave"}, which lapse {@lapse@}.')
    events = client.ask("How much paid leave do I get?")
    note = "rules.md, Handbook › Leave: “25 days of paid leave”"
    assert events.text == f"You have 25 days [1], which lapse [1].\n\n[1] {note}"
    assert events.answer["doubts"] == [] and len(provider.fills) == 1
    system = provider.fills[0]["messages"][0]["content"]
    assert system.startswith(prompts.prefix()) and LEAVE not in system

    message = client.stored()["messages"][1]
    [cited] = message["metadata"]["touchable.prose"]["citations"]
    assert cited == events.answer["citations"][0]
    assert opened(client, cited).json()["pieces"] == list(LEAVE.partition("25 days of paid leave"))
    saved = f"/threads/{client.thread}/answers/{message['id']}?format="
    assert client.get(saved + "md").text == f"You have 25 days [^1], which lapse [^1].\n\n[^1]: {note}\n"
    assert cited["key"] in client.get(saved + "html").text
    assert client.get(f"/threads/{client.thread}/export?format=md").text.endswith(f"[1] {note}\n")

    citing(provider, "네, 25일입니다 {@lapse@}.")
    assert client.ask("한국어로요").answer["say"] == "네, 25일입니다 [1]."


@pytest.mark.parametrize("wrong", ["{@nowhere}", '{@lapse@ "30 days of paid leave"}'])
def test_a_bad_citation_is_repaired_or_marked(team, provider, wrong):
    client = team()
    citing(provider, f"It is 25 {wrong}.", '{@lapse@ "25 days"}', f"It is 30 {wrong}.", "NONE")
    assert client.ask("Paid leave?").answer["say"] == "It is 25 [1]."
    answer = client.ask("Paid leave, again?").answer
    assert (answer["say"], answer["citations"]) == ("It is 30 [?].", [])
    assert "typed 30" in answer["doubts"][0] and "not found in the documents" in answer["doubts"][1]


def test_the_model_searches_again(team, provider):
    citing(provider, Reply.calling("search_documents", {"query": "bicycle"}), "Downstairs {@basement@}.")
    assert team().ask("Where do bikes park?").text == "Downstairs [1].\n\n[1] parking.pdf, page 2"


def test_groups_are_checked_on_search_and_on_opening(team, provider):
    client = team()
    citing(provider, Reply.calling("search_documents", {"query": "bonus pool"}), "No idea.", "9% {@profit@}")
    client.ask("How large is the bonus pool?")
    assert not re.search("of profit|pay.md", str([fill["messages"] for fill in provider.fills]))
    [cited] = client.ask("How large is the bonus pool?", headers=HR).answer["citations"]
    assert opened(client, cited, headers=HR).status_code == 200
    assert opened(client, cited).status_code == 404


def test_a_table_in_a_document_feeds_a_chart(team, provider):
    citing(provider, "```chart\n# Limits\ntype: bar\nSELECT City, Hotel FROM rules_table1\n```")
    client = team()
    spec = client.ask("Chart the hotel limits").widget["spec"]
    assert spec["rows"] == [["Seoul", 150], ["London", 220], ["Austin", 180]]
    assert "rules.md" in str(spec["source"])
    citing(provider, "```table\n# Again\nFROM rules_table1\n```", "```table\n# Again\nFROM rules_table1\n```")
    assert [client.ask("Once more").widget["spec"]["rows"] for _ in range(2)] == [spec["rows"]] * 2


def test_with_no_model_a_question_gets_passages_that_follow_the_folder(team, tmp_path):
    client = team(**KEYLESS)
    answer = client.ask("When do unused days lapse?").answer
    assert f"> {LEAVE} [1]" in answer["say"]
    (tmp_path / "handbook" / "rules.md").unlink()
    (tmp_path / "handbook" / "new.txt").write_text("Unused days <b>never</b> lapse.")
    wait_for(lambda: "never" in client.ask("When do unused days lapse?").text)
    assert client.ask("When do unused days lapse?").text.endswith(
        "> Unused days \\<b>never\\</b> lapse. [1]\n\n[1] new.txt"
    )
    assert opened(client, answer["citations"][0]).status_code == 404


def test_a_short_attachment_goes_whole_and_only_its_owner_opens_it(serve, provider):
    client = Client(serve(), headers=ADA)
    citing(provider, "Leave {@lapse@} and bicycles {@basement@}.")
    answer = client.ask(attaching("Sum it up", "h.pdf", pdf([LEAVE], ["Bicycles go in the basement."]))).answer
    assert [one["place"] for one in answer["citations"]] == ["h.pdf, page 1", "h.pdf, page 2"]
    assert not provider.fills[0].get("tools")
    assert opened(client, answer["citations"][0]).json()["pieces"] == [LEAVE]
    assert opened(client, answer["citations"][0], headers={"x-touchable-user": "bo"}).status_code == 404


def test_a_scan_is_refused_and_the_thread_goes_on(client, provider):
    events = client.ask(attaching("Read this", "scan.pdf", scan()))
    assert events.code == "FILE_UNREADABLE" and "scan" in events[-1]["message"]
    provider.answer("Hello.")
    assert client.ask("Hi").text == "Hello."


def test_without_documents_nothing_is_said_of_them(client, provider):
    provider.answer("Write {@link Foo}.")
    assert client.ask("JSDoc?").text == "Write {@link Foo}."
    assert "assages" not in str(provider.fills[0])


def test_a_dashboard_of_a_documents_table_can_be_filtered_later(team, provider):
    client = team()
    tile = "## Limits\nSELECT City, sum(Hotel) AS Hotel FROM\nrules_table1 GROUP BY 1"
    citing(provider, f"```dashboard\n# Hotels\nfilters: rules_table1.City\n{tile}\n```")
    client.ask("An overview of hotel limits")
    asked = {"inputs": {"dashboard1": {"narrowed": {"rules_table1.City": {"values": ["Austin"]}}}}, "drawn": True}
    response = client.post(f"/threads/{client.thread}/recompute", json=asked)
    assert "Austin" in response.text and "Seoul" not in response.text


def test_the_server_starts_before_its_documents_are_read_and_the_model_is_told(team, provider, monkeypatch):
    may_read, read = threading.Event(), Document.read
    monkeypatch.setattr("service.startup.PATIENCE_SECONDS", 0)
    monkeypatch.setattr(Document, "read", lambda *given: may_read.wait() and read(*given))
    client = team()

    def told():
        provider.answer("Perhaps.")
        client.ask("Where do bicycles go?")
        return json.dumps(provider.fills[-1])

    assert "still being read" in told()
    may_read.set()
    wait_for(lambda: "basement" in told())
