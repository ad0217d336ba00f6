"""Runs one query, inside a worker."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import duckdb

from flows.sources import sql as language
from flows.sources.reading import files
from flows.sources.sql import OFFLINE, literal, quoted
from renderers.quantities.formatting import split_header
from renderers.widget import Cell, Json

MEMORY_MB = 1024
_DAY = re.compile(r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])")


def answer(sql: str, relations: list[Json], most: int, folder: str, column: int | None = None) -> Json:
    """The first rows of the result, or of one of its columns. A view comes after all that it reads."""
    with duckdb.connect(config=OFFLINE | {"memory_limit": f"{MEMORY_MB}MB", "threads": 4}) as db:
        for one in relations:
            if "rows" in one:
                _load(db, one, Path(folder, "rows.json"))
        db.execute("SET allowed_paths = ?", [[one["path"] for one in relations if "path" in one]])
        for setting in ("temp_directory = ''", "python_enable_replacements = false", "enable_external_access = false"):
            db.execute(f"SET {setting}")
        db.execute("SET lock_configuration = true")
        for one in relations:
            if "path" in one:
                db.execute(f"CREATE VIEW {_raw(one['name'])} AS FROM read_parquet({literal(one['path'])})")
        # A stored query and the new one must agree on every column's name, so they are all respelled alike.
        headings = {one["name"]: one.get("columns") or _held(db, one["name"]).columns for one in relations}
        queries = [sql, *(one["sql"] for one in relations if "sql" in one)]
        short = _short_names([heading for some in headings.values() for heading in some], queries)
        for one in relations:
            _offer(db, one, headings[one["name"]], short)
        result = db.sql(language.renamed(sql, short))
        full = {short[h.lower()].lower(): h for some in headings.values() for h in some if h.lower() in short}
        columns = _apart(_with_units(result.columns, language.parse(language.renamed(sql, short)), full))
        places = ", ".join(f"c{at}" for at in range(len(columns)))
        db.execute(f"CREATE VIEW {_raw('the result')}({places}) AS {language.renamed(sql, short)}")
        rows = _held(db, "the result")
        found = files.source_of(rows if column is None else rows.project(f"c{column}"), most)
    return {"columns": columns, "rows": found.rows, "cut": found.cut}


def _raw(name: str) -> str:
    return quoted(f"{name}, as given")


def _held(db: duckdb.DuckDBPyConnection, name: str) -> duckdb.DuckDBPyRelation:
    return db.sql(f"FROM {_raw(name)}")


def _load(db: duckdb.DuckDBPyConnection, given: Json, path: Path) -> None:
    types = [_type([row[at] for row in given["rows"]]) for at in range(len(given["columns"]))]
    path.write_text("\n".join(json.dumps({f"c{at}": cell for at, cell in enumerate(row)}) for row in given["rows"]))
    columns = ", ".join(f"c{at}: '{kind}'" for at, kind in enumerate(types))
    db.execute(
        f"CREATE TABLE {_raw(given['name'])} AS "
        f"FROM read_json({literal(path)}, format = 'newline_delimited', columns = {{{columns}}})"
    )


def _type(cells: Sequence[Cell]) -> str:
    kinds = {type(cell) for cell in cells if cell is not None}
    if kinds == {bool}:
        return "BOOLEAN"
    if kinds == {int} and all(abs(cell) < 2**63 for cell in cells if isinstance(cell, int)):
        return "BIGINT"
    if kinds <= {int, float}:
        return "DOUBLE"
    return "DATE" if all(cell is None or _DAY.fullmatch(str(cell)) for cell in cells) else "VARCHAR"


def _short_names(headings: Iterable[str], queries: Sequence[str]) -> dict[str, str]:
    """`price (usd)` to `Price`, for each heading that a query names without its brackets, if that is clear."""
    distinct = {heading.lower(): split_header(heading)[0] for heading in headings}
    owners = Counter(label.lower() for label in distinct.values())
    used = {
        one["column_names"][-1].lower()
        for query in queries
        for one in language.nodes(language.parse(query))
        if one.get("class") == "COLUMN_REF"
    } | {language.name_in(token) for query in queries for token in language.tokens(query)}
    return {
        heading: label
        for heading, label in distinct.items()
        if label.lower() != heading and owners[label.lower()] == 1 and label.lower() in used
    }


def _offer(db: duckdb.DuckDBPyConnection, given: Json, headings: Sequence[str], short: dict[str, str]) -> None:
    """Makes a relation known by its own name."""
    names = _apart([short.get(heading.lower(), heading) for heading in headings])
    body = f"FROM {_raw(given['name'])}"
    if "sql" in given:
        stored, query = f"{_raw(given['name'])}", language.renamed(given["sql"], short)
        has = _apart(db.sql(query).columns)
        db.execute(f"CREATE VIEW {stored}({', '.join(map(quoted, has))}) AS {query}")
        body = f"SELECT {', '.join(quoted(_among(name, has, given['name'])) for name in names)} FROM {stored}"
    db.execute(f"CREATE VIEW {quoted(given['name'])}({', '.join(map(quoted, names))}) AS {body}")


def _among(heading: str, columns: Sequence[str], widget: str) -> str:
    """The column of a stored query that a widget showed under this heading."""
    alike = [one for one in columns if split_header(one)[0].lower() == split_header(heading)[0].lower()]
    if heading not in columns and len(alike) != 1:
        raise ValueError(f"{widget} holds only its first rows, and its query lacks {heading!r}. Query its source.")
    return heading if heading in columns else alike[0]


def _with_units(columns: Sequence[str], tree: Json, full: dict[str, str]) -> list[str]:
    """A column that was named without its unit gets it back, unless the query gave that name to something else."""
    made = {
        one["alias"].lower()
        for one in language.nodes(tree)
        if "class" in one and one.get("alias") and _column_behind(one) != one["alias"].lower()
    }
    return [name if name.lower() in made else full.get(name.lower(), name) for name in columns]


def _column_behind(expression: Json) -> str | None:
    """The column whose unit an expression keeps."""
    if expression["class"] == "COLUMN_REF":
        return str(expression["column_names"][-1]).lower()
    keeps = expression.get("function_name") in ("sum", "avg", "mean", "median", "min", "max", "round", "coalesce")
    return _column_behind(expression["arguments"][0]["expression"]) if keeps and expression.get("arguments") else None


def _apart(headings: Sequence[str]) -> list[str]:
    """The second `Price (USD)` becomes `Price 2 (USD)`."""
    made: dict[str, str] = {}
    for heading in headings:
        (label, unit), name, number = split_header(heading), heading, 1
        while name.lower() in made:
            name = f"{label} {(number := number + 1)}" + (f" ({unit})" if unit else "")
        made[name.lower()] = name
    return list(made.values())
