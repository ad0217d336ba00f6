import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from jevcompat import mock

from flows import loop
from flows.errors import TurnError
from flows.prompting import prompts
from flows.prompting.brief import Brief
from flows.routing.routers import JevRouter
from tests.client import Client, sample
from tests.provider import Reply

JEV = {"TYPESAFE_API_KEY": "jev-key"}


@pytest.fixture
def client(serve):
    return Client(serve(TOUCHABLE_ROUTER="model"))


def test_jev_routes_when_its_key_is_set(serve, provider):
    provider.answer(sample("plans"))
    events = Client(serve(**JEV)).ask("요금제를 비교해 줘")
    assert (events.widget["form"], events.answer["router"]) == ("table", "jev")
    assert provider.routes[0]["model"] == "jev-latest"
    assert provider.keys == ["jev-key", "operator-key"]


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (Reply(status=401), "ROUTER_AUTH"),
        (Reply(status=429, headers={"retry-after": "60"}), "ROUTER_RATE_LIMITED"),
        (Reply(status=500), "ROUTER_UNAVAILABLE"),
        (Reply([b"<html>"]), "ROUTER_BAD_REPLY"),
        (Reply([threading.Event()]), "ROUTER_TIMEOUT"),
    ],
)
def test_a_failing_jev_is_not_replaced(serve, provider, monkeypatch, reply, code):
    monkeypatch.setattr(JevRouter, "TIMEOUT", 1.5)
    provider.route_reply = reply
    assert Client(serve(**JEV)).ask("Hi").code == code
    assert provider.fills == []


def test_every_fault_of_an_outside_jev_mock_gives_a_form_or_one_error():
    forms, brief = prompts.summaries(), Brief("Hi", "en", [{"role": "user", "content": "Hi"}])

    def outcome(faults):
        with mock.Running(mock.MockConfig(faults=frozenset(faults))) as running:
            try:
                return loop.submit(JevRouter("key", running.url).route(brief, forms, None)).result().form
            except TurnError as error:
                return error.code.name

    with ThreadPoolExecutor(8) as pool:
        sound, *outcomes = pool.map(outcome, [(), *([fault] for fault in mock.FAULTS)])
    by_fault = dict(zip(mock.FAULTS, outcomes, strict=True))
    assert sound in forms
    assert all(result in forms or result.startswith("ROUTER_") for result in outcomes)
    assert by_fault["choice-second"] == sound  # the probabilities decide
    assert (by_fault["xssi-200"], by_fault["wrong-route"]) == ("ROUTER_BAD_REPLY", "ROUTER_UNAVAILABLE")


def test_the_model_routes_when_it_is_named_as_the_router(client, provider):
    provider.answer(sample("plans"))
    assert client.ask("요금제").answer["router"] == "model"
    assert len(provider.routes) == 1 and "```table block" in provider.fills[0]["messages"][-1]["content"]


@pytest.mark.parametrize("reply", ["", "{}", '{"form": "poem"}', '{"form": "converse"}'])
def test_a_model_that_names_no_form_is_an_error(client, provider, reply):
    provider.route_reply = Reply.saying(reply)
    assert client.ask("Hi").code == "ROUTER_BAD_REPLY"


def test_a_client_may_name_the_form(client, provider):
    provider.answer(sample("plans"))
    assert client.ask("요금제", form="table").answer["router"] == "client"
    assert provider.routes == []


def test_routing_reads_both_ends_of_a_long_message(client, provider):
    provider.answer("Fine.")
    client.ask("Start " + "1,2,3\n" * 5000 + " end")
    seen = provider.routes[0]["messages"][-1]["content"]
    assert seen.startswith("Start") and seen.endswith("end") and len(seen) < 1_300
