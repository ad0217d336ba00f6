"""Runs one query over some tables, under caps on time, memory and rows."""

import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from flows.sources.sql import has_order, parse
from flows.sources.table import Relation, Table
from renderers.widget import Cell, Json, Source, SpecError

SECONDS = 10.0
MAX_ROWS = 10_000
MAX_WHOLE_ROWS = 1_000_000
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


def run(sql: str, relations: Sequence[Relation]) -> Source:
    """Raises SpecError with a reason that a model can act on."""
    tree = parse(sql)
    reply = _answer(sql, relations, MAX_ROWS)

    @cache
    def whole(place: int) -> list[Cell]:
        column = _answer(sql, relations, MAX_WHOLE_ROWS, place)
        if column["cut"]:
            raise SpecError(f"A formula can use {MAX_WHOLE_ROWS:,} rows at most. Work this figure out in the query.")
        return [cell for (cell,) in column["rows"]]

    return Source(
        **reply,
        origin=origin_of(relations),
        query=sql,
        whole=whole if reply["cut"] else None,
        ordered=len(reply["rows"]) < 2 or has_order(tree),
    )


def origin_of(relations: Sequence[Relation]) -> str | None:
    return ", ".join(dict.fromkeys(part for one in relations if one.origin for part in one.origin.split(", "))) or None


def _answer(sql: str, relations: Sequence[Relation], most: int, column: int | None = None) -> Json:
    with _slots, tempfile.TemporaryDirectory() as folder:
        given = []
        for at, one in enumerate(relations):
            if isinstance(one, Table):
                (path := Path(folder, f"{at}.parquet")).write_bytes(one.parquet)
                given.append({"name": one.name, "path": str(path)})
            else:
                given.append(vars(one))
        request = {"sql": sql, "relations": given, "most": most, "folder": folder, "column": column}
        reply: Json = json.loads(_ask(json.dumps(request).encode()))
    if "error" in reply:
        raise SpecError(reply["error"])
    return reply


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
        raise SpecError(f"The query was stopped: it may take {SECONDS:g} s and 1 GB. Ask for less.")
    _idle.put(worker)
    return reply
