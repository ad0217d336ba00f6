"""What a cache needs of our requests, as they arrive at a server on loopback."""

import json
from itertools import chain, pairwise

import pytest

from flows import loop
from flows.models.base import Prompt
from flows.models.hosted import HostedModel
from flows.models.named import NamedModel
from flows.models.remote import Limits
from flows.prompting import prompts
from tests import dashboards, linked
from tests.client import Client
from tests.flows.models.test_providers import MESSAGE, THIRTEEN, TOOL, answer_in, bedrock, claude, responding
from tests.provider import Reply, chat_in

EDIT = "```calculator\nedit: calculator1\nhalf = {}/2 | Half (USD)\n```\nHalf is {{=half}}."
LOOK = {"sql": "SELECT '<app_notes>' AS tag"}
TURNS = {
    "What would capping refunds at 100 save?": [linked.REFUNDS],
    "And half of that?": [EDIT.format("nothing"), EDIT.format("saved")],
    "Why is that?": [Reply.calling("query", LOOK), "Few refunds are large."],
    "Chart the refunds by region": ["```chart\nSELECT region, sum(refund) AS Refunds FROM orders GROUP BY 1\n```"],
    "Thanks": ["You are welcome."],
}


def converse(client, provider):
    """Gives each turn's requests. The slider and the app's state move after every answer."""
    turns = []
    for number, (question, replies) in enumerate(TURNS.items()):
        for reply in replies:
            provider.answer(reply)
        answer = client.ask(question, state={"page": number}).answer
        turns.append(provider.fills[-len(replies) :])
        if not number:
            slider = answer["id"]
        moved = {"widget": slider, "state": {"inputs": {"cap": 40 + number}}}
        client.put(f"/threads/{client.thread}/controls", json=moved).raise_for_status()
    return turns


def sent(body, end=None):
    """In the order in which a provider reads it, and left open."""
    return json.dumps([body["tools"], *body["messages"][:end]]).removesuffix("]")


def test_requests_extend_each_other_through_data_a_slider_an_edit_a_repair_and_a_look_up(serve, provider, tmp_path):
    dashboards.team(tmp_path)
    turns = converse(Client(serve(), headers=dashboards.SALES), provider)
    assert [*chain(*turns)] == provider.fills and "failed its check" in chat_in(turns[1][1])[-1]
    for requests in turns:
        assert all(sent(later).startswith(sent(earlier)) for earlier, later in pairwise(requests))
    for earlier, later in pairwise(turns):
        assert sent(later[0]).startswith(sent(earlier[0], -1))
    question = turns[-1][0]["messages"][-1]["content"]
    assert '{"page":4}' in question and linked.money(linked.saved(43)) in question and question.endswith("\nThanks")
    assert all(len(prompts.OUR_TAG.findall(sent(body))) == 2 for body in turns[0] + turns[1])
    assert "&lt;app_notes>" in turns[2][1]["messages"][-1]["content"]
    assert not any("cache" in json.dumps(body) for body in provider.fills)


THREAD = [{"role": "system", "content": "Rules. Tables."}]
THREAD += [{"role": role, "content": f"{role} {at}"} for at in range(4) for role in ("user", "assistant")][:-1]
CALL = {"id": "c", "type": "function", "function": {"name": "count", "arguments": "{}"}}
LOOKED = [{"role": "assistant", "content": None, "tool_calls": [CALL]}]
LOOKED += [{"role": "tool", "tool_call_id": "c", "content": "13"}]
MARKED = [
    (THREAD[:2], ["Rules.", " Tables.", "user 0"]),
    (THREAD, ["Rules.", "user 1", "user 2", "user 3"]),
    (THREAD + LOOKED, ["Rules.", "user 2", "user 3", "13"]),
]


def ask(model, messages):
    async def read():
        return [piece async for piece in model.write(Prompt(messages, [TOOL], "Rules."))]

    assert answer_in(loop.submit(read()).result()) == "Thirteen."


