"""A reply whose thoughts have only a closing tag."""

import threading

from flows.delivery.base import WITHDRAWN
from tests.client import Client, Events
from tests.provider import Reply, chunk

THOUGHT = "They may want a table.\n```table\n# Draft\na | b\nx | 1\n```\nNo, a greeting."
ENDING = [chunk(finish="stop"), b"data: [DONE]\n\n"]


def reasoning(events):
    return "".join(event["delta"] for event in events.of("REASONING_MESSAGE_CONTENT"))


def test_thoughts_that_were_shown_are_taken_back_and_later_ones_are_never_shown(client, provider):
    provider.answer(
        Reply([chunk({"content": THOUGHT}), go := threading.Event(), chunk({"content": "\n</think>\nHello."}), *ENDING])
    )
    with client.streaming("Hi") as rest:
        go.set()
        events = Events(rest)
    assert events.answer["parts"] == [{"text": "Hello."}] and reasoning(events) == THOUGHT
    [taken_back] = [
        event["messageId"] for event in events.of("ACTIVITY_SNAPSHOT") if event["activityType"] == WITHDRAWN
    ]
    assert taken_back == events.of("TEXT_MESSAGE_END")[0]["messageId"] != events.message["id"]
    assert [message["content"] for message in client.stored()["messages"]] == ["Hi", "Hello."]
    assert len(provider.fills) == 1

    provider.answer("Again?\n</think>\nStill here.", size=3)
    events = client.ask("Hi again")
    assert (reasoning(events), events.text) == ("Again?", "Still here.")

    provider.answer("No thought.", size=3)
    events = client.ask("And now?")
    assert (reasoning(events), events.text) == ("", "No thought.")


def test_one_reply_changes_nothing_for_another_thread(client, provider):
    provider.answer("Hm.\n</think>\nHello.")
    client.ask("Hi", form="text")
    provider.answer("An answer that streams.", size=3, hold=(go := threading.Event()))
    with Client(client.base_url).streaming("Hi", form="text") as rest:
        go.set()
        events = Events(rest)
    assert (reasoning(events), events.answer["say"]) == ("", "An answer that streams.")


def test_the_routers_thoughts_name_no_form(serve, provider):
    provider.route_reply = Reply.saying("A chart or a table?\n</think>\ntext")
    provider.answer("Hello.")
    assert Client(serve(TOUCHABLE_ROUTER="model")).ask("Hi").text == "Hello."
