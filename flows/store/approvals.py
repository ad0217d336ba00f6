"""The one record of each call that needs a person's approval. The card, the model and every tab read it."""

import time
from typing import Literal, NamedTuple

from sqlalchemy import select, update

from flows.store.database import NOW
from flows.store.schema import approvals
from flows.store.thread import Thread
from renderers.widget import Json

Status = Literal["asked", "lapsed", "declined", "running", "done", "failed"]
"""A call has lapsed if the person asked something else instead of deciding."""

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

    def to_json(self) -> Json:
        return {"id": self.id, "status": self.status, "result": self.result}


def of(thread: Thread) -> dict[str, Approval]:
    """Oldest first."""
    columns = (approvals.c[name] for name in Approval._fields)
    query = select(approvals.c.until < NOW, *columns).filter_by(thread=thread.key).order_by(approvals.c.added)
    with thread.transaction() as connection:
        rows = [(is_late, Approval(*row)) for is_late, *row in connection.execute(query)]
    return {
        one.id: one._replace(status="failed", result=CUT_SHORT) if is_late and one.status == "running" else one
        for is_late, one in rows
    }


def ask(thread: Thread, approval: Approval) -> None:
    row = {**approval._asdict(), "added": time.time_ns() // 1_000, "until": 0}
    with thread.transaction() as connection:
        connection.execute(approvals.insert(), {"thread": thread.key, **row})


def lapse(thread: Thread) -> None:
    with thread.transaction() as connection:
        connection.execute(update(approvals).filter_by(thread=thread.key, status="asked").values(status="lapsed"))


def move(thread: Thread, approval: Approval, was: Status) -> bool:
    """Stores a new status if the record still has the old one, so that of two tries only one runs the call.

    It needs no claim on the thread: a call may end after its turn was stopped.
    """
    change = update(approvals).filter_by(thread=thread.key, id=approval.id, status=was)
    values = {"status": approval.status, "verdict": approval.verdict, "result": approval.result}
    with thread.db.begin() as connection:
        return bool(connection.execute(change.values(**values, until=NOW + LEASE_SECONDS)).rowcount)
