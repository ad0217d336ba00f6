"""Stand-ins that refuse what each provider is documented, or reported, to refuse. None is the real service."""

import json
import re
import struct
import subprocess
import sys
import zlib
from dataclasses import dataclass, field
from itertools import pairwise

import pytest

from flows import loop
from flows.errors import Code, TurnError
from flows.models import history
from flows.models.base import Prompt, Text, ToolCall, Usage
from flows.models.hosted import HostedModel
from flows.models.named import NamedModel
from flows.models.remote import Limits
from tests import servers
from tests.client import Client
from tests.provider import Reply, chunk

TOOL = {"name": "count", "description": "Counts pots.", "parameters": {"type": "object", "properties": {}}}
SIGNED = {"extra_content": {"google": {"thought_signature": "c2ln"}}}
DETAILS = [{"type": "reasoning.encrypted", "data": "c2ln"}]
PICTURE = [{"type": "text", "text": "Look."}, {"type": "image_url", "image_url": {"url": "data:image/png;base64,AA"}}]
RAGGED = [
    {"role": "system", "content": "Be brief."},
    {"role": "assistant", "content": "Welcome."},
    {"role": "user", "content": "This one failed."},
    {"role": "system", "content": "Today is Monday."},
    {"role": "user", "content": "How many pots?"},
]


def calls_in(body):
    return [(message, call) for message in body["messages"] for call in message.get("tool_calls", ())]


def refuses(name, words=None):
    return lambda body: name in body and (words or f"Unknown field: {name}")


def wants_back(key):
    return lambda body: any(key not in message | call for message, call in calls_in(body)) and f"{key} is missing"


def alternating(body):
    roles = [message["role"] for message in body["messages"]]
    pairs = {pair for pair in pairwise(roles) if pair != ("tool", "tool")}
    fine = {("system", "user"), ("user", "assistant"), ("assistant", "user"), ("assistant", "tool")}
    return not pairs <= fine | {("tool", "assistant")} and "Roles must alternate"


def nine_letter_ids(body):
    return any(not re.fullmatch("[A-Za-z0-9]{9}", call["id"]) for _, call in calls_in(body)) and "Bad call id"


def no_images(body):
    return any(isinstance(message["content"], list) for message in body["messages"]) and "Image input is refused"


@dataclass
class StandIn:
    rules: list
    before_calls: dict = field(default_factory=dict)
    on_calls: list = field(default_factory=lambda: [{"index": 0, "id": "first0001"}, {"index": 1, "id": "second002"}])
    answer: list = field(default_factory=lambda: ["Thir", "teen."])

    def __call__(self, body):
        if broken := next(filter(None, (rule(body) for rule in [refuses("response_format"), *self.rules])), None):
            return Reply(status=400, error={"message": broken})
        if "tools" in body and "returned" not in str(body) and body["messages"][-1]["role"] != "tool":
            functions = [{"name": "count", "arguments": json.dumps({"shed": shed})} for shed in "ab"]
            parts = [part | {"function": function} for part, function in zip(self.on_calls, functions, strict=True)]
            deltas = [self.before_calls, *({"tool_calls": [part]} for part in parts)]
        else:
            deltas = [{"content": content} for content in self.answer]
        totals = [{"prompt_tokens": 10, "completion_tokens": at} for at in range(1, len(deltas) + 1)]
        return Reply([*(chunk(d, usage=usage) for d, usage in zip(deltas, totals, strict=True)), chunk(finish="stop")])


INSTEAD = "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
THOUGHT = [{"type": "thinking", "thinking": [{"type": "text", "text": "Add."}]}]
STAND_INS = {
    "OpenAI and Azure": StandIn([refuses("max_tokens", INSTEAD)]),
    "Gemini": StandIn([wants_back("extra_content")], on_calls=[SIGNED, SIGNED]),
    "Mistral": StandIn(
        [nine_letter_ids, alternating, refuses("max_completion_tokens"), refuses("stream_options")],
        answer=[THOUGHT, [{"type": "text", "text": "Thirteen."}]],
    ),
    "DeepSeek": StandIn([wants_back("reasoning_content"), no_images], {"reasoning_content": "Add."}),
    "Groq": StandIn([lambda body: "reasoning_content" in str(body) and "Unknown field"], {"reasoning": "Add."}),
    "OpenRouter": StandIn([wants_back("reasoning_details")], {"reasoning": "Add.", "reasoning_details": DETAILS}),
    "Ollama": StandIn(
        [lambda body: "max_tokens" not in body and "It would never stop"],
        on_calls=[{"index": 0, "id": "a"}, {"index": 0, "id": "b"}],
    ),
    "vLLM": StandIn([alternating, refuses("max_tokens", "Maximum context length is 8192. You requested 16000 more.")]),
    "LM Studio and llama.cpp": StandIn([alternating], answer=["<thi", "nk>Add.</th", "ink>\n\nThirteen."]),
}


