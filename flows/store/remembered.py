"""The notes that a person has chosen to keep. Each is in all of that person's prompts."""

import time
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, func, select, update

from flows.errors import Code, TurnError
from flows.request import new_id, owners
from flows.store.database import Database
from flows.store.schema import remembered

MOST = 50


class Note(NamedTuple):
    id: str
    text: str


def of(db: Database, owner: str) -> list[Note]:
    """The oldest first."""
    query = select(remembered.c.id, remembered.c.text).where(_of(owner)).order_by(remembered.c.added)
    with db.begin() as connection:
        return [Note(*row) for row in connection.execute(query.limit(MOST))]


def add(db: Database, owner: str, text: str) -> Note:
    """A note that the person already has is not added again."""
    count = select(func.count()).where(_of(owner)).scalar_subquery()
    new = db.insert(remembered).values(id=new_id(), owner=owner, text=text, added=time.time_ns() // 1000)
    with db.begin() as connection:
        connection.execute(new.on_conflict_do_nothing())
        if connection.execute(select(count)).scalar_one() > MOST:
            raise TurnError(Code.TOO_LARGE, f"one person may have {MOST} notes; delete one first")
        return Note(connection.execute(select(remembered.c.id).filter_by(owner=owner, text=text)).scalar_one(), text)


def change(db: Database, owner: str, note: Note) -> None:
    own = _of(owner)
    with db.begin() as connection:
        connection.execute(delete(remembered).where(own, remembered.c.text == note.text, remembered.c.id != note.id))
        if not connection.execute(update(remembered).where(own).filter_by(id=note.id).values(text=note.text)).rowcount:
            raise TurnError(Code.NOT_FOUND, "there is no such note")


def remove(db: Database, owner: str, **which: str) -> int:
    """Those with this `id` or `text`, or else all. Returns how many there were."""
    with db.begin() as connection:
        return connection.execute(delete(remembered).where(_of(owner)).filter_by(**which)).rowcount


def _of(owner: str) -> ColumnElement[bool]:
    return remembered.c.owner.in_(owners(owner))
