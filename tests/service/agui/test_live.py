"""A turn outlives the connection of a client that asks for that, and any replica can follow or stop it."""

import threading

import pytest

from tests import servers
from tests.client import Client, Events, events_of

REJOIN = {"forwardedProps": {"touchable": {"rejoin": True}}}


@pytest.fixture
def replicas(serve, database_url):
    one, two = (Client(serve(TOUCHABLE_DATABASE_URL=database_url)) for _ in range(2))
    two.thread = one.thread
    return one, two


def test_another_replica_follows_a_turn_from_its_start(replicas, provider):
    one, two = replicas
    provider.answer("The first half, and the second half.", hold=(go := threading.Event()))
    with one.streaming("Slow", **REJOIN):
        pass
    assert two.stored()["running"]
    with two.stream("GET", f"/threads/{two.thread}/events") as response:
        seen = Events()
        for event in events_of(response.iter_lines()):
            seen.append(event)
            if seen.text:
                go.set()
    assert seen.types[0] == "RUN_STARTED" and seen.text.startswith("The first")
    stored = two.stored()
    assert (stored["messages"][-1]["content"], stored["running"]) == ("The first half, and the second half.", False)
    assert two.get(f"/threads/{two.thread}/events").status_code == 204


def test_another_replica_stops_a_turn_but_another_user_cannot(replicas, provider):
    one, two = replicas
    provider.answer("A reply that never ends.", hold=threading.Event())
    with one.streaming("Slow", **REJOIN) as rest:
        bob = {"x-touchable-user": "bob"}
        two.post(f"/threads/{two.thread}/stop", headers=bob)
        assert two.get(f"/threads/{two.thread}/events", headers=bob).status_code == 204
        assert not provider.dropped.wait(0.4)
        two.post(f"/threads/{two.thread}/stop")
        assert Events(rest).code == "CANCELLED"
    servers.wait_for(provider.dropped.is_set)
