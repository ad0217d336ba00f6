"""Prose that types numbers about a result which the model has not seen."""

import threading

import pytest

from tests.client import Events
from tests.documents import attaching
from tests.provider import Reply

PAGE = {"forwardedProps": {"touchable": {"page": True}}}
QUESTION = attaching(
    "Units by category?", "stock.csv", b"category,units\nApparel,310\nBags,120\nApparel,207\nBags,99\n"
)
SQL = "SELECT category, sum(units) AS units FROM stock GROUP BY 1 ORDER BY 2 DESC"
BLOCK = f"```table\n# Units\n{SQL}\n```"
MENDED = "{=FIRST(category)} leads with {=MAX(units)}."


@pytest.mark.parametrize("size", [1, 1000])
@pytest.mark.parametrize("second", [MENDED, f"{BLOCK}\nHere they are. {MENDED}"])
def test_it_is_never_shown_and_goes_back_with_the_result(client, provider, size, second):
    provider.answer(f"{BLOCK}\nHere they are. Bags lead with 45 units. That is all.", size=size, pause=0.002)
    provider.answer(second)
    events = client.ask(QUESTION, **PAGE)
    assert events.text == events.answer["say"] == "Here they are. Apparel leads with 517."
    assert '["Apparel",517]' in provider.fills[1]["messages"][-1]["content"] and events.answer["doubts"] == []
    provider.answer("Yes.")
    client.ask("Sure?")
    assert "45" not in provider.fills[-1]["messages"][2]["content"]


@pytest.mark.parametrize("size", [1, 1000])
def test_so_does_prose_that_leads_into_the_query(client, provider, size):
    provider.answer(f"There are 45 units in all.\n\n{BLOCK}", size=size, pause=0.002)
    provider.answer("There are {=SUM(units)} units in all.")
    assert client.ask(QUESTION, **PAGE).text == "There are 736 units in all."


@pytest.mark.parametrize("size", [1, 1000])
@pytest.mark.parametrize(("named", "calls"), [("Bags", 2), ("Apparel", 1)])
def test_so_does_a_name_that_the_query_did_not_find(client, provider, size, named, calls):
    provider.answer(f"```table\n{SQL} LIMIT 1\n```\nIt is **{named}**, with {{=units}}.", size=size, pause=0.002)
    if calls == 2:
        provider.answer("It is **{=category}**, with {=units}.")
    assert client.ask(QUESTION, **PAGE).text == "It is **Apparel**, with 517." and len(provider.fills) == calls


def test_it_goes_back_only_once_and_is_then_shown_with_a_doubt(client, provider):
    provider.answer(f"{BLOCK}\nApparel: 5 units.")
    provider.answer("Apparel: 5 units.")
    answer = client.ask(QUESTION).answer
    assert (answer["say"], answer["doubts"]) == ("Apparel: 5 units.", ["The model typed 5, which was not computed."])
    assert len(provider.fills) == 2


@pytest.mark.parametrize("second", [BLOCK, Reply(status=400)])
def test_it_is_left_out_if_nothing_comes_in_its_place(client, provider, second):
    provider.answer(f"{BLOCK}\nApparel: 5 units.")
    provider.answer(second)
    events = client.ask(QUESTION)
    assert len(events.answer["parts"]) == len(events.widgets) == 1 and "5 units" not in events.text


@pytest.mark.parametrize(
    "reply", [BLOCK + "\nApparel sells best." + " It has for years." * 40, "Well" + " and so" * 40]
)
def test_prose_with_no_number_streams(client, provider, reply):
    provider.answer(reply, hold=(go := threading.Event()))
    with client.streaming(QUESTION, **PAGE) as rest:
        go.set()
        assert Events(rest).answer["say"] == reply.removeprefix(BLOCK).strip()


@pytest.mark.parametrize(
    "reply",
    [
        f"{BLOCK}\nThe 4 rows hold {{=SUM(units)}} units, as of 2026.",
        f"A pallet takes 48 boxes.\n\nHere are yours.\n\n{BLOCK}",
        "A pallet takes 48 boxes.",
    ],
)
def test_numbers_that_are_no_guess_at_a_result_cost_no_call(client, provider, reply):
    provider.answer(reply, size=3)
    assert client.ask(QUESTION).answer["say"] and len(provider.fills) == 1


def test_a_model_that_has_run_the_query_has_seen_its_result(client, provider):
    provider.answer(Reply.calling("query", {"sql": SQL}))
    provider.answer(f"{BLOCK}\nApparel has 517 units, which is 70% of them.")
    assert client.ask(QUESTION).answer["doubts"] == ["The model typed 70%, which was not computed."]
    assert len(provider.fills) == 2