def write(model, messages, tools=(TOOL,)):
    async def read():
        return [piece async for piece in model.write(Prompt(messages, tools))]

    return loop.submit(read()).result()


def answer_in(pieces):
    return "".join(piece.delta for piece in pieces if isinstance(piece, Text) and piece.kind == "answer")


def with_results(messages, pieces):
    made = [piece for piece in pieces if isinstance(piece, ToolCall)]
    calls = [{"id": c.id, "type": "function", "function": {"name": c.name, "arguments": c.arguments}} for c in made]
    results = [{"role": "tool", "tool_call_id": call.id, "content": "13"} for call in made]
    return [*messages, {"role": "assistant", "content": None, "tool_calls": calls}, *results]


@pytest.fixture
def model(provider):
    return HostedModel("any", "secret-key", f"{provider.url}/v1", Limits(16_000))


@pytest.mark.parametrize("name", STAND_INS)
def test_two_calls_their_results_and_a_follow_up(model, provider, name):
    sent = []
    provider.fallback = lambda body: sent.append(body) or STAND_INS[name](body)
    pieces = write(model, RAGGED)
    assert [json.loads(p.arguments) for p in pieces if isinstance(p, ToolCall)] == [{"shed": "a"}, {"shed": "b"}]
    assert [piece for piece in pieces if isinstance(piece, Usage)] == [Usage(10, 3)]

    sent.clear()
    messages = with_results(RAGGED, pieces)
    assert answer_in(write(model, messages)) == "Thirteen."
    assert len(sent) == 1 and len(calls_in(sent[0])) == 2

    history._echoes.clear()  # as after a restart, or on another replica
    assert answer_in(write(model, messages)) == "Thirteen."
    assert answer_in(write(model, [*messages, {"role": "user", "content": "Sure?"}], ())) == "Thirteen."


def test_a_model_that_takes_no_tools_answers_and_is_told_so(model, provider):
    provider.answer(Reply(status=400, error={"message": "gemma does not support tools"}))
    provider.answer("Hello.")
    assert answer_in(write(model, RAGGED)) == "Hello."
    assert "tools" not in provider.fills[1] and "takes no tools" in provider.fills[1]["messages"][0]["content"]


def test_a_refused_image_fails_its_own_turn_only(model, provider):
    provider.fallback = StandIn([no_images, alternating])
    messages = [RAGGED[0], {"role": "user", "content": PICTURE}]
    with pytest.raises(TurnError) as failure:
        write(model, messages, ())
    assert failure.value.code is Code.MODEL_NO_IMAGE
    assert answer_in(write(model, [*messages, RAGGED[-1]], ())) == "Thirteen."


def test_an_error_that_is_a_list_is_quoted(model, provider):
    provider.fallback = lambda body: Reply(status=400, error=[{"error": {"message": "Odd, secret-key."}}])
    with pytest.raises(TurnError, match="HTTP 400: Odd, …"):
        write(model, RAGGED)


def test_the_operators_fields_and_a_name_with_a_slash_go_to_the_server(serve, provider):
    provider.answer("Hi.")
    options = '{"reasoning_effort": "low", "stream_options": null}'
    Client(serve(TOUCHABLE_MODEL="anthropic/claude", TOUCHABLE_MODEL_OPTIONS=options)).ask("Hi", form="text")
    body = provider.fills[0]
    assert (body["model"], body["reasoning_effort"], "stream_options" in body) == ("anthropic/claude", "low", False)


def events(*listed):
    return Reply([f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode() for event in listed])


