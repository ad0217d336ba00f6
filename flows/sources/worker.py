"""The process in which a model's SQL runs: a JSON line in, a JSON line out.

DuckDB's own limits do not cover every allocation, and not all of its work can be interrupted. A process can be capped
and killed.
"""

import json
import sys

import duckdb

from flows.sources.running import MEMORY_MB, answer

RESULT_CHARACTERS = 40_000_000


def main() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (2 * MEMORY_MB << 20, 2 * MEMORY_MB << 20))
    for line in sys.stdin:
        try:
            reply = json.dumps(answer(**json.loads(line)))
        except (duckdb.Error, MemoryError, ValueError, OverflowError) as error:
            reply = json.dumps({"error": str(error)[:600] or "The query needs too much memory."})
        print(reply if len(reply) <= RESULT_CHARACTERS else '{"error": "The result is too large."}', flush=True)


if __name__ == "__main__":
    main()
