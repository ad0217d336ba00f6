"""The app's tools, context and shared state."""

import json

import pytest

from tests.client import Client, sample, user
from tests.provider import Reply

WEATHER = {"name": "weather", "description": "Today's weather", "parameters": {"type": "object", "properties": {}}}


@pytest.mark.parametrize("sends_everything", [False, True])
def test_the_turn_goes_on_after_the_apps_tool_without_routing_again(client, provider, sends_everything, routings):
    provider.answer(Reply.calling("weather", {"city": "Seoul"}))
    provider.answer(sample("plans"))
    question = user("날씨를 표로")
    events = client.ask([question], tools=[WEATHER])
    (start,), (arguments,) = events.of("TOOL_CALL_START"), events.of("TOOL_CALL_ARGS")
    assert (start["toolCallName"], json.loads(arguments["delta"])) == ("weather", {"city": "Seoul"})
    assert provider.fills[0]["tools"] == [{"type": "function", "function": WEATHER}]

    call = {
        "id": start["toolCallId"],
        "type": "function",
        "function": {"name": "weather", "arguments": arguments["delta"]},
    }
    before = [question, {"id": start["parentMessageId"], "role": "assistant", "toolCalls": [call]}]
    result = {"id": "r", "role": "tool", "toolCallId": call["id"], "content": "Sunny"}
    assert client.ask([*(before if sends_everything else []), result], tools=[WEATHER]).widget["form"] == "table"
    assert provider.fills[1]["messages"][2:] == [
        {"role": "assistant", "content": None, "tool_calls": [call | {"id": "call0"}]},  # the provider's own id
        {"role": "tool", "tool_call_id": "call0", "content": "Sunny"},
    ]
    assert len(routings) == 1


def test_orphaned_calls_and_results_do_not_reach_the_provider(client, provider):
    provider.answer("Fine.")
    call = {"id": "lost", "type": "function", "function": {"name": "weather", "arguments": "{}"}}
    client.ask(
        [
            user("One"),
            {"id": "a", "role": "assistant", "toolCalls": [call]},
            {"id": "t", "role": "tool", "toolCallId": "unknown", "content": "?"},
            user("Two"),
        ]
    )
    assert [message["role"] for message in provider.fills[0]["messages"]] == ["system", "user"]


def test_a_model_that_calls_an_unknown_tool_is_told_so_but_not_for_ever(client, provider):
    provider.fallback = lambda body: Reply.calling("nothing", {})
    assert client.ask("Hi").code == "TOOL_LIMIT"


def test_context_reaches_the_model_but_not_what_is_meant_for_drawing(client, provider):
    provider.answer("Fine.")
    names = ["The user's plan", "A2UI Component Schema", "Sandbox functions available in…"]
    sandbox = {"name": "generateSandboxedUi", "description": "Draws", "parameters": {}}
    client.ask(
        "Hi", context=[{"description": name, "value": f"value {n}"} for n, name in enumerate(names)], tools=[sandbox]
    )
    assert "The user's plan: value 0\n\nThe next answer" in provider.fills[0]["messages"][-1]["content"]
    assert "tools" not in provider.fills[0]


def test_state_goes_both_ways_and_lasts_across_a_restart(serve, provider):
    client = Client(serve())
    provider.answer(Reply.calling("update_state", {"todos": ["milk"], "theme": "dark"}))
    for _ in range(3):
        provider.answer("Done.")
    events = client.ask("Add milk", state={"todos": [], "theme": "dark"})
    assert [e["delta"] for e in events.of("STATE_DELTA")] == [[{"op": "add", "path": "/todos", "value": ["milk"]}]]

    later = Client(serve())
    later.thread = client.thread
    assert later.ask("And?", state={}).of("STATE_SNAPSHOT")[0]["snapshot"] == {"todos": ["milk"], "theme": "dark"}
    later.ask("Now?", state={"todos": ["eggs"]})
    assert '{"todos":["eggs"]}' in provider.fills[-1]["messages"][-1]["content"]
