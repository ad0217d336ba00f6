"""A worker's job that lists a database's tables, and profiles the first rows of each."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb
from sqlalchemy import Inspector, inspect
from sqlalchemy.engine import ObjectKind, ObjectScope
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.types import ARRAY, CHAR, JSON, BigInteger, Float, String, TypeEngine

from renderers.widget import Json
from sources.databases import connecting, pushing
from sources.digest import digest
from sources.files.copies import TABLES
from sources.files.profiling import profile
from sources.queries import fetching
from sources.queries.kinds import kind_of
from sources.queries.sql import OFFLINE, literal, quoted
from sources.table import Column, Join, Meaning, Place, Table
from sources.terms import FileError
from sources.workers import Unavailable

SAMPLE_ROWS = 2000
SAMPLE_SECONDS = 3
_PLAIN = {bool: "BOOLEAN", int: "BIGINT", dt.time: "TIME"}
_SPECIAL = {
    ("postgresql", "MONEY"): ("DECIMAL(19,2)", "decimal"),
    ("postgresql", "UUID"): ("VARCHAR", "uuid"),
    ("postgresql", "REAL"): ("DOUBLE", "real"),
    ("postgresql", "INTERVAL"): ("INTERVAL", ""),
    ("mariadb", "FLOAT"): ("DOUBLE", "real"),
    ("mariadb", "TIME"): ("INTERVAL", "duration"),
    ("mariadb", "TIMESTAMP"): (fetching.ZONED, "date"),
    ("mariadb", "YEAR"): ("BIGINT", ""),
    ("mariadb", "BIT"): ("HUGEINT", "decimal"),
}
"""DuckDB's type for one of a database's, and how it is read."""
_MARIADBS_JSON = ("LONGTEXT", "utf8mb4_bin")


def survey(url: str, names: dict[str, str], schema: str | None, most: int, **job: Any) -> Json:
    """Up to `most` tables are profiled at once. An untested database may bill each read, so none of its tables is."""
    with reaching(), connecting.reading(url, 30) as connection:
        inspector, dialect = inspect(connection), connecting.tested_dialect(connection)
        server = digest(connecting.identity(connection))
        if names:
            places = {name: (name.rpartition(".")[0] or schema, name.rpartition(".")[2]) for name in names}
        elif not (places := {name: (schema, name) for name in sorted(_listed(inspector, schema))}):
            raise FileError(f"{schema} has no tables.")
        found = {
            (its_schema, name): about
            for its_schema in {its_schema for its_schema, _ in places.values()}
            for name, about in _reflected(inspector, server, its_schema, places.values(), dialect)
        }
    tables = []
    for origin, place in places.items():
        if place not in found:
            raise FileError(f"there is no table {origin}.")
        (columns, meaning), name = found[place], names.get(origin, origin)
        tables.append(
            Table(name, origin, columns, 0, place=Place(url, *place, dialect), is_sample=True, meaning=meaning)
        )
    return sample(tables, **job) if dialect and len(tables) <= most else {"tables": tables}


def sample(tables: list[Any], folder: str, memory_mb: int) -> Json:
    with reaching(), duckdb.connect(config=OFFLINE | {"memory_limit": f"{memory_mb}MB", "temp_directory": ""}) as db:
        return {"tables": [_sampled(db, table, Path(folder, "scratch")) for table in TABLES.validate_python(tables)]}


@contextmanager
def reaching() -> Iterator[None]:
    try:
        yield
    except (ImportError, ArgumentError) as error:
        raise FileError(f"`url` is no SQLAlchemy address, or its driver is not installed ({error}).") from None
    except connecting.Unreachable as error:
        raise Unavailable(f"{error}.") from None
    except DBAPIError as error:
        raise Unavailable(connecting.complaint(error)) from None


def _listed(inspector: Inspector, schema: str | None) -> list[str]:
    names = inspector.get_table_names(schema) + inspector.get_view_names(schema)
    with suppress(NotImplementedError):
        names += inspector.get_materialized_view_names(schema)
    return names


def _reflected(
    inspector: Inspector, server: str, schema: str | None, places: Iterable[tuple[str | None, str]], dialect: str
) -> Iterator[tuple[str, tuple[list[Column], Meaning]]]:
    """PostgreSQL describes all of a schema's tables in a few queries. An untested database may not enforce its keys."""
    names = [name for its_schema, name in places if its_schema == schema]

    def each(ask: Callable[..., Any]) -> Any:
        with suppress(NotImplementedError):
            return ask(schema, filter_names=names, kind=ObjectKind.ANY, scope=ObjectScope.ANY)
        return {}

    def identity(its_schema: str | None, name: str) -> str:
        return f"{server}/{its_schema or inspector.default_schema_name}/{name}"

    comments, foreign = each(inspector.get_multi_table_comment), each(inspector.get_multi_foreign_keys)
    primary = each(inspector.get_multi_pk_constraint) if dialect else {}
    unique = each(inspector.get_multi_unique_constraints) if dialect else {}
    for key, columns in each(inspector.get_multi_columns).items():
        keys = [primary.get(key, {}).get("constrained_columns"), *(it["column_names"] for it in unique.get(key, ()))]
        meaning = Meaning(
            identity(*key),
            comments.get(key, {}).get("text") or "",
            {column["name"]: column["comment"] for column in columns if column.get("comment")},
            joins=[
                Join(
                    it["constrained_columns"],
                    identity(it["referred_schema"], it["referred_table"]),
                    it["referred_columns"],
                )
                for it in foreign.get(key, ())
            ],
            keys=list(filter(None, keys)),
        )
        yield key[1], ([_column(column["name"], column["type"], dialect) for column in columns], meaning)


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
        compares_as_stored=is_text or read_as in ("", "date", "uuid"),
    )


def _reading(kind: TypeEngine[Any]) -> tuple[str, str]:
    """A type that DuckDB lacks is read as text."""
    if isinstance(kind, ARRAY):
        return "VARCHAR[]" if isinstance(kind.item_type, String) else f"{_reading(kind.item_type)[0]}[]", "list"
    if isinstance(kind, JSON) or (type(kind).__name__, getattr(kind, "collation", "")) == _MARIADBS_JSON:
        return "VARCHAR", "json"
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
    except DBAPIError:
        return table
    except duckdb.ConversionException:  # an array's type does not tell whether it has several dimensions
        as_json = [replace(one, type="VARCHAR") if one.read_as == "list" else one for one in table.columns]
        return table if as_json == table.columns else _sampled(db, replace(table, columns=as_json), scratch)
    view = f"sample t({', '.join(quoted(column.name) for column in table.columns)})"
    found = profile(db, view, table.name, table.origin)
    columns = [
        replace(old, kind=new.kind, facts=new.facts, read_as="json" if _holds_json(db, view, old) else old.read_as)
        for old, new in zip(table.columns, found.columns, strict=True)
    ]
    return replace(found, columns=columns, place=table.place, is_sample=len(rows) > SAMPLE_ROWS, meaning=table.meaning)


def _holds_json(db: duckdb.DuckDBPyConnection, view: str, column: Column) -> bool:
    """Whether a plain text column has a list or an object in it."""
    cell = quoted(column.name)
    found = f"SELECT 1 FROM {view} WHERE regexp_matches({cell}, '^ *[[{{]') AND json_valid({cell}) LIMIT 1"
    return (column.type, column.read_as) == ("VARCHAR", "text") and bool(db.sql(found).fetchall())
