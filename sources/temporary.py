"""This process's temporary folder, and clearing away those of processes that were killed.

The folder holds people's data, so it must not outlive its process. A process keeps a lock in its own for as long as it
runs, and the system frees that lock however the process ends.
"""

import atexit
import shutil
import tempfile
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

from filelock import FileLock

PREFIX = "touchable-"
LOCK, LOCKED = "in-use.lock", "has-a-lock"
"""The second file is made once the lock is held, so a folder that is being set up is never taken for abandoned."""

_held: list[FileLock] = []
_making = threading.Lock()


@cache
def _path() -> Path:
    path = Path(tempfile.mkdtemp(prefix=PREFIX))
    atexit.register(shutil.rmtree, path, ignore_errors=True)
    return path


def root() -> Path:
    """Raises OSError."""
    with _making:
        path = _path()
        if not (path / LOCKED).exists():  # it is new, or a cleaner of old temporary files has been here
            path.mkdir(0o700, exist_ok=True)
            _held.clear()
            _held.append(lock := FileLock(path / LOCK, thread_local=False))
            lock.acquire()
            (path / LOCKED).touch()
        return path


def clear_abandoned() -> None:
    for mark in Path(tempfile.gettempdir()).glob(f"{PREFIX}*/{LOCKED}"):
        with suppress(OSError):  # its process runs, or it is another user's
            with FileLock(mark.with_name(LOCK), timeout=0):
                pass
            shutil.rmtree(mark.parent)
