"""The links that people have made. Each belongs to a thread, and is deleted with it."""

import secrets
import time
from typing import NamedTuple, TypedDict

from sqlalchemy import Connection, delete, func, select

from flows.errors import Code, TurnError
from flows.request import owners
from flows.store.database import Database
from flows.store.schema import links, threads
from flows.store.thread import Notes, Origin, Thread
from renderers.widget import Json

MOST = 1000
"""The links that one person may have."""


class About(TypedDict):
    title: str
    whole: bool
    """It shows a thread, and not one answer."""
    files: bool
    """A reader who continues gets the attached files."""
    origins: list[Origin]


class Fixed(TypedDict):
    """What a link shows. Stored messages and answers never change, so it names those, and copies only what can."""

    head: str
    length: int
    """It shows this many messages, of which `head` is the last."""
    controls: dict[str, Json]
    carried: dict[str, list[Json]]
    """By an answer's id, its results at the settings that a reader can choose."""
    notes: Notes
    """Those with which a reader's own thread starts."""


class Link(NamedTuple):
    id: str
    owner: str
    added: int
    about: About
    fixed: Fixed
    thread: Thread


def add(thread: Thread, owner: str, about: About, fixed: Fixed) -> Link:
    link = Link(secrets.token_urlsafe(24), owner, time.time_ns() // 10**6, about, fixed, thread)
    with thread.transaction() as connection:
        if not connection.scalar(select(threads.c.key).filter_by(key=thread.key).with_for_update(read=True)):
            raise TurnError(Code.NOT_FOUND)
        if (
            connection.scalar(select(func.count()).select_from(links.join(threads)).where(threads.c.owner == owner))
            or 0
        ) >= MOST:
            raise TurnError(Code.TOO_LARGE, f"one person may have {MOST:,} links; revoke some")
        connection.execute(
            links.insert().values(id=link.id, thread=thread.key, added=link.added, about=about, fixed=fixed)
        )
    return link


def find(db: Database, link_id: str) -> Link:
    with db.begin() as connection:
        row = connection.execute(select(links, threads.c.owner).join(threads).where(links.c.id == link_id)).first()
    if row is None:
        raise TurnError(Code.LINK_GONE)
    return Link(row.id, row.owner, row.added, row.about, row.fixed, Thread(db, row.thread, None, None, Notes()))


def of(db: Database, owner: str) -> list[tuple[str, str, int, About]]:
    """Each one's id, its thread's id, when it was made and what it is about. Newest first."""
    query = select(links.c.id, threads.c.id, links.c.added, links.c.about).join(threads)
    query = query.where(threads.c.owner.in_(owners(owner))).order_by(links.c.added.desc())
    with db.begin() as connection:
        return [(*row,) for row in connection.execute(query)]


def revoke(connection: Connection, owner: str, link_id: str | None = None) -> bool:
    """Ends one of a person's links, or all of them."""
    theirs = delete(links).where(links.c.thread.in_(select(threads.c.key).where(threads.c.owner.in_(owners(owner)))))
    return bool(connection.execute(theirs if link_id is None else theirs.filter_by(id=link_id)).rowcount)
