"""Runs one query over some tables, under caps on time, memory and rows."""

import json
import os
import queue
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from flows.sources.table import Table
from flows.tools.kit import ToolMistake
from renderers.widget import Source

SECONDS = 10.0
MAX_ROWS = 10_000
AT_ONCE = 4

_idle: queue.SimpleQueue[subprocess.Popen[bytes]] = queue.SimpleQueue()
_slots = threading.Semaphore(AT_ONCE)


def warm_up() -> None:
    if _idle.empty():
        _idle.put(_start())


def _start() -> subprocess.Popen[bytes]:
    """The worker is given no keys, and ends when we do, since its input closes."""
    kept = {name: value for name, value in os.environ.items() if name in ("PATH", "SYSTEMROOT", "TZ")}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "flows.sources.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=kept | {"OPENBLAS_NUM_THREADS": "1"},
    )


def named_in(sql: str, name: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(name.replace(chr(34), chr(34) * 2))}(?!\w)", sql, re.IGNORECASE))


def run(sql: str, tables: Sequence[Table]) -> Source:
    """Raises ToolMistake with a reason that the model can act on."""
    with _slots, tempfile.TemporaryDirectory() as folder:
        paths = {table.name: str(Path(folder, f"{at}.parquet")) for at, table in enumerate(tables)}
        for table in tables:
            Path(paths[table.name]).write_bytes(table.parquet)
        reply = json.loads(_ask(json.dumps({"sql": sql, "paths": paths, "most": MAX_ROWS}).encode()))
    if "error" in reply:
        raise ToolMistake(reply["error"])
    return Source(**reply, origin=", ".join(dict.fromkeys(table.origin for table in tables)) or None, query=sql)


def _ask(request: bytes) -> bytes:
    try:
        worker = _idle.get_nowait()
    except queue.Empty:
        worker = _start()
    assert worker.stdin and worker.stdout
    alarm, reply = threading.Timer(SECONDS, worker.kill), b""
    alarm.start()
    with suppress(OSError):
        worker.stdin.write(request + b"\n")
        worker.stdin.flush()
        reply = worker.stdout.readline()
    alarm.cancel()
    if not reply.endswith(b"\n"):
        worker.kill()
        worker.communicate()
        raise ToolMistake(f"The query was stopped: it may take {SECONDS:g} s and 1 GB. Ask for less.")
    _idle.put(worker)
    return reply
