"""Bad input gets an answer or a clear 4xx."""

import base64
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


def file(kind, mime, name, data):
    source = {"type": "data", "mimeType": mime, "value": base64.b64encode(data).decode()}
    return {"type": kind, "source": source, "metadata": {"filename": name}}


def test_a_sound_fails_its_own_turn_in_words_and_no_later_one(client, provider):
    provider.answer("Fine.")
    first = user([file("audio", "audio/mpeg", "song.mp3", b"ID3")])
    events = client.ask([first])
    assert events.code == "FILE_UNREADABLE" and "song.mp3" in events[-1]["message"]
    assert client.ask([first, user("Never mind")]).text == "Fine."
    assert "song.mp3 was attached, but could not be read" in str(provider.fills[0]["messages"])


def test_a_client_that_sends_every_file_again_is_not_shut_out(client, provider, monkeypatch):
    monkeypatch.setattr(limits, "BODY_BYTES", 50_000)
    provider.fallback = lambda body: Reply.saying(f"{str(body).count('data:image/png')} images")
    history = []
    for number in range(4):
        history.append(user([file("image", "image/png", "a.png", bytes([number]) * 15_000)]))
        history.append(client.ask(history).message)
    assert history[-1]["content"] == "4 images"
    history.append(user([file("image", "image/png", "b.png", bytes([n]) * 15_000) for n in (7, 8, 9)]))
    assert client.send_turn(history).status_code == 413
    assert client.ask([*history, user("Never mind")]).types[-1] == "RUN_FINISHED"
