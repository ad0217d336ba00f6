"""The one record of each call that needs a person's approval. The card, the model and every tab read it."""

import time
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from sqlalchemy import select, update

from flows.store import rows
from flows.store.database import NOW
from flows.store.schema import approvals
from flows.store.thread import Thread
from renderers.widget import Json, Source

Status = Literal["asked", "lapsed", "declined", "approved", "sent", "running", "done", "failed"]
"""A call has lapsed if the person asked something else instead of deciding, or if its tool no longer takes it.

An agent runs its own calls. Such a one is `approved` until the agent may have the verdict, and then `sent`.
"""

WAITING = ("asked", "approved")
LEASE_SECONDS = 6
"""How long a call counts as running after the last word from the process that runs it."""
CUT_SHORT = "The server stopped while it ran."


class Approval(NamedTuple):
    id: str
    call: Json
    """The `id`, `name` and `arguments` that the model gave. Only this is ever run."""
    status: Status
    verdict: str | None = None
    """The id of the message that decided it."""
    result: str | None = None
    source: str | None = None
    """The name of the rows that it returned."""

    def to_json(self) -> Json:
        return {"id": self.id, "status": self.status, "result": self.result}


def of(thread: Thread) -> dict[str, Approval]:
    """Oldest first."""
    columns = (approvals.c[name] for name in Approval._fields)
    query = select(approvals.c.until < NOW, *columns).filter_by(thread=thread.key).order_by(approvals.c.added)
    with thread.transaction() as connection:
        found = [(is_late, Approval(*row)) for is_late, *row in connection.execute(query)]
    return {
        one.id: one._replace(status="failed", result=CUT_SHORT) if is_late and one.status == "running" else one
        for is_late, one in found
    }


def ask(thread: Thread, approval: Approval) -> None:
    row = {**approval._asdict(), "added": time.time_ns() // 1_000, "until": 0}
    with thread.transaction() as connection:
        connection.execute(approvals.insert(), {"thread": thread.key, **row})


def lapse(thread: Thread) -> None:
    waiting = update(approvals).filter_by(thread=thread.key).where(approvals.c.status.in_(WAITING))
    with thread.transaction() as connection:
        connection.execute(waiting.values(status="lapsed", verdict=None, result=None))


def move(thread: Thread, approval: Approval, was: Status, returned: Source | None = None) -> bool:
    """Stores a new status if the record still has the old one, so that of two tries only one runs the call.

    It needs no claim on the thread: a call may end after its turn was stopped.
    """
    change = update(approvals).filter_by(thread=thread.key, id=approval.id, status=was)
    values: Json = {"status": approval.status, "verdict": approval.verdict, "result": approval.result}
    if returned:
        values |= {"source": approval.source, "rows": rows.to_json(returned)}
    with thread.db.begin() as connection:
        return bool(connection.execute(change.values(**values, until=NOW + LEASE_SECONDS)).rowcount)


class ReturnedRows(Mapping[str, Source]):
    """The rows that approved calls returned, by name. A call is never run again, so they serve every branch."""

    def __init__(self, thread: Thread, records: Iterable[Approval]) -> None:
        self._thread = thread
        self._ids = {record.source: record.id for record in records if record.source}

    def __getitem__(self, name: str) -> Source:
        query = select(approvals.c.rows).filter_by(thread=self._thread.key, id=self._ids[name])
        with self._thread.db.begin() as connection:
            return rows.from_json(connection.execute(query).scalar_one())

    def __contains__(self, name: object) -> bool:
        return name in self._ids

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)
