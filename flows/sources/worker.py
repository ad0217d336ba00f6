"""The process in which a model's SQL runs: a JSON line in, a JSON line out.

DuckDB's own limits do not cover every allocation, and not all of its work can be interrupted. A process can be capped
and killed.
"""

import json
import sys

import duckdb

from flows.sources.reading import files
from flows.sources.reading.columns import quoted
from renderers.widget import Json

MEMORY_MB = 1024
RESULT_CHARACTERS = 20_000_000


def answer(sql: str, paths: dict[str, str], most: int) -> Json:
    with duckdb.connect(config=files.OFFLINE | {"memory_limit": f"{MEMORY_MB}MB", "threads": 4}) as db:
        statements = db.extract_statements(sql)
        if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
            return {"error": "Write one SELECT statement. A PIVOT needs its IN list."}
        for name, path in paths.items():
            db.execute(f"CREATE VIEW {quoted(name)} AS FROM read_parquet('{path.replace(chr(39), chr(39) * 2)}')")
        db.execute("SET allowed_paths = ?", [list(paths.values())])
        for setting in ("temp_directory = ''", "python_enable_replacements = false", "enable_external_access = false"):
            db.execute(f"SET {setting}")
        db.execute("SET lock_configuration = true")
        result = files.source_of(db.sql(statements[0].query), most)
    return {"columns": result.columns, "rows": result.rows, "cut": result.cut}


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
