"""A worker's job that runs a query."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

import duckdb
from pydantic import TypeAdapter

from renderers.quantities.headings import split_unit, with_unit
from renderers.widget import Cell, Filter, Json, Kind
from sources import checking
from sources.queries import fetching
from sources.queries.kinds import is_numeric, is_timestamp, kind_of
from sources.queries.mending import MACROS
from sources.queries.repeats import may_repeat
from sources.queries.selects import Select
from sources.queries.session import MEASURE, Session
from sources.queries.sql import OFFLINE, apart, literal, nodes, parse
from sources.table import Column, Relation, Rows, Table, View

_TABLE = TypeAdapter(Table)
_RESULT = '"the result"'


class Given(NamedTuple):
    """A column of a result."""

    name: str
    heading: str
    type: str
    behind: Column | None
    """The source's column that it comes from."""

    @property
    def zone(self) -> str | None:
        return self.behind.zone if self.behind else None


def answer(most: int, column: int | None, is_checked: bool, seconds: float, copy: str | None, **query: Any) -> Json:
    """The first rows of a query's result, or of one of its columns. With `copy`, they are those kept at that path."""
    deadline = monotonic() + seconds
    with session_of(**query, writes=[Path(copy)] if copy else []) as session:
        sql, columns = session.sql, columns_of(session)
        wanted = columns if column is None else [columns[column]]
        rows = copied(session, Path(copy)) if copy else rows_of(session, columns, most + 1)
        kinds, cells = cells_of(session, rows if column is None else rows.project(f"c{column}"), wanted, most + 1)
        has_found = all(some and some[0] for some in cells)  # an aggregate of no rows is blank or 0
        return {
            "headings": [own.heading for own in columns],
            "kinds": kinds,
            "cells": [some[:most] for some in cells],
            "cut": len(cells[0]) > most,
            "repeated": _repeated(session, sql, wanted, cells),
            "sql": sql if session.measures else None,
            "measures": session.measures,
            "findings": checking.findings(session, sql, deadline - monotonic(), has_found=has_found)
            if is_checked
            else [],
        }


@contextmanager
def session_of(
    sql: str,
    filters: list[Json],
    relations: list[Json],
    zone: str | None,
    folder: str,
    memory_mb: int,
    writes: Sequence[Path] = (),
) -> Iterator[Session]:
    """A view comes after all that it reads."""
    given = [_relation(one["is"], one["value"]) for one in relations]
    scratch = Path(folder, f"rows-{os.getpid()}.json")
    paths = sorted(one.path for one in given if isinstance(one, Table) and one.path)
    db = _confined_to((scratch, *writes, *paths), memory_mb)
    db.execute("BEGIN")
    try:
        yield Session(db, sql, given, [Filter(**one) for one in filters], scratch, zone)
    finally:
        scratch.unlink(missing_ok=True)
        try:
            db.execute("ROLLBACK")  # nothing of this query is left for the next
        except duckdb.Error:
            _confined_to.cache_clear()


@lru_cache(1)
def _confined_to(paths: tuple[Path | str, ...], memory_mb: int) -> duckdb.DuckDBPyConnection:
    """A DuckDB that reads these files alone. It is kept, since starting one takes longer than most queries."""
    config: Json = {"memory_limit": f"{memory_mb}MB", "threads": min(4, os.cpu_count() or 1), "temp_directory": ""}
    db = duckdb.connect(config=OFFLINE | config)
    db.execute(
        f"SET allowed_paths = [{', '.join(map(literal, paths))}]; SET python_enable_replacements = false; "
        "SET parquet_metadata_cache = true; SET enable_external_file_cache = false; "
        "SET ieee_floating_point_ops = false; SET error_on_division_by_zero = false; "  # x / 0 is no value
        f"{MACROS}; SET allowed_configs = ['TimeZone']; "
        "SET enable_external_access = false; SET lock_configuration = true"
    )
    return db


