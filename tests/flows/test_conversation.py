import threading

import pytest

from flows.errors import Code, TurnError
from tests.client import PROMPTS, Client, Events, sample, user
from tests.provider import Reply, chat_in, chunk

PAGE = {"forwardedProps": {"touchable": {"page": True}}}
BILL = "오늘 저녁값 128,000원을 네 명이서 팁 15% 얹어 나누면 한 사람당 얼마야?"


def broken():
    spec = sample("bill-split")
    spec["outputs"][0]["formula"] = "total/guests"
    return spec


def seen(provider):
    return chat_in(provider.fills[-1])


def test_the_flow_works_with_no_http(build, provider):
    flow = build()["flow"]
    provider.answer("Hello, Ada.")
    provider.answer(sample("bill-split"))
    provider.answer(Reply(status=401))
    turn = flow.stream_turn("I am Ada.", session_id="s")
    assert "".join(frame.data["delta"] for frame in turn if "delta" in frame.data) == turn.result == "Hello, Ada."
    frames = [frame.data for frame in flow.stream_turn(BILL, session_id="s")]
    assert [f["value"]["parts"][0]["values"] for f in frames if f.get("name") == "touchable.answer"] == [
        {"each": 36800, "total": 147200}
    ]
    assert seen(provider) == ["I am Ada.", "Hello, Ada.", BILL]
    with pytest.raises(TurnError) as failure:
        list(flow.stream_turn("And?", session_id="s"))
    assert failure.value.code is Code.MODEL_AUTH


def test_a_client_that_cannot_draw_gets_the_whole_answer_as_markdown(client, provider):
    provider.answer(sample("plans"))
    events = client.ask(PROMPTS["plans"])
    assert "| 엔터프라이즈 |" in events.text and events.text.endswith(sample("plans")["say"])
    assert events.widget["spec"] == sample("plans")
    assert "ACTIVITY_SNAPSHOT" not in events.types
    assert "response_format" not in provider.fills[0]


def test_json_outside_a_block_is_prose(client, provider):
    provider.answer('{"title": "Plans", "columns": ["Plan"], "rows": [["Pro"]]}')
    events = client.ask("Write the plans as JSON")
    assert events.answer["parts"] == [{"text": '{"title": "Plans", "columns": ["Plan"], "rows": [["Pro"]]}'}]


def test_a_widgets_sentence_is_text_and_not_markdown(client, provider):
    provider.answer(sample("plans") | {"say": "See ![it](https://example.com/a.png) <img src=x>"})
    assert client.ask(PROMPTS["plans"]).text.endswith(r"See !\[it\](https://example.com/a.png) \<img src=x>")


@pytest.mark.parametrize("sends_everything", [False, True])
def test_a_table_becomes_a_chart_after_a_restart(serve, provider, sends_everything):
    provider.answer(sample("plans"))
    provider.answer(sample("plans-chart"))
    first, second = Client(serve()), Client(serve())
    second.thread = first.thread
    question = user("요금제를 비교해 줘")
    before = [question, first.ask([question]).message]
    chart = second.ask([*(before if sends_everything else []), user("이걸 차트로 바꿔 줘")]).widget
    assert chart["spec"]["rows"] == [["베이직", 9900], ["프로", 29000], ["엔터프라이즈", 99000]]
    assert seen(provider)[1].startswith('```table\n{"title": "요금제 비교"') and '{"table1":' in seen(provider)[2]
    assert [m["role"] for m in second.stored()["messages"]] == ["user", "activity", "assistant"] * 2


def test_a_draft_has_no_results_and_the_widget_replaces_it(client, provider):
    provider.answer(sample("bill-split"), hold=(go := threading.Event()))
    with client.streaming(BILL, until="STEP_STARTED", **PAGE) as rest:
        draft = next(event for event in rest if event["type"] == "ACTIVITY_SNAPSHOT")
        go.set()
        events = Events(rest)
    widget = events.of("ACTIVITY_SNAPSHOT")[-1]
    assert "draft" in draft["content"] and "widget" in widget["content"]
    assert draft["messageId"] == widget["messageId"] == events.answer["id"]
    assert "36,800" in events.text


def test_a_spec_that_fails_goes_back_once_with_the_reason(client, provider, routings):
    provider.answer(broken())
    provider.answer(sample("bill-split"))
    assert client.ask(BILL).widget["values"]["each"] == 36800
    assert "guests" in seen(provider)[-1]
    assert len(routings) == 1