def claude(*blocks, reason):
    message = {"id": "m", "role": "assistant", "content": [], "usage": {"input_tokens": 9, "output_tokens": 1}}
    listed = [{"type": "message_start", "message": message}]
    for index, (block, *deltas) in enumerate(blocks):
        listed += [{"type": "content_block_start", "index": index, "content_block": block}]
        listed += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        listed += [{"type": "content_block_stop", "index": index}] * bool(reason)
    ending = [{"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": 5}}]
    return events(*listed, *[*ending, {"type": "message_stop"}] * bool(reason))


THIRTEEN = [{"type": "text", "text": ""}, {"type": "text_delta", "text": "Thirteen."}]


def test_anthropic_gets_its_signed_thought_back(provider, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "their-key")
    monkeypatch.setenv("ANTHROPIC_API_BASE", provider.url)
    model = NamedModel("anthropic/claude-sonnet-4-5", Limits(16_000, options={"reasoning_effort": "low"}))
    thought = [{"type": "thinking", "thinking": ""}, *({"type": "thinking_delta", "thinking": t} for t in ("Ad", "d."))]
    call = {"type": "tool_use", "id": "toolu_1", "name": "count", "input": {}}
    signed = [*thought, {"type": "signature_delta", "signature": "c2ln"}]
    provider.answer(claude(signed, [call, {"type": "input_json_delta", "partial_json": "{}"}], reason="tool_use"))
    provider.answer(claude(THIRTEEN, reason="end_turn"))
    assert answer_in(write(model, with_results(RAGGED, write(model, RAGGED)))) == "Thirteen."
    assert provider.fills[1]["messages"][-2]["content"] == [
        {"type": "thinking", "thinking": "Add.", "signature": "c2ln"},
        call,
    ]
    assert provider.keys == ["their-key"] * 2


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (claude(THIRTEEN, reason=None), Code.MODEL_STREAM_CUT),
        (claude(THIRTEEN, reason="max_tokens"), Code.MODEL_TOKEN_LIMIT),
        (Reply(status=401), Code.MODEL_AUTH),
        (Reply(status=400, error={"message": "Your credit balance is too low"}), Code.MODEL_QUOTA),
    ],
)
def test_a_named_providers_failure_has_its_own_code(provider, reply, code):
    provider.fallback = lambda body: reply
    model = NamedModel("anthropic/claude-sonnet-4-5", Limits(99), {"api_key": "their-key", "api_base": provider.url})
    with pytest.raises(TurnError) as failure:
        write(model, RAGGED)
    assert failure.value.code is code


MALFORMED = {"content": {"role": "model", "parts": [{"text": "Thir"}]}, "finishReason": "MALFORMED_FUNCTION_CALL"}


@pytest.mark.parametrize(
    ("name", "reply", "code"),
    [
        ("deepseek/deepseek-chat", Reply.saying("Thir", finish="insufficient_system_resource"), Code.MODEL_STREAM_CUT),
        ("openrouter/a/b", Reply.saying("Thir", finish="error"), Code.MODEL_SERVER_ERROR),
        ("gemini/gemini-3-pro-preview", Reply([{"candidates": [MALFORMED]}]), Code.MODEL_STREAM_CUT),
    ],
)
def test_a_reply_that_a_named_provider_gave_up_is_no_answer(provider, name, reply, code):
    provider.answer(reply)
    with pytest.raises(TurnError) as failure:
        write(NamedModel(name, Limits(99), {"api_key": "their-key", "api_base": provider.url}), RAGGED)
    assert failure.value.code is code


def test_a_named_provider_is_given_the_wait_that_it_asks_for(provider):
    provider.answer(Reply(status=429, error={"message": "Too many tokens"}, headers={"retry-after": "40"}))
    with pytest.raises(TurnError) as failure:
        write(NamedModel("groq/llama", Limits(99), {"api_key": "their-key", "api_base": provider.url}), RAGGED)
    assert (failure.value.code, failure.value.retry_after, len(provider.fills)) == (Code.MODEL_RATE_LIMITED, 40, 1)


def test_a_field_that_a_named_provider_refuses_is_left_out_from_then_on(provider):
    provider.fallback = StandIn([refuses("max_tokens"), refuses("stream_options")])
    model = NamedModel("hosted_vllm/any", Limits(99), {"api_key": "their-key", "api_base": provider.url})
    assert [answer_in(write(model, RAGGED, ())) for _ in range(2)] == ["Thirteen."] * 2
    assert len(provider.fills) == 4


