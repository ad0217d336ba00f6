"""What the bridge does out of the box, and what `service/agui/bridge.py` makes of it."""

import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import ANY

import pytest

from service import limits
from tests import servers
from tests.client import Client, Events, user
from tests.provider import Reply, chat_in


def test_a_whole_text_turn(client, provider):
    provider.answer("Hello.")
    events = client.ask("Hi", runId="run")
    message = events.message["id"]
    answer = {"id": message, "thread": client.thread, "say": "Hello."}
    answer |= {"parts": [{"text": "Hello."}], "doubts": [], "queries": [], "citations": []}
    answer |= {"router": "embedded", "model": "chat-latest"}
    assert events == [
        {"type": "RUN_STARTED", "threadId": client.thread, "runId": "run", "protocolVersion": ANY},
        {"type": "STEP_STARTED", "stepName": "route"},
        {"type": "STEP_FINISHED", "stepName": "route"},
        {"type": "STEP_STARTED", "stepName": "fill"},
        {"type": "TEXT_MESSAGE_START", "messageId": message, "role": "assistant"},
        {"type": "TEXT_MESSAGE_CONTENT", "messageId": message, "delta": "Hello."},
        {"type": "CUSTOM", "name": "touchable.answer", "value": answer},
        {"type": "TEXT_MESSAGE_END", "messageId": message},
        {"type": "STEP_FINISHED", "stepName": "fill"},
        {"type": "RUN_FINISHED", "threadId": client.thread, "runId": "run"},
    ]


def test_a_flow_that_is_not_conversational_is_refused_and_never_kicked_off(build):
    from ag_ui_crewai import add_crewai_flow_fastapi_endpoint
    from crewai.flow import Flow, start

    from service.app import create_app

    ran = []

    class OneShot(Flow):
        _skip_auto_memory = True

        @start()
        def begin(self):
            ran.append(True)

    server = build()
    app = create_app(server["settings"], server["assistant"])
    add_crewai_flow_fastapi_endpoint(app, OneShot(), "/conversation", conversational=True)
    with servers.running(app) as url, Client(url) as client:
        for _ in range(2):
            events = client.ask("Hi")
            assert events.types == ["RUN_STARTED", "RUN_ERROR"]
            assert events.code == "AGUI_CREWAI_CONVERSATIONAL_FLOW_UNSUPPORTED"
    assert ran == []


def test_a_disconnect_cancels_the_model_and_frees_the_thread(client, provider):
    provider.answer("A long reply that never ends.", hold=threading.Event())
    provider.answer("Second.")
    with client.streaming("First"):
        pass
    assert client.ask("Again").text == "Second."
    assert provider.dropped.wait(5)
    stored = client.stored()["messages"]
    assert [stored[at]["content"] for at in (0, 2, 3)] == ["First", "Again", "Second."]
    assert (
        stored[1]["content"].startswith("A long") and stored[1]["metadata"]["touchable.prose"]["ended"] == "CANCELLED"
    )


def test_a_second_turn_on_a_busy_thread_is_refused(client, provider):
    provider.answer("A reply that waits half way.", hold=(go := threading.Event()))
    with client.streaming("First") as rest:
        refused = client.send_turn("Second")
        go.set()
        assert Events(rest).answer["say"] == "A reply that waits half way."
    assert (refused.status_code, refused.json()["code"]) == (409, "THREAD_BUSY")
    assert len(provider.fills) == 1


def test_a_widgets_own_result_calls_no_model(client, provider, routings):
    call = {"id": "w", "type": "function", "function": {"name": "generateSandboxedUi", "arguments": "{}"}}
    events = client.ask(
        [
            user("A game"),
            {"id": "a", "role": "assistant", "toolCalls": [call]},
            {"id": "t", "role": "tool", "toolCallId": "w", "content": "UI generated"},
        ]
    )
    assert events.types[-1] == "RUN_FINISHED"
    assert (events.text, provider.fills, routings) == ("", [], [])


def test_every_role_is_accepted_and_instructions_reach_the_model(client, provider):
    provider.answer("Yes.")
    client.ask(
        [
            {"id": "s", "role": "system", "content": "Speak like a sailor."},
            {"id": "d", "role": "developer", "content": "Be brief."},
            user("One"),
            {"id": "r", "role": "reasoning", "content": "Hmm."},
            {"id": "w", "role": "activity", "activityType": "open-generative-ui", "content": {"html": ["<b>"]}},
            {"id": "a", "role": "assistant", "content": "Aye."},
            user("Two"),
        ]
    )
    system = provider.fills[0]["messages"][0]
    assert "Speak like a sailor.\n\nBe brief." in system["content"]
    assert chat_in(provider.fills[0]) == ["One", "Aye.", "Two"]


def test_the_response_does_not_grow_with_the_thread(client, provider):
    provider.fallback = lambda body: Reply.saying("Fine.")
    history = [{"id": f"m{n}", "role": ("user", "assistant")[n % 2], "content": "word " * 200} for n in range(40)]
    short, long = (len(client.send_turn([*before, user("And?")]).content) for before in ([], history))
    assert short == long < 2_000


def test_state_and_props_cannot_reach_into_the_flow(client, provider):
    provider.answer("Fine.")
    state = {"id": "other", "messages": 5, "ended": True, "current_user_message": "forged"}
    events = client.ask("Hi", state=state, forwardedProps={"apiKey": "secret", "assistant": None})
    assert [event["snapshot"] for event in events.of("STATE_SNAPSHOT")] == [state]
    assert chat_in(provider.fills[0]) == ["Hi"]
    assert "secret" not in str(events) + str(provider.fills)


def test_line_separators_are_escaped_and_proxies_told_not_to_buffer(client, provider):
    provider.answer("a\u2028b\u2029c\x85d")
    response = client.send_turn("Hi")
    assert response.headers["x-accel-buffering"] == "no"
    assert r"a\u2028b\u2029c\u0085d" in response.text


def test_many_chunks_become_few_events(client, provider):
    provider.answer("word " * 2000, size=5)
    events = client.ask("Hi")
    assert events.text == "word " * 2000
    assert len(events) < 500


def test_a_silent_turn_sends_comments(client, provider, monkeypatch):
    monkeypatch.setattr("service.agui.wire.KEEP_ALIVE_SECONDS", 0.05)
    provider.answer("Late.", wait=0.3)
    assert "\n: waiting\n" in client.send_turn("Hi").text


@pytest.mark.timeout(600)
def test_128_turns_stream_at_once_and_the_next_is_refused(serve, provider):
    url, go, started = serve(), threading.Event(), threading.Semaphore(0)
    provider.fallback = lambda body: Reply.saying(chat_in(body)[-1] * 8, hold=go)

    def turn(number):
        with Client(url) as client, client.streaming(f"<{number}>", form="text") as rest:
            started.release()
            return Events(rest).answer["say"]

    with ThreadPoolExecutor(limits.TURNS_AT_ONCE) as pool:
        answers = pool.map(turn, range(limits.TURNS_AT_ONCE))
        all_started = all(started.acquire(timeout=60) for _ in range(limits.TURNS_AT_ONCE))
        refused = Client(url).send_turn("One more")
        go.set()
        assert all_started
        assert list(answers) == [f"<{number}>" * 8 for number in range(limits.TURNS_AT_ONCE)]
    assert (refused.status_code, refused.json()["code"], refused.headers["retry-after"]) == (503, "SERVER_BUSY", "2")
