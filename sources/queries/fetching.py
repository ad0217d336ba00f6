"""Moves rows between DuckDB and the cells that a spec can hold, changing no value on the way."""

import datetime as dt
import json
import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from renderers.widget import Cell
from sources.queries.kinds import is_nested, is_timestamp
from sources.queries.sql import literal

ZONED = "TIMESTAMP WITH TIME ZONE"
_HUGE = ("HUGEINT", "UHUGEINT")
_OF_TIME = (ZONED, "DATE", "TIMESTAMP")


def columns_of(rows: DuckDBPyRelation, most: int, zones: Sequence[str | None]) -> list[list[Cell]]:
    """The first rows, column by column. The relation's columns must have different names."""
    types = [str(kind) for kind in rows.types]
    fetched = rows.limit(most).project(", ".join(map(_fetchable, range(1, len(types) + 1), types, zones))).fetchall()
    return [_cells([row[at] for row in fetched], kind) for at, kind in enumerate(types)]


def _fetchable(place: int, type_name: str, zone: str | None) -> str:
    if type_name in _OF_TIME:  # Python has no infinite time, and would get a zone only with pytz
        cell = f"CASE WHEN isfinite(#{place}) THEN #{place} END"
        cell = f"[timezone({literal(zone or 'UTC')}, {cell}), timezone('UTC', {cell})]" if type_name == ZONED else cell
        return f"({cell}, CASE WHEN isinf(#{place}) THEN #{place}::VARCHAR END)"
    if is_nested(type_name):
        return f"to_json(#{place})::VARCHAR"
    if type_name == "INTERVAL":  # a mean may hold 1 day and 35 hours
        months = f"to_months(12 * year(#{place}) + month(#{place}))"
        return f"({months} + (TIMESTAMP 'epoch' + (#{place} - {months}) - TIMESTAMP 'epoch'))::VARCHAR"
    return f"#{place}::VARCHAR" if type_name in ("FLOAT", "BLOB", "TIME WITH TIME ZONE") else f"#{place}"


def for_parquet(place: int, type_name: str) -> str:
    """Parquet would make a float of a huge integer."""
    return f"#{place}::DECIMAL(38, 0)" if type_name in _HUGE else f"#{place}"


def for_copy(place: int, type_name: str) -> str:
    """A column whose cells are fetched later. Parquet has no negative intervals."""
    is_kept = type_name in (*_OF_TIME, *_HUGE, "FLOAT")
    return for_parquet(place, type_name) if is_kept else _fetchable(place, type_name, None)


def _cells(values: list[Any], type_name: str) -> list[Cell]:
    if type_name in ("VARCHAR", "BIGINT", "INTEGER", "BOOLEAN"):
        return values
    if type_name == "FLOAT":  # as text it has only the digits that it holds
        values = [value and float(value) for value in values]
    if type_name not in _OF_TIME and not is_timestamp(type_name):
        return list(map(_cell, values))
    endless = [word for _, word in values] if type_name in _OF_TIME else [None] * len(values)
    values = [value for value, _ in values] if type_name in _OF_TIME else values
    if type_name == ZONED:
        values = [local and local.replace(tzinfo=dt.timezone(local - utc)) for local, utc in values]
    if is_timestamp(type_name) and all(value is None or value.time() == dt.time() for value in values):
        values = [value and value.date() for value in values]
    return [word or _cell(value) for value, word in zip(values, endless, strict=True)]


def _cell(value: Any) -> Cell:
    if type(value) is float and -(2.0**53) < value < 2.0**53:
        return int(value) if value.is_integer() else value
    if isinstance(value, float | Decimal):
        if not math.isfinite(value):
            return None if math.isnan(value) else "infinity" if value > 0 else "-infinity"
        return int(value) if isinstance(value, Decimal) and value == int(value) else float(value)
    if isinstance(value, dt.datetime) and value.tzinfo:
        return value.isoformat()
    return value if value is None or isinstance(value, str | int) else str(value)


def store(
    db: DuckDBPyConnection, table: str, types: Sequence[str], rows: Iterable[Sequence[object]], scratch: Path
) -> None:
    """Makes a table of Python's values, with the columns c0, c1 and so on."""
    names = [f"c{at}" for at in range(len(types))]
    with scratch.open("w", encoding="utf-8", errors="replace") as file:
        for row in rows:
            file.write(json.dumps(dict(zip(names, row, strict=True)), default=str, ensure_ascii=False) + "\n")
    as_text = ", ".join(f"{name}: 'VARCHAR'" for name in names)
    casts = [f"JSON::{kind}" if kind.endswith("]") else kind for kind in types]
    typed = ", ".join(f"{name}::{cast} AS {name}" for name, cast in zip(names, casts, strict=True))
    db.execute(
        f"CREATE OR REPLACE TABLE {table} AS SELECT {typed} "
        f"FROM read_json({literal(scratch)}, format = 'newline_delimited', columns = {{{as_text}}})"
    )
    scratch.unlink()


def type_of(cells: Sequence[object]) -> str:
    """The type that holds all of these cells."""
    values = [cell for cell in cells if cell not in (None, "infinity", "-infinity")]
    kinds = set(map(type, values))
    if kinds and kinds <= {int, float} and len(values) + cells.count(None) < len(cells):
        return "DOUBLE"
    if kinds == {bool}:
        return "BOOLEAN"
    if kinds == {int}:
        return "BIGINT" if all(abs(value) < 2**63 for value in values) else "HUGEINT"  # type: ignore[arg-type]
    if kinds and kinds <= {int, float}:
        return "DOUBLE"
    lengths = {len(value) if _is_local_time(value) else 0 for value in values if isinstance(value, str)}
    return "VARCHAR" if kinds != {str} or 0 in lengths else "DATE" if lengths == {10} else "TIMESTAMP"


def _is_local_time(text: str) -> bool:
    try:
        return text[4:8:3] == "--" and dt.datetime.fromisoformat(text).tzinfo is None
    except ValueError:
        return False
