"""What must be fetched of a table for DuckDB to run a query on it. When in doubt, all of it."""

from collections.abc import Iterator

from renderers.widget import Json
from sources.queries.session import Session
from sources.queries.sql import nodes, parse
from sources.table import Table

_READ_UNNAMED = ("STAR", "POSITIONAL_REFERENCE", "PIVOT", "SHOW_REF", "TABLE_FUNCTION")


def columns(session: Session, table: Table) -> set[int]:
    parts, names = _parts(session), [name.lower() for name in session.names(table)]
    used = {name.lower() for part in parts for name in [*part.get("column_names", ()), *part.get("using_columns", ())]}
    rows = {(part["alias"] or part["table_name"]).lower() for part in _reads(parts, table)}
    reads_all = any(
        part.get("type") in _READ_UNNAMED
        or part.get("ref_type") == "NATURAL"
        or part.get("column_name_alias")
        or ".".join(part.get("column_names", ())).lower() in rows - set(names)
        for part in parts
    )
    filtered = {
        part["column_names"][0] for part in nodes(parse(f"SELECT {session.condition(table)}")) if "column_names" in part
    }
    return {at for at, name in enumerate(names) if reads_all or name in used or f"c{at}" in filtered}


def conditions(session: Session, table: Table) -> Iterator[tuple[str, Json]]:
    """The parts of the WHERE over its only use, each with the table's name there."""
    parts = _parts(session)
    clauses = {clause["key"].lower() for part in parts for clause in part.get("cte_map", {}).get("map", ())}
    if len(reads := _reads(parts, table)) != 1 or table.name.lower() in clauses or reads[0]["column_name_alias"]:
        return
    for select in (part for part in parts if part.get("where_clause") and _keeps(part["from_table"], reads[0])):
        where = select["where_clause"]
        for test in where["children"] if where["type"] == "CONJUNCTION_AND" else [where]:
            if not any(part.get("class") == "SUBQUERY" for part in nodes(test)):
                yield (reads[0]["alias"] or table.name).lower(), test


def _parts(session: Session) -> list[Json]:
    return [part for query in session.queries for part in nodes(parse(query))]


def _reads(parts: list[Json], table: Table) -> list[Json]:
    return [
        part for part in parts if part.get("type") == "BASE_TABLE" and part["table_name"].lower() == table.name.lower()
    ]


def _keeps(source: Json, read: Json) -> bool:
    """Whether a row that the table lacks is simply missing from this FROM."""
    if source["type"] != "JOIN" or source["ref_type"] not in ("REGULAR", "CROSS"):
        return source is read and not source["sample"]
    return any(
        _keeps(source[side], read)
        for side in {"INNER": ("left", "right"), "LEFT": ("left",)}.get(source["join_type"], ())
    )
