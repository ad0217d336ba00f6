"""Bad input gets an answer or a clear 4xx."""

import json

import pytest

from service import limits
from tests.client import Events, events_of, user
from tests.provider import Reply


def body(**fields):
    return json.dumps({"threadId": "t", "runId": "r", "messages": [user("Hi")]} | fields)


def nested(depth):
    return {"in": nested(depth - 1)} if depth else 1


def attaching(kind, **source):
    return body(messages=[user([{"type": kind, "source": {"mimeType": "image/png", **source}}])])


REFUSED = {
    "empty body": ("", 400, "not JSON"),
    "a list": ("[]", 400, "JSON object"),
    "deep brackets": ("[" * 100_000, 400, "not JSON"),
    "no thread": ('{"messages": []}', 400, "threadId"),
    "no messages": (body(messages=[]), 400, "no message"),
    "only instructions": (body(messages=[{"id": "s", "role": "system", "content": "Hi"}]), 400, "no message"),
    "empty message": (body(messages=[user(" \n")]), 400, "empty"),
    "unknown role": (body(messages=[{"id": "a", "role": "wizard", "content": "Hi"}]), 400, "wizard"),
    "lone surrogate": (body(messages=[user("\ud800")]), 400, "Unicode"),
    "NUL in an id": (body(threadId="a\0"), 400, "printable"),
    "NaN": (body(state=float("nan")), 400, "not JSON"),
    "unknown form": (body(forwardedProps={"touchable": {"form": "poem"}}), 400, "one of text, table"),
    "odd form": (body(forwardedProps={"touchable": {"form": []}}), 400, "one of text, table"),
    "odd options": (body(forwardedProps={"touchable": "x"}), 400, "must be an object"),
    "deep state": (body(state=nested(limits.NESTING + 1)), 400, "nested"),
    "large state": (body(state="x" * limits.STATE_BYTES), 413, "state"),
    "long message": (body(messages=[user("x" * (limits.MESSAGE_CHARACTERS + 1))]), 413, "200,000"),
    "not base64": (attaching("image", type="data", value="a"), 400, "base64"),
    "a sound": (attaching("audio", type="data", value="aGk="), 400, "image or a document"),
    "a document by URL": (attaching("document", type="url", value="file:///data.csv"), 400, "inline"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_it_is_refused_with_the_cause(client, provider, case):
    content, status, cause = REFUSED[case]
    response = client.post("/conversation", content=content)
    assert response.status_code == status
    assert cause in response.json()["message"]
    assert provider.keys == []


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_past_the_limit_is_refused(client, monkeypatch, chunked):
    monkeypatch.setattr(limits, "BODY_BYTES", 1000)
    content = body(state="x" * 2000).encode()
    assert client.post("/conversation", content=iter([content]) if chunked else content).status_code == 413


@pytest.mark.parametrize(
    "messages",
    [
        [{"role": "user", "content": "no id"}],
        [user("a\0b\u2028c")],
        [user("One", "same"), {"id": "same", "role": "assistant", "content": "Two"}, user("Three", "same")],
        [{"id": "t", "role": "tool", "toolCallId": "unknown", "content": "?"}],
    ],
)
def test_odd_but_readable_input_is_answered(client, provider, messages):
    provider.fallback = lambda body: Reply.saying("Fine\0.")
    response = client.post("/conversation", content=json.dumps({"threadId": "t", "messages": messages}))
    assert Events(events_of(response.text.splitlines())).answer["say"] == "Fine\0."
    assert client.get("/threads/t").status_code == 200
