"""One caller's turns start one by one."""

import asyncio

import pytest

from service.access import allowance


async def other_tasks():
    for _ in range(20):
        await asyncio.sleep(0)


def order_of_starts():
    starts, events = allowance.Starts(), []

    async def turn(caller, name):
        async with starts.in_turn(caller) as on_routed:
            events.append(name)
            if name == "first":
                await other_tasks()
                events.append("routed")
                on_routed()
                await other_tasks()
                events.append("ended")

    async def together():
        await asyncio.gather(turn("a", "first"), turn("a", "second"), turn("b", "other's"))

    asyncio.run(together())
    return events


def test_a_turn_waits_until_its_own_callers_last_is_routed(monkeypatch):
    monkeypatch.setattr(allowance, "START_SECONDS", 60)
    monkeypatch.setattr(allowance, "QUEUE_SECONDS", 60)
    events = order_of_starts()
    assert events[:3] == ["first", "other's", "routed"] and {*events[3:]} == {"second", "ended"}


@pytest.mark.parametrize("limit", ["START_SECONDS", "QUEUE_SECONDS"])
def test_a_slow_start_holds_nothing_up_for_long(monkeypatch, limit):
    monkeypatch.setattr(allowance, limit, 0)
    events = order_of_starts()
    assert events.index("second") < events.index("routed")
