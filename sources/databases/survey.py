"""A worker's job that lists a database's tables, and profiles the first rows of each."""

import datetime as dt
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb
from sqlalchemy import Inspector, inspect
from sqlalchemy.exc import ArgumentError, DBAPIError, NoSuchTableError
from sqlalchemy.types import CHAR, BigInteger, Float, String, TypeEngine

from renderers.widget import Json
from sources.databases import connecting, pushing
from sources.files.profiling import profile
from sources.queries import fetching
from sources.queries.kinds import kind_of
from sources.queries.sql import OFFLINE, literal, quoted
from sources.table import Column, Place, Table
from sources.terms import FileError

MAX_TABLES = 200
SAMPLE_ROWS = 2000
SAMPLE_SECONDS = 3
_PLAIN = {bool: "BOOLEAN", int: "BIGINT", dt.time: "TIME"}
_SPECIAL = {
    ("postgresql", "MONEY"): ("DECIMAL(19,2)", "decimal"),
    ("postgresql", "REAL"): ("DOUBLE", "real"),
    ("postgresql", "INTERVAL"): ("INTERVAL", ""),
    ("mariadb", "FLOAT"): ("DOUBLE", "real"),
    ("mariadb", "TIME"): ("INTERVAL", "duration"),
    ("mariadb", "TIMESTAMP"): (fetching.ZONED, "date"),
    ("mariadb", "YEAR"): ("BIGINT", ""),
    ("mariadb", "BIT"): ("HUGEINT", "decimal"),
}
"""DuckDB's type for one of a database's, and how it is read."""


def survey(url: str, names: dict[str, str], schema: str | None, wanted: list[str], folder: str, memory_mb: int) -> Json:
    """An untested database may bill each read, so only its `wanted` tables are read."""
    try:
        with connecting.reading(url, 30) as connection:
            inspector, dialect = inspect(connection), connecting.tested_dialect(connection)
            if not names:
                names = {name: name for name in sorted(_listed(inspector, schema))}
                places = {name: Place(url, schema, name, dialect) for name in names}
            else:
                places = {
                    name: Place(url, name.rpartition(".")[0] or schema, name.rpartition(".")[2], dialect)
                    for name in names
                }
            if not 0 < len(names) <= MAX_TABLES:
                raise FileError(
                    f"{schema} has {len(names)} tables. A source may have 1 to {MAX_TABLES}: list them in `tables`."
                )
            columns = {one: inspector.get_columns(place.table, place.schema) for one, place in places.items()}
        with duckdb.connect(config=OFFLINE | {"memory_limit": f"{memory_mb}MB", "temp_directory": ""}) as db:
            tables = []
            for name, place in places.items():
                typed = [_column(column["name"], column["type"], dialect) for column in columns[name]]
                table = Table(names[name], name, typed, 0, place=place, is_sample=True)
                tables.append(_sampled(db, table, Path(folder, "scratch")) if dialect or name in wanted else table)
            return {"tables": tables}
    except NoSuchTableError as error:
        raise FileError(f"there is no table {error}.") from None
    except (ImportError, ArgumentError) as error:
        raise FileError(f"`url` is no SQLAlchemy address, or its driver is not installed ({error}).") from None
    except connecting.Unreachable as error:
        return {"unavailable": f"{error}."}
    except DBAPIError as error:
        return {"unavailable": connecting.complaint(error)}


def _listed(inspector: Inspector, schema: str | None) -> list[str]:
    names = inspector.get_table_names(schema) + inspector.get_view_names(schema)
    with suppress(NotImplementedError):
        names += inspector.get_materialized_view_names(schema)
    return names


def _column(name: str, kind: TypeEngine[Any], dialect: str) -> Column:
    kind = getattr(kind, "data_type", kind)  # a domain's
    type_name, read_as = _SPECIAL.get((dialect, type(kind).__name__)) or _reading(kind)
    is_text = isinstance(kind, String) and type(kind).__name__ not in ("CITEXT", "SET") and type_name == "VARCHAR"
    is_text &= dialect == "mariadb" or not (getattr(kind, "collation", None) or isinstance(kind, CHAR))
    return Column(
        name,
        type_name,
        kind_of(name, type_name, []),
        read_as=read_as,
        compares_as_stored=is_text or read_as in ("", "date"),
    )


def _reading(kind: TypeEngine[Any]) -> tuple[str, str]:
    """A type that DuckDB lacks is read as text."""
    python: type = object
    with suppress(NotImplementedError):
        python = kind.python_type
    is_zoned, scale = getattr(kind, "timezone", False), getattr(kind, "scale", None)
    if labels := getattr(kind, "enums", None):
        return f"ENUM({', '.join(map(literal, labels))})", "text"
    if python in (dt.date, dt.datetime):
        return "DATE" if python is dt.date else fetching.ZONED if is_zoned else "TIMESTAMP", "date"
    if python in (Decimal, float):
        is_exact = not isinstance(kind, Float) and scale is not None and 0 <= scale <= 12
        digits = min(max(getattr(kind, "precision", None) or 0, 19), 38)  # with fewer, a product may overflow
        return (f"DECIMAL({digits},{scale})", "decimal") if is_exact else ("DOUBLE", "double")
    if python in _PLAIN and not is_zoned:
        return "HUGEINT" if isinstance(kind, BigInteger) and getattr(kind, "unsigned", False) else _PLAIN[python], ""
    return "VARCHAR", "bytes" if python is bytes else "text"


def _sampled(db: duckdb.DuckDBPyConnection, table: Table, scratch: Path) -> Table:
    """A table that is locked, or a view that is slow, is offered with its columns alone."""
    assert table.place
    select = pushing.first_rows(db, table, range(len(table.columns)), (), SAMPLE_ROWS + 1)
    try:
        with connecting.reading(table.place.url, SAMPLE_SECONDS) as connection:
            rows = connection.execute(select).fetchall()
        fetching.store(db, "sample", [column.type for column in table.columns], rows[:SAMPLE_ROWS], scratch)
    except (DBAPIError, duckdb.ConversionException):
        return table
    view = f"sample t({', '.join(quoted(column.name) for column in table.columns)})"
    found = profile(db, view, table.name, table.origin)
    columns = [
        replace(old, kind=new.kind, facts=new.facts) for old, new in zip(table.columns, found.columns, strict=True)
    ]
    return replace(found, columns=columns, place=table.place, is_sample=len(rows) > SAMPLE_ROWS)
