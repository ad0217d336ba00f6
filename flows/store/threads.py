"""All threads: claiming one for a turn, and listing, exporting, deleting and expiring them."""

import base64
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import ColumnElement, bindparam, delete, select, update

from flows.errors import Code, TurnError
from flows.request import new_id
from flows.store import rates
from flows.store.database import NOW, Database
from flows.store.schema import files, messages, threads, widgets
from flows.store.thread import Notes, Thread
from renderers.widget import Json

CLAIM_SECONDS = 6
"""How long a thread stays claimed after the process that ran its turn has died."""
HANDOVER_SECONDS = 0.25
"""How long a turn waits for the one before it, which may have been stopped a moment ago."""

_FIELDS = threads.c.key, threads.c.title, threads.c.head, threads.c.notes


class Threads:
    def __init__(self, db: Database, keep_days: float | None = None) -> None:
        self.db = db
        self._keep_days = keep_days
        self._claims: dict[str, str] = {}
        new = db.insert(threads).values(updated=NOW * 1000, claim_until=NOW + CLAIM_SECONDS, claim=bindparam("holder"))
        self._claim = new.on_conflict_do_update(
            index_elements=["owner", "id"],
            set_={"claim": new.excluded.claim, "claim_until": new.excluded.claim_until},
            where=threads.c.claim_until < NOW,
        ).returning(*_FIELDS)
        threading.Thread(target=self._renew_claims, name="touchable-claims", daemon=True).start()
        threading.Thread(target=self._sweep_hourly, name="touchable-sweep", daemon=True).start()

    @contextmanager
    def claim(self, owner: str, thread_id: str) -> Iterator[Thread]:
        """Takes the thread, making it if need be, until `release`. The block is one transaction with the claim."""
        holder, deadline = new_id(), time.monotonic() + HANDOVER_SECONDS
        values = {"key": new_id(), "owner": owner, "id": thread_id, "holder": holder}
        while True:
            with self.db.begin() as connection:
                if row := connection.execute(self._claim, values).first():
                    thread = Thread(self.db, row.key, row.title, row.head, row.notes or Notes(), holder)
                    with thread.transaction(connection):
                        yield thread
                    break
            if time.monotonic() > deadline:
                raise TurnError(Code.THREAD_BUSY, retry_after=1)
            time.sleep(0.015)
        self._claims[holder] = thread.key

    @contextmanager
    def release(self, thread: Thread) -> Iterator[None]:
        """Saves the thread and lets it go, in one transaction with the block. If that fails, the claim runs out."""
        self._claims.pop(thread.claim or "", None)
        with thread.transaction():
            yield
            thread.save(release=True)

    def abandon(self, thread: Thread, error: TurnError | None) -> None:
        """Lets a thread go as it was last saved, but for the error that ended its turn."""
        self._claims.pop(thread.claim or "", None)
        held = (threads.c.key == thread.key) & (threads.c.claim == thread.claim)
        with suppress(TurnError), self.db.begin() as connection:
            notes = connection.scalar(select(threads.c.notes).where(held)) or {}
            notes |= {"error": error.to_json()} if error else {}
            connection.execute(update(threads).where(held).values(notes=notes, claim=None, claim_until=0))

    def find(self, owner: str, thread_id: str) -> Thread:
        with self.db.begin() as connection:
            row = connection.execute(select(*_FIELDS).where(_is(owner, thread_id))).first()
        if row is None:
            raise TurnError(Code.NOT_FOUND)
        return Thread(self.db, row.key, row.title, row.head, row.notes or Notes())

    def of(self, owner: str, limit: int, offset: int) -> list[Json]:
        query = select(threads.c.id, threads.c.title, threads.c.updated).where(threads.c.owner == owner)
        query = query.order_by(threads.c.updated.desc(), threads.c.key).limit(limit).offset(offset)
        with self.db.begin() as connection:
            return [dict(row) for row in connection.execute(query).mappings()]

    def export(self, owner: str, thread_id: str) -> Json:
        """All that is stored of a thread, on every branch."""
        thread = self.find(owner, thread_id)
        queries = {
            "messages": select(messages.c.node, messages.c.parent, messages.c.body).filter_by(thread=thread.key),
            "widgets": select(widgets.c.message, widgets.c.name, widgets.c.spec).filter_by(thread=thread.key),
            "files": select(files.c.digest, files.c.data).filter_by(thread=thread.key),
        }
        with self.db.begin() as connection:
            parts = {name: list(map(dict, connection.execute(query).mappings())) for name, query in queries.items()}
        for file in parts["files"]:
            file["data"] = base64.b64encode(file["data"]).decode()
        return {"id": thread_id, "title": thread.title, "head": thread.head, **thread.notes, **parts}

    def delete(self, owner: str, thread_id: str) -> None:
        if not self._delete(_is(owner, thread_id)):
            raise TurnError(Code.NOT_FOUND)

    def expire(self, days: float) -> int:
        return self._delete((threads.c.updated < (NOW - round(days * 86_400)) * 1000) & (threads.c.claim_until < NOW))

    def _delete(self, which: ColumnElement[bool]) -> int:
        with self.db.begin() as connection:
            count = connection.execute(delete(threads).where(which)).rowcount
        self.db.scrub()
        return count

    def _renew_claims(self) -> None:
        while True:
            time.sleep(CLAIM_SECONDS / 4)
            if claims := dict(self._claims):
                held = threads.c.key.in_(claims.values()) & threads.c.claim.in_(claims)
                with suppress(TurnError), self.db.begin() as connection:
                    connection.execute(update(threads).where(held).values(claim_until=NOW + CLAIM_SECONDS))

    def _sweep_hourly(self) -> None:
        while True:
            with suppress(TurnError):
                rates.forget_old(self.db)
                if self._keep_days:
                    self.expire(self._keep_days)
            time.sleep(3600)


def _is(owner: str, thread_id: str) -> ColumnElement[bool]:
    return (threads.c.owner == owner) & (threads.c.id == thread_id)
