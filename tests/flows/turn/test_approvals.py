"""A call runs at most once, and nobody is told what did not happen."""

import json
import sqlite3
from contextlib import closing
from uuid import uuid4

import pytest

from tests import servers
from tests.client import Client, user
from tests.provider import Reply, call, chunk

TOOLS = '''
import time
from pathlib import Path

def refund(order: str) -> str:
    """Pays an order back."""
    here = Path(__file__).parent
    with (here / "refunds").open("a") as file:
        file.write(order)
    while order == "slow" and not (here / "go").exists():
        time.sleep(0.02)
    if order == "bad":
        raise ValueError("no")
    return f"Paid {order}."
'''


def refunds(*orders):
    calls = [call("refund", {"order": order}, index) for index, order in enumerate(orders)]
    return Reply([*calls, chunk(finish="tool_calls"), b"data: [DONE]\n\n"])


def install(folder):
    (folder / "tools.py").write_text(TOOLS)
    (folder / "touchable.toml").write_text('tools.refund = { function = "tools.py:refund" }')


class Shop(Client):
    def propose(self, provider, *orders, question=None):
        provider.answer(refunds(*orders))
        events = self.ask([question or user("Refund")])
        self.shown = [json.loads(event["delta"]) for event in events.of("TOOL_CALL_ARGS")]
        return [event["toolCallId"] for event in events.of("TOOL_CALL_START")]

    @property
    def statuses(self):
        return [record["status"] for record in self.stored()["approvals"].values()]


def verdict(call_id, approved):
    return [{"id": uuid4().hex, "role": "tool", "toolCallId": call_id, "content": json.dumps({"approved": approved})}]


@pytest.fixture
def shop(serve, provider, tmp_path):
    """Its model says what it was told of each call."""
    install(tmp_path)
    provider.fallback = lambda body: Reply.saying(
        " / ".join(m["content"] for m in body["messages"] if m["role"] == "tool") or "Nothing."
    )
    return Shop(serve())


@pytest.fixture
def ran(tmp_path):
    return lambda: "".join(path.read_text() for path in tmp_path.glob("refunds"))


@pytest.mark.parametrize("first", [True, False])
def test_two_calls_are_decided_one_at_a_time(shop, provider, ran, first):
    a, b = shop.propose(provider, "a", "b")
    waiting = shop.ask(verdict(a, first))
    assert (waiting.types[-1], waiting.text, shop.stored()["error"]) == ("RUN_FINISHED", "", None)
    told = shop.ask(verdict(b, True)).text
    assert (ran(), shop.statuses) == (("ab", ["done", "done"]) if first else ("b", ["declined", "done"]))
    assert told.startswith("Paid a." if first else "The person declined") and told.endswith("Paid b.")


def test_a_call_that_raises_is_failed_for_good_and_the_others_still_run(shop, provider, ran):
    bad, good = shop.propose(provider, "bad", "b")
    verdicts = verdict(bad, True) + verdict(good, True)
    assert shop.ask(verdicts).code == "TOOL_FAILED"
    assert shop.ask(verdicts).text.startswith("The person approved this call, but it failed")
    assert (ran(), shop.statuses) == ("badb", ["failed", "done"])


def test_a_call_that_ends_after_stop_is_recorded_and_the_model_learns_of_it(shop, provider, ran, tmp_path):
    (slow,) = shop.propose(provider, "slow")
    with shop.streaming(verdict(slow, True), until="CUSTOM"):
        servers.wait_for(ran)
    assert "still running" in shop.ask("Well?").text
    (tmp_path / "go").touch()
    servers.wait_for(lambda: shop.statuses == ["done"])
    assert (shop.ask("Well?").text, ran()) == ("Paid slow.", "slow")


def test_a_retry_of_the_question_is_told_that_the_call_has_run(shop, provider):
    question = user("Refund")
    (a,) = shop.propose(provider, "a", question=question)
    shop.ask(verdict(a, True))
    shop.propose(provider, "a", question=question)
    assert "Paid a." in str(provider.fills[-1]["messages"]) and shop.shown[0]["ranBefore"]


def test_a_second_verdict_changes_nothing(shop, provider, ran):
    (a,) = shop.propose(provider, "a")
    shop.ask(verdict(a, True))
    assert shop.ask(verdict(a, False)).code == "ALREADY_DECIDED"
    assert (shop.ask("Well?").text, ran(), shop.statuses) == ("Paid a.", "a", ["done"])


def test_a_call_that_was_passed_over_cannot_be_approved_later(shop, provider, ran):
    (a,) = shop.propose(provider, "a")
    assert "did not run" in shop.ask("Never mind").text
    assert shop.ask(verdict(a, True)).code == "ALREADY_DECIDED"
    assert (ran(), shop.statuses) == ("", ["lapsed"])


def test_approvals_that_the_first_release_stored_still_hold(serve, provider, tmp_path, ran):
    def asking(order):
        arguments = json.dumps({"tool": "refund", "arguments": {"order": order}})
        return {"id": order, "type": "function", "function": {"name": "touchable_approve", "arguments": arguments}}

    waiting = {"id": "b", "type": "function", "function": {"name": "refund", "arguments": '{"order": "b"}'}}
    (approved,) = verdict("a", True)
    bodies = [user("Refund"), {"id": "1", "role": "assistant", "content": "", "toolCalls": [asking("a")]}, approved]
    bodies += [{"id": "2", "role": "assistant", "content": "", "toolCalls": [asking("b")]}]
    notes = json.dumps({"approvals": [waiting], "outcomes": {approved["id"]: "Paid a."}})
    with closing(sqlite3.connect(tmp_path / "threads.db")) as db, db:
        db.executescript((servers.ROOT / "tests/samples/format-1.sql").read_text("utf-8"))
        db.execute("INSERT INTO threads VALUES ('k', 'local', 'old', NULL, 0, 'n3', ?, NULL, 0)", [notes])
        rows = [(f"n{at}", f"n{at - 1}" if at else None, b["id"], json.dumps(b)) for at, b in enumerate(bodies)]
        db.executemany("INSERT INTO messages VALUES ('k', ?, ?, ?, ?)", rows)
    install(tmp_path)
    provider.answer("Both.")
    shop = Shop(serve())
    shop.thread = "old"
    shop.ask(verdict("b", True))
    assert [m["content"] for m in provider.fills[0]["messages"] if m["role"] == "tool"] == ["Paid a.", "Paid b."]
    assert ran() == "b"


def test_an_app_that_cannot_ask_says_so(shop, provider):
    provider.answer(refunds("a"))
    sandbox = {"name": "generateSandboxedUi", "description": "", "parameters": {}}
    assert "`refund` needs your approval" in shop.ask("Refund", tools=[sandbox]).text
