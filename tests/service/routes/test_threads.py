"""Finding, naming and reading threads, and their versions."""

from urllib.parse import quote

import pytest

from tests.client import PROMPTS, Client, sample, user
from tests.provider import Reply, chat_in


def placed(content, id, **place):
    return [user(content, id) | {"metadata": {"touchable": place}}]


def said(client):
    return [message["content"] for message in client.stored()["messages"]]


def test_threads_are_found_by_their_words_and_their_names(serve, provider, database_url):
    client = Client(serve(TOUCHABLE_DATABASE_URL=database_url))
    for client.thread, question, answer in (("a", "Fruit?", "ÄPFEL, 100%."), ("b", "여행", "강릉을 추천합니다.")):
        provider.answer(answer)
        client.ask(question)
    assert client.patch("/threads/b", json={"title": " Trip  plans "}).status_code == 204
    provider.answer("Yes.")
    client.ask("More")

    def found(words, **more):
        return [thread["title"] for thread in client.get("/threads", params={"search": words}, **more).json()]

    assert found("äpfel fruit") == found("%") == ["Fruit?"]
    assert found("강릉") == found("TRIP") == ["Trip  plans"]
    assert found("role") == found("_") == found("fruit", headers={"x-touchable-user": "bob"}) == []
    assert client.patch("/threads/b", json={"title": " "}).status_code == 400


def test_edits_and_retries_are_versions_that_can_be_stepped_between(client, provider):
    for answer in ("A1", "B1", "A2", "E1", "C1"):
        provider.answer(answer)
    client.ask([user("A", "a")])
    b1 = client.ask([user("B", "b")]).message["id"]
    second = client.ask(placed("A", "a", replaces="a")).message["id"]
    versions = client.stored()["versions"]
    assert list(versions) == [second] and said(client) == ["A", "A2"]
    client.patch(f"/threads/{client.thread}", json={"version": versions[second]["all"][0]})
    assert said(client) == ["A", "A1", "B", "B1"]
    client.ask(placed("Edited", "e", replaces="a"))
    assert said(client) == ["Edited", "E1"] and len(client.stored()["versions"]["e"]["all"]) == 2
    client.ask(placed("C", "c", after=b1))  # from a tab that still shows the first branch
    assert said(client) == ["A", "A1", "B", "B1", "C", "C1"]


def test_a_retry_that_fails_keeps_the_good_answer_and_every_failure_keeps_its_reason(client, provider):
    for answer in ("Good.", Reply(status=401), Reply(status=404), "Fine."):
        provider.answer(answer)
    client.ask([user("A", "a")])
    client.ask([user("A", "a")])
    assert said(client) == ["A", "Good."]
    client.ask([user("B", "b")])
    client.ask([user("C", "c")])
    assert said(client) == ["A", "Good.", "B", "C", "Fine."]
    assert {id: e["code"] for id, e in client.stored()["errors"].items()} == {"b": "MODEL_NOT_FOUND"}
    assert "API key" not in client.get(f"/threads/{client.thread}/export?format=md").text


def test_a_refused_retry_does_not_take_the_good_answer_from_the_model(client, provider):
    for answer in ("Good.", Reply(status=400, error={"code": "content_filter"}), "Fine."):
        provider.answer(answer)
    for text, name in ("Aa", "Aa", "Bb"):
        client.ask([user(text, name)])
    assert chat_in(provider.fills[-1]) == ["A", "Good.", "B"]


def test_a_step_back_returns_to_the_versions_that_were_on_show(client, provider):
    def step(message, to):
        client.patch(f"/threads/{client.thread}", json={"version": client.stored()["versions"][message]["all"][to]})

    for answer in ("A1", "B1", "B2", "E1"):
        provider.answer(answer)
    client.ask([user("A", "a")])
    client.ask([user("B", "b")])
    step(client.ask(placed("B", "b", replaces="b")).message["id"], 0)
    client.ask(placed("Edited", "e", replaces="a"))
    step("e", 0)
    assert said(client) == ["A", "A1", "B", "B1"]


def test_a_search_finds_words_inside_widgets(client, provider):
    provider.answer("```table\n# Pantry\nItem | Count\nQuinoa | 3\nJam | 5\n```\nHere.")
    client.ask("List it", forwardedProps={"touchable": {"page": True}})
    assert [len(client.get("/threads", params={"search": word}).json()) for word in ("quinoa", "rice")] == [1, 0]


@pytest.mark.parametrize("name", ["a/export", "a/events", "a/answers/b", "a%2Fb", "가/나 다"])
def test_any_id_that_is_accepted_can_be_reopened(client, provider, name):
    provider.answer("Yes.")
    client.thread, path = name, f"/threads/{quote(name, safe='')}"
    client.ask("Hello")
    assert client.get(path).json()["id"] == client.get(f"{path}/export").json()["id"] == name


def test_an_export_reads_in_order(client, provider):
    provider.answer("Hello.")
    provider.answer(sample("plans"))
    client.ask("Hi *there*")
    client.ask(PROMPTS["plans"])
    response = client.get(f"/threads/{client.thread}/export?format=md")
    assert response.text.startswith("# Hi \\*there\\*\n\n---\n\n> Hi \\*there\\*\n\nHello.\n\n---\n\n> ")
    assert "| 베이직 |" in response.text and response.headers["content-disposition"].endswith("Hi-there.md")


@pytest.mark.parametrize(
    ("state", "status"), [({"inputs": {"a": 1}}, 204), ({"a": "x" * 500_000}, 413)], ids=["small", "large"]
)
def test_controls_are_stored_with_the_thread(client, provider, state, status):
    provider.answer(sample("plans"))
    widget = client.ask(PROMPTS["plans"]).answer["id"]
    response = client.put(f"/threads/{client.thread}/controls", json={"widget": widget, "state": state})
    assert (response.status_code, client.stored()["controls"]) == (status, {widget: state} if status == 204 else {})


def test_markdown_of_a_thread_or_an_answer_has_the_rows_that_a_search_left(client, provider):
    provider.answer("```table\nItem | Stock\nRed pot | 1\nKettle | 2\nBlue pot | 3\n```\nThat is all.")
    events = client.ask("List the stock")
    state = {"search": "pot", "sort": {"column": 1, "descending": True}}
    client.put(f"/threads/{client.thread}/controls", json={"widget": events.answer["id"], "state": state})
    for route in ("export", f"answers/{events.message['id']}"):
        text = client.get(f"/threads/{client.thread}/{route}?format=md").text
        assert "Kettle" not in text and text.index("Blue pot") < text.index("Red pot")


def test_a_follow_up_starts_from_where_the_controls_were_left(client, provider):
    provider.answer(sample("bill-split"))
    provider.answer("Fine.")
    widget = client.ask(PROMPTS["bill-split"]).answer["id"]
    client.put(f"/threads/{client.thread}/controls", json={"widget": widget, "state": {"inputs": {"people": 5}}})
    client.ask("Is that much?")
    told = provider.fills[-1]["messages"][-1]["content"]
    assert 'calculator1 to {"inputs":{"people":5}}' in told and "29440" in told
