"""The processes in which files are read and queries run, shared fairly between users.

DuckDB's own limits do not cover every allocation, and not all of its work can be interrupted. A process can be capped
and killed.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import weakref
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from pydantic_core import to_json

from renderers.widget import Json
from sources import temporary

EACH = 2
"""One user's jobs at once."""
SHARED = 4
"""With this many jobs running, only a user who has none may start one."""
MOST = 8
WAITING = 12
"""One user's jobs that may wait, each of which holds one of the server's threads."""
WAIT_SECONDS = 60.0
PARTING_SECONDS = 2.0
NICENESS = 10
"""The server's own work comes first."""


class Caps(NamedTuple):
    seconds: float
    memory_mb: int
    disk_mb: int = 256

    def __str__(self) -> str:
        return f"{self.seconds:g} s and {self.memory_mb:,} MB"


class Stopped(Exception):
    """A job went past its caps."""


class Unavailable(Exception):
    """The server is short of workers or of disk. The same job may succeed later."""


class Cancelled(Exception):
    """Whoever asked for a job has stopped waiting for it."""


class Jobs:
    """Those of one turn, which any thread may cancel."""

    def __init__(self) -> None:
        self.are_cancelled = False
        self.workers: set[subprocess.Popen[bytes]] = set()

    def cancel(self) -> None:
        with _changed:
            for worker in () if self.are_cancelled else self.workers:
                worker.terminate()  # it first has its database stop the query, which a second signal would interrupt
                _alarm(PARTING_SECONDS, worker.kill)
            self.are_cancelled = True
            _changed.notify_all()


current_jobs: ContextVar[Jobs | None] = ContextVar("touchable_jobs", default=None)
_idle: list[subprocess.Popen[bytes]] = []
_running: Counter[str] = Counter()
_waiting: Counter[str] = Counter()
_changed = threading.Condition()
_folders: "weakref.WeakSet[Folder]" = weakref.WeakSet()
_listing = threading.Lock()


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unavailable(f"The temporary folder cannot be written: {error.strerror}.") from None


def root() -> Path:
    """The server's own temporary folder."""
    with _writing():
        return temporary.root()


class Folder:
    """A private folder that is removed when nothing refers to it any more."""

    def __init__(self) -> None:
        with _writing():
            self.path = Path(tempfile.mkdtemp(dir=temporary.root()))
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)
        self.made_from = ""
        """The digest of the person's file that its contents come from."""

    def mark(self, made_from: str) -> None:
        self.made_from = made_from
        with _listing:
            _folders.add(self)

    @staticmethod
    def remove_all(made_from: Collection[str]) -> None:
        """At once, whatever still refers to them."""
        with _listing:
            marked = [folder for folder in _folders if folder.made_from in made_from]
        for folder in marked:
            shutil.rmtree(folder.path, ignore_errors=True)


def warm_up() -> None:
    with _changed, suppress(OSError):
        if not _idle and not _running:
            _idle.append(_start())


def _start() -> subprocess.Popen[bytes]:
    """The worker is given no keys, and ends when we do, since its input closes."""
    kept = {name: value for name, value in os.environ.items() if name in _PASSED or name.startswith("PG")}
    worker = subprocess.Popen(
        [sys.executable, "-P", "-m", "sources.worker", str(temporary.root())],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=kept | {"OPENBLAS_NUM_THREADS": "1"},
        # Ctrl-C is for the server, so that the worker can clear up after it. In a session of its own, Linux would give
        # it as much of the cores as the server, whatever its niceness.
        process_group=0,
    )
    if sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, worker.pid, os.nice(0) + NICENESS)
    return worker


_PASSED = ("PATH", "SYSTEMROOT", "TZ", "HOME", "SSL_CERT_FILE", "GOOGLE_APPLICATION_CREDENTIALS")
"""With those that start with PG, what a database's driver needs."""


@contextmanager
def _turn_of(who: str, jobs: Jobs) -> Iterator[subprocess.Popen[bytes] | None]:
    """Waits until this user may start a job, and gives the worker that was used last, if one is idle."""

    def may_start() -> bool:
        return jobs.are_cancelled or (_running[who] < EACH and _running.total() < (SHARED if _running[who] else MOST))

    with _changed:
        _waiting[who] += 1
        is_let_in = _changed.wait_for(may_start, WAIT_SECONDS if _waiting[who] <= WAITING else 0)
        _count_down(_waiting, who)
        if not is_let_in:
            raise Unavailable("The server is busy with other files and queries. Try again.")
        _running[who] += 1
        _idle[:] = [worker for worker in _idle if worker.poll() is None]
        worker = _idle.pop() if _idle else None
    try:
        yield worker
    finally:
        with _changed:
            _count_down(_running, who)
            _changed.notify_all()
        warm_up()


def _count_down(counts: Counter[str], who: str) -> None:
    counts[who] -= 1
    if not counts[who]:
        del counts[who]


def _alarm(seconds: float, act: Callable[[], None]) -> threading.Timer:
    alarm = threading.Timer(seconds, act)
    alarm.daemon = True
    alarm.start()
    return alarm


def ask(who: str, caps: Caps, job: str, **arguments: object) -> Json:
    """Runs one of the jobs that `worker.py` lists, and waits for it."""
    request = json.dumps(
        {"job": job, "caps": caps, "arguments": arguments}, default=lambda one: json.loads(to_json(one))
    )
    jobs, is_late = current_jobs.get() or Jobs(), threading.Event()
    with _turn_of(who, jobs) as idle:
        with _writing():
            worker, line = idle or _start(), b""
        assert worker.stdin and worker.stdout

        def end() -> None:
            is_late.set()
            worker.kill()

        alarm = _alarm(caps.seconds + (0 if idle else 3), end)
        with _changed:
            jobs.workers.add(worker)
        if not jobs.are_cancelled:
            with suppress(OSError):
                worker.stdin.write(request.encode() + b"\n")
                worker.stdin.flush()
                line = worker.stdout.readline()
        alarm.cancel()
        reply: Json = json.loads(line) if line.endswith(b"\n") else {"died": True, "spent": True}
        with _changed:
            jobs.workers.remove(worker)
            if is_kept := not (reply.pop("spent") or jobs.are_cancelled or len(_idle) >= SHARED):
                _idle.append(worker)
        if not is_kept:
            worker.kill()
            worker.communicate()
    if jobs.are_cancelled:
        raise Cancelled
    if "died" in reply and not is_late.is_set() and worker.returncode != -signal.SIGABRT:  # as when memory is refused
        raise Unavailable("The process that was doing this work was ended. Try again.")
    if "unavailable" in reply:
        raise Unavailable(reply["unavailable"])
    if "stopped" in reply or "died" in reply:
        raise Stopped(f"it may take {caps}")
    return reply