def test_ollama_gets_room_for_a_long_thread_and_may_not_cut_it(provider):
    provider.fallback = ollama
    write(
        NamedModel("ollama/any", Limits(99), {"api_base": provider.url}), [{"role": "user", "content": "가" * 20_000}]
    )
    [body] = [body for body in provider.fills if "messages" in body]
    assert (body["options"]["num_ctx"], body["truncate"]) == (32_768, False)


def test_a_short_key_is_hidden_only_where_it_stands_alone(provider):
    provider.answer(Reply(status=400, error={"message": "The key e seems odd here."}))
    with pytest.raises(TurnError, match="The key … seems odd here"):
        write(HostedModel("any", "e", f"{provider.url}/v1", Limits(99)), RAGGED)


def test_gemini_by_name_gets_its_signature_back(provider):
    model = NamedModel("gemini/gemini-3-pro-preview", Limits(99), {"api_key": "their-key", "api_base": provider.url})
    for part in ({"functionCall": {"name": "count", "args": {}}, "thoughtSignature": "c2ln"}, {"text": "Thirteen."}):
        provider.answer(
            Reply([{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}])
        )
    assert answer_in(write(model, with_results(RAGGED, write(model, RAGGED)))) == "Thirteen."
    assert provider.fills[1]["contents"][-2]["parts"][0]["thoughtSignature"] == "c2ln"


def aws_event(kind, **fields):
    """One frame of Amazon's binary event stream."""
    named = {":event-type": kind, ":content-type": "application/json", ":message-type": "event"}
    headers = b"".join(
        bytes([len(name)]) + name.encode() + struct.pack("!BH", 7, len(value)) + value.encode()
        for name, value in named.items()
    )
    payload = json.dumps(fields).encode()
    sizes = struct.pack("!II", 16 + len(headers) + len(payload), len(headers))
    frame = sizes + struct.pack("!I", zlib.crc32(sizes)) + headers + payload
    return frame + struct.pack("!I", zlib.crc32(frame))


