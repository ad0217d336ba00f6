"""What a tool gave is still there after the turn has waited for the person or the app."""

import json
import sys

import pytest

from tests.client import user
from tests.documents import attaching, pdf
from tests.flows.supply.test_documents import citing
from tests.flows.turn.test_approvals import Shop, refunds, verdict
from tests.provider import Reply

TOOLS = '''
def refund(order: str) -> list[dict]:
    """Pays an order back."""
    return [{"order": order}]

def find(name: str) -> list[dict]:
    """Finds a person's orders."""
    return [{"name": name, "paid": 7731}]
'''
SERVER = '''
from mcp.server.mcpserver import MCPServer

server = MCPServer("shop")

@server.tool()
def cancel(order: str) -> str:
    """Cancels an order."""
    return "Cancelled."

server.run()
'''
CONFIG = """
tools.refund = { function = "tools.py:refund" }
tools.find = { function = "tools.py:find", read_only = true }
"""


@pytest.fixture
def shop(serve, tmp_path):
    (tmp_path / "tools.py").write_text(TOOLS)
    (tmp_path / "touchable.toml").write_text(CONFIG)
    return Shop(serve())


def tables(*names):
    return "\n".join(f"```table\n# Rows\nfrom: {name}\n```" for name in names)


def rows(events):
    return [widget["spec"]["rows"] for widget in events.widgets]


def told(provider):
    return [message["content"] for message in provider.fills[-1]["messages"] if message["role"] == "tool"]


def test_each_approved_call_keeps_its_own_rows_through_any_retry(serve, shop, provider, database_url):
    shop = Shop(serve(TOUCHABLE_DATABASE_URL=database_url))
    a, b = shop.propose(provider, "a", "b", question=(question := user("Refund")))
    shop.ask(verdict(b, True))
    last = verdict(a, True)
    for sent in (last, last, "Again", [question]):
        provider.answer(tables("refund1", "refund2"))
        assert rows(shop.ask(sent)) == [[["b"]], [["a"]]]
        if sent is last:
            assert [json.loads(result)["from"] for result in told(provider)] == ["refund2", "refund1"]


@pytest.mark.parametrize("waits_for", ["the person", "the app"])
def test_a_look_up_is_still_known_when_the_turn_goes_on(shop, provider, waits_for):
    offered = [{"name": "pick", "description": "Picks one.", "parameters": {}}]
    sent = "Refund Kim's order"
    for name in ("Kim", "Lee"):
        provider.answer(Reply.calling("find", {"name": name}))
        provider.answer(refunds(name) if waits_for == "the person" else Reply.calling("pick", {}))
        [call] = shop.ask(sent, tools=offered).of("TOOL_CALL_START")
        sent = verdict(call["toolCallId"], True)
    provider.answer(tables("find1", "find2") + "\nEach paid 7731.")
    events = shop.ask(sent, tools=offered)
    assert rows(events) == [[["Kim", 7731]], [["Lee", 7731]]] and events.answer["doubts"] == []
    assert ["7731" in result for result in told(provider)] == [True, False, True, False]


def test_a_passage_that_was_found_before_an_approval_can_be_cited_after_it(shop, provider):
    pages = [[f"Line {page} {line} says nothing of much use to anyone." for line in range(30)] for page in range(12)]
    citing(provider, Reply.calling("search_documents", {"query": "bicycles"}), refunds("a"), "So {@basement@}.")
    events = shop.ask(attaching("Go", "h.pdf", pdf(*pages, ["Bicycles go in the basement."])))
    [call] = events.of("TOOL_CALL_START")
    assert shop.ask(verdict(call["toolCallId"], True)).text == "So [1].\n\n[1] h.pdf, page 13"


@pytest.mark.parametrize("tool", ["refund", "shop_cancel"])
def test_nobody_is_asked_to_approve_a_call_that_cannot_run(serve, provider, tmp_path, tool):
    (tmp_path / "tools.py").write_text(TOOLS)
    (tmp_path / "shop.py").write_text(SERVER)
    (tmp_path / "touchable.toml").write_text(f"{CONFIG}mcp.shop.command = {json.dumps([sys.executable, 'shop.py'])}")
    provider.answer(Reply.calling(tool, {"number": 5}))
    provider.answer(Reply.calling(tool, {"order": "a"}))
    shop = Shop(serve())
    [shown] = shop.ask("Undo it").of("TOOL_CALL_ARGS")
    assert json.loads(shown["delta"])["arguments"] == {"order": "a"} and shop.statuses == ["asked"]
    [mistake] = told(provider)
    assert mistake.startswith("Error:") and "order" in mistake


def test_an_approved_call_whose_tool_has_gone_is_known_not_to_have_run(serve, shop, provider, tmp_path):
    [a] = shop.propose(provider, "a")
    (tmp_path / "touchable.toml").write_text("")
    later = Shop(serve())
    later.thread = shop.thread
    provider.answer("Sorry.")
    later.ask(verdict(a, True))
    assert later.statuses == ["lapsed"] and "did not run" in told(provider)[0]
