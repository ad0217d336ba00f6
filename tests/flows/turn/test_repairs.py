"""A repair may call tools, and no reply may run on for ever."""

import threading

import pytest

from flows.errors import TurnError
from flows.turn.repetition import PATIENCE, Repetition
from tests.documents import attaching
from tests.provider import Reply

QUESTION = attaching("Total?", "stock.csv", b"category,units\nApparel,310\nBags,120\n")
RIGHT = "```table\nSELECT sum(units) AS total FROM stock\n```"
BROKEN = RIGHT.replace("units", "crates")


def test_a_repair_may_look_at_the_data_first(client, provider):
    for reply in (BROKEN, Reply.calling("query", {"sql": "FROM stock"}), RIGHT):
        provider.answer(reply)
    assert client.ask(QUESTION).widget["spec"]["rows"] == [[430]]
    assert '["Bags",120]' in provider.fills[2]["messages"][-1]["content"]


def test_a_repair_cannot_call_a_tool_that_the_client_must_answer(client, provider):
    for reply in (BROKEN, Reply.calling("order", {}), RIGHT):
        provider.answer(reply)
    events = client.ask(QUESTION, tools=[{"name": "order", "description": "Orders more.", "parameters": {}}])
    assert events.widget["spec"]["rows"] == [[430]] and not events.of("TOOL_CALL_START")
    assert "cannot be called now" in provider.fills[2]["messages"][-1]["content"]


def test_a_repair_that_runs_on_is_stopped(client, provider):
    provider.answer(BROKEN)
    provider.answer(" ".join(map(str, range(4000))), size=500, hold=threading.Event())
    assert client.ask(QUESTION).code == "SPEC_INVALID" and provider.dropped.wait(10)


def test_a_reply_that_only_repeats_itself_ends_the_turn(client, provider, monkeypatch):
    monkeypatch.setattr("flows.turn.repetition.PATIENCE", 0)
    provider.answer("So the total is the sum of the parts.\n" * 400, size=400, pause=0.05)
    assert client.ask("Total?").code == "MODEL_BAD_REPLY" and provider.dropped.wait(10)


def test_repetition_is_borne_for_a_while_and_rows_that_differ_are_none():
    repetition = Repetition()
    for second in range(10 * PATIENCE):
        repetition.watch(f"Row {second} | 0 | 0 | the same long note as in every other row\n", second)
    for _ in range(100):
        repetition.watch("I will not talk in class.\n", 1000)
    with pytest.raises(TurnError, match="repeating itself"):
        repetition.watch("I will not talk in class.\n", 1000 + PATIENCE)