def bedrock(body):
    roles, has_calls = [message["role"] for message in body["messages"]], "toolUse" in str(body["messages"])
    if roles != ["user", "assistant"] * (len(roles) // 2) + ["user"]:
        return Reply(status=400, error={"message": "A conversation must alternate between user and assistant roles."})
    if has_calls and "toolConfig" not in body:
        return Reply(status=400, error={"message": "The toolConfig field must be defined when using toolUse."})
    calls = "toolConfig" in body and not has_calls
    start = {"toolUse": {"toolUseId": "tooluse_1", "name": "count"}}
    delta = {"toolUse": {"input": "{}"}} if calls else {"text": "Thirteen."}
    return Reply(
        [
            aws_event("messageStart", role="assistant"),
            *[aws_event("contentBlockStart", contentBlockIndex=0, start=start)] * calls,
            aws_event("contentBlockDelta", contentBlockIndex=0, delta=delta),
            aws_event("contentBlockStop", contentBlockIndex=0),
            aws_event("messageStop", stopReason="tool_use" if calls else "end_turn"),
        ]
    )


def ollama(body):
    if "messages" not in body:  # LiteLLM also asks about the model
        return Reply(status=404)
    if body["options"]["num_ctx"] < 8192:
        return Reply(status=400, error={"message": "It would cut the prompt."})
    calls = body.get("tools") and body["messages"][-1]["role"] != "tool"
    said = {"tool_calls": [{"function": {"name": "count", "arguments": {}}}]} if calls else {"content": "Thirteen."}
    lines = [{"message": {"content": ""} | said, "done": False}]
    lines += [{"message": {"content": ""}, "done": True, "done_reason": "stop"}]
    return Reply([json.dumps({"model": "any"} | line).encode() + b"\n" for line in lines])


@pytest.mark.parametrize(("name", "server"), [("bedrock/amazon.nova-pro-v1:0", bedrock), ("ollama/any", ollama)])
def test_a_call_its_result_and_a_follow_up_in_a_providers_own_dialect(provider, monkeypatch, name, server):
    settings = {"AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "secret", "AWS_REGION_NAME": "us-east-1"}
    settings |= {"AWS_BEDROCK_RUNTIME_ENDPOINT": provider.url, "OLLAMA_API_BASE": provider.url}
    for variable, value in (settings | {"AWS_EC2_METADATA_DISABLED": "true"}).items():
        monkeypatch.setenv(variable, value)
    provider.fallback, model = server, NamedModel(name, Limits(99))
    messages = with_results(RAGGED, write(model, RAGGED))
    assert messages[-1]["role"] == "tool"
    assert answer_in(write(model, messages)) == "Thirteen."
    follow_up = [{"role": "assistant", "content": "Thirteen."}, {"role": "user", "content": "Sure?"}]
    assert answer_in(write(model, [*messages, *follow_up], ())) == "Thirteen."


def responding(item, *deltas, thoughts=()):
    response = {"id": "r", "object": "response", "created_at": 1, "model": "any", "status": "completed"}
    return events(
        {"type": "response.created", "response": response | {"output": []}},
        {"type": "response.output_item.added", "output_index": 0, "item": item},
        *({"output_index": 0, "item_id": "i", "content_index": 0} | delta for delta in deltas),
        {"type": "response.completed", "response": response | {"output": [*thoughts, item]}},
    )


MESSAGE = {"type": "message", "id": "i", "role": "assistant", "status": "completed", "content": []}


def test_a_model_that_takes_tools_only_as_responses_gets_them_so(model, provider):
    bare = {"type": "reasoning", "id": "rs_1", "summary": []}
    sealed = bare | {"id": "rs_2", "encrypted_content": "c2ln"}
    refusal = "Function tools with reasoning_effort are not supported in /v1/chat/completions. Use /v1/responses."
    provider.answer(Reply(status=400, error={"message": refusal}))
    call = {"type": "function_call", "id": "i", "call_id": "call_Zk3v9Q", "name": "count", "arguments": ""}
    arguments = {"type": "response.function_call_arguments.delta", "delta": "{}"}
    provider.answer(responding(call, arguments, thoughts=[bare, sealed]))
    provider.answer(responding(MESSAGE, {"type": "response.output_text.delta", "delta": "Thirteen."}))
    assert answer_in(write(model, with_results(RAGGED, write(model, RAGGED)))) == "Thirteen."
    assert (provider.fills[2]["model"], provider.fills[2]["input"][-1]["call_id"]) == ("any", "call_Zk3v9Q")
    assert [(body["store"], body["include"]) for body in provider.fills[1:]] == [
        (False, ["reasoning.encrypted_content"])
    ] * 2
    assert [item for item in provider.fills[2]["input"] if item["type"] == "reasoning"] == [sealed]


@pytest.mark.parametrize("name", ["azure/gpt-5-pro", "openai/responses/gpt-4o"])
def test_no_response_is_stored_where_litellm_chooses_that_api(provider, name):
    provider.answer(responding(MESSAGE, {"type": "response.output_text.delta", "delta": "Thirteen."}))
    model = NamedModel(name, Limits(99), {"api_key": "their-key", "api_base": provider.url})
    assert answer_in(write(model, RAGGED)) == "Thirteen."
    assert provider.fills[0]["store"] is False and ("include" in provider.fills[0]) == ("gpt-4o" not in name)


STAYS_HERE = """
import sys

def watch(event, arguments):
    host = arguments[0] if event == "socket.getaddrinfo" else arguments[1][0] if event == "socket.connect" else None
    if host not in (None, "127.0.0.1", b"127.0.0.1"):
        print("tried", host)
        raise OSError("stopped by the test")

sys.addaudithook(watch)
from tests.flows.models.test_providers import RAGGED, Limits, NamedModel, answer_in, write

for name in sys.argv[2:]:
    print(answer_in(write(NamedModel(name, Limits(99), {"api_key": "their-key", "api_base": sys.argv[1]}), RAGGED)))
"""


def test_a_turn_contacts_nobody_but_its_provider(provider):
    """In a new process, since LiteLLM fetches each of its lists only once."""
    provider.answer(claude(THIRTEEN, reason="end_turn"))
    provider.answer(Reply([chunk({"content": "Thirteen."}), chunk(finish="stop"), b"data: [DONE]\n\n"]))
    settings = {k: v for k, v in servers.environment({}).items() if not re.search("(?i)proxy|^LITELLM|^HF_", k)}
    command = [sys.executable, "-c", STAYS_HERE, provider.url, "anthropic/claude-sonnet-4-5", "hosted_vllm/llama-3-8b"]
    assert subprocess.check_output(command, env=settings, text=True).splitlines() == ["Thirteen."] * 2
