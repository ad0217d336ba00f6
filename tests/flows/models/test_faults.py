"""A failing provider ends the run with one error of its own, and costs the thread nothing."""

import json
import threading

import pytest

from flows.prompting import history
from renderers.output.a2ui import CHART_ACTION
from tests import servers
from tests.client import Client, user
from tests.provider import Reply, chat_in, chunk

BEGUN = chunk({"content": "Once upon"})
NEVER = threading.Event()


def refusing(status, headers=None, **error):
    return Reply(status=status, error={"message": "No, key operator-key.", **error}, headers=headers or {})


FAULTS = {
    "401": (refusing(401), "MODEL_AUTH"),
    "404": (refusing(404), "MODEL_NOT_FOUND"),
    "400": (refusing(400), "MODEL_BAD_REQUEST"),
    "429": (refusing(429), "MODEL_RATE_LIMITED"),
    "429 for an hour": (refusing(429, {"retry-after": "3600"}), "MODEL_RATE_LIMITED"),
    "quota": (refusing(429, code="insufficient_quota"), "MODEL_QUOTA"),
    "500": (refusing(500), "MODEL_SERVER_ERROR"),
    "context": (refusing(400, code="context_length_exceeded"), "MODEL_CONTEXT_TOO_LONG"),
    "filtered prompt": (refusing(400, code="content_filter"), "MODEL_REFUSED"),
    "missing model as 403": (refusing(403, code="model_not_found"), "MODEL_NOT_FOUND"),
    "bad key as 400": (refusing(400, message="API key not valid."), "MODEL_AUTH"),
    "stall before": (Reply([NEVER]), "MODEL_TIMEOUT"),
    "stall within": (Reply([BEGUN, NEVER]), "MODEL_TIMEOUT"),
    "only keep-alives": (Reply([b": hi\n\n", chunk(choices=[]), 0.05] * 600), "MODEL_TIMEOUT"),
    "refusal": (Reply([chunk({"refusal": "I can't."}), chunk(finish="stop")]), "MODEL_REFUSED"),
    "filter": (Reply([BEGUN, chunk(finish="content_filter")]), "MODEL_REFUSED"),
    "gave up": (Reply([BEGUN, chunk(finish="insufficient_system_resource")]), "MODEL_STREAM_CUT"),
    "a minute's tokens": (refusing(429, message="Too many tokens, please wait."), "MODEL_RATE_LIMITED"),
    "a minute's tokens as 413": (refusing(413, code="rate_limit_exceeded"), "MODEL_RATE_LIMITED"),
    "cut": (Reply([BEGUN]), "MODEL_STREAM_CUT"),
    "cut in reasoning": (Reply([chunk({"reasoning_content": "Hmm"})]), "MODEL_STREAM_CUT"),
    "reset": (Reply([BEGUN, 0.05], reset=True), "MODEL_STREAM_CUT"),
    "token limit": (Reply([BEGUN, chunk(finish="length")]), "MODEL_TOKEN_LIMIT"),
    "no end": (Reply([chunk({"content": "word " * 2000})] * 100), "MODEL_TOKEN_LIMIT"),
    "error chunk": (Reply([BEGUN, {"error": {"message": "overloaded"}}]), "MODEL_SERVER_ERROR"),
    "broken JSON": (Reply([BEGUN, b"data: {nope\n\n"]), "MODEL_BAD_REPLY"),
    "wrong shape": (Reply([{"choices": [{"delta": {"content": 5}}]}]), "MODEL_BAD_REPLY"),
    "white space": (Reply([BEGUN, *[chunk({"content": " \n"})] * 2000, NEVER]), "MODEL_BAD_REPLY"),
    "empty": (Reply([chunk(finish="stop")]), "MODEL_BAD_REPLY"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_one_error_and_the_question_is_kept(serve, provider, fault):
    reply, code = FAULTS[fault]
    provider.fallback = lambda body: reply
    client = Client(serve(TOUCHABLE_MODEL_TIMEOUT=1 if code == "MODEL_TIMEOUT" else 30))
    events = client.ask("Tell a story")
    assert events.code == code
    assert "operator-key" not in str(events)
    for part in ("TEXT_MESSAGE", "REASONING", "REASONING_MESSAGE"):
        assert events.types.count(f"{part}_START") == events.types.count(f"{part}_END")
    assert events.types.count("STEP_STARTED") == events.types.count("STEP_FINISHED")
    stored = client.stored()
    shown = [events.text.strip()] if events.text else []
    assert [message["content"].strip() for message in stored["messages"]] == ["Tell a story", *shown]
    assert stored["error"]["code"] == code

    provider.fallback = lambda body: Reply.saying(" ".join(chat_in(body)))
    told = client.ask("Go on").text
    assert told.endswith("Go on")
    assert told == "Go on" if code in history.REFUSALS else ("it broke off" if shown else "Tell a story") in told
    assert client.stored()["error"] is None


@pytest.mark.parametrize("in_repair", [False, True])
def test_a_widget_that_was_shown_outlives_a_broken_reply_and_its_buttons_work(client, provider, in_repair):
    table = "```table\n# Pots\nSize | Count\nSmall | 3\nLarge | 4\n```\n"
    provider.answer(
        f"{table}```calculator\nx = (\n```\n" if in_repair else f"{table}```calc",
        finish="stop" if in_repair else "length",
    )
    provider.answer(Reply([BEGUN], reset=True))
    code = client.ask("Small 3, large 4").code
    assert code == ("MODEL_STREAM_CUT" if in_repair else "MODEL_TOKEN_LIMIT")
    widget, said = client.stored()["messages"][1:]
    assert said["metadata"]["touchable.prose"]["ended"] == code
    assert "| Large | 4 |" in client.get(f"/threads/{client.thread}/answers/{widget['id']}?format=md").text
    pressed = {"a2uiAction": {"userAction": {"name": CHART_ACTION, "context": {"table": widget["id"]}}}}
    assert client.ask("Chart it", forwardedProps=pressed).widget["spec"]["rows"] == [["Small", 3], ["Large", 4]]


def test_a_provider_that_is_not_there(serve):
    client = Client(serve(OPENAI_BASE_URL=f"http://127.0.0.1:{servers.free_port()}/v1"))
    assert client.ask("Hi").code == "MODEL_UNREACHABLE"


def test_the_same_model_is_retried_once_before_anything_is_shown(client, provider):
    provider.answer(refusing(429, {"retry-after": "1"}))
    provider.answer("Here.")
    assert client.ask("Hi").text == "Here."
    assert provider.fills[0] == provider.fills[1]


def test_a_reply_that_has_begun_is_not_retried(client, provider):
    provider.answer(Reply([BEGUN], reset=True))
    client.ask("Hi")
    assert len(provider.fills) == 1


def test_a_slow_reply_that_keeps_coming_is_not_timed_out(serve, provider):
    provider.answer("x" * 12, size=1, pause=0.2)
    assert Client(serve(TOUCHABLE_MODEL_TIMEOUT=1.5)).ask("Hi", form="text").text == "x" * 12


def test_characters_split_across_chunks_are_joined(client, provider):
    raw = f"data: {json.dumps(chunk({'content': '한'}), ensure_ascii=False)}\n\n".encode()
    cut = raw.index("한".encode()) + 1
    halves = [chunk({"content": "\ud83d"}), {"choices": None}, chunk({"content": "\ude00"})]
    provider.answer(Reply([raw[:cut], 0.05, raw[cut:], *halves, chunk(finish="stop")]))
    assert client.ask([user("Hi")]).text == "한😀"


def test_a_server_is_sent_the_least_that_does_the_job(client, provider):
    provider.answer("Hi.")
    client.ask("Hi")
    assert provider.fills[0].keys() == {"model", "max_tokens", "stream", "stream_options", "messages"}


@pytest.mark.parametrize("fault", ["context", "filtered prompt", "400", "refusal", "filter"])
def test_a_question_that_the_provider_turned_down_is_not_sent_again(client, provider, fault):
    provider.answer("Yes.")
    client.ask("Are you there?")
    provider.answer(FAULTS[fault][0])
    client.ask("Tell a story")
    provider.answer("Two.")
    client.ask("One and one?")
    assert chat_in(provider.fills[-1]) == [
        "Are you there?",
        "Yes.",
        "One and one?",
    ]


def test_any_other_question_with_no_answer_stands_apart_from_the_next(client, provider):
    provider.answer(FAULTS["429 for an hour"][0])
    client.ask("Tell a story")
    provider.answer("Once upon a time.")
    client.ask("Try again")
    assert chat_in(provider.fills[-1])[::2] == ["Tell a story", "Try again"]
