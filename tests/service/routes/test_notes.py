"""A person's notes, from the card to the prompt."""

import json

import pytest

from flows.store import remembered
from tests.client import Client

NOTE = "Revenue is net of refunds, and {=1+1} | # <b>stays</b> text."
ANN, BOB = {"x-touchable-user": "ann"}, {"x-touchable-user": "bob"}


@pytest.fixture
def url(serve):
    return serve()


def texts(client):
    return [note["text"] for note in client.get("/notes").json()]


def test_a_card_stores_nothing_and_a_stored_note_is_in_its_owners_prompts_alone(url, provider):
    ann = Client(url, headers=ANN)
    provider.answer(f"```remember\n{NOTE}\n```")
    assert ann.ask("Remember that").widget["spec"] == {"form": "remember", "text": NOTE} and not texts(ann)
    assert [ann.post("/notes", json={"text": NOTE}).status_code for _ in range(2)] == [201, 201]
    assert texts(ann) == [NOTE] and not texts(Client(url, headers=BOB))
    for headers, notes in ((BOB, []), (ANN, [NOTE])):
        provider.answer("Hello.")
        client = Client(url, headers=headers)
        assert client.ask("Hi").answer.get("notes", []) == notes
        assert (NOTE in provider.fills[-1]["messages"][0]["content"]) == bool(notes)

    link, bob = client.post("/links", json={"thread": client.thread}).json()["id"], Client(url, headers=BOB)
    bob.thread = bob.post(f"/links/{link}/continue").json()["thread"]
    saved = [client.get(f"/threads/{client.thread}/export?format={kind}").text for kind in ("html", "md")]
    assert all("Hello." in text for text in saved) and "net of refunds" in json.dumps(client.stored())
    assert "net of refunds" not in json.dumps([bob.get(f"/links/{link}").text, bob.stored(), saved])


def test_only_its_owner_changes_or_deletes_a_note(url):
    ann, bob = Client(url, headers=ANN), Client(url, headers=BOB)
    first, second, _, _ = (f"/notes/{ann.post('/notes', json={'text': text}).json()['id']}" for text in "abcd")
    assert [bob.put(first, json={"text": "x"}).status_code, bob.delete(first).status_code] == [404, 404]
    assert bob.delete("/notes").is_success and ann.delete("/notes?id=1").status_code == 400
    assert ann.put(first, json={"text": " A\nnote "}).is_success and ann.delete(second).is_success
    assert ann.request("DELETE", "/notes", json={"text": "c"}).is_success and texts(ann) == ["A note", "d"]
    assert ann.delete("/notes").is_success and not texts(ann)


def test_limits_and_hidden_characters(url):
    ann = Client(url, headers=ANN)
    for text in ("", " ", "x" * 301, "a\u202eb", "a\U000e0041", "a\0"):
        assert ann.post("/notes", json={"text": text}).status_code == 400
    replies = [ann.post("/notes", json={"text": f"Note {at}"}) for at in range(remembered.MOST + 1)]
    assert replies[-1].json()["code"] == "TOO_LARGE" and len(texts(ann)) == remembered.MOST
    assert ann.delete(f"/notes/{replies[0].json()['id']}").is_success and "Note 50" not in texts(ann)
