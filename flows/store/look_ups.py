"""What a model had looked up when its turn began to wait for the person or the app."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import select

from flows.store import rows
from flows.store.schema import look_ups
from flows.store.thread import Thread
from renderers.widget import Json, Source


class LookUps(NamedTuple):
    messages: Sequence[Json]
    """The calls and their results, as Chat Completions messages."""
    sources: Mapping[str, Source]


def keep(thread: Thread, call_id: str, found: LookUps) -> None:
    """`call_id` is the first call that the turn waits for."""
    sources = {name: rows.to_json(source) for name, source in found.sources.items()}
    row = {"thread": thread.key, "call": call_id, "messages": found.messages, "sources": sources}
    with thread.transaction() as connection:
        connection.execute(look_ups.insert(), row)


def before(thread: Thread, call_ids: Collection[str]) -> dict[str, LookUps]:
    query = select(look_ups).where(look_ups.c.thread == thread.key, look_ups.c.call.in_(call_ids))
    with thread.transaction() as connection:
        found = connection.execute(query).all()
    return {
        row.call: LookUps(row.messages, {name: rows.from_json(source) for name, source in row.sources.items()})
        for row in found
    }
