"""A worker's job that lists a database's tables, and profiles the first rows of each."""

import datetime as dt
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb
from sqlalchemy import inspect
from sqlalchemy.exc import ArgumentError, DBAPIError, NoSuchTableError
from sqlalchemy.types import TypeEngine
from sqlglot import exp

from renderers.widget import Json
from sources.databases import connecting, translating
from sources.files.profiling import profile
from sources.queries import fetching
from sources.queries.sql import OFFLINE, quoted
from sources.table import Column, Place, Table
from sources.terms import FileError

MAX_TABLES = 200
SAMPLE_ROWS = 2000
SAMPLE_SECONDS = 3
_TYPES = {
    bool: "BOOLEAN",
    int: "BIGINT",
    float: "DOUBLE",
    Decimal: "DOUBLE",
    dt.date: "DATE",
    dt.time: "TIME",
    str: "VARCHAR",
}


def survey(url: str, names: dict[str, str], schema: str | None, folder: str, memory_mb: int) -> Json:
    try:
        with connecting.reading(url, 30) as connection:
            inspector = inspect(connection)
            if not names:
                names = {
                    one: one for one in sorted(inspector.get_table_names(schema) + inspector.get_view_names(schema))
                }
                places = {one: Place(url, schema, one) for one in names}
            else:
                places = {one: Place(url, one.rpartition(".")[0] or schema, one.rpartition(".")[2]) for one in names}
            if not 0 < len(names) <= MAX_TABLES:
                raise FileError(
                    f"{schema} has {len(names)} tables. A source may have 1 to {MAX_TABLES}: list them in `tables`."
                )
            columns = {one: inspector.get_columns(place.table, place.schema) for one, place in places.items()}
        with duckdb.connect(config=OFFLINE | {"memory_limit": f"{memory_mb}MB", "temp_directory": ""}) as db:
            listed = [
                Table(names[one], one, [_column(it["name"], it["type"]) for it in columns[one]], 0, place=place)
                for one, place in places.items()
            ]
            return {"tables": [_sampled(db, table, Path(folder, "scratch")) for table in listed]}
    except NoSuchTableError as error:
        raise FileError(f"there is no table {error}.") from None
    except (ImportError, ArgumentError) as error:
        raise FileError(f"`url` is no SQLAlchemy address, or its driver is not installed ({error}).") from None
    except connecting.Unreachable as error:
        return {"unavailable": f"{error}."}
    except DBAPIError as error:
        return {"unavailable": connecting.complaint(error)}


def _column(name: str, kind: TypeEngine[Any]) -> Column:
    """A type that DuckDB lacks is read as text."""
    try:
        python = kind.python_type
    except NotImplementedError:
        python = object
    if python is dt.datetime:
        return Column(name, fetching.ZONED if getattr(kind, "timezone", False) else "TIMESTAMP", "time")
    if python is Decimal and getattr(kind, "scale", None) == 0:
        return Column(name, "HUGEINT", "quantity")
    return Column(
        name, _TYPES.get(python, "VARCHAR"), "category", is_cast=python not in _TYPES or hasattr(kind, "enums")
    )


def _sampled(db: duckdb.DuckDBPyConnection, table: Table, scratch: Path) -> Table:
    """A table that is locked, or a view that is slow, is offered with its columns alone."""
    assert table.place
    select: exp.Select = translating.rows_of(table).limit(SAMPLE_ROWS + 1)
    try:
        with connecting.reading(table.place.url, SAMPLE_SECONDS) as connection:
            rows = connection.exec_driver_sql(select.sql(connecting.dialect(table.place.url), identify=True)).fetchall()
        is_sample = len(rows) > SAMPLE_ROWS
    except DBAPIError:
        rows, is_sample = [], True
    fetching.store(db, "sample", [one.type for one in table.columns], rows[:SAMPLE_ROWS], scratch)
    view = f"sample t({', '.join(quoted(one.name) for one in table.columns)})"
    found = profile(db, view, table.name, table.origin)
    columns = [
        replace(new, name=old.name, is_cast=old.is_cast) for old, new in zip(table.columns, found.columns, strict=True)
    ]
    return replace(found, columns=columns, place=table.place, is_sample=is_sample)
