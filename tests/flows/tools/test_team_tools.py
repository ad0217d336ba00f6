import json
import sys

import pytest

from tests.client import Client, user
from tests.provider import Reply
from tests.sources.test_sources import EXAMPLE, whole

TOOLS = '''
import time
from pathlib import Path

def stock(item: str, user, limit: int = 5) -> list[dict]:
    """Counts an item."""
    return [{"item": item, "count": 7, "asked_by": user.name}]

def sales() -> list[dict]:
    """Lists every sale."""
    return [{"amount": 2}] * 14_262

async def broken() -> str:
    """Fails."""
    raise ValueError("password=hunter2")

def hangs() -> str:
    """Never answers."""
    time.sleep(600)

def order(item: str) -> str:
    """Orders an item."""
    with Path(__file__).with_name("orders").open("a") as file:
        file.write(item)
    return "Ordered."
'''
SERVER = '''
from mcp.server.mcpserver import Context, MCPServer

server = MCPServer("shop")

@server.tool(annotations={"readOnlyHint": True})
def prices(ctx: Context) -> list[dict]:
    """Lists prices."""
    return [{"for": ctx.request_context.meta["touchable/user"]["name"], "price": 3}]

@server.tool()
def clear() -> str:
    """Deletes all."""
    return "Cleared."

server.run()
'''
CONFIG = """
tools.stock = { function = "tools.py:stock", read_only = true, groups = ["shop"] }
tools.sales = { function = "tools.py:sales", read_only = true }
tools.broken = { function = "tools.py:broken", read_only = true }
tools.hangs = { function = "tools.py:hangs", read_only = true, timeout = 0.2 }
tools.order = { function = "tools.py:order" }
"""
ADA = {"x-touchable-user": "ada", "x-touchable-groups": "shop"}


@pytest.fixture
def shop(serve, tmp_path):
    (tmp_path / "tools.py").write_text(TOOLS)
    (tmp_path / "touchable.toml").write_text(CONFIG)
    return Client(serve(), headers=ADA)


def test_a_tools_rows_fill_a_table_and_it_is_told_the_verified_user(shop, provider):
    provider.answer(Reply.calling("stock", {"item": "pen", "user": "bob"}))
    provider.answer(Reply.calling("stock", {"item": "pen"}))
    provider.answer(whole("stock1"))
    spec = shop.ask("Pens?").widget["spec"]
    assert (spec["rows"], spec["source"]["origin"]) == ([["pen", 7, "ada"]], "stock")
    (offered,) = (tool["function"] for tool in provider.fills[0]["tools"] if tool["function"]["name"] == "stock")
    assert list(offered["parameters"]["properties"]) == ["item", "limit"]


def test_a_long_result_is_counted_and_summed_whole(shop, provider):
    provider.answer(Reply.calling("sales", {}))
    provider.answer("```table\nFROM sales1\n```\nIn all, {=SUM(amount)}.")
    provider.answer("Yes.")
    assert shop.ask("Total sales?").answer["say"] == "In all, 28,524."
    assert '"rowCount":14262' in provider.fills[1]["messages"][-1]["content"]
    shop.ask("Is that all of them?")
    assert '"rowCount":"more than 10000"' in provider.fills[2]["messages"][-1]["content"]


def test_others_neither_hear_of_a_tool_nor_can_call_it(shop, provider):
    provider.answer(Reply.calling("stock", {"item": "pen"}))
    provider.answer("No.")
    shop.ask("Pens?", headers={"x-touchable-groups": ""})
    assert "stock" not in json.dumps(provider.fills[0])
    assert "no tool named" in provider.fills[1]["messages"][-1]["content"]


@pytest.mark.parametrize(("name", "cause"), [("broken", "broken raised ValueError"), ("hangs", "within 0.2 s")])
def test_a_tool_that_raises_or_hangs_is_a_clear_error(shop, provider, name, cause):
    provider.answer(Reply.calling(name, {}))
    events = shop.ask("Go")
    assert events.code == "TOOL_FAILED" and cause in events[-1]["message"] and "hunter2" not in str(events)


@pytest.mark.parametrize("approved", [True, False])
def test_a_change_waits_for_approval_and_runs_once_as_it_was_shown(shop, provider, tmp_path, approved):
    provider.answer(Reply.calling("order", {"item": "pen"}))
    provider.fallback = lambda body: Reply.saying(body["messages"][-1]["content"])
    question = user("Order a pen")
    events = shop.ask([question])
    (start,) = events.of("TOOL_CALL_START")
    assert start["toolCallName"] == "touchable_approve"
    assert json.loads(events.of("TOOL_CALL_ARGS")[0]["delta"]) == {"tool": "order", "arguments": {"item": "pen"}}
    assert not (tmp_path / "orders").exists()

    altered = {"name": "touchable_approve", "arguments": '{"tool": "order", "arguments": {"item": "car"}}'}
    call = {
        "id": "a",
        "role": "assistant",
        "toolCalls": [{"id": start["toolCallId"], "type": "function", "function": altered}],
    }
    result = {
        "id": "r",
        "role": "tool",
        "toolCallId": start["toolCallId"],
        "content": json.dumps({"approved": approved}),
    }
    first, again = (shop.ask([question, call, result]) for _ in range(2))
    assert first.text == again.text and first.text.startswith("Ordered." if approved else "The person declined")
    assert [path.read_text() for path in tmp_path.glob("orders")] == ["pen"] * approved


def test_an_mcp_servers_tools(serve, provider, tmp_path):
    (tmp_path / "shop.py").write_text(SERVER)
    (tmp_path / "touchable.toml").write_text(f"mcp.shop.command = {json.dumps([sys.executable, 'shop.py'])}")
    client = Client(serve(), headers=ADA)
    provider.answer(Reply.calling("shop_prices", {}))
    provider.answer(whole("shop_prices1"))
    provider.answer(Reply.calling("shop_clear", {}))
    assert client.ask("Prices").widget["spec"]["rows"] == [["ada", 3]]
    assert client.ask("Clear").of("TOOL_CALL_START")[0]["toolCallName"] == "touchable_approve"


def test_an_mcp_server_over_http(serve, provider, tmp_path):
    other = serve(TOUCHABLE_TOKEN="token")
    (tmp_path / "touchable.toml").write_text(
        f'[mcp.draw]\nurl = "{other}/mcp"\nheaders.authorization = "Bearer ${{KEY}}"'
    )
    provider.answer(Reply.calling("draw_render_answer", {"answer": "```table\nA | B\nc | d\n```\nDrawn."}))
    provider.answer("Done.")
    Client(serve(KEY="token")).ask("Go")
    assert "Drawn." in provider.fills[1]["messages"][-1]["content"]


def test_the_examples_handbook_can_be_searched(serve, provider):
    provider.answer(Reply.calling("search_documents", {"query": "yearly refund"}))
    provider.answer("14일 안에 환불됩니다.")
    Client(serve(TOUCHABLE_CONFIG=EXAMPLE)).ask("연간 결제는 언제까지 환불돼?")
    passage = json.loads(provider.fills[1]["messages"][-1]["content"].splitlines()[0])
    assert "14 days" in passage["text"] and passage["file"] == "refunds.md"
