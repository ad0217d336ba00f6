"""Removes the copies and passages that were made from a thread's data, once the thread has been deleted.

Each replica has its own, and any replica may delete a thread. So each remembers what it has read for which thread, and
asks the store whether those threads are still there.
"""

import threading
from collections.abc import Collection, Iterable

from cachetools import TTLCache
from sqlalchemy import select

from flows.store.database import Database
from flows.store.schema import threads
from flows.store.thread import Thread
from sources import workers
from sources.files import own

CHECK_SECONDS = 5.0
MOST_THREADS = 30_000
"""SQLite takes about this many values in one statement."""

_used: TTLCache[tuple[Database, str], set[str]] = TTLCache(MOST_THREADS, ttl=2 * own.KEPT_SECONDS)
_lock = threading.Lock()


def note(thread: Thread, digests: Iterable[str]) -> None:
    """Called before any of these files or pasted tables is read."""
    if wanted := set(digests):
        with _lock:
            _used[thread.db, thread.key] = _used.get((thread.db, thread.key), set()) | wanted


def clear(db: Database, running: Collection[str]) -> None:
    """What another thread has read too stays. `running` has the threads whose turns may still be reading a file."""
    with _lock:
        keys = {key for store, key in _used if store is db}
    if not keys:
        return
    with db.begin() as connection:
        deleted = keys - set(connection.scalars(select(threads.c.key).where(threads.c.key.in_(keys))))
    if not deleted:
        return
    with _lock:
        used = {key: digests for (store, key), digests in _used.items() if store is db}
        unwanted = {digest for key in deleted for digest in used.pop(key, ())}.difference(*used.values())
        for key in deleted.difference(running):
            _used.pop((db, key), None)
        workers.Folder.remove_all(unwanted)