@pytest.mark.parametrize("spec", [broken(), '{"title": "Half', "[1]"])
def test_a_second_failure_is_an_error_and_takes_the_draft_away(client, provider, spec):
    provider.answer(broken(), pause=0.005)
    provider.answer(spec, form="calculator")
    events = client.ask(BILL, **PAGE)
    assert (events.code, events.text, len(provider.fills)) == ("SPEC_INVALID", "", 2)
    assert events.of("ACTIVITY_SNAPSHOT")[-1]["content"] == {"removed": True}


def test_the_clients_copy_wins_and_nothing_is_destroyed(client, provider):
    for text in ("Red.", "Yes.", "Still blue."):
        provider.answer(text)
    question = user("Colour?")
    answer = client.ask([question]).message
    client.ask([question, answer | {"content": "Blue."}, user("Sure?")])
    client.ask("Now?")
    assert seen(provider) == ["Colour?", "Blue.", "Sure?", "Yes.", "Now?"]
    export = client.get(f"/threads/{client.thread}/export").json()
    assert "Red." in [message["body"]["content"] for message in export["messages"]]


def test_history_that_is_sent_again_is_stored_once(client, provider):
    provider.fallback = lambda body: Reply.saying("Fine.")
    messages = []
    for number in range(12):
        messages.append(user(f"Question {number}"))
        messages.append(client.ask(messages).message)
    assert len(client.get(f"/threads/{client.thread}/export").json()["messages"]) == 24


def test_a_retry_starts_a_branch_and_names_are_never_reused(client, provider):
    for content in (sample("plans"), sample("plans"), "Fine."):
        provider.answer(content)
    question = user("요금제")
    client.ask([question])
    client.ask([question])
    client.ask("Next")
    assert len(seen(provider)) == 3
    assert '{"table2":' in seen(provider)[2]


def test_a_run_that_is_sent_again_is_not_paid_for_or_stored_twice(client, provider):
    provider.answer(sample("bill-split"))
    provider.answer("Something else.")
    question = [user(BILL)]
    first, again = (client.ask(question, runId="run", **PAGE) for _ in range(2))
    assert (again.answer, again.message) == (first.answer, first.message)
    assert again.of("ACTIVITY_SNAPSHOT") == first.of("ACTIVITY_SNAPSHOT")[-1:]
    assert (len(provider.fills), len(client.stored()["messages"])) == (1, 3)
    assert client.ask("Another question", runId="run").text == "Something else."


def test_a_long_thread_is_cut_to_fit_the_model(serve, provider):
    client = Client(serve(TOUCHABLE_HISTORY_CHARACTERS=1000))
    provider.answer("Fine.")
    history = [{"id": f"m{n}", "role": ("user", "assistant")[n % 2], "content": f"{n:0100}"} for n in range(2000)]
    client.ask([{"id": "s", "role": "system", "content": "Be kind."}, *history, user("x" * 5000)])
    assert seen(provider) == [*(message["content"] for message in history[-10:]), "x" * 5000]
    assert "Be kind." in provider.fills[0]["messages"][0]["content"]


def test_reasoning_is_relayed_and_closed_before_the_answer(client, provider):
    provider.answer(Reply([chunk({"reasoning_content": "Think."}), chunk({"content": "Say."}), chunk(finish="stop")]))
    events = client.ask("Hi")
    assert [e["delta"] for e in events.of("REASONING_MESSAGE_CONTENT")] == ["Think."]
    assert events.types.index("REASONING_END") < events.types.index("TEXT_MESSAGE_START")


def test_an_image_reaches_the_model_on_later_turns_too(client, provider):
    provider.answer("A cat.")
    provider.answer("Black.")
    image = {"type": "image", "source": {"type": "data", "mimeType": "image/png", "value": "aGVsbG8="}}
    client.ask([user([{"type": "text", "text": "What is it?"}, image])])
    client.ask("Its colour?")
    assert seen(provider)[0] == [
        {"type": "text", "text": "What is it?"},
        {"type": "image_url", "image_url": {"url": "data:image/png;base64,aGVsbG8="}},
    ]
    assert client.stored()["messages"][0]["content"][1]["source"] == image["source"]
