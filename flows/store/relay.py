"""How any replica stops or follows a turn that another is running: it leaves a wish, and the turn's replica obeys."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, delete, exists, select, update

from flows.store.database import NOW, Database
from flows.store.schema import events, threads


class Live(NamedTuple):
    """A running turn."""

    thread: str
    claim: str

    @property
    def is_running(self) -> ColumnElement[bool]:
        return (threads.c.key == self.thread) & (threads.c.claim == self.claim) & (threads.c.claim_until >= NOW)


def wish(db: Database, live: Live, what: Literal["follow", "stop"]) -> None:
    not_stopped = threads.c.wish.is_distinct_from("stop")
    with db.begin() as connection:
        connection.execute(update(threads).where(live.is_running, not_stopped).values(wish=what))


def wishes(db: Database, running: Collection[Live]) -> dict[Live, str]:
    """A turn whose thread has been deleted is to stop."""
    query = select(threads.c.key, threads.c.claim, threads.c.wish)
    with db.begin() as connection:
        rows = connection.execute(query.where(threads.c.key.in_([live.thread for live in running]))).all()
    deleted = {live: "stop" for live in running if all(row.key != live.thread for row in rows)}
    return deleted | {Live(key, claim): what for key, claim, what in rows if what}


def publish(db: Database, live: Live, number: int, data: bytes) -> None:
    with db.begin() as connection:
        connection.execute(events.insert(), {**live._asdict(), "number": number, "data": data})


def read(db: Database, live: Live, after: int) -> list[tuple[int, bytes]] | None:
    """The batches of events past that number, or None once the turn is over."""
    query = select(events.c.number, events.c.data).filter_by(**live._asdict()).where(events.c.number > after)
    with db.begin() as connection:
        if connection.scalar(select(exists().where(live.is_running))):
            return [(number, data) for number, data in connection.execute(query.order_by(events.c.number))]
    return None


def forget_ended(db: Database) -> None:
    running = select(threads.c.claim).where(threads.c.key == events.c.thread, threads.c.claim_until >= NOW)
    with db.begin() as connection:
        connection.execute(delete(events).where(~running.where(threads.c.claim == events.c.claim).exists()))
