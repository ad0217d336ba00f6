"""All threads: claiming one for a turn, and listing, renaming, exporting, deleting and expiring them."""

import base64
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import ColumnElement, bindparam, delete, exists, select, update

from flows.errors import Code, TurnError
from flows.request import new_id, owners
from flows.store import approvals, leftovers, rates, relay, rows
from flows.store.database import NOW, Database
from flows.store.relay import Live
from flows.store.schema import answers, files, look_ups, messages, specs, threads
from flows.store.thread import Notes, Thread, searchable
from renderers.widget import Json
from sources.documents import attached
from sources.files import own

CLAIM_SECONDS = 6
"""How long a thread stays claimed after the process that ran its turn has died."""
HANDOVER_SECONDS = 0.25
"""How long a turn waits for the one before it, which may have been stopped a moment ago."""

_FIELDS = threads.c.key, threads.c.title, threads.c.head, threads.c.notes


class Threads:
    def __init__(self, db: Database, keep_days: float | None = None) -> None:
        self.db = db
        self._keep_days = keep_days
        self._claims: dict[tuple[str, str], Live] = {}
        """The turns of this process, by owner and thread id."""
        self._lock = threading.Lock()
        self._is_scrubbed = True
        self._closed = threading.Event()
        new = db.insert(threads).values(updated=NOW * 1000, claim_until=NOW + CLAIM_SECONDS, claim=bindparam("holder"))
        self._claim = new.on_conflict_do_update(
            index_elements=["owner", "id"],
            set_={"claim": new.excluded.claim, "claim_until": new.excluded.claim_until, "wish": None},
            where=threads.c.claim_until < NOW,
        ).returning(*_FIELDS)
        threading.Thread(target=self._keep_up, name="touchable-claims", daemon=True).start()
        threading.Thread(target=self._sweep_hourly, name="touchable-sweep", daemon=True).start()
        threading.Thread(target=self._watch_copies, name="touchable-copies", daemon=True).start()

    @contextmanager
    def claim(self, owner: str, thread_id: str) -> Iterator[Thread]:
        """Takes the thread, making it if need be, until `release`. The block is one transaction with the claim."""
        holder, deadline = new_id(), time.monotonic() + HANDOVER_SECONDS
        values = {"key": new_id(), "owner": owner, "id": thread_id, "holder": holder}
        while True:
            with self.db.begin() as connection:
                if len(owners(owner)) > 1:  # a thread with no tenant is about to hold this one's data
                    own = select(threads.alias()).filter_by(owner=owner, id=thread_id).exists()
                    connection.execute(update(threads).where(_is(owner, thread_id), ~own).values(owner=owner))
                if row := connection.execute(self._claim, values).first():
                    thread = Thread(self.db, row.key, row.title, row.head, row.notes or Notes(origins=[]), holder)
                    with thread.transaction(connection):
                        yield thread
                    break
            if time.monotonic() > deadline:
                raise TurnError(Code.THREAD_BUSY, retry_after=1)
            time.sleep(0.015)
        with self._lock:
            self._claims[owner, thread_id] = Live(thread.key, holder)

    def held(self, owner: str, thread_id: str) -> Live | None:
        """The turn of this process that has the thread."""
        return self._claims.get((owner, thread_id))

    def running(self, owner: str, thread_id: str) -> Live | None:
        """The turn that has the thread, in any process."""
        query = select(threads.c.key, threads.c.claim).where(_is(owner, thread_id), threads.c.claim_until >= NOW)
        with self.db.begin() as connection:
            row = connection.execute(query).first()
        return Live(*row) if row else None

    def _stop_renewing(self, thread: Thread) -> None:
        with self._lock:
            self._claims = {name: live for name, live in self._claims.items() if live.claim != thread.claim}

    @contextmanager
    def release(self, thread: Thread) -> Iterator[None]:
        """Saves the thread and lets it go, in one transaction with the block. If that fails, the claim runs out."""
        self._stop_renewing(thread)
        with thread.transaction():
            yield
            thread.save(release=True)

    def abandon(self, thread: Thread, error: TurnError | None) -> None:
        """Lets a thread go as it was last saved, but for the error that ended its turn."""
        self._stop_renewing(thread)
        held = (threads.c.key == thread.key) & (threads.c.claim == thread.claim)
        with suppress(TurnError), self.db.begin() as connection:
            notes = connection.scalar(select(threads.c.notes).where(held)) or {}
            notes |= {"error": error.to_json()} if error else {}
            connection.execute(update(threads).where(held).values(notes=notes, claim=None, claim_until=0))

    def find(self, owner: str, thread_id: str) -> Thread:
        with self.db.begin() as connection:
            query = select(*_FIELDS, threads.c.name).where(_is(owner, thread_id))
            row = connection.execute(query.order_by(threads.c.owner != owner)).first()
        if row is None:
            raise TurnError(Code.NOT_FOUND)
        return Thread(self.db, row.key, row.name or row.title, row.head, row.notes or Notes())

    def of(self, owner: str, limit: int, offset: int, search: str = "") -> list[Json]:
        """Newest first. With `search`, those that have each of its words, in their name or in any message."""
        query = select(threads.c.id, threads.c.name, threads.c.title, threads.c.updated)
        query = query.where(threads.c.owner.in_(owners(owner)))
        for word in searchable(search).split():
            said = exists().where(messages.c.thread == threads.c.key, messages.c.words.contains(word, autoescape=True))
            query = query.where(threads.c.words.contains(word, autoescape=True) | said)
        query = query.order_by(threads.c.updated.desc(), threads.c.key).limit(limit).offset(offset)
        with self.db.begin() as connection:
            found = connection.execute(query).all()
        return [{"id": row.id, "title": row.name or row.title or "", "updated": row.updated} for row in found]

    def rename(self, thread: Thread, name: str) -> None:
        with self.db.begin() as connection:
            connection.execute(update(threads).filter_by(key=thread.key).values(name=name, words=searchable(name)))

    def show(self, thread: Thread, node: str) -> None:
        """Makes the branch through this node the current one, as the person last left it."""
        if node not in (tree := thread.tree()).parents:
            raise TurnError(Code.BAD_REQUEST, "this thread has no such version")
        thread.note_leaving()
        left = (head for head in reversed(thread.notes["left"]) if tree.leads_to(node, head))
        thread.rewind_state(thread.branch(tip := tree.tip(next(left, node))))
        values = {"head": tip, "notes": thread.notes}
        free = (threads.c.key == thread.key) & (threads.c.head == thread.head) & (threads.c.claim_until < NOW)
        with self.db.begin() as connection:
            if not connection.execute(update(threads).where(free).values(values)).rowcount:
                raise TurnError(Code.THREAD_BUSY, retry_after=1)

    def export(self, owner: str, thread_id: str) -> Json:
        """All that is stored of a thread, on every branch."""
        thread = self.find(owner, thread_id)
        queries = {
            "messages": select(messages.c.node, messages.c.parent, messages.c.body)
            .filter_by(thread=thread.key)
            .order_by(messages.c.added),
            "answers": select(answers.c.message, answers.c.document).filter_by(thread=thread.key),
            "widgets": select(specs.c.id, specs.c.message, specs.c.name, specs.c.spec).filter_by(thread=thread.key),
            "look_ups": select(look_ups.c.call, look_ups.c.messages, look_ups.c.sources).filter_by(thread=thread.key),
            "files": select(files.c.digest, files.c.data).filter_by(thread=thread.key),
        }
        with self.db.begin() as connection:
            parts = {name: list(map(dict, connection.execute(query).mappings())) for name, query in queries.items()}
        parts["controls"] = [{"widget": widget, "state": state} for widget, state in thread.controls().items()]
        records = approvals.of(thread).values()
        returned = approvals.ReturnedRows(thread, records)
        parts["approvals"] = [record._asdict() for record in records]
        parts["returned"] = [{"source": name, **rows.to_json(source)} for name, source in returned.items()]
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
        self._is_scrubbed = self.db.scrub()
        self._clear_leftovers()
        return count

    def require_writable(self) -> None:
        """A full disk still answers reads, and may take a small write. So after a failure this tries a large one."""
        key, filler = new_id(), secrets.token_hex(2**17 if self.db.has_failed else 1)
        with self.db.begin() as connection:
            connection.execute(
                threads.insert().values(key=key, owner=key, id=key, name=filler, updated=0, claim_until=0)
            )
            connection.execute(delete(threads).filter_by(key=key))
        self.db.has_failed = False

    def close(self) -> None:
        """Ends the upkeep in the background, and lets go of the connections."""
        self._closed.set()
        self.db.engine.dispose()

    def _keep_up(self) -> None:
        """Renews the claims of running turns, and finishes a deletion that a backup was in the way of."""
        while not self._closed.wait(CLAIM_SECONDS / 4):
            if claims := dict(self._claims.copy().values()):
                held = threads.c.key.in_(claims) & threads.c.claim.in_(claims.values())
                with suppress(TurnError), self.db.begin() as connection:
                    connection.execute(update(threads).where(held).values(claim_until=NOW + CLAIM_SECONDS))
            with suppress(TurnError):
                self._is_scrubbed = self._is_scrubbed or self.db.scrub()

    def _watch_copies(self) -> None:
        while not self._closed.wait(leftovers.CHECK_SECONDS):
            own.forget_old()
            attached.forget_old()
            with suppress(TurnError):
                self._clear_leftovers()

    def _clear_leftovers(self) -> None:
        leftovers.clear(self.db, dict(self._claims.copy().values()))

    def _sweep_hourly(self) -> None:
        while not self._closed.is_set():
            with suppress(TurnError):
                rates.forget_old(self.db)
                relay.forget_ended(self.db)
                if self._keep_days:
                    self.expire(self._keep_days)
            self._closed.wait(3600)


def _is(owner: str, thread_id: str) -> ColumnElement[bool]:
    return threads.c.owner.in_(owners(owner)) & (threads.c.id == thread_id)
