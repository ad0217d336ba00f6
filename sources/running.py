"""A worker's job that runs a query."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import duckdb
from pydantic import TypeAdapter

from renderers.quantities.headings import split_unit
from renderers.widget import Cell, Filter, Json, Kind
from sources.queries import fetching
from sources.queries.kinds import is_numeric, kind_of
from sources.queries.mending import ELAPSED
from sources.queries.session import Session
from sources.queries.sql import OFFLINE, apart, literal
from sources.table import Column, Relation, Rows, Table, View

_TABLE = TypeAdapter(Table)
_RESULT = '"the result"'


def answer(
    sql: str,
    filters: list[Json],
    relations: list[Json],
    most: int,
    column: int | None,
    zone: str | None,
    folder: str,
    memory_mb: int,
) -> Json:
    """The first rows of a query's result, or of one of its columns. A view comes after all that it reads."""
    given = [_relation(one["is"], one["value"]) for one in relations]
    scratch = Path(folder, f"rows-{os.getpid()}.json")
    db = _confined_to((scratch, *sorted(one.path for one in given if isinstance(one, Table) and one.path)), memory_mb)
    db.execute("BEGIN")
    try:
        return _result(Session(db, sql, given, [Filter(**one) for one in filters], scratch, zone), most, column)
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
        f"{ELAPSED}; SET allowed_configs = ['TimeZone']; "
        "SET enable_external_access = false; SET lock_configuration = true"
    )
    return db


def _result(session: Session, most: int, column: int | None) -> Json:
    db = session.db
    result = db.sql(session.sql)
    names, types = result.columns, [str(kind) for kind in result.types]
    places = range(len(names)) if column is None else [column]
    behind = session.lineage().of_result(names)
    if any(isinstance(one, Table) and one.place for one in session.relations):
        from sources.databases import pushing  # SQLAlchemy takes a third of a second

        fetched = pushing.run(session, most + 1, column)
    else:
        fetched = None
    if fetched is None:
        db.execute(f"CREATE VIEW {_RESULT}({', '.join(f'c{at}' for at in range(len(names)))}) AS {session.sql}")
        rows = db.sql(f"SELECT {', '.join(f'c{at}' for at in places)} FROM {_RESULT}")
    else:
        fetching.store(db, _RESULT, [types[at] for at in places], fetched, session.scratch)
        rows = db.sql(f"FROM {_RESULT}")
    own = [getattr(behind[at], "zone", None) for at in places]
    cells = fetching.columns_of(rows, most + 1, [session.zone if zone in (None, "UTC") else zone for zone in own])
    kinds = [_kind(names[at], types[at], behind[at], some) for at, some in zip(places, cells, strict=True)]
    # A column that was named without its unit gets it back.
    headings = [
        one.name if one and split_unit(one.name)[0].lower() == name.lower() != one.name.lower() else name
        for name, one in zip(names, behind, strict=True)
    ]
    intact = [_intact(some[:most], kind) for some, kind in zip(cells, kinds, strict=True)]
    return {"headings": apart(headings), "kinds": kinds, "cells": intact, "cut": len(cells[0]) > most}


def _relation(kind: str, value: Json) -> Relation:
    return _TABLE.validate_python(value) if kind == "Table" else Rows(**value) if kind == "Rows" else View(**value)


def _kind(name: str, type_name: str, behind: Column | None, cells: Sequence[Cell]) -> Kind:
    values = [cell for cell in cells if cell is not None]
    if type_name.startswith("TIMESTAMP"):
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
