"""A worker's main loop: a JSON line in, a JSON line out. `workers.py` is the server's side."""

import errno
import gc
import importlib
import json
import os
import shutil
import signal
import sys
from dataclasses import asdict
from pathlib import Path

import duckdb

from renderers.widget import Json, SpecError
from sources import running  # noqa: F401  (loaded ahead, for the first query)
from sources.terms import FileError
from sources.workers import Unavailable

JOBS = {
    "query": "running.answer",
    "keep": "keeping.keep",
    "points": "reducing.sample",
    "sums": "reducing.sums",
    "page": "paging.answer",
    "analysis": "analysis.job.answer",
    "load": "analysis.job.load",
    "file": "files.copying.of_file",
    "embedded": "files.embedded.read",
    "derived": "deriving.derive",
    "sample": "databases.survey.sample",
    "survey": "databases.survey.survey",
    "document": "documents.reading.job.read",
}
REPLY_CHARACTERS = 40_000_000
SPENT_MB = 500
"""A worker that is still this large after a job is replaced."""


def _reply(job: str, arguments: Json, memory_mb: int) -> Json:
    module, _, function = JOBS[job].rpartition(".")
    try:
        reply: Json = getattr(importlib.import_module(f"sources.{module}"), function)(**arguments, memory_mb=memory_mb)
    except (MemoryError, duckdb.OutOfMemoryException):
        return {"stopped": True}
    except Unavailable as error:
        return {"unavailable": str(error)}
    except Exception as error:  # a damaged file can fail in any library
        if any(os.strerror(code) in str(error) for code in (errno.ENOSPC, errno.EDQUOT)):
            return {"unavailable": "The server's temporary disk is full."}
        if "folder" in arguments and not Path(arguments["folder"]).exists():
            return {"unavailable": "The server's temporary folder was cleared. Try again."}
        if isinstance(error, FileError):
            return {"error": str(error), "unclear": error.unclear}
        if os.strerror(errno.EFBIG) in str(error):
            return {"stopped": True}
        return {"error": str(error)[:600] if isinstance(error, duckdb.Error | SpecError) else repr(error)[:600]}
    return reply


def _cap(memory_mb: int, disk_mb: int) -> bool:
    """Returns whether this worker is spent. DuckDB keeps itself to the memory; the cap leaves room for Python."""
    if sys.platform != "linux":
        return False
    import resource

    for limit, megabytes in ((resource.RLIMIT_DATA, 2 * memory_mb), (resource.RLIMIT_FSIZE, disk_mb)):
        hard = resource.getrlimit(limit)[1]
        resource.setrlimit(limit, (megabytes << 20 if hard < 0 else min(hard, megabytes << 20), hard))
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() > SPENT_MB << 20


def main() -> None:
    if sys.platform != "win32":
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a database's driver then cancels its query
    gc.set_threshold(50_000)  # a large sheet is a list for each row, and each collection would visit them all
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever a library prints is no reply
    for line in sys.stdin:
        request = json.loads(line)
        _, memory_mb, disk_mb = request["caps"]
        _cap(memory_mb, disk_mb)
        reply = _reply(request["job"], request["arguments"], memory_mb)
        text = json.dumps(reply | {"spent": _cap(memory_mb, disk_mb) or "stopped" in reply}, default=asdict)
        too_large = json.dumps({"error": "The result is too large.", "spent": True})
        print(text if len(text) <= REPLY_CHARACTERS else too_large, file=replies, flush=True)
    shutil.rmtree(sys.argv[1], ignore_errors=True)  # the server has gone, and a signal may have left it no time to


if __name__ == "__main__":
    main()