def columns_of(session: Session) -> list[Given]:
    result = session.db.sql(session.sql)
    behind = session.lineage().of_result(result.columns)
    headings = apart(map(_heading, result.columns, behind))
    return list(map(Given, result.columns, headings, map(str, result.types), behind))


def zone_of(session: Session, column: Given) -> str | None:
    return session.zone if column.zone in (None, "UTC") else column.zone


def rows_of(
    session: Session, columns: Sequence[Given], most: int, places: Sequence[int] = ()
) -> duckdb.DuckDBPyRelation:
    """The result or some of its columns, as c0, c1 and so on. A database is asked for `most` rows."""
    db, wanted = session.db, places or range(len(columns))
    if session.places:
        from sources.databases import pushing  # SQLAlchemy takes a third of a second

        if (fetched := pushing.run(session, most, places)) is not None:
            fetching.store(db, _RESULT, [columns[at].type for at in wanted], fetched, session.scratch)
            return db.sql(f"FROM {_RESULT}")
    db.execute(f"CREATE VIEW {_RESULT}({', '.join(f'c{at}' for at in range(len(columns)))}) AS {session.sql}")
    return db.sql(f"SELECT {', '.join(f'c{place} AS c{at}' for at, place in enumerate(wanted))} FROM {_RESULT}")


def cells_of(
    session: Session, rows: duckdb.DuckDBPyRelation, columns: Sequence[Given], most: int
) -> tuple[list[Kind], list[list[Cell]]]:
    """What each column is, and its first cells."""
    cells = fetching.columns_of(rows, most, [zone_of(session, own) for own in columns])
    kinds = list(map(_kind, columns, cells))
    return kinds, list(map(_intact, cells, kinds))


def copied(session: Session, path: Path) -> duckdb.DuckDBPyRelation:
    """The rows that `keeping` wrote."""
    return session.db.sql(f"FROM read_parquet({literal(path)}, hive_partitioning = false)")


def _heading(name: str, behind: Column | None) -> str:
    """A column that was named without its unit gets it back, and a measure keeps its unit under any name."""
    label, unit = split_unit(behind.name if behind else "")
    if behind and label.lower() == name.lower() != behind.name.lower():
        return behind.name
    return with_unit(name, unit) if behind and behind.type == MEASURE and not split_unit(name)[1] else name


def _repeated(session: Session, sql: str, columns: Sequence[Given], cells: Sequence[Sequence[Cell]]) -> list[str]:
    """The columns whose total would count a row twice, such as an order's amount beside each of its items."""
    if (tree := parse(sql))["type"] != "SELECT_NODE" or all(part.get("type") != "JOIN" for part in nodes(tree)):
        return []
    select = Select(tree, session, tree["cte_map"]["map"])
    return [
        column.heading
        for column, values in zip(columns, (list(filter(None, some)) for some in cells), strict=True)
        if is_numeric(column.type) and len(set(values)) < len(values) and may_repeat(select, column.name)
    ]


def _relation(kind: str, value: Json) -> Relation:
    return _TABLE.validate_python(value) if kind == "Table" else Rows(**value) if kind == "Rows" else View(**value)


def _kind(column: Given, cells: Sequence[Cell]) -> Kind:
    name, _, type_name, behind = column
    values = [cell for cell in cells if cell is not None]
    if is_timestamp(type_name):
        return "date" if values and all(len(str(value)) == 10 for value in values) else "time"
    if behind and behind.kind == "identifier":
        return "identifier"
    if behind and is_numeric(type_name) and behind.kind in ("year", "quantity"):
        return behind.kind
    whole = [value for value in values if type(value) is int]
    decided = kind_of(name, type_name, [min(whole), max(whole)] if whole and len(whole) == len(values) else [])
    return "quantity" if decided == "identifier" and is_numeric(type_name) else decided  # it was computed


def _intact(cells: list[Cell], kind: Kind) -> list[Cell]:
    """A browser rounds numbers past 2^53, so such identifiers travel as text."""
    if kind == "identifier" and any(isinstance(cell, int) and abs(cell) > 2**53 for cell in cells):
        return [None if cell is None else str(cell) for cell in cells]
    return cells