def marked(body, mark):
    """The text that stands last before each mark, with the system's first."""
    texts = {"Rules.", " Tables.", "13", *(message["content"] for message in THREAD)}

    def walk(value):
        if isinstance(value, dict):
            yield from walk([inner for key, inner in value.items() if key != mark])
            yield from [None] * (mark in value)
        elif isinstance(value, list):
            yield from (found for inner in value for found in walk(inner))
        elif value in texts:
            yield value

    return [text for text, after in pairwise(walk([body.pop("system", ""), body])) if after is None]


def hosted(name, address, provider, **options):
    model = HostedModel(name, "key", address, Limits(99, options=options))
    model._client = model._client.with_options(base_url=f"{provider.url}/v1")
    return model


@pytest.mark.parametrize(
    ("name", "mark", "server"),
    [
        ("anthropic/claude-sonnet-4-5", "cache_control", lambda body: claude(THIRTEEN, reason="end_turn")),
        (
            "bedrock/us.anthropic.claude-sonnet-4-5-20250929-v1:0",
            "cachePoint",
            lambda body: bedrock(
                {"messages": body["messages"], "toolConfig": {}}
                if "toolUse" in str(body)
                else {"messages": body["messages"]}
            ),
        ),
    ],
)
def test_claude_gets_marks_on_the_prefix_and_the_thread(provider, monkeypatch, name, mark, server):
    settings = {"AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "secret", "AWS_REGION_NAME": "us-east-1"}
    settings |= {"AWS_BEDROCK_RUNTIME_ENDPOINT": provider.url, "AWS_EC2_METADATA_DISABLED": "true"}
    for variable, value in (settings | {"ANTHROPIC_API_KEY": "key", "ANTHROPIC_API_BASE": provider.url}).items():
        monkeypatch.setenv(variable, value)
    provider.fallback = server
    for messages, expected in MARKED:
        ask(NamedModel(name, Limits(99)), messages)
        assert marked(provider.fills[-1], mark) == expected


@pytest.mark.parametrize(
    ("name", "address", "mark"),
    [
        ("gpt-5.6", None, "prompt_cache_breakpoint"),
        ("anthropic/claude-sonnet-4.5", "https://openrouter.ai/api/v1", "cache_control"),
    ],
)
def test_a_known_host_gets_its_own_marks(provider, name, address, mark):
    for messages, expected in MARKED:
        provider.answer("Thirteen.")
        ask(hosted(name, address, provider), messages)
        assert marked(provider.fills[-1], mark) == expected


def test_an_older_gpt_gets_one_key_for_a_thread_unless_the_operator_has_set_one(provider):
    for messages, options in ((THREAD[:2], {}), (THREAD, {}), (THREAD, {"prompt_cache_key": "ours"})):
        provider.answer("Thirteen.")
        ask(hosted("gpt-5.5", None, provider, **options), messages)
    first, second, own = (body["prompt_cache_key"] for body in provider.fills)
    assert first == second != own == "ours" and provider.fills[1]["messages"] == THREAD


def test_marks_and_key_go_with_a_request_for_responses(provider):
    provider.answer(Reply(status=400, error={"message": "Use /v1/responses."}))
    provider.answer(responding(MESSAGE, {"type": "response.output_text.delta", "delta": "Thirteen."}))
    ask(hosted("gpt-5.6", None, provider), THREAD)
    assert provider.fills[1]["prompt_cache_key"] == provider.fills[0]["prompt_cache_key"]
    assert marked(provider.fills[1], "prompt_cache_breakpoint") == MARKED[1][1]


def test_a_server_that_is_only_compatible_gets_nothing_of_a_cache(provider):
    named = NamedModel("openai/gpt-5.6-mini", Limits(99), {"api_key": "key", "api_base": f"{provider.url}/v1"})
    for model in (named, *(hosted(name, provider.url, provider) for name in ("gpt-5.6", "claude-sonnet-4-5"))):
        provider.answer("Thirteen.")
        ask(model, THREAD)
    assert "cache" not in json.dumps(provider.fills)


def test_marks_that_are_refused_are_left_out_from_then_on(provider):
    provider.answer(Reply(status=400, error={"message": "prompt_cache_breakpoint is not supported on this model"}))
    model = hosted("gpt-7", None, provider)
    for _ in range(2):
        provider.answer("Thirteen.")
        ask(model, THREAD)
    assert ["cache" in json.dumps(body) for body in provider.fills] == [True, False, False]
