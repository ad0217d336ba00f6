"""A worker's jobs that reduce all the rows of a cut result to what a chart needs of them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from renderers import uncut
from renderers.widget import Cell, Json, SpecError
from sources import running
from sources.queries import fetching
from sources.queries.kinds import is_numeric, is_timestamp
from sources.queries.query import MAX_WHOLE_ROWS
from sources.queries.session import Session
from sources.queries.sql import literal
from sources.running import Given

_SAMPLE = """
SELECT {cells} FROM (SELECT *, row_number() OVER () AS place FROM "all rows")
QUALIFY row_number() OVER (ORDER BY {order}) - 1 IN (SELECT unnest('{ranks}'::BIGINT[])) ORDER BY place
"""
_SUMS = """
WITH points AS NOT MATERIALIZED (
    FROM (SELECT {by} AS part, {x} AS x, {y} AS y FROM "all rows") WHERE isfinite(x) AND isfinite(y)
), means AS (SELECT part, count(*) AS n, favg(x) AS x, favg(y) AS y FROM points GROUP BY 1)
SELECT m.part, m.n, m.x, m.y,
    if(min(p.x) < max(p.x), fsum((p.x - m.x) * (p.x - m.x)), 0) AS xx,
    fsum((p.x - m.x) * (p.y - m.y)) AS xy,
    if(min(p.y) < max(p.y), fsum((p.y - m.y) * (p.y - m.y)), 0) AS yy
FROM points p JOIN means m ON p.part IS NOT DISTINCT FROM m.part GROUP BY ALL
"""
"""The means come first, or the squares of large numbers would drown their small differences."""
_NAMES = ("n", "meanX", "meanY", "xx", "xy", "yy")
MOST_GROUPS = 10_000


@contextmanager
def _all_rows(copy: str, seconds: float, **query: Any) -> Iterator[tuple[Session, list[Given], int]]:
    """Makes the view "all rows", and counts them. Where the copy has only some, a query over files runs again."""
    with running.session_of(**query, writes=[Path(copy)]) as session:
        columns = running.columns_of(session)
        rows = running.copied(session, Path(copy))
        if len(rows) > MAX_WHOLE_ROWS:
            if session.places:
                raise SpecError(f"It can use {MAX_WHOLE_ROWS:,} rows of a database at most. Sum them up in the query.")
            rows = running.rows_of(session, columns, 0)
        rows.create_view("all rows")
        yield session, columns, len(rows)


def sample(places: list[int], most: int, **query: Any) -> Json:
    """Some rows of these columns, in the result's order. See `uncut.sample`."""
    with _all_rows(**query) as (session, columns, count):
        rows = session.db.sql(
            _SAMPLE.format(
                cells=", ".join(f"c{place} AS s{at}" for at, place in enumerate(places)),
                order=", ".join(f"c{place}" for place in places),
                ranks=uncut.ranks(count, most),
            )
        )
        return {"cells": running.cells_of(session, rows, [columns[at] for at in places], most)[1], "count": count}


def sums(across: int, place: int, by: int | None, **query: Any) -> Json:
    """What a fitted line needs, for each value of the column `by`."""
    with _all_rows(**query) as (session, columns, _):
        along = _along(session, columns[across], f"c{across}")
        if not (along and is_numeric(columns[place].type)):
            return {"groups": None}
        sql = _SUMS.format(by="true" if by is None else f"c{by}", x=along[1], y=_number(columns[place], f"c{place}"))
        numbers = [Given("", "", "DOUBLE", None)] * len(_NAMES)
        wanted = [numbers[0] if by is None else columns[by], *numbers]
        groups, *cells = running.cells_of(session, session.db.sql(sql), wanted, MOST_GROUPS)[1]
        found = [dict(zip(_NAMES, row, strict=True), step=along[0]) for row in zip(*cells, strict=True)]
        labels: list[Cell] = [None] * len(found) if by is None else groups
        return {"groups": list(zip(labels, found, strict=True))}


def _number(column: Given, name: str) -> str:
    return f"{name}::VARCHAR::DOUBLE" if column.type == "FLOAT" else f"{name}::DOUBLE"  # as its cells read


def _along(session: Session, column: Given, name: str) -> tuple[str, str] | None:
    """What one step along x is, and a row's place in steps, as web/src/engine/trend.ts has them for cells."""
    if is_numeric(column.type):
        return "number", _number(column, name)
    if column.type != "DATE" and not is_timestamp(column.type):
        return None
    zone = literal(running.zone_of(session, column) or "UTC")
    local = f"timezone({zone}, {name})" if column.type == fetching.ZONED else f"{name}::TIMESTAMP"
    starts = ", ".join(f"bool_and(at_ = date_trunc('{unit}', at_))" for unit in ("year", "month", "day"))
    [(is_years, is_months, is_days)] = session.db.sql(
        f'SELECT {starts} FROM (SELECT {local} AS at_ FROM "all rows")'
    ).fetchall()
    months = f"((year({local}) - 1970) * 12 + month({local}) - 1)::DOUBLE"
    if is_months:
        return ("year", f"{months} / 12") if is_years else ("month", months)
    return "day", f"epoch_ms({local if is_days else name}) / 86400000"
