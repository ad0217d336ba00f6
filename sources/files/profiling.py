"""Measures a table for the model: each column's range and blanks, a category's values, and rows that repeat."""

import json
from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from sources.queries import fetching
from sources.queries.kinds import is_numeric, is_timestamp, kind_of
from sources.queries.sql import literal, quoted
from sources.table import Column, Table

PROFILED_COLUMNS = 200
LISTED_VALUES = 15
COMPARED_VALUES = 20_000
"""Spelling variants are looked for in a column with no more values than this."""
FIRST_ROWS = 5
CHARACTERS = 40


def profile(db: DuckDBPyConnection, view: str, name: str, origin: str, zones: Sequence[str | None] = ()) -> Table:
    rows = db.sql(f"FROM {view}")
    types = [str(kind) for kind in rows.types]
    zones = [
        zone or ("UTC" if kind == fetching.ZONED else None)
        for kind, zone in zip(types, zones or [None] * len(types), strict=True)
    ]
    measures = ", ".join(map(_measures, map(quoted, rows.columns), types, zones))
    row = f"hash({', '.join(map(quoted, rows.columns))})"
    [(count, distinct, *measured)] = db.sql(
        f"SELECT count(*), count(DISTINCT {row}), {measures} FROM {view}"
    ).fetchall()
    columns = []
    for at, (heading, kind, zone, found) in enumerate(zip(rows.columns, types, zones, measured, strict=True)):
        ends = [int(float(found[end])) for end in ("low", "high")] if found["whole"] else []
        if "low" in found:
            facts = [" to ".join(found[end].removesuffix(".0") for end in ("low", "high"))] if found["count"] else []
        else:
            facts = _values(db, view, quoted(heading), found["distinct"]) if at < PROFILED_COLUMNS else []
        facts += [f"{count - found['count']:,} blank"] if found["count"] < count else []
        decided = "identifier" if found.get("coded") else kind_of(heading, kind, ends, leading=at == 0)
        columns.append(Column(heading, kind, decided, zone, "; ".join(facts)))
    first = zip(*fetching.columns_of(rows, FIRST_ROWS, zones), strict=True)
    shown = [[cell[:200] if isinstance(cell, str) else cell for cell in row] for row in first]
    return Table(name, origin, columns, count, count - distinct if len(columns) > 1 else 0, first=shown)


def _measures(cell: str, kind: str, zone: str | None) -> str:
    if is_numeric(kind) or kind == "DATE" or is_timestamp(kind):
        finite = f"CASE WHEN isfinite({cell}) THEN {cell} END" if kind in ("DOUBLE", "FLOAT") else cell
        value = f"timezone({literal(zone)}, {cell})" if zone else finite
        whole = f"bool_and({value} = floor({value}))" if is_numeric(kind) else "false"
        ends = f"'low': min({value})::VARCHAR, 'high': max({value})::VARCHAR"
        return f"{{'count': count({value}), {ends}, 'whole': {whole}}}"
    coded = f"bool_and(regexp_full_match({cell}::VARCHAR, '[+]?[0-9]+'))"
    return f"{{'count': count({cell}), 'distinct': approx_count_distinct({cell}), 'whole': false, 'coded': {coded}}}"


def _values(db: DuckDBPyConnection, view: str, cell: str, distinct: int) -> list[str]:
    if distinct > COMPARED_VALUES:
        some = db.sql(f"SELECT {cell}::VARCHAR FROM {view} WHERE {cell} IS NOT NULL LIMIT 2").fetchall()
        return [f"many values, such as {_listed([one for (one,) in some])}"]
    counted = db.sql(
        f"SELECT {cell}::VARCHAR, count(*) FROM {view} WHERE {cell} IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1"
    )
    values = [value for value, _ in counted.fetchall()]
    alike: dict[str, list[str]] = {}
    for value in values:
        alike.setdefault("".join(value.casefold().split()).strip("."), []).append(value)
    variants = [_listed(some[:4], " = ") for some in alike.values() if len(some) > 1]
    is_short = len(values) <= LISTED_VALUES and sum(len(one[:CHARACTERS]) for one in values) <= 250
    listed = _listed(values) if is_short else f"{len(values):,} values, such as {_listed(values[:3])}"
    facts = [listed] if values else []
    return facts + ([f"spelled in several ways: {', '.join(variants[:4])}"] if variants else [])


def _listed(values: Sequence[str], between: str = ", ") -> str:
    return between.join(
        json.dumps(one[:CHARACTERS] + "…" * (len(one) > CHARACTERS), ensure_ascii=False) for one in values
    )
